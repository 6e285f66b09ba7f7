"""The types and values of scalars, as kustomize sees them."""

from __future__ import annotations

import binascii
import math
import re

from yaml import (
    AliasEvent,
    CollectionEndEvent,
    CollectionStartEvent,
    MappingStartEvent,
    ScalarEvent,
)

from kustomize_engine.yaml import quoting
from kustomize_engine.yaml.events import SYNTAX_ERRORS, NextEvent, events, read_scalar
from kustomize_engine.yaml.nodes import PLAIN, Node, Scalar
from kustomize_engine.yaml.resolve import NULLS, Value, is_surely_text, resolve_plain
from kustomize_engine.yaml.spans import LocatedError

_TYPE_NAMES = {
    "!!bool": "true or false",
    "!!float": "a number",
    "!!int": "an integer",
    "!!null": "null",
    "!!timestamp": "a timestamp",
}
INVALID_BYTE = re.compile(r"[\ud800-\udfff]")
_ONE_WORD = re.compile(r"[\w./+][\w./+=@-]*(?::[\w./+=@-]+)*", re.ASCII)


class WrittenTag(str):
    """A tag that the text spells out. kustomize prints those, and drops others where it can."""

    __slots__ = ()


class UnprintableError(Exception):
    """kustomize fails on this value. The message never quotes it: it may be a secret."""


def tag_of(scalar: Scalar) -> str:
    if scalar.tag:
        return scalar.tag
    if scalar.style:
        return "!!str"
    return "!!merge" if scalar.text == "<<" else resolve_plain(scalar.text)[0]


def is_null(node: Node | None) -> bool:
    if not isinstance(node, Scalar):
        return False
    return node.tag == "!!null" if node.tag else not node.style and node.text in NULLS


def value_of(scalar: Scalar, *, flow: bool = False) -> Value:
    """The value that reaches JSON. `flow` says that the scalar lies within `[]` or `{}`."""
    text = scalar.text
    if not (scalar.tag or scalar.style) and is_surely_text(text) and "\n" not in text:
        return text
    try:
        return output_value(text, scalar.style, scalar.tag, flow)
    except UnprintableError as error:
        raise LocatedError(str(error), scalar.span) from None


def yaml11_value_of(scalar: Scalar) -> Value:
    """The value that go-yaml v2 reads: `yes` and `off` are booleans, and timestamps stay text."""
    if scalar.style and not scalar.tag:
        return scalar.text
    try:
        return _finite(_decode(scalar.text, scalar.tag, yaml11=True))
    except UnprintableError as error:
        raise LocatedError(str(error), scalar.span) from None


def output_value(text: str, style: str, tag: str, flow: bool) -> Value:
    """kustomize writes a node as YAML and reads that back, which can change type and text."""
    if not text.isascii() and INVALID_BYTE.search(text):
        if tag:
            raise UnprintableError("this value is not valid UTF-8")
        return text
    if tag and tag != "!!str" and not isinstance(tag, WrittenTag) and resolve_plain(text)[0] == tag:
        tag = ""
    if not flow and (style in ("|", ">") or (style == PLAIN and "\n" in text)):
        text = _through_block(text, style)
        style = "|"
    if not tag and (style or (flow and (not text or ":" in text))):
        return text
    return _finite(_decode(text, tag, yaml11=False))


def _through_block(text: str, style: str) -> str:
    if text.startswith("\t") and quoting.allows_block(text, tabs=True):
        raise UnprintableError("kustomize cannot print a multi-line value that starts with a tab")
    if style != ">" or not quoting.allows_block(text, tabs=True):
        return text
    body = quoting.block_body(quoting.spread_for_folding(text), 2)
    return read_scalar(f"- {quoting.block_header(style, text)}\n{body}")


def _decode(text: str, tag: str, *, yaml11: bool) -> Value:
    if tag == "!!binary":
        return _from_base64(text)
    if tag and tag not in _TYPE_NAMES:
        return text
    found, value = resolve_plain(text, yaml11=yaml11)
    if tag == "!!float" and found == "!!int" and isinstance(value, int) and value < 2**63:
        return float(value)
    if tag and tag != found:
        raise UnprintableError(f"this value must be {_TYPE_NAMES[tag]}, as its type is {tag}")
    if found == "!!timestamp":
        if yaml11:
            return text
        if str(value)[-6:-3] in ("+24", "-24", "+25", "-25"):
            raise UnprintableError("the time zone of this timestamp is out of range")
    return value


def _from_base64(text: str) -> str:
    digits = text.replace("\n", "").replace("\r", "")
    if not re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", digits) or len(digits) % 4:
        raise UnprintableError("this !!binary value is not valid base64")
    return binascii.a2b_base64(digits).decode(errors="surrogateescape")


def _finite(value: Value) -> Value:
    if isinstance(value, float) and not math.isfinite(value):
        raise UnprintableError("JSON has no infinity or NaN: quote this value to make it a string")
    return value


def is_yaml11_non_string(text: str) -> bool:
    """Whether the text, read as a YAML 1.1 document, is valid and is not a string."""
    if not text or "\n" in text:
        return False
    if _ONE_WORD.fullmatch(text) and text != "...":
        return _is_non_string(text, PLAIN, None)
    try:
        return _holds_non_string(events(text))
    except SYNTAX_ERRORS:
        return False


def _is_non_string(text: str, style: str, tag: str | None) -> bool:
    if tag is None and style:
        return False
    found = resolve_plain(text, yaml11=True)[0]
    return found not in ("!!str", "!!timestamp") and (tag is None or tag.endswith(f":{found[2:]}"))


def _holds_non_string(next_event: NextEvent) -> bool:
    next_event()
    event = next_event()
    if event is None:
        return True
    if isinstance(event, ScalarEvent):
        next_event()
        return _is_non_string(event.value, event.style or PLAIN, event.tag)
    # For each open collection: whether a key comes next, or None in a sequence.
    wants_key: list[bool | None] = [None]
    while not isinstance(event, AliasEvent):
        if isinstance(event, CollectionEndEvent):
            wants_key.pop()
            if len(wants_key) == 1:
                next_event()
                return True
        else:
            is_key = wants_key[-1]
            if is_key is not None:
                wants_key[-1] = not is_key
            if isinstance(event, CollectionStartEvent):
                if is_key:
                    return False
                wants_key.append(isinstance(event, MappingStartEvent) or None)
        event = next_event()
    return False
