"""Small text edits to YAML that keep its comments, indentation and line ends.

Pass nodes as they were parsed or decoded, not ones that a step built. Text is given with `\\n`.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from kustomize_engine.analysis.pairing import common_length
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, start_of
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.parse.documents import EmbeddedSource
from kustomize_engine.yaml.scalars import is_yaml11_non_string
from kustomize_engine.yaml.spans import Location, Source, Span

_IS_PLAIN = re.compile(r"[\w./$][^\s]*(?: [^\s#][^\s]*)*").fullmatch


class Edit(NamedTuple):
    location: Location
    text: str
    creates_file: bool = False


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The edits must be to one file, and must not overlap."""
    body = text.removeprefix(BYTE_ORDER_MARK)
    source = Source("", body)
    pieces, done = [BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)], 0
    for (_, start, end), new, _ in sorted(edits, key=lambda edit: edit.location):
        first, last = (source.offset(position) for position in (start, end))
        pieces += [body[done:first], new]
        done = len(body) if last is None else max(done, last)
    return "".join([*pieces, body[done:]])


def edits_between(source: Source, text: str) -> list[Edit]:
    """One edit that turns a file into `text`, sparing the lines that begin and end both."""
    old, new = source.text.split("\n"), text.split("\n")
    head = common_length(old[:-1], new[:-1])
    tail = common_length(old[head + 1 :][::-1], new[head + 1 :][::-1])
    start = sum(len(line) + 1 for line in old[:head])
    end = start + len("\n".join(old[head : len(old) - tail]))
    middle = "\n".join(new[head : len(new) - tail]).removeprefix(BYTE_ORDER_MARK)
    return [] if old == new else [Edit(source.locate(start, end), middle)]


def in_file(span: Span) -> Span:
    """The span in the file's own text, where it lies in an inline patch."""
    span = span.current
    source = span.source
    while isinstance(source, EmbeddedSource):
        source = source.host.source
    if source is span.source:
        return span
    _, start, end = span.locate()
    return Span(source, source.offset(start) or 0, source.offset(end) or 0)


def replace(span: Span, text: str) -> Edit:
    span = in_file(span)
    return Edit(span.locate(), text.replace("\n", "\r\n") if "\r\n" in span.source.text else text)


def create_file(path: str, text: str) -> Edit:
    return Edit(start_of(path).locate(), text, creates_file=True)


def spell_string(value: str, *, in_flow: bool = False) -> str:
    """A string as YAML, with quotes only where it needs them."""
    is_plain = _IS_PLAIN(value) and ": " not in f"{value} " and not is_yaml11_non_string(value)
    if is_plain and not (in_flow and re.search(r"[,\[\]{}]", value)):
        return value
    return json.dumps(value, ensure_ascii=False)


def replace_scalar(node: Scalar, value: str) -> Edit:
    """Give a scalar another string value, in the quotes that it has."""
    if node.style == "'" and "\n" not in value:
        return replace(node.span, "'" + value.replace("'", "''") + "'")
    if node.style == PLAIN:
        before = node.source.text[_line_start(node.span) : node.start]
        return replace(node.span, spell_string(value, in_flow=bool(re.search(r"[\[{]", before))))
    return replace(node.span, json.dumps(value, ensure_ascii=False))


def remove_key(parent: Mapping, key: str) -> Edit:
    """Remove a key with its value. `{}` is left for a map's only key."""
    spans = [_field_span(parent, name) for name in parent.keys]
    return _remove(parent, _field_span(parent, key), spans, "{}")


def remove_item(parent: Sequence, item: Node) -> Edit:
    """Remove a list's item. `[]` is left for the only one."""
    at = bisect_left(parent.items, item.start, key=lambda node: node.start)
    spans = [_item_span(parent, node) for node in parent.items[max(at - 1, 0) : at + 2]]
    return _remove(parent, _item_span(parent, item), spans, "[]")


def add_key(parent: Mapping, text: str) -> Edit:
    """Add `key: value` last. In a flow map, the text must be flow YAML too."""
    return _append(parent, [_field_span(parent, name) for name in parent.keys], text)


def add_item(parent: Sequence, text: str) -> Edit:
    spans = [_item_span(parent, node) for node in parent.items[-1:]]
    return _append(parent, spans, text if parent.flow else "- " + text.replace("\n", "\n  "))


def _field_span(parent: Mapping, key: str) -> Span:
    name = parent.keys[key].span
    value = parent.fields.get(key)
    if value is not None and value.source is name.source and value.end > name.end:
        return in_file(name._replace(end=value.end))
    # A null was dropped in decoding, or an alias points at text elsewhere.
    rest = re.compile(r"\s*:[ \t]*[^\s,}#]*").match(name.source.text, name.end)
    return in_file(name._replace(end=rest.end() if rest else name.end))


def _item_span(parent: Sequence, item: Node) -> Span:
    dash = item.start if parent.flow else item.source.text.rfind("-", 0, item.start)
    return in_file(item.span._replace(start=dash))


def _line_start(span: Span) -> int:
    return span.source.text.rfind("\n", 0, span.start) + 1


def _line_end(span: Span) -> int:
    """The end of the span's last line, before the line break."""
    match = re.compile(r"\r?\n|\Z").search(span.source.text, span.end)
    assert match is not None
    return match.start()


def _remove(parent: Mapping | Sequence, span: Span, all_spans: list[Span], empty: str) -> Edit:
    later = min((other.start for other in all_spans if other.start > span.start), default=None)
    earlier = max((other.end for other in all_spans if other.start < span.start), default=None)
    if later is None and earlier is None:
        return replace(span, "" if parent.flow else _indented_under_key(span, empty))
    text, start = span.source.text, _line_start(span)
    if parent.flow or text[start : span.start].strip():
        cut = (span.start, later) if later is not None else (earlier or 0, span.end)
        return replace(Span(span.source, *cut), "")
    line_break = text.find("\n", span.end)
    return replace(Span(span.source, start, len(text) if line_break < 0 else line_break + 1), "")


def _indented_under_key(span: Span, text: str) -> str:
    """A list's dash may stand in its key's column, and a flow collection may not."""
    return f"  {text}" if span.text.startswith("-") else text


def _append(parent: Mapping | Sequence, spans: list[Span], text: str) -> Edit:
    if not spans:
        inside = in_file(parent.span).end - 1
        return replace(Span(in_file(parent.span).source, inside, inside), text)
    last = max(spans, key=lambda span: span.start)
    if parent.flow:
        return replace(last._replace(start=last.end), f", {text}")
    margin = "\n" + " " * (last.start - _line_start(last))
    end = _line_end(last)
    return replace(Span(last.source, end, end), margin + text.replace("\n", margin))
