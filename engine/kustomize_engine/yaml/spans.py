"""Places in text. Lines and columns count from 0, and columns count code points."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, count
from operator import add
from typing import NamedTuple
from weakref import WeakSet

_LINE_END = re.compile(r"\r\n|\r|\n")


class Position(NamedTuple):
    line: int
    column: int


class Location(NamedTuple):
    """A span resolved against the file as it is now."""

    path: str
    start: Position
    end: Position


class Shift(NamedTuple):
    """What lay from `start` to `end` of a text lies `by` characters further on in a later one."""

    start: int
    end: int
    by: int


class Source:
    """Text that was parsed as a unit: one YAML document, or a whole file of another kind.

    Offsets count from the start of `text`, so a document keeps its nodes when an edit above
    moves it. Only `first_line` changes then.

    After an edit within a kustomization, the parts that stayed are in the `successor`, by `shifts`.
    """

    __slots__ = (
        "__weakref__",
        "_line_starts",
        "_predecessors",
        "_searched",
        "first_line",
        "path",
        "shifts",
        "successor",
        "text",
    )

    def __init__(self, path: str, text: str, first_line: int = 0) -> None:
        self.path = path
        self.text = text
        self.first_line = first_line
        self.successor: Source | None = None
        self.shifts: Sequence[Shift] = ()
        self._predecessors: Iterable[Source] = ()
        self._line_starts: list[int] | None = None
        self._searched: dict[re.Pattern[str], bool] = {}

    def move(self, successor: Source, shifts: Sequence[Shift]) -> None:
        """Earlier texts lead straight to the latest, so that none keeps those between alive."""
        for earlier in self._predecessors:
            earlier.successor, earlier.shifts = successor, _combined(earlier.shifts, shifts)
        self.successor, self.shifts = successor, shifts
        successor._predecessors, self._predecessors = WeakSet([*self._predecessors, self]), ()

    def has(self, pattern: re.Pattern[str]) -> bool:
        """Whether the text has a match. The answer is kept, so the pattern must be a constant."""
        if pattern not in self._searched:
            self._searched[pattern] = pattern.search(self.text) is not None
        return self._searched[pattern]

    @property
    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            # Editors give a byte-order mark no column.
            first = int(self.text.startswith("\ufeff"))
            if "\r" in self.text:
                self._line_starts = [first, *map(re.Match.end, _LINE_END.finditer(self.text))]
            else:
                lengths = accumulate(map(len, self.text.split("\n")[:-1]))
                self._line_starts = [first, *map(add, lengths, count(1))]
        return self._line_starts

    def line(self, number: int) -> str:
        """A line of `text` without its end, or "" past the last."""
        starts = self.line_starts
        if number >= len(starts):
            return ""
        end = starts[number + 1] if number + 1 < len(starts) else None
        return self.text[starts[number] : end].rstrip("\r\n")

    def position(self, offset: int) -> Position:
        """Where an offset lies in the file."""
        offset = max(offset, self.line_starts[0])
        line = bisect_right(self.line_starts, offset) - 1
        return Position(self.first_line + line, offset - self.line_starts[line])

    def offset(self, position: Position) -> int | None:
        """The offset of a place in the file, or None where that is outside this text."""
        line = position.line - self.first_line
        if not 0 <= line < len(self.line_starts):
            return None
        return min(self.line_starts[line] + position.column, len(self.text))

    def locate(self, start: int, end: int) -> Location:
        return Location(self.path, self.position(start), self.position(end))


def _combined(first: Sequence[Shift], then: Sequence[Shift]) -> list[Shift]:
    both = (
        Shift(max(a.start, b.start - a.by), min(a.end, b.end - a.by), a.by + b.by)
        for a in first
        for b in then
    )
    return [shift for shift in both if shift.start < shift.end]


class Span(NamedTuple):
    """A node's span is always `current`. One that was kept across an edit may not be."""

    source: Source
    start: int
    end: int

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def current(self) -> Span:
        """Where the text is now, unless it was edited."""
        source, start, end = self
        for shift in source.shifts:
            if source.successor and shift.start <= start and end <= shift.end:
                return Span(source.successor, start + shift.by, end + shift.by)
        return self

    def locate(self) -> Location:
        source, start, end = self.current
        return source.locate(start, end)

    def contains(self, other: Span) -> bool:
        outer, inner = self.current, other.current
        return outer.source is inner.source and outer.start <= inner.start <= inner.end <= outer.end


class LocatedError(Exception):
    """Bad input, with the text that caused it."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
