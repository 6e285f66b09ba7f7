"""Nodes to the exact text that kustomize prints.

kustomize writes an object with go-yaml v3, reads it back, turns that into JSON, reads the JSON
with go-yaml v2 and writes it once more. We go there in one step, keeping what each leg does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kustomize_engine.yaml import quoting
from kustomize_engine.yaml.emit.key_order import sorted_keys
from kustomize_engine.yaml.events import SYNTAX_ERRORS, read_scalar
from kustomize_engine.yaml.floats import json_float, yaml_float
from kustomize_engine.yaml.json_text import go_json, json_fields
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.repeats import unrepeated
from kustomize_engine.yaml.resolve import Value, resolve_plain
from kustomize_engine.yaml.scalars import INVALID_BYTE, UnprintableError, output_value
from kustomize_engine.yaml.spans import LocatedError

_LONGEST_INLINE_KEY = 128
_LONGEST_JSON_KEY = 1024
_LONGEST_CACHED_TEXT = 4096
_LONGEST_WORD = 100
_WORD = re.compile(r"[A-Za-z][\w./-]*", re.ASCII)
_SEXAGESIMAL = re.compile(r"[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?")
_RAW_IN_JSON = re.compile(r"[\x7f-\x84\x86-\x9f\ufffe\uffff]")


class _Slot(NamedTuple):
    """Where a value goes: after `key:`, or after the `-` of an item or the `:` of a long key."""

    name: str
    lead: str
    column: int
    inline: bool


def render(node: Node, *, readable: bool = False) -> str:
    """With `readable`, a multi-line string is a literal block wherever YAML allows one."""
    return _Printer(readable).document(node)


def render_each(nodes: Iterable[Node], *, readable: bool = False) -> list[str]:
    """Quicker than one by one, where they share blocks."""
    return [*map(_Printer(readable).document, nodes)]


def block_obstacles(text: str) -> Iterator[int]:
    """The characters that make kustomize print a multi-line value as one escaped string."""
    if "\n" not in text:
        return
    for match in quoting.BLOCK_OBSTACLE.finditer(text):
        if not match["harmless"]:
            yield from range(*match.span())


class _Printer:
    def __init__(self, readable: bool) -> None:
        self.readable = readable
        self.lines: list[str] = []
        # Where each mapping that starts on a line of its own went, for its repeats to copy.
        self._printed: dict[Node, tuple[int, bool, int, int]] = {}

    def document(self, node: Node) -> str:
        at = len(self.lines)
        if isinstance(node, Scalar):
            self.values([_Slot("", "", 0, True)], {"": node}, 0, False)
        elif isinstance(node, Mapping):
            self.fields(node, 0, node.flow, top=True)
        else:
            self.items(node, 0, node.flow)
        return "".join(self.lines[at:]) or ("{}\n" if isinstance(node, Mapping) else "[]\n")

    def fields(self, node: Mapping, indent: int, flow: bool, top: bool = False) -> None:
        fields = node.fields
        slots = _ordinary_slots(tuple(fields), indent)
        if slots is None:
            fields = json_fields(node, top=top)
            slots = [_located_slot(node, name, indent) for name in sorted_keys(fields)]
        self.values(slots, fields, indent, flow)

    def items(self, node: Sequence, indent: int, flow: bool) -> None:
        slots = [_item_slot(indent)]
        for item in node.items:
            self.values(slots, {"": item}, indent, flow)

    def values(self, slots: list[_Slot], nodes: dict[str, Node], indent: int, flow: bool) -> None:
        """The hot loop: the usual scalars are printed here, without a call."""
        lines, below = self.lines, indent + 2
        for name, lead, column, inline in slots:
            node = nodes[name]
            if isinstance(node, Scalar):
                is_short = len(node.text) <= _LONGEST_WORD and node.tag in ("", "!!str")
                if is_short and _is_word(node.text):
                    lines.append(f"{lead}{node.text}\n")
                else:
                    lines += lead, self._scalar(node, flow, column, below)
                continue
            at, is_flow = len(lines), flow or node.flow
            lines.append(lead)
            if isinstance(node, Sequence):
                self.items(node, below if inline else indent, is_flow)
            else:
                printed = self._printed.get(node := unrepeated(node))
                if printed and printed[:2] == (below, is_flow):
                    lines += lines[printed[2] : printed[3]]
                else:
                    self.fields(node, below, is_flow)
            if len(lines) == at + 1:
                lines.append("{}\n" if isinstance(node, Mapping) else "[]\n")
            elif inline:
                lines[at + 1] = lines[at + 1][column:]
            else:
                lines[at] = lead[:-1] + "\n"
                self._printed[node] = below, is_flow, at + 1, len(lines)

    def _scalar(self, node: Scalar, flow: bool, column: int, indent: int) -> str:
        text, tag = node.text, node.tag
        write = _scalar if tag or len(text) > _LONGEST_CACHED_TEXT else _cached_scalar
        try:
            return write(text, node.style, tag, flow, column, indent, self.readable)
        except UnprintableError as error:
            raise LocatedError(str(error), node.span) from None


@lru_cache(maxsize=16384)
def _is_word(text: str) -> bool:
    """Whether it is printed as it is, whatever its style and place."""
    return bool(_WORD.fullmatch(text)) and resolve_plain(text, yaml11=True)[0] == "!!str"


@lru_cache(maxsize=256)
def _item_slot(indent: int) -> _Slot:
    return _Slot("", " " * indent + "- ", indent + 2, True)


@lru_cache(maxsize=8192)
def _ordinary_slots(names: tuple[str, ...], indent: int) -> list[_Slot] | None:
    """The slots in order, or None where the keys' own nodes have a say."""
    slots = [_ordinary_slot(name, indent) for name in sorted_keys(names)]
    found = [slot for slot in slots if slot]
    return found if len(found) == len(slots) else None


