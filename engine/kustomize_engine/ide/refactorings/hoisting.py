"""Moves a patch that every overlay of a base repeats into that base."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from kustomize_engine.edits.comments import comments_in
from kustomize_engine.edits.effects import Effect, changed_output
from kustomize_engine.edits.overriding.values import RefusedError, canonical
from kustomize_engine.edits.users import all_entry_points
from kustomize_engine.ide.refactorings.files import movable_text
from kustomize_engine.ide.refactorings.kustomization_text import (
    Entry,
    KustomizationText,
    kustomization_text,
)
from kustomize_engine.ide.refactorings.no_ops import is_step_of
from kustomize_engine.ide.refactorings.overlays import overlays_of
from kustomize_engine.ide.refactorings.patch_files import (
    inline_patch,
    is_inline,
    patch_data,
    patch_holder,
)
from kustomize_engine.ide.refactorings.proving import proved
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
)
from kustomize_engine.ide.refactorings.relocating import Relocation
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.evidence.use import is_asked_for
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.graph import includes
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.yaml.json_text import to_data
from kustomize_engine.yaml.nodes import fields_at, text_at
from kustomize_engine.yaml.spans import LocatedError

_Copy = tuple[KustomizationText, Entry]


def offers(selection: Selection, text: KustomizationText) -> Iterator[Refactoring]:
    workspace, entries = selection.workspace, text.selected(selection.location)
    if len(entries) != 1 or not patch_holder(entries[0]):
        return
    meaning = _meaning(workspace, text, entries[0])
    for directory in includes(workspace, text.directory) if meaning else ():
        base = kustomization_text(workspace, directory)
        if base is None or text_at(base.root, "kind") == "Component":
            continue
        others = [o for o in overlays_of(selection, directory) if o != text.directory]
        if not others or not all(meaning in _patches(workspace, other) for other in others):
            continue
        is_possible = selection.can_create or not _file_of(text, entries[0])
        if is_possible and _is_for(selection, entries[0], directory):
            copies = [(text, entries[0]), *(_patches(workspace, o)[meaning] for o in others)]
            where = relative_path(directory, text.directory)
            title = f"Move this patch from all {len(copies)} overlays to {where}"
            yield Refactoring(title, ActionKind.REWRITE, partial(_hoist, selection, base, copies))


def _is_for(selection: Selection, entry: Entry, base: str) -> bool:
    """Whether all that it patches comes from this base, as an overlay may have many."""
    for _, build in builds_using(selection.workspace, selection.project, selection.path):
        own = (x for x in build.top.layers() if x.kustomization.path == selection.path)
        layer = next(own, build.top)
        facts = (fact for fact in layer.facts_of(Applied) if is_step_of(entry, fact.step))
        patched = {resource.first for fact in facts for resource in fact.selected}
        given = (i.resources for i in layer.inclusions if i.layer and i.layer.directory == base)
        return bool(patched) and patched <= {r.first for resources in given for r in resources}
    return False


@memoised
def _patches(workspace: Workspace, directory: str) -> dict[str, _Copy]:
    """By what they mean."""
    text = kustomization_text(workspace, directory)
    entries = text.entries[::-1] if text else ()
    return {_meaning(workspace, text, entry): (text, entry) for entry in entries if text}


def _meaning(workspace: Workspace, text: KustomizationText, entry: Entry) -> str:
    """The same for two patches that differ only in spelling, or in being inline. Else empty."""
    with suppress(RefusedError, LocatedError):
        if holder := patch_holder(entry):
            path = _file_of(text, entry)
            patch = plain_source(workspace, path).text if path else inline_patch(entry, holder.text)
            rest = {k: to_data(v) for k, v in fields_at(entry.node).items() if v is not holder}
            return canonical([data, rest]) if (data := patch_data(patch)) else ""
    return ""


def _file_of(text: KustomizationText, entry: Entry) -> str:
    holder = patch_holder(entry)
    return join(text.directory, holder.text) if holder and not is_inline(entry, holder) else ""


def _hoist(
    selection: Selection, base: KustomizationText, copies: list[_Copy], _: str
) -> SourceChange:
    workspace, project, label = selection.workspace, selection.project, selection.label
    for root in all_entry_points(workspace, project):
        if base.directory in root.roots(workspace):
            raise RefusedError(f"{project.label(root)} builds the base itself, without the patch")
    if is_asked_for(workspace, project, base.directory):
        raise RefusedError(f"a script or a guide builds {label(base.directory)} itself")
    text, entry = copies[0]
    relocation = Relocation(selection, text, base.directory)
    item = relocation.text_of(entry)
    paths = (_file_of(*copy) for copy in copies)
    own = (p for p, (t, _) in zip(paths, copies, strict=True) if is_within(p, t.directory))
    files = {path: movable_text(selection, path) for path in own}
    written = comments_in("\n".join([item, *(edit.text for edit in relocation.created)]))
    comments = [c for other, its in copies for c in other.comments_of(its)]
    comments += [comment for body in files.values() for comment in comments_in(body)]
    item = "".join(f"{c}\n" for c in dict.fromkeys(comments) if c not in written) + item
    edits = [*base.edits_to(base.with_items(entry.key, item)), *relocation.created]
    edits += (edit for other, its in copies for edit in other.edits_to(other.without([its])))

    def compare(before: Build, after: Build) -> str:
        return "" if before.top.directory == base.directory else changed_output(before, after)

    change = proved(selection, edits, Effect(compare), leaves=files, opens=base.path)
    return relocation.with_moves(change)
