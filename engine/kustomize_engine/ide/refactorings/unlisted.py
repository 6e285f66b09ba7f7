"""Lists a manifest, a patch or a directory that nothing uses in the kustomization above it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.components import is_component
from kustomize_engine.edits.effects import STILL_BUILDS
from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import prove
from kustomize_engine.edits.text import spell_string
from kustomize_engine.ide.refactorings.kustomization_text import (
    KustomizationText,
    kustomization_text,
)
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
)
from kustomize_engine.kubernetes.conventions import TOOL_API_VERSION
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.lookup import kustomization_above
from kustomize_engine.rules.files.unlisted_manifest import check, listing_edit
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.kustomization import FILE_NAMES, kustomization_in
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_engine.yaml.nodes import Mapping, text_at


def offers(selection: Selection) -> Iterator[Refactoring]:
    """Also where `unlisted-manifest` keeps quiet, as among many unlisted files."""
    workspace, path = selection.workspace, selection.path
    is_directory = os.path.basename(path) in FILE_NAMES
    subject = os.path.dirname(path) if is_directory else path
    document = first_document(documents(workspace, path))
    if document is None or not isinstance(document.root, Mapping):
        return
    heads = (document.root.key_span(key).locate().start.line for key in ("apiVersion", "kind"))
    if selection.location.start.line > max(heads):
        return
    is_object = text_at(document.root, "kind") and text_at(document.root, "metadata", "name")
    if not is_directory and (not is_object or TOOL_API_VERSION.search(document.source.text)):
        return
    above = kustomization_above(workspace, subject)
    is_own = above and is_within(above, selection.project.root)
    text = kustomization_text(workspace, above) if above and is_own else None
    if text is None:
        return
    if is_directory and reachable(workspace, subject).keys() & reachable(workspace, text.directory):
        return  # It is an overlay of the same bases, or listed already.
    users = (root for root, _ in builds_using(workspace, selection.project, path))
    is_unused = all(type(root) is EntryPoint and root.directory == subject for root in users)
    if is_unused and not _has_fix(selection, text.directory):
        title = f"List {relative_path(subject, text.directory)} in {selection.label(text.path)}"
        make = partial(_list, selection, text, subject)
        yield Refactoring(f"{title} (changes the output)", ActionKind.QUICK_FIX, make)


def _has_fix(selection: Selection, directory: str) -> bool:
    """Whether the rule offers the same on these lines."""
    path, start, end = selection.location
    kustomization = kustomization_in(selection.workspace, directory)
    verdicts = check(kustomization, selection.workspace, selection.project) if kustomization else ()
    places = (v.span.locate() for v in verdicts if isinstance(v, Finding) and v.fix)
    return any(at.path == path and start.line <= at.start.line <= end.line for at in places)


def _list(selection: Selection, text: KustomizationText, subject: str, _: str) -> SourceChange:
    workspace, project = selection.workspace, selection.project
    kustomization = kustomization_in(workspace, text.directory)
    if subject == selection.path and kustomization:
        edits = [listing_edit(workspace, project, kustomization, subject)]
    else:
        key = "components" if is_component(workspace, subject) else "resources"
        item = f"- {spell_string(relative_path(subject, text.directory))}\n"
        edits = text.edits_to(text.with_items(key, item))
    if harm := prove(workspace, project, Plan(edits), STILL_BUILDS).harm:
        raise RefusedError(harm)
    return SourceChange(edits)
