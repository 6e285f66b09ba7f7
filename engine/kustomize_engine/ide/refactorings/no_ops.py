"""Removes the entries that change nothing in any build."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.effects import prints_alike
from kustomize_engine.ide.refactorings.kustomization_text import (
    Entry,
    KustomizationText,
    covers,
    kustomization_text,
)
from kustomize_engine.ide.refactorings.patch_files import is_inline, patch_holder
from kustomize_engine.ide.refactorings.proving import proved
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
)
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, Copied, Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.project import Project
from kustomize_engine.rules.common.step_effects import lists_empty_file
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.yaml.nodes import Mapping, Scalar, items_at, text_at
from kustomize_engine.yaml.scalars import is_null

# `namespace` and labels are left alone, as they are also for the objects that are yet to come.
_STEPS = (
    *("patches", "patchesJson6902", "patchesStrategicMerge"),
    *("images", "replicas", "replacements"),
)
MARKER = '{"$'  # Flux's image automation and kpt write to the lines that have one.


def offers(selection: Selection, text: KustomizationText) -> Iterator[Refactoring]:
    selected = [e for e in text.selected(selection.location) if e.key in _STEPS or _is_empty(e)]
    idle = _idle(selection.workspace, selection.project, text.directory) if selected else []
    chosen = [entry for entry in idle if entry in selected]
    if chosen:
        what = "this entry, which does" if len(chosen) == 1 else f"{len(chosen)} entries that do"
        make = partial(_remove, selection, text, chosen)
        yield Refactoring(f"Remove {what} nothing", ActionKind.REWRITE, make)
    if chosen and len(idle) > len(chosen):
        make = partial(_remove, selection, text, idle)
        yield Refactoring(
            f"Remove all {len(idle)} entries that do nothing", ActionKind.REWRITE, make
        )


def telling_builds(workspace: Workspace, project: Project, path: str) -> list[Build]:
    """Those that use a file, or none if one of them may lack objects that its steps are for."""
    builds = [build for _, build in builds_using(workspace, project, path)]
    for build in builds:
        if build.problems or build.top.kustomization.is_component or lists_empty_file(build.top):
            return []
    return builds


@memoised
def _idle(workspace: Workspace, project: Project, directory: str) -> list[Entry]:
    text = kustomization_text(workspace, directory)
    if text is None:
        return []
    if not (builds := telling_builds(workspace, project, text.path)):
        return []
    layers = {layer for b in builds for layer in b.layers if layer.directory == directory}
    working = {step.whole for layer in layers for step in _working_steps(layer)}

    def is_idle(entry: Entry) -> bool:
        is_used = any(is_step_of(entry, step) for step in working)
        is_marked = any(MARKER in comment for comment in text.comments_of(entry))
        return entry.key in _STEPS and not (is_used or is_marked)

    idle = [entry for entry in text.entries if _is_empty(entry) or is_idle(entry)]
    has_content = any(e not in idle and e.key not in ("apiVersion", "kind") for e in text.entries)
    return idle if has_content else []


def _is_empty(entry: Entry) -> bool:
    """`resources: []` is where the next one goes."""
    node = entry.node
    if entry.position is not None or entry.key == "resources":
        return False
    if isinstance(node, Scalar):
        return is_null(node)
    return not (node.fields if isinstance(node, Mapping) else node.items)


def is_step_of(entry: Entry, step: Instruction) -> bool:
    """Its text lies in the entry, or in the file that the entry names."""
    own, named = entry.location.path, text_at(entry.node, "path") or text_at(entry.node)
    file = join(os.path.dirname(own), named)
    places = (span.locate() for span in (step.span, step.entry.span))
    return any(at.path == file or (at.path == own and covers(entry, at.start)) for at in places)


def changes_something(fact: Applied) -> bool:
    return not all(old and new and prints_alike(old.node, new.node) for old, new in fact.changes)


def _working_steps(layer: Layer) -> Iterator[Instruction]:
    """A JSON patch with a `test` works by failing."""
    for fact in layer.facts:
        if isinstance(fact, Applied):
            is_guard = fact.selected and any(
                text_at(op, "op") == "test" for op in items_at(fact.patch)
            )
            if is_guard or changes_something(fact):
                yield fact.step
        elif isinstance(fact, Copied):
            yield fact.step  # It keeps two values the same, also while they are.


def _remove(
    selection: Selection, text: KustomizationText, entries: list[Entry], _: str
) -> SourceChange:
    named = (text_at(entry.node, "path") or _bare_path(entry) for entry in entries)
    paths = (join(text.directory, name) for name in named if name)
    edits = text.edits_to(text.without(entries, keeps_comments=True))
    return proved(selection, edits, leaves=[p for p in paths if is_within(p, text.directory)])


def _bare_path(entry: Entry) -> str:
    holder = patch_holder(entry)
    return holder.text if holder and not is_inline(entry, holder) else ""
