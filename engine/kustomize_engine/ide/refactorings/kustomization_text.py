"""A kustomization as entries that can be cut and pasted with their comments and line ends."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from kustomize_engine.edits.comments import comments_in
from kustomize_engine.edits.overriding.rewriting import rewrite
from kustomize_engine.edits.overriding.style import Style, style_of
from kustomize_engine.edits.overriding.values import Data, RefusedError
from kustomize_engine.edits.text import Edit, apply_edits, create_file, edits_between
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import API_VERSIONS, FILE_NAMES, kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, first_document, plain_source
from kustomize_engine.yaml import nodes
from kustomize_engine.yaml.json_text import to_data
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.spans import Location, Position, Source

HEADER_KEYS = ("apiVersion", "kind", "metadata")

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_DISABLED_ENTRY = re.compile(r"\s*#+\s*(-\s|\w+:\s*$)").match
_END_OF_DOCUMENT = re.compile(r"(---|\.\.\.)(\s|$)").match


class Entry(NamedTuple):
    """An item of a list, or a whole field where `position` is None.

    `lines` include the comments above it. They are None in flow style, where lines are shared.
    """

    key: str
    position: int | None
    node: nodes.Node
    location: Location
    lines: range | None


class KustomizationText:
    """Immutable: each change gives another."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text, self.directory = path, text, os.path.dirname(path)
        body = text.removeprefix(BYTE_ORDER_MARK)
        document = first_document(parse(path, body))
        if document is None or not isinstance(document.root, nodes.Mapping):
            raise RefusedError("it would leave a kustomization empty or invalid")
        self.document, self.root = document, document.root
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._lines: list[str] = _LINE.findall(body)

    @cached_property
    def style(self) -> Style:
        return style_of([self.root])

    @cached_property
    def fields(self) -> dict[str, Entry]:
        keys = sorted(self.root.keys.items(), key=lambda pair: pair[1].start)
        starts = [key.span.locate().start for _, key in keys]
        later = range(starts[-1].line + 1, len(self._lines)) if starts else ()
        end = next((at for at in later if _END_OF_DOCUMENT(self._lines[at])), len(self._lines))
        limits = [*(start.line for start in starts[1:]), end]
        return {
            name: self._entry(name, None, self.root.fields[name], start, limit)
            for (name, _), start, limit in zip(keys, starts, limits, strict=False)
            if name in self.root.fields
        }

    @cached_property
    def entries(self) -> list[Entry]:
        """Each item of a list, and each other field as a whole."""
        return [e for field in self.fields.values() for e in [*self._items(field)] or [field]]

    def selected(self, location: Location) -> list[Entry]:
        """A list's key stands for all its items."""
        _, start, end = location
        if end.column == 0 and end.line > start.line:
            end = Position(end.line - 1, len(self.text))
        touched = [e for e in self.entries if e.location.start <= end and start <= e.location.end]
        keys = (key for key, field in self.fields.items() if field.location.start.line == end.line)
        return touched or [entry for key in keys for entry in self.entries if entry.key == key]

    def text_of(self, entry: Entry) -> str:
        """As block YAML from the first column, with `\\n`."""
        if entry.lines is None:
            data = to_data(entry.node)
            return self.style.block({entry.key: data} if entry.position is None else [data]) + "\n"
        margin = re.compile(f"^ {{0,{_indent(self._lines[entry.location.start.line])}}}")
        return "".join(margin.sub("", self._lines[at].rstrip("\r\n")) + "\n" for at in entry.lines)

    def comments_of(self, entry: Entry) -> list[str]:
        return comments_in(self.text_of(entry)) if entry.lines else []

    def without(
        self, entries: Collection[Entry], *, keeps_comments: bool = False
    ) -> KustomizationText:
        """A list goes with its last item. Comments that no entry owns always stay."""
        self._check_aliases(entries)
        emptied = {e.key for e in entries} - {e.key for e in self.entries if e not in entries}
        lines: list[str] = list(self._lines)
        for entry in (*entries, *(self.fields[key] for key in emptied)):
            is_list = entry not in entries
            for at in entry.lines or ():
                kept = comments_in(lines[at]) if keeps_comments or is_list else ()
                margin = " " * _indent(lines[at])
                lines[at] = "".join(margin + comment + self.newline for comment in kept)
        result = self._with_lines(_without_gaps(self._lines, lines))
        data = to_data(result.root)
        in_flow = [e for e in entries if e.lines is None and e.key in data]
        for entry in sorted(in_flow, key=lambda entry: entry.position or 0, reverse=True):
            if entry.key in emptied:
                data.pop(entry.key, None)
            else:
                del data[entry.key][entry.position]
        return result.holding(data) if in_flow else result

    def with_items(self, key: str, text: str, *, first: bool = False) -> KustomizationText:
        """Add items, as `text_of` gives them. A new list goes last."""
        items = [e for e in self.entries if e.key == key and e.position is not None]
        if items and (lines := items[0 if first else -1].lines):
            margin = _indent(self._lines[items[0].location.start.line])
            return self._inserted(lines.start if first else lines.stop, indented(text, margin))
        if items or self.root.flow:
            if comments_in(text):
                raise RefusedError(f"'{key}' is a list in brackets, which would lose the comments")
            data, new = to_data(self.root), data_of(text)
            old = data.get(key) or []
            return self.holding(data | {key: [*new, *old] if first else [*old, *new]})
        block = f"{key}:\n{indented(text, self.style.dashes)}"
        if key not in self.fields:
            return self.with_field(block)
        line = self.fields[key].location.start.line
        notes = "".join(f"  {comment}" for comment in comments_in(self._lines[line]))
        return self._inserted(line, self._at_margin(block.replace(":", f":{notes}", 1)), over=1)

    def with_field(self, text: str) -> KustomizationText:
        """It goes last, after an empty line if the others have one."""
        spans = [field.lines for field in self.fields.values() if field.lines]
        is_spaced = any(not self._lines[b.start - 1].strip() for _, b in pairwise(spans))
        end = spans[-1].stop if spans else len(self._lines)
        while end < len(self._lines) and self._lines[end].lstrip().startswith("#"):
            end += 1
        return self._inserted(end, "\n" * is_spaced + self._at_margin(text))

    def replacing(self, entry: Entry, text: str) -> KustomizationText:
        if entry.lines is None:
            if comments_in(text):
                raise RefusedError("a list in brackets would lose the comments")
            data = to_data(self.root)
            data[entry.key][entry.position] = data_of(text)[0]
            return self.holding(data)
        margin = _indent(self._lines[entry.location.start.line])
        return self._inserted(entry.lines.start, indented(text, margin), over=len(entry.lines))

    def holding(self, data: Data) -> KustomizationText:
        edits = rewrite(self.document, data, self.style, lambda _: False)
        return KustomizationText(self.path, apply_edits(self.text, edits))

    def edits_to(self, other: KustomizationText) -> list[Edit]:
        return edits_between(Source(self.path, self.text), other.text)

    def new_file(self, path: str, text: str) -> Edit:
        """With this file's line ends."""
        return create_file(path, text.replace("\n", self.newline))

    def new_kustomization(self, directory: str, kind: str, body: str) -> Edit:
        """With this file's name, and its header and line ends."""
        header = f"apiVersion: {API_VERSIONS[kind]}\nkind: {kind}\n"
        header *= kind == "Component" or "kind" in self.fields
        marker = "---\n" * any(line.rstrip() == "---" for line in self._lines[:3])
        path = os.path.join(directory, os.path.basename(self.path))
        return self.new_file(path, marker + header + body)

    def _entry(
        self, key: str, position: int | None, node: nodes.Node, start: Position, limit: int
    ) -> Entry:
        if self.root.flow:
            return Entry(key, position, node, node.span.locate(), None)
        lines, first, end = self._lines, start.line, max(limit, start.line + 1)

        def is_outer_comment(at: int) -> bool:
            return lines[at].lstrip().startswith("#") and _indent(lines[at]) <= start.column

        while end > start.line + 1 and (not lines[end - 1].strip() or is_outer_comment(end - 1)):
            end -= 1
        while first and is_outer_comment(first - 1):
            first -= 1
        is_heading = start.line == self.root.span.locate().start.line
        if is_heading or any(map(_DISABLED_ENTRY, lines[first : start.line])):
            first = start.line
        ends = Position(start.line, 0), Position(end - 1, len(lines[end - 1]))
        return Entry(key, position, node, Location(self.path, *ends), range(first, end))

    def _items(self, field: Entry) -> Iterator[Entry]:
        node = field.node
        if not isinstance(node, nodes.Sequence):
            return
        if node.flow or field.lines is None:
            for at, item in enumerate(node.items):
                yield Entry(field.key, at, item, item.span.locate(), None)
            return
        column = node.span.locate().start.column
        is_dash = re.compile(rf" {{{column}}}-(\s|$)").match
        starts = [at for at in field.lines if is_dash(self._lines[at])]
        if len(starts) == len(node.items):  # Otherwise it is an alias.
            for at, (line, limit) in enumerate(pairwise([*starts, field.lines.stop])):
                yield self._entry(field.key, at, node.items[at], Position(line, column), limit)

    def _check_aliases(self, entries: Collection[Entry]) -> None:
        for alias in self.document.aliases:
            places = (span.locate().start for span in (alias.span, alias.anchored.span))
            uses, holds = (any(covers(e, place) for e in entries) for place in places)
            if uses != holds:
                raise RefusedError(f"the alias {alias.span.text} would be parted from its anchor")

    def _at_margin(self, text: str) -> str:
        return indented(text, self.root.span.locate().start.column)

    def _inserted(self, line: int, text: str, over: int = 0) -> KustomizationText:
        before = self._lines[:line]
        gap = self.newline * bool(before and not before[-1].endswith("\n"))
        new = text.replace("\n", self.newline)
        return self._with_lines([*before, gap, new, *self._lines[line + over :]])

    def _with_lines(self, lines: Sequence[str]) -> KustomizationText:
        mark = BYTE_ORDER_MARK * self.text.startswith(BYTE_ORDER_MARK)
        return KustomizationText(self.path, mark + "".join(lines))


