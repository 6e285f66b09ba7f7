"""The `components` of an Application's source, as `kustomize edit add component` finds them."""

from __future__ import annotations

import posixpath

from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.model.options import Context
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.overrides import existing
from kustomize_engine.workspace.decode import flag_at, scalars_at
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import Node, Scalar, string


def components_of(
    workspace: Workspace, context: Context, directory: str, settings: Node | None
) -> list[Scalar]:
    """A pattern that matches nothing stays, and so is reported as missing."""
    entries = scalars_at(settings, "components")
    if flag_at(settings, "ignoreMissingComponents"):  # That takes a pattern for a plain name.
        entries = existing(workspace, directory, entries)
    found = []
    for entry in entries:
        paths = _matching(workspace, context, directory, entry.text) if _is_glob(entry.text) else []
        matches = existing(workspace, directory, [string(path, entry.span) for path in paths])
        found += matches or [entry]
    return found


def _is_glob(text: str) -> bool:
    return not set(text).isdisjoint("*?[")


def _matching(workspace: Workspace, context: Context, directory: str, pattern: str) -> list[str]:
    def names(parent: str, segment: str) -> list[str]:
        if not _is_glob(segment):
            return [segment]
        path = join(directory, parent)
        listed = listing(workspace, path) if may_read(workspace, context, path) else ()
        return [name for name in listed if globs.matches(segment, name)]

    found = [""]
    for segment in posixpath.normpath(pattern).split("/"):
        found = [posixpath.join(up, name) for up in found for name in names(up, segment)]
    return found
