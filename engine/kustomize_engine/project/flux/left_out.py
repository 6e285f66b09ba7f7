"""Finds what a build reads from the work tree, but Flux does not find in its artifact."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.model.facts import Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.project.flux.artifact import (
    Artifact,
    Cause,
    Exclusion,
    exclusion_of,
    may_patch_ignore,
)
from kustomize_engine.tools.address import is_remote
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.paths import join, relative_path
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.spans import Span

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

NOT_IN_ARTIFACT = "not-in-flux-artifact"

_REASONS = {
    Cause.LINK: "Flux packs no symbolic links, and '{file}' is one. Name what it leads to",
    Cause.GIT_IGNORED: "git ignores it, so it is never pushed. Commit it, encrypted if secret",
    Cause.SPARSE: "the source's 'sparseCheckout' leaves it out. List its directory there",
    Cause.DEFAULT: (
        "Flux leaves such files out by default. Add `!/{own}` to a .sourceignore at the top of the"
        " repository, which turns all the defaults off"
    ),
    Cause.IGNORE_FILE: "{file} leaves it out. Add `!/{own}` at its end",
    Cause.IGNORE_FIELD: "the source's 'ignore' leaves it out. Add `!/{own}` at its end",
}


def left_out_of(
    workspace: Workspace, project: Project, artifact: Artifact, top: Layer
) -> Iterator[Problem]:
    """What lies behind a base that is left out is not told again."""
    pending, seen = [top], {top}
    for layer in pending:
        for entry, path, below in layer.derived(_reads, _reads):
            if exclusion := sure_exclusion(workspace, project, artifact, path):
                yield absence(artifact, entry.text, entry.span, path, exclusion)
            elif below and below not in seen:
                seen.add(below)
                pending.append(below)


def sure_exclusion(
    workspace: Workspace, project: Project, artifact: Artifact, path: str
) -> Exclusion | None:
    """None also where a script packs the artifact, or a patch that we do not see may matter."""
    exclusion = exclusion_of(workspace, artifact, path) if artifact.is_from_git else None
    is_by_pattern = exclusion and exclusion.cause in (Cause.DEFAULT, Cause.IGNORE_FILE)
    return None if is_by_pattern and may_patch_ignore(workspace, project) else exclusion


def _reads(layer: Layer) -> list[tuple[Scalar, str, Layer | None]]:
    """Each local entry with the file that it leads to, as it is spelled, and with its base."""
    found: list[tuple[Scalar, str, Layer | None]] = [
        (fact.entry, join(layer.directory, fact.entry.text), None)
        for fact in layer.facts_of(Loaded)
        if fact.path and not is_remote(fact.entry.text)
    ]
    for entry, _, below, _ in layer.inclusions:
        if below and not below.context.clone:
            directory = join(layer.directory, entry.text)
            found.append((entry, os.path.join(directory, below.kustomization.name), below))
    return found


def absence(artifact: Artifact, name: str, span: Span, path: str, exclusion: Exclusion) -> Problem:
    """`name` is the text at `span`, which leads to `path`."""
    is_in_file = exclusion.cause is Cause.IGNORE_FILE
    start = os.path.dirname(exclusion.path) if is_in_file else artifact.root
    is_base = os.path.basename(name) != os.path.basename(path)
    folder = relative_path(os.path.dirname(path), start) + "/"
    own = folder if is_base else relative_path(path, start)
    file = relative_path(exclusion.path or path, artifact.root)
    reason = _REASONS[exclusion.cause].format(file=file, own=own)
    related = (Related(start_of(exclusion.path), "The patterns"),) if is_in_file else ()
    message = f"Flux does not find '{name}' in its artifact: {reason}"
    return Problem(NOT_IN_ARTIFACT, message, span, related)
