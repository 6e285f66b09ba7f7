"""A second workspace over the same paths, which takes what it can from the first."""

from __future__ import annotations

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
from kustomize_engine.workspace.parsing import documents

_INPUTS = {_version, _look, _list, _content, _summary, awaited}
_INPUTS |= {unwrap(git_file), unwrap(program_directory)}
_DOCUMENTS = unwrap(documents)


class Twin(Workspace):
    """A value of the `original` is taken over if all that it read is the same here.

    So an unchanged file is parsed once, and an unchanged build is the same object on both sides.
    A value that must be computed starts from the original's, as it would after an edit. Ask the
    original first: nothing is lent the other way.

    Its own files never change. It is dropped if they do.
    """

    may_move_documents = False

    def __init__(self, original: Workspace) -> None:
        super().__init__()
        self.original = original
        self.checkpoint = lambda: original.checkpoint()
        self._unlike: set[Key] = set()

    @property
    def is_sideline(self) -> bool:
        return True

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
        _fix_documents(cell)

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
                _fix_documents(own)
        is_fresh, value = self.peek(key)
        if is_fresh and key[0] is _summary:
            return bool(value[1] == theirs.value[1])
        return is_fresh and (value is theirs.value or bool(value == theirs.value))

    def _drop_if_unread(self, cell: Cell, spared: Container[object] = ()) -> None:
        """All is kept, as a value that was taken over does not say what it read."""


def _fix_documents(cell: Cell) -> None:
    """They may be the original's too, whose next edit must leave their nodes where they are."""
    for document in cell.value if cell.key[0] is _DOCUMENTS else ():
        document.source.is_fixed = True
