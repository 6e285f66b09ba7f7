"""Memoised values that know what they were computed from.

Each value records the values that it read. A changed input marks its readers, and theirs, as
stale; they are computed again when next asked for. A value that nothing reads any more is dropped.

A `firewall` stops that spread: it is computed again first, and its readers stay if it is equal.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")
M = TypeVar("M", bound="Memos")

Key = tuple[Any, ...]

FIREWALLS: set[Callable[..., Any]] = set()
_LINGERING: set[Callable[..., Any]] = set()
_MOST_LINGERING = 4  # For one file or directory.
_COMPUTING: ContextVar[Memos | None] = ContextVar("computing", default=None)


class _Run(NamedTuple):
    """What one computation read and kept. `extent` says how far it got."""

    reads: set[Cell]
    kept: dict[Hashable, Any]
    extent: int = 0


class Cell:
    """`runs` is empty unless the last run was cut short: see `hold_on`."""

    __slots__ = (
        "failed",
        "fresh",
        "kept",
        "key",
        "pinned",
        "readers",
        "reads",
        "runs",
        "spare",
        "value",
    )

    def __init__(self, key: Key) -> None:
        self.key = key
        self.value: Any = None
        self.fresh = False
        self.failed = False
        self.pinned = False
        self.readers: set[Cell] = set()
        self.reads: set[Cell] = set()
        self.kept: dict[Hashable, Any] = {}
        self.spare: dict[Hashable, Any] = {}
        self.runs: tuple[_Run, ...] = ()

    def hold_on(self, formerly_read: set[Cell]) -> None:
        """After a run that was cut short, keep also the last whole one and the furthest since.

        Not all of them: each may have its own version of every object, and typing may go on.
        """
        latest = _Run(self.reads, self.kept, len(self.reads) + len(self.kept))
        whole, furthest = self.runs or (_Run(formerly_read, self.spare), latest)
        self.runs = whole, furthest if furthest.extent > latest.extent else latest
        self.reads = latest.reads | self.runs[1].reads | whole.reads
        self.kept = latest.kept | self.runs[1].kept | whole.kept

    def succeed(self, other: Cell) -> None:
        self.kept = other.kept
        self.runs = tuple(run._replace(reads=set()) for run in other.runs)

    def stop_reading(self) -> None:
        for read in self.reads:
            read.readers.discard(self)


_State = tuple[Any, bool, bool, set[Cell], dict[Hashable, Any], tuple[_Run, ...]]


class Memos:
    """Not thread-safe. `checkpoint` runs before each computation and may raise to cancel it."""

    def __init__(self) -> None:
        self.checkpoint: Callable[[], None] = lambda: None
        self._cells: dict[Key, Cell] = {}
        self._running: list[Cell] = []
        self._passing: dict[str, str] = {}
        self._stale_firewalls: list[tuple[Cell, Any]] = []  # With what their readers saw.
        self._saved: dict[Cell, _State | None] | None = None  # None for a cell that is new.
        self._lingerers: dict[Key, list[Key]] = {}  # By function and first argument, oldest first.

    @property
    def is_sideline(self) -> bool:
        """Whether the values of before stay in use, so that none of them may be used up."""
        return self._saved is not None

    def value(self, key: Key) -> Any:
        """The result of `key[0](self, *key[1:])`."""
        if not self._running:
            self._check_firewalls()
        cell = self._cells.get(key) or self._new_cell(key)
        if self._running:
            reader = self._running[-1]
            reader.reads.add(cell)
            cell.readers.add(reader)
        else:
            cell.pinned = True
        if not cell.fresh:
            self._compute(cell)
        return cell.value

    def successor(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """A memoised function's result, where an edit gives it other arguments.

        It starts with what was kept for the arguments that the running function gave last time.
        """
        key = getattr(function, "__wrapped__", function), *arguments
        notes = self.notes(function)
        if key not in self._cells:
            self._new_cell(key).succeed(notes.get(Cell) or Cell(key))
        notes[Cell] = self._cells[key]
        result: T = self.value(key)
        return result

    def is_fresh(self, function: Callable[..., Any], *arguments: Hashable) -> bool:
        """Whether a memoised function would answer without computing."""
        if not self._running:
            self._check_firewalls()
        cell = self._cells.get((getattr(function, "__wrapped__", function), *arguments))
        return cell is not None and cell.fresh

    def is_in_use(self, function: Callable[..., Any], *arguments: Hashable) -> bool:
        """Whether a value that was asked for from outside depends on it, or last did."""
        cell = self._cells.get((getattr(function, "__wrapped__", function), *arguments))
        pending = [cell] if cell else []
        seen: set[Cell] = set()
        while pending and not pending[-1].pinned:
            readers = pending.pop().readers - seen
            seen |= readers
            pending += readers
        return bool(pending)

    def forget(self, function: Callable[..., Any], *arguments: Hashable) -> None:
        """Let go of a value that was asked for from outside, and of what only it read."""
        if cell := self._cells.get((getattr(function, "__wrapped__", function), *arguments)):
            cell.pinned = False
            self._drop_if_unread(cell)

    def release_stale(self) -> None:
        """Let go of stale values that were asked for from outside, and of all unread ones."""
        self._lingerers.clear()
        for cell in list(self._cells.values()):
            cell.pinned &= cell.fresh
            self._drop_if_unread(cell)

    def invalidate(self, key: Key) -> None:
        self._mark_stale([self._cells[key]] if key in self._cells else [])

    def restate(self, key: Key, value: object) -> None:
        """Replace a known value by one that makes no difference to its readers."""
        self._save(self._cells[key])
        self._cells[key].value = value

    def assume(self, value: object, function: Callable[..., Any], *arguments: Hashable) -> None:
        """Take a memoised function's result from another process. No change makes it stale."""
        key = getattr(function, "__wrapped__", function), *arguments
        if key not in self._cells:
            cell = self._new_cell(key)
            cell.value, cell.fresh, cell.pinned = value, True, True

    def fresh_values(self) -> Iterator[tuple[Key, Any]]:
        return ((key, cell.value) for key, cell in list(self._cells.items()) if cell.fresh)

    def peek(self, key: Key) -> tuple[bool, Any]:
        """Whether a value is fresh, and the value, without computing or reading it."""
        cell = self._cells.get(key)
        return (cell.fresh, cell.value) if cell else (False, None)

    def for_this_request(self) -> dict[str, str]:
        """A table that lasts while the outermost running function does."""
        return self._passing

    def previous(self) -> Any:
        """What the running function returned last time, or None."""
        return self._running[-1].value

    def reuse(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep a pure result from one run of the running function to its next.

        `compute` must depend on `key` alone, and so must not call a memoised function.
        """
        cell = self._running[-1]
        if key not in cell.kept:
            cell.kept[key] = cell.spare[key] if key in cell.spare else compute()
        result: T = cell.kept[key]
        return result

    def tables(self, key: Hashable) -> tuple[dict[Any, Any], dict[Any, Any]]:
        """`reuse` for hot loops: the last run's table under `key`, and this run's to fill."""
        cell = self._running[-1]
        return cell.spare.get(key, {}), cell.kept.setdefault(key, {})

    def notes(self, key: Hashable) -> dict[Hashable, Any]:
        """What the running function noted under `key` last time, to note more in.

        Each call of one run with that key has its own. A run that is a sideline gets a copy.
        """
        earlier, now = self.tables((Memos.notes, key))
        notes: dict[Hashable, Any] = earlier.get(len(now), {})
        now[len(now)] = notes = notes.copy() if self.is_sideline else notes
        return notes

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What the running function kept last time is left for its next run, and not used here."""
        cell = self._running[-1]
        kept, spare = cell.kept, cell.spare
        left = (cell.runs and cell.runs[0].kept) or spare  # Or runs cut short would pile up here.
        cell.kept, cell.spare = {}, {}
        try:
            yield
        finally:
            cell.kept, cell.spare = left | kept, spare

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Afterwards every value is what it was before. The caller puts the inputs back."""
        self._check_firewalls()
        saved: dict[Cell, _State | None] = {}
        outer, self._saved = self._saved, saved
        try:
            yield
        finally:
            self._saved, self._stale_firewalls = outer, []
            for cell in saved:
                cell.stop_reading()
                if self._cells.get(cell.key) is cell:
                    del self._cells[cell.key]
            for cell, state in saved.items():
                if state:
                    cell.value, cell.fresh, cell.failed, cell.reads, cell.kept, cell.runs = state
                    self._cells[cell.key] = cell
                    for read in cell.reads:
                        read.readers.add(cell)

    def _new_cell(self, key: Key) -> Cell:
        cell = self._cells[key] = Cell(key)
        if self._saved is not None:
            self._saved[cell] = None
        return cell

    def _save(self, cell: Cell) -> None:
        """A computation replaces `reads` and `kept`, so neither needs a copy."""
        if self._saved is not None and cell not in self._saved:
            state = cell.value, cell.fresh, cell.failed, cell.reads, cell.kept, cell.runs
            self._saved[cell] = state

    def _mark_stale(self, pending: list[Cell]) -> None:
        while pending:
            cell = pending.pop()
            # A reader that caught this one's exception is fresh, and must hear of the change.
            if not (cell.fresh or cell.failed):
                continue
            self._save(cell)
            # A firewall that failed has no value to compare.
            is_firewall = cell.fresh and cell.key[0] in FIREWALLS
            cell.fresh = cell.failed = False
            if is_firewall:
                self._stale_firewalls.append((cell, cell.value))
            else:
                pending.extend(cell.readers)

    def _check_firewalls(self) -> None:
        while self._stale_firewalls:
            cell, before = self._stale_firewalls[-1]
            if cell.readers and not cell.fresh:
                with suppress(Exception):  # Its readers meet the fault when they ask again.
                    self._compute(cell)
            self._stale_firewalls.pop()
            if not cell.fresh or cell.value != before:
                self._mark_stale(list(cell.readers))

    def _compute(self, cell: Cell) -> None:
        self.checkpoint()
        self._save(cell)
        formerly_read, cell.reads = cell.reads, set()
        cell.spare, cell.kept = cell.kept, {}
        outer = None if self._running else _COMPUTING.set(self)
        self._running.append(cell)
        try:
            cell.value = cell.key[0](self, *cell.key[1:])
            cell.fresh, cell.runs = True, ()
        except BaseException as error:
            cell.failed = isinstance(error, Exception)
            cell.hold_on(formerly_read)
            raise
        finally:
            cell.spare = {}
            self._running.pop()
            if outer:
                _COMPUTING.reset(outer)
                self._passing.clear()
            for unread in formerly_read - cell.reads:
                unread.readers.discard(cell)
                self._drop_if_unread(unread, _LINGERING)

    def _drop_if_unread(self, cell: Cell, spared: Container[object] = ()) -> None:
        pending = [cell]
        while pending:
            cell = pending.pop()
            if cell.readers or cell.pinned or self._cells.get(cell.key) is not cell:
                continue
            if cell.key[0] in spared:
                self._linger(cell.key)
            else:
                self._save(cell)
                del self._cells[cell.key]
                for read in cell.reads:
                    read.readers.discard(cell)
                    pending.append(read)

    def _linger(self, key: Key) -> None:
        if self.is_sideline:
            return
        keys = [other for other in self._lingerers.get(key[:2], ()) if other != key] + [key]
        self._lingerers[key[:2]] = keys[-_MOST_LINGERING:]
        for oldest in keys[:-_MOST_LINGERING]:
            if cell := self._cells.get(oldest):
                self._drop_if_unread(cell)


def checkpoint() -> None:
    """That of the computation under way, if any, for a long loop that has no workspace at hand."""
    if memos := _COMPUTING.get():
        memos.checkpoint()


def memoised(function: Callable[Concatenate[M, P], T]) -> Callable[Concatenate[M, P], T]:
    """Memoise a function of the workspace and hashable, positional arguments."""

    def ask(memos: M, /, *arguments: P.args, **_: P.kwargs) -> T:
        result: T = memos.value((function, *arguments))
        return result

    ask.__wrapped__ = function  # type: ignore[attr-defined]
    ask.__doc__ = function.__doc__
    return ask


def firewall(function: Callable[Concatenate[M, P], T]) -> Callable[Concatenate[M, P], T]:
    """Memoise plain data that few changes to its inputs alter."""
    FIREWALLS.add(function)
    return memoised(function)


def lingering(function: Callable[Concatenate[M, P], T]) -> Callable[Concatenate[M, P], T]:
    """Memoise what is costly, and stays when nothing reads it: until `release_stale`.

    A half-typed line can hide a file for a moment. The first argument must not vary as one types.
    The others may, as a chart's namespace does, so only the last few of their values stay.
    """
    _LINGERING.add(function)
    return memoised(function)
