"""What values become where kustomize turns an object into JSON and back."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal

from kustomize_engine.workspace.decode import with_yaml11_keys
from kustomize_engine.yaml.json_text import go_json
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.quoting import allows_plain, allows_single_quotes
from kustomize_engine.yaml.repeats import Repeat
from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_engine.yaml.scalars import is_yaml11_non_string, value_of
from kustomize_engine.yaml.spans import Span

# Strings that need no look: none of these is a number, a date, a bool or a null.
_ORDINARY = re.compile(r"(?![tTfFnN](?:rue|RUE|alse|ALSE|ull|ULL)$)[A-Za-z/]").match
_BASE_60 = re.compile(r"[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?").fullmatch
_LONGEST_OLD_BOOL = len("off")


def through_json(
    node: Node,
    *,
    all_quoted: bool = False,
    read: Callable[[Scalar], object] = value_of,
    flow: bool = False,
) -> Node:
    """Numbers and dates get one spelling, quotes are chosen anew, and brackets go.

    `all_quoted` is for the items of a list kind, which are read without being printed first.
    `flow` says that the node lies within `[]` or `{}`.
    """
    return _Conversion(all_quoted, read).of(node, flow)


class _Conversion:
    def __init__(self, all_quoted: bool, read: Callable[[Scalar], object]) -> None:
        self._all_quoted, self._read = all_quoted, read
        self._is_usual = read is value_of and not all_quoted
        self._stays: dict[Node, bool] = {}

    def of(self, node: Node, flow: bool) -> Node:
        if isinstance(node, Scalar):
            return self._scalar(node, flow)
        flow = flow or node.flow
        if isinstance(node, Sequence):
            items = [self.of(item, flow) for item in node.items]
            return bracketed_if_empty(node if items == list(node.items) else node.with_items(items))
        if isinstance(node, Repeat) and self._is_usual and not flow:
            if node.original not in self._stays:
                self.of(node.original, flow)
            if self._stays[node.original]:
                return node
        new = merged(node) if self._read is value_of else with_yaml11_keys(node)
        fields = {key: self.of(value, flow) for key, value in new.fields.items()}
        result = bracketed_if_empty(new if fields == new.fields else new.with_fields(fields))
        self._stays[node] = result is node and not flow
        return result

    def _scalar(self, node: Scalar, flow: bool) -> Scalar:
        if type(node) is not Scalar:
            node = Scalar(node.text, node.style, node.tag, *node.span, node.write)
        if not self._is_usual:
            is_quoted = self._all_quoted and node.style and not node.tag
            return _respelled(node, node.text if is_quoted else self._read(node), self._all_quoted)
        if not node.tag and node.write is None and _ORDINARY(node.text) and _keeps_style(node):
            return node
        return _respelled(node, value_of(node, flow=flow), False)


def bracketed_if_empty(node: Node) -> Node:
    """Printing puts only an empty map or list in brackets."""
    if isinstance(node, Mapping) and node.flow == bool(node.fields):
        return Mapping(node.fields, node.keys, not node.flow, *node.span, node.write)
    if isinstance(node, Sequence) and node.flow == bool(node.items):
        return Sequence(node.items, not node.flow, *node.span, node.write)
    return node


def as_go_writes(text: str, span: Span) -> Scalar:
    return Scalar(text, _style_for(text), "!!str", *span)


def _keeps_style(node: Scalar) -> bool:
    """Whether an ordinary string surely stays plain, or surely stays in quotes or a block."""
    if node.style == PLAIN:
        return (
            len(node.text) > _LONGEST_OLD_BOOL and node.text.isascii() and node.text.isprintable()
        )
    return node.style != ">" and not allows_plain(node.text)


def _respelled(node: Scalar, value: object, all_quoted: bool) -> Scalar:
    if isinstance(value, str):
        text, style, tag = value, '"' if all_quoted else _style_for(value), "!!str"
    elif value is None:
        text, style, tag = "null", PLAIN, "!!null"
    elif isinstance(value, bool):
        text, style, tag = str(value).lower(), PLAIN, "!!bool"
    else:
        assert isinstance(value, int | float)
        text = go_json(value) if all_quoted else go_float(float(value))
        style, tag = PLAIN, resolve_plain(text)[0]
    is_typed = node.tag == tag if node.tag else node.write is None
    is_typed &= type(node.tag) is str  # What else a tag knows does not survive JSON.
    if is_typed and text == node.text and style == node.style:
        return node
    return Scalar(text, style, tag, *node.span, node.write)


def _style_for(text: str) -> str:
    """The quotes that go-yaml v3 gives a string."""
    if "\n" in text:
        return "|"
    if _BASE_60(text) or resolve_plain(text)[0] != "!!str":
        return '"'
    if not allows_plain(text):
        return "'" if allows_single_quotes(text) else '"'
    return '"' if is_yaml11_non_string(text) else PLAIN


def go_float(number: float) -> str:
    """The shortest digits, with an exponent for tiny numbers and from a million on."""
    decimal = Decimal(repr(number)).normalize()
    exponent = decimal.adjusted()
    if not decimal.is_finite() or -4 <= exponent < 6:
        return f"{decimal:f}"
    return f"{decimal.scaleb(-exponent):f}e{exponent:+03d}"
