"""Creates an overlay of a base."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.effects import SAME_OUTPUT, changed_output, failures
from kustomize_engine.edits.overriding.free_paths import is_free
from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.text import spell_string
from kustomize_engine.edits.trial import trial
from kustomize_engine.ide.refactorings.files import checked_name
from kustomize_engine.ide.refactorings.kustomization_text import (
    HEADER_KEYS,
    KustomizationText,
    indented,
    kustomization_text,
)
from kustomize_engine.ide.refactorings.proving import proved, texts_after
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
)
from kustomize_engine.kubernetes.conventions import (
    BASE_DIRECTORY,
    OVERLAYS_DIRECTORY,
    USUAL_OVERLAYS,
)
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.graph import includes
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_engine.yaml.nodes import text_at

_MOST_NAMES = 4
_OF_THE_TOP = ("sortOptions", "buildMetadata")  # kustomize ignores these in a base.


def offers(selection: Selection, text: KustomizationText) -> Iterator[Refactoring]:
    """An overlay cannot lie within its base, so the project's root can have none."""
    heads = (f for key, f in text.fields.items() if key in (*HEADER_KEYS, "resources"))
    lines = {0, *(field.location.start.line for field in heads)}
    is_base = text_at(text.root, "kind") != "Component" and text.directory != selection.project.root
    if is_base and selection.can_create and selection.location.start.line in lines:
        make, names = partial(_create, selection, text), partial(_names, selection, text)
        title = "Create an overlay of this kustomization…"
        yield Refactoring(title, ActionKind.EXTRACT, make, names, is_ubiquitous=True)


def overlays_of(selection: Selection, base: str) -> list[str]:
    return _includers(selection.workspace, selection.project).get(base, [])


@memoised
def _includers(workspace: Workspace, project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for directory in project.tree(workspace).kustomizations:
        for child in dict.fromkeys(includes(workspace, directory)):
            found.setdefault(child, []).append(directory)
    return found


def _siblings(selection: Selection, base: str) -> list[str]:
    """A kustomization above it gathers it with others, and is no model for an overlay."""
    return [other for other in overlays_of(selection, base) if not is_within(base, other)]


def _place(selection: Selection, base: str, name: str) -> str:
    """As its overlays lie: `overlays/NAME`, or `NAME/app` where they have the base's own name."""
    parent, own = os.path.split(base)
    places = Counter(
        (os.path.dirname(folder), own) if last == own else (folder, "")
        for folder, last in map(os.path.split, _siblings(selection, base))
    )
    for (folder, last), _ in places.most_common():
        if is_within(folder, selection.project.root):
            return os.path.normpath(os.path.join(folder, name, last))
    if os.path.basename(parent) == OVERLAYS_DIRECTORY:
        return os.path.join(parent, name)
    if own == BASE_DIRECTORY:
        return os.path.join(parent, OVERLAYS_DIRECTORY, name)
    return os.path.join(parent, f"{own}-{name}")


def _names(selection: Selection, text: KustomizationText) -> list[str]:
    """The repository's own names for overlays come first."""
    workspace = selection.workspace
    directories = map(os.path.split, selection.project.tree(workspace).kustomizations)
    used = Counter(n for folder, n in directories if os.path.basename(folder) == OVERLAYS_DIRECTORY)
    names = dict.fromkeys([*(n for n, count in used.most_common() if count > 1), *USUAL_OVERLAYS])
    free = [name for name in names if is_free(workspace, _place(selection, text.directory, name))]
    return free[:_MOST_NAMES] or ["new"]


def _create(selection: Selection, text: KustomizationText, name: str) -> SourceChange:
    workspace, project, base = selection.workspace, selection.project, text.directory
    directory = _place(selection, base, checked_name(name or _names(selection, text)[0]))
    if not is_free(workspace, directory):
        raise RefusedError(f"{selection.label(directory)} exists already")
    siblings = (kustomization_text(workspace, other) for other in _siblings(selection, base))
    model = next(filter(None, siblings), text)
    item = indented(f"- {spell_string(relative_path(base, directory))}\n", model.style.dashes)
    kept = "".join(text.text_of(text.fields[key]) for key in _OF_THE_TOP if key in text.fields)
    edit = model.new_kustomization(directory, "Kustomization", f"resources:\n{item}{kept}")
    effect = SAME_OUTPUT._replace(is_moot=lambda unknown: True)
    change = proved(selection, [edit], effect, opens=edit.location.path)
    before = build_of(workspace, project.entry_point(base))
    with trial(workspace, texts_after(selection, [edit])):
        after = build_of(workspace, project.entry_point(directory))
        if len(failures(after)) > len(failures(before)):
            raise RefusedError(f"the overlay would not build ({failures(after)[0].code})")
        # The origins that `buildMetadata` adds are paths from the top.
        if "buildMetadata" not in text.fields and (changed := changed_output(before, after)):
            raise RefusedError(before.secrets.redact(f"in the overlay, {changed}"))
    return change
