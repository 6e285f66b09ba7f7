"""A second workspace over the same paths, which takes what it can from the first."""

from __future__ import annotations

import os
from collections.abc import Callable, Container
from contextlib import suppress
from inspect import unwrap

from kustomize_engine.workspace.files import (
    Workspace,
    _content,
    _list,
    _look,
    _summary,
    _version,
    awaited,
    git_file,
    program_directory,
)
from kustomize_engine.workspace.memo import FIREWALLS, Cell, Key
from kustomize_engine.workspace.parsing import FILE_NAMES, documents
from kustomize_engine.yaml.spans import Source

_INPUTS = {_version, _look, _list, _content, _summary, awaited}
_INPUTS |= {unwrap(git_file), unwrap(program_directory)}
_DOCUMENTS = unwrap(documents)


class Twin(Workspace):
    """A value of the `original` is taken over if all that it read is the same here.

    So an unchanged file is parsed once, and an unchanged build is the same object on both sides.
    A value that must be computed starts from the original's, as it would after an edit. Ask the
    original first: nothing is lent the other way.

    Its own files never change. It is dropped if they do, or once it `is_overtaken`.
    """

    may_move_documents = False

    def __init__(self, original: Workspace) -> None:
        super().__init__()
        self.original = original
        self.checkpoint = lambda: original.checkpoint()
        self._unlike: set[Key] = set()
        self._movable: list[Source] = []

    @property
    def is_sideline(self) -> bool:
        return True

    @property
    def is_overtaken(self) -> bool:
        """Whether an edit has moved the nodes of a kustomization that it shares with the original.

        To leave them where they are would make that keystroke redo all the kustomization's steps.
        """
        return any(source.successor for source in self._movable)

    def is_as_on_disk(self, path: str) -> bool:
        """Whether a file is known to be so. Then the original's reading of it will do."""
        return False

    def has_changed(self, may_change: Callable[[str], bool]) -> bool:
        """Looks again at some of the paths that were read."""
        for key, value in self.fresh_values():
            if key[0] in (_version, _look, _list) and may_change(key[1]):
                self.checkpoint()
                if key[0](self, key[1]) != value:
                    return True
        return False

    def refuses(self, path: str) -> bool:
        self._confines, self.is_exempt = self.original._confines, self.original.is_exempt
        return super().refuses(path)

    def _compute(self, cell: Cell) -> None:
        if not self.original._running:
            self.original._check_firewalls()
        theirs = self.original._cells.get(cell.key)
        if theirs and self._holds_here(theirs):
            cell.value, cell.fresh = theirs.value, True
        else:
            if theirs and cell.value is None:
                cell.value, cell.kept = theirs.value, theirs.kept | cell.kept
            super()._compute(cell)
        self._note_sources(cell)

    def _holds_here(self, theirs: Cell) -> bool:
        function = theirs.key[0]
        if not theirs.fresh or theirs.key in self._unlike:
            return False
        if function in _INPUTS:
            return function in (_content, _summary) and self._has_read_the_same(theirs)
        if all(map(self._agrees, theirs.reads)):
            return True
        self._unlike.add(theirs.key)
        return False

    def _has_read_the_same(self, theirs: Cell) -> bool:
        function, path, *_ = theirs.key
        original = self.original
        version = theirs.value[0] if function is _summary else original.peek((_version, path))[1]
        is_current = version is not None and version == original.version_of(path)
        is_plain = not original.layout.moves and path not in original._refused
        return is_current and is_plain and self.is_as_on_disk(path)

    def _agrees(self, theirs: Cell) -> bool:
        """Only inputs and firewalls are computed for the answer: others may make no sense here."""
        key = theirs.key
        if not theirs.fresh:
            return False
        own = self._cells.get(key)
        if not (own and own.fresh):
            if key[0] in _INPUTS or key[0] in FIREWALLS:
                with suppress(Exception):  # Its readers meet the fault when they ask.
                    self.value(key)
            elif self._holds_here(theirs):
                own = self._cells.setdefault(key, Cell(key))
                own.value, own.fresh = theirs.value, True
                self._note_sources(own)
        is_fresh, value = self.peek(key)
        if is_fresh and key[0] is _summary:
            return bool(value[1] == theirs.value[1])
        return is_fresh and (value is theirs.value or bool(value == theirs.value))

    def _drop_if_unread(self, cell: Cell, spared: Container[object] = ()) -> None:
        """All is kept, as a value that was taken over does not say what it read."""

    def _note_sources(self, cell: Cell) -> None:
        if cell.key[0] is _DOCUMENTS and os.path.basename(cell.key[1]) in FILE_NAMES:
            self._movable += (document.source for document in cell.value)
