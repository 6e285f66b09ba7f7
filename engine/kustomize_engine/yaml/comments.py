"""The comments of a document, tied to its fields and items much as go-yaml v3 ties them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence

_COMMENT = re.compile(r"#[^\r\n]*")
_BLANK_LINES = re.compile(r"\n(?:[ \t\r]*\n)+")


class _Entry(NamedTuple):
    """A field or item in block style. `end` is that of its scalar, or else of its key."""

    path: Path
    start: int
    end: int
    column: int
    is_leaf: bool


class Comments:
    """By path: the lines above an entry, the comment beside it and the lines below it.

    The empty path stands for the document.
    """

    def __init__(self, root: Node | None) -> None:
        self.above: dict[Path, list[str]] = {}
        self.beside: dict[Path, str] = {}
        self.below: dict[Path, list[str]] = {}
        if root is None or "#" not in root.source.text:
            return
        self._text = root.source.text
        self._open: list[_Entry] = []
        for entry in self._entries(root, ()):
            self._read_gap(entry)
            self._open = [outer for outer in self._open if len(outer.path) < len(entry.path)]
            self._open.append(entry)
        if self._open:
            self._read_gap(None)

    def _entries(self, node: Node, path: Path) -> Iterator[_Entry]:
        if isinstance(node, Scalar) or node.flow:
            return
        column = node.start - self._text.rfind("\n", 0, node.start) - 1
        for segment, child, lead_start, lead_end in self._children(node):
            inner = (*path, segment)
            is_leaf = child.start < child.end if isinstance(child, Scalar) else child.flow
            if isinstance(child, Scalar) and child.style in ("|", ">"):
                self._note_beside(inner, child.span.text.partition("\n")[0])
            yield _Entry(inner, lead_start, child.end if is_leaf else lead_end, column, is_leaf)
            yield from self._entries(child, inner)

    def _children(self, node: Mapping | Sequence) -> Iterator[tuple[str | int, Node, int, int]]:
        """Each child with the span of its key or dash."""
        if isinstance(node, Mapping):
            for name, key in node.keys.items():
                yield name, node.fields[name], key.start, key.end
            return
        at = node.start
        for index, item in enumerate(node.items):
            if index and (dash := re.compile(r"\n *-").search(self._text, at)):
                at = dash.end() - 1
            yield index, item, at, at + 1
            at = max(at + 1, item.end)

    def _note_beside(self, path: Path, line: str) -> None:
        if comment := _COMMENT.search(line):
            self.beside[path] = comment[0]

    def _read_gap(self, following: _Entry | None) -> None:
        last = self._open[-1] if self._open else None
        gap = self._text[last.end if last else 0 : following.start if following else None]
        if last:
            rest_of_line, _, gap = gap.partition("\n")
            self._note_beside(last.path, rest_of_line)
        groups = _BLANK_LINES.split("\n" + gap)
        if last is None:
            self.above[()], groups = _lines(groups[:-1]), groups[-1:]
        elif last.is_leaf:
            groups = self._take_feet(groups, following)
        lines = _lines(groups)
        if following:
            self.above[following.path] = lines
        else:
            self.below[()] = lines

    def _take_feet(self, groups: list[str], following: _Entry | None) -> list[str]:
        """Comments belong to what is above where a blank line or a dedent comes after them."""
        next_column = following.column if following else 0
        for index, group in enumerate(groups):
            closed = index == 0 and (len(groups) > 1 or following is None)
            lines = [line for line in group.split("\n") if "#" in line]
            for at, line in enumerate(lines):
                column = line.index("#")
                owner = ([each for each in self._open if each.column <= column] or self._open)[-1]
                if not closed and min(column, owner.column) <= next_column:
                    return ["\n".join(lines[at:]), *groups[index + 1 :]]
                self.below.setdefault(owner.path, []).append(line[column:].rstrip("\r"))
        return []


def _lines(groups: list[str]) -> list[str]:
    """The comments, with an empty line between groups."""
    return [line for group in groups if "#" in group for line in ["", *_COMMENT.findall(group)]][1:]
