"""Moves entries of a kustomization into a new component, with the files that they name."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.components import is_component
from kustomize_engine.edits.overriding.free_paths import free_path, is_free
from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.text import spell_string
from kustomize_engine.ide.refactorings.files import checked_name
from kustomize_engine.ide.refactorings.kustomization_text import (
    HEADER_KEYS,
    Entry,
    KustomizationText,
    indented,
)
from kustomize_engine.ide.refactorings.patch_files import is_inline, patch_holder, subject_of
from kustomize_engine.ide.refactorings.proving import proved
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
    first_proved,
)
from kustomize_engine.ide.refactorings.relocating import Relocation
from kustomize_engine.kubernetes.conventions import COMPONENTS_DIRECTORY, OVERLAYS_DIRECTORY
from kustomize_engine.workspace.files import listing
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.yaml.nodes import Scalar, items_at, text_at

# These hold only for the kustomization that has them, or for the one that is built.
_STAYING = (
    *HEADER_KEYS,
    *("generatorOptions", "helmGlobals", "helmCharts", "helmChartInflationGenerator"),
    *("sortOptions", "buildMetadata", "openapi"),
)
_GENERATORS = ("configMapGenerator", "secretGenerator")


def offers(selection: Selection, text: KustomizationText) -> Iterator[Refactoring]:
    entries = [entry for entry in text.selected(selection.location) if entry.key not in _STAYING]
    if entries and selection.can_create:
        what = "this entry" if len(entries) == 1 else f"these {len(entries)} entries"
        yield Refactoring(
            f"Move {what} to a new component",
            ActionKind.EXTRACT,
            partial(_extract, selection, text, entries),
            is_ubiquitous=selection.location.start == selection.location.end,
        )


def _extract(
    selection: Selection, text: KustomizationText, entries: list[Entry], name: str
) -> SourceChange:
    folder = _folder_for(selection, text)
    if name and not is_free(selection.workspace, os.path.join(folder, checked_name(name))):
        raise RefusedError(f"{selection.label(os.path.join(folder, name))} exists already")
    directory = free_path(selection.workspace, folder, [name or _name_for(entries)])
    relocation = Relocation(selection, text, directory)
    body = ""
    for key in dict.fromkeys(entry.key for entry in entries):
        own = [entry for entry in entries if entry.key == key]
        moved = "".join(map(relocation.text_of, own))
        is_list = own[0].position is not None
        body += f"{key}:\n{indented(moved, text.style.dashes)}" if is_list else moved
    options = text.fields.get("generatorOptions")
    if options and any(entry.key in _GENERATORS for entry in entries):
        body += text.text_of(options)
    created = [text.new_kustomization(directory, "Component", body), *relocation.created]
    item = f"- {spell_string(relative_path(directory, text.directory))}\n"

    def attempt(first: bool) -> SourceChange:
        added = text.with_items("components", item, first=first)
        shift = {"components": int(first)}
        places = {
            (e.key, None if e.position is None else e.position + shift.get(e.key, 0))
            for e in entries
        }
        changed = added.without([e for e in added.entries if (e.key, e.position) in places])
        edits = [*text.edits_to(changed), *created]
        change = proved(selection, edits, leaves=relocation.left, opens=created[0].location.path)
        return relocation.with_moves(change)

    # Components run in order, after the resources and generators and before all other steps.
    orders = (False, True) if items_at(text.root, "components") else (False,)
    return first_proved(partial(attempt, first) for first in orders)


def _folder_for(selection: Selection, text: KustomizationText) -> str:
    """Where its components are, or those of its neighbours."""
    workspace, parent = selection.workspace, os.path.dirname(text.directory)
    listed = (join(text.directory, text_at(item)) for item in items_at(text.root, "components"))
    used = [os.path.dirname(path) for path in listed if is_component(workspace, path)]
    if is_component(workspace, text.directory):
        used.insert(0, parent)
    is_overlay = os.path.basename(parent) == OVERLAYS_DIRECTORY
    homes = [text.directory, os.path.dirname(parent) if is_overlay else parent]
    usual = [os.path.join(home, COMPONENTS_DIRECTORY) for home in homes]
    for folder in (*used[::-1], *usual):
        inside = (os.path.join(folder, name) for name in listing(workspace, folder))
        if is_within(folder, selection.project.root) and any(
            is_component(workspace, path) for path in inside
        ):
            return folder
    return usual[is_overlay and is_within(usual[1], selection.project.root)]


def _name_for(entries: list[Entry]) -> str:
    """After the first entry that has a name of some kind."""
    for entry in entries:
        name, holder = text_at(entry.node, "name"), patch_holder(entry)
        if holder and is_inline(entry, holder):
            name = "-".join(subject_of(entry, holder.text)[::-1])
        elif isinstance(named := holder or entry.node, Scalar) and entry.position is not None:
            name = "" if "\n" in named.text else os.path.splitext(named.text)[0]
        words = re.findall(r"[a-z0-9]+", os.path.basename(name.rstrip("/")).lower())
        if words := [word for word in words if word != "patch"]:
            return "-".join(words)[:60]
    return re.sub(r"[A-Z]", r"-\g<0>", entries[0].key).lower()
