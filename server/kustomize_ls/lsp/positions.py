"""Converts between the engine's columns, which count code points, and the client's units."""

from __future__ import annotations

from collections.abc import Iterable

from lsprotocol import types

from kustomize_engine.yaml.spans import Position, Source

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, encoding: str = "utf-16") -> None:
        self._codec, self._unit = _CODECS[encoding]

    def to_client(self, source: Source, position: Position) -> types.Position:
        line, column = position
        if not source.text.isascii():
            before = source.line(line)[:column]
            column = len(before.encode(self._codec, "replace")) // self._unit
        return types.Position(line=line, character=column)

    def from_client(self, source: Source, position: types.Position) -> Position:
        """A place past the end of its line is that end."""
        text = source.line(position.line)
        before = text.encode(self._codec, "replace")[: position.character * self._unit]
        return Position(position.line, len(before.decode(self._codec, "ignore")))

    def changed(
        self, source: Source, changes: Iterable[types.TextDocumentContentChangeEvent]
    ) -> str:
        for change in changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = (
                    self._offset(source, p) for p in (change.range.start, change.range.end)
                )
                text = source.text[:start] + text + source.text[max(start, end) :]
            source = Source(source.path, text)
        return source.text

    def _offset(self, source: Source, position: types.Position) -> int:
        offset = source.offset(self.from_client(source, position))
        return len(source.text) if offset is None else offset