@lru_cache(maxsize=16384)
def _ordinary_slot(name: str, indent: int) -> _Slot | None:
    if len(name) <= _LONGEST_WORD and _is_word(name):
        return _Slot(name, f"{' ' * indent}{name}: ", indent + len(name) + 2, False)
    if name == MERGE or name.startswith(("{", "[")) or resolve_plain(name)[0] != "!!str":
        return None
    try:
        return _slot(name, indent)
    except UnprintableError:
        return None


def _located_slot(node: Mapping, name: str, indent: int) -> _Slot:
    try:
        return _slot(name, indent)
    except UnprintableError as error:
        raise LocatedError(str(error), node.key_span(name)) from None


def _slot(name: str, indent: int) -> _Slot:
    if "\x85" in name or (len(name) > 100 and len(go_json(name)) > _LONGEST_JSON_KEY):
        raise UnprintableError("kustomize cannot print a key this long, or one that holds U+0085")
    text = reread_from_json(name)
    margin = " " * indent
    if quoting.has_break(text) or len(text.encode()) > _LONGEST_INLINE_KEY:
        key = _string(text, indent + 2, indent + 2, readable=False)
        return _Slot(name, f"{margin}? {key}{margin}: ", indent + 2, True)
    key = _string(text, quoting.NO_FOLDING, 0, readable=False)
    lead = f"{margin}{key[:-1]}: "
    return _Slot(name, lead, len(lead), False)


def _scalar(
    text: str, style: str, tag: str, flow: bool, column: int, indent: int, readable: bool
) -> str:
    value = output_value(text, style, tag, flow)
    if isinstance(value, str):
        return _string(reread_from_json(value), column, indent, readable)
    return _non_string(value) + "\n"


_cached_scalar = lru_cache(maxsize=16384)(_scalar)


def reread_from_json(text: str) -> str:
    """Go's JSON leaves some characters raw that its YAML reader refuses or takes for line ends."""
    if text.isascii() and "\x7f" not in text:
        return text
    if found := _RAW_IN_JSON.search(text):
        raise UnprintableError(f"kustomize cannot print the character U+{ord(found[0]):04X}")
    if "\x85" not in text:
        return INVALID_BYTE.sub("\ufffd", text)
    try:
        return read_scalar(go_json(text))
    except SYNTAX_ERRORS:
        raise UnprintableError("kustomize cannot print the character U+0085 here") from None


def _non_string(value: Value) -> str:
    if isinstance(value, float):
        value = resolve_plain(json_float(value))[1]  # A whole number comes back as an integer.
    return yaml_float(value) if isinstance(value, float) else go_json(value)


def _string(text: str, column: int, indent: int, readable: bool) -> str:
    """The string with its last line ended."""
    if "\n" in text:
        if quoting.allows_block(text) or (readable and quoting.block_could_hold(text)):
            header = quoting.block_header("|", text, state_indent=text[0] == "\t")
            return f"{header}\n{quoting.block_body(text, indent)}"
    elif resolve_plain(text, yaml11=True)[0] == "!!str" and not _SEXAGESIMAL.fullmatch(text):
        if quoting.allows_plain(text):
            return quoting.plain(text, column, indent) + "\n"
        if quoting.allows_single_quotes(text):
            return quoting.single_quoted(text, column, indent) + "\n"
    return quoting.double_quoted(text, column, indent) + "\n"