@memoised
def kustomization_text(workspace: Workspace, directory: str) -> KustomizationText | None:
    """None unless it is valid, and no link, as others may share what a link leads to."""
    found = kustomization_in(workspace, directory)
    if found is None or found.problems or found.path != os.path.join(directory, found.name):
        return None
    text = plain_source(workspace, found.path).text
    if re.search(r"[\0\udc80-\udcff]|\r(?!\n)", text):
        return None
    try:
        return KustomizationText(found.path, text)
    except RefusedError:
        return None


def text_in(workspace: Workspace, path: str) -> KustomizationText | None:
    directory, name = os.path.split(path)
    found = kustomization_text(workspace, directory) if name in FILE_NAMES else None
    return found if found and found.path == path else None


def covers(entry: Entry, place: Position) -> bool:
    return entry.location.start <= place <= entry.location.end


def data_of(text: str) -> Data:
    document = first_document(parse("", text))
    if document is None or document.root is None:
        raise RefusedError("it has an alias whose anchor lies elsewhere")
    return to_data(document.root)


def indented(text: str, margin: int) -> str:
    return re.sub(r"(?m)^(?=[^\n])", " " * margin, text)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _without_gaps(old: list[str], new: list[str]) -> list[str]:
    """An empty line goes with the block that it set apart."""
    kept: list[str] = []
    is_cut = False
    for was, line in zip(old, new, strict=True):
        is_doubled = is_cut and not was.strip() and not (kept and kept[-1].strip())
        if line and not is_doubled:
            kept.append(line)
        is_cut = not line
    return kept[:-1] if is_cut and kept and not kept[-1].strip() else kept
