"""Makes entries fit for the kustomization of another directory."""

from __future__ import annotations

import os
import posixpath

from kustomize_engine.edits.overriding.free_paths import free_path
from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.text import Edit, apply_edits, create_file, replace_scalar
from kustomize_engine.ide.paths import PathEntry, entries_of, paths_in
from kustomize_engine.ide.refactorings.files import movable_text
from kustomize_engine.ide.refactorings.kustomization_text import Entry, KustomizationText
from kustomize_engine.ide.refactorings.refactoring import Selection, SourceChange
from kustomize_engine.workspace.files import Kind
from kustomize_engine.workspace.kustomization import PLUGIN_KEYS
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_engine.yaml.parse.documents import parse
from kustomize_schemas.kustomization import KUSTOMIZATION


class Relocation:
    """A kustomization may read only the files under it, so those go along.

    The proof is of the copies that are `created`, and `with_moves` then turns them into moves.
    """

    def __init__(self, selection: Selection, text: KustomizationText, directory: str) -> None:
        self._selection, self._text, self._directory = selection, text, directory
        self._copies: dict[str, Edit] = {}
        self._data_files: list[str] = []

    @property
    def created(self) -> list[Edit]:
        return list(self._copies.values())

    @property
    def left(self) -> list[str]:
        return list(self._copies)

    def text_of(self, entry: Entry) -> str:
        text = self._text.text_of(entry)
        field = KUSTOMIZATION if entry.position is None else KUSTOMIZATION.at(entry.key)
        keys = () if entry.position is None else (entry.key,)
        edits = []
        for named in entries_of(parse("", text)[0].root, field, self._text.directory, keys):
            if named.is_remote or os.path.isabs(named.text):
                continue
            spelled = relative_path(self._new_path(named), self._directory)
            if spelled != posixpath.normpath(named.text):
                edits.append(replace_scalar(named.node, named.node.text[: named.start] + spelled))
        return apply_edits(text, edits)

    def with_moves(self, change: SourceChange) -> SourceChange:
        """An editor may change the line ends of text that it writes, but not of a file it moves."""
        selection = self._selection
        moving = {
            p: e for p, e in self._copies.items() if p in change.deletes and selection.can_rename
        }
        for path in self._data_files:
            if path not in moving:
                why = "this editor cannot move it" if path in change.deletes else "it must stay"
                raise RefusedError(f"{selection.label(path)} would have to move, and {why}")
        return change._replace(
            edits=[edit for edit in change.edits if edit not in moving.values()],
            moves=[(path, edit.location.path) for path, edit in moving.items()],
            deletes=[path for path in change.deletes if path not in moving],
        )

    def _new_path(self, named: PathEntry) -> str:
        workspace = self._selection.workspace
        if named.target(workspace).kind is Kind.DIRECTORY:
            return named.path
        if not is_within(named.path, self._text.directory):
            return named.path
        copy = self._copy(named.path)
        if named.role == "keyed-path":
            self._data_files.append(named.path)
        if named.keys[0] in PLUGIN_KEYS:
            for inner in paths_in(workspace, self._selection.project, named.path):
                if is_within(inner.path, self._text.directory) and not inner.is_remote:
                    self._copy(inner.path)
        return copy

    def _copy(self, path: str) -> str:
        selection = self._selection
        if path not in self._copies:
            text = movable_text(selection, path)
            name = relative_path(path, self._text.directory)
            new = free_path(selection.workspace, self._directory, [name])
            self._copies[path] = create_file(new, text)
        return self._copies[path].location.path
