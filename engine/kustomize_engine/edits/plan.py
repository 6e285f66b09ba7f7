"""A change to some files, not yet made."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kustomize_engine.analysis.wording import file_label
from kustomize_engine.edits.text import Edit, apply_edits
from kustomize_engine.edits.users import input_files
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Kind, Workspace, content, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.layout import Layout
from kustomize_engine.workspace.paths import is_within


class UnfitError(Exception):
    """Why a plan cannot be carried out, for the user."""


@dataclass(frozen=True)
class Plan:
    """`edits` come first, and may create files. `moves` take files and directories to new paths.

    Paths have no links in them, but for the last part of a move's.
    """

    edits: Sequence[Edit] = ()
    moves: Mapping[str, str] = field(default_factory=dict)

    @property
    def paths(self) -> list[str]:
        edited = (edit.location.path for edit in self.edits)
        return list(dict.fromkeys((*edited, *self.moves, *self.moves.values())))

    @property
    def is_in_place(self) -> bool:
        """It only edits files that are there, and that have no other name."""
        is_more = self.moves or any(edit.creates_file for edit in self.edits)
        return not (is_more or any(map(_shared_inode, self.paths)))

    def texts(self, workspace: Workspace, project: Project) -> dict[str, str]:
        """What the edited files would hold, also under the other names that hard links give."""
        by_path: dict[str, list[Edit]] = {}
        for edit in self.edits:
            by_path.setdefault(edit.location.path, []).append(edit)
        texts = {path: _edited(workspace, project.root, path, by_path[path]) for path in by_path}
        linked = {inode: texts[path] for path in texts if (inode := _shared_inode(path))}
        names = input_files(workspace, project) if linked else ()
        return {n: linked[inode] for n in names if (inode := _shared_inode(n)) in linked} | texts


def _shared_inode(path: str) -> tuple[int, ...]:
    try:
        status = os.lstat(path)
    except OSError:
        return ()
    return (status.st_dev, status.st_ino) if status.st_nlink > 1 else ()


def moved_root(layout: Layout, directory: str) -> str:
    """A kustomization goes where its file goes."""
    for name in FILE_NAMES:
        file = os.path.join(directory, name)
        parent, new_name = os.path.split(dict(layout.moves).get(file, ""))
        if new_name in FILE_NAMES:
            return parent
    return layout.moved(directory)


def _edited(workspace: Workspace, root: str, path: str, edits: list[Edit]) -> str:
    label = file_label(path, root)
    if not is_within(path, root):
        raise UnfitError(f"{label} is not in this project")
    is_missing = resolve(workspace, path).kind is Kind.MISSING
    if is_missing != edits[0].creates_file:
        raise UnfitError(f"{label} {'does not exist' if is_missing else 'exists already'}")
    text = "" if is_missing else content(workspace, path)
    if not isinstance(text, str):
        raise UnfitError(f"{label} cannot be read: {text.reason}")
    if "\0" in text:
        raise UnfitError(f"{label} is not UTF-8")
    if any(a.end > b.start for a, b in pairwise(sorted(edit.location for edit in edits))):
        raise UnfitError(f"two edits to {label} overlap")
    return apply_edits(text, edits)
