"""Nodes as plain data, and as the JSON that Go writes."""

from __future__ import annotations

import json
import re
from json.encoder import encode_basestring
from typing import Any

from kustomize_engine.yaml.floats import json_float
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar
from kustomize_engine.yaml.scalars import tag_of, value_of
from kustomize_engine.yaml.spans import LocatedError, Source, Span

_GO_ESCAPES = re.compile(r"[<>&\u2028\u2029\ud800-\udfff]")


class BareKey(Scalar):
    """A key that kustomize writes without quotes, however it was given."""

    __slots__ = ()


def to_data(node: Node) -> Any:
    """Raises LocatedError where kustomize cannot turn the node into JSON."""
    return _data(node, flow=False, top=True)


def to_json(node: Node) -> str:
    return go_json(to_data(node))


def go_json(data: Any, *, indent: bool = False) -> str:
    """`json.Marshal`, or with `indent`, `json.MarshalIndent` by two spaces."""
    return _GO_ESCAPES.sub(_escape, _json(data, "\n" if indent else ""))


def strict_json(source: Source, what: str) -> Any:
    try:
        return json.loads(source.text, parse_constant=int)  # Which refuses NaN, as Go does.
    except (ValueError, RecursionError) as error:
        offset = getattr(error, "pos", 0)
        span = Span(source, offset, min(offset + 1, len(source.text)))
        message = f"{what} must be strict JSON, with double quotes and no comma at an end"
        raise LocatedError(message, span) from None


def json_fields(node: Mapping, *, top: bool) -> dict[str, Node]:
    """The fields that reach JSON. Only the top mapping may have keys that are not strings."""
    node = merged(node)
    fields = node.fields
    for name, key in node.keys.items():
        # An empty key is written in quotes, which makes it a string.
        if name not in fields or not (name or key.tag) or (tag := tag_of(key)) == "!!str":
            continue
        if tag in ("!!map", "!!seq"):
            message = "a key cannot be a mapping or a list: quote the value if it is a template"
            raise LocatedError(message, key.span)
        if not top and isinstance(key, BareKey):
            message = (
                f"kustomize writes this key without quotes, reads it back as a YAML {tag[2:]} and"
                " cannot print that: choose a key that is not a number, a date, true, false or null"
            )
            raise LocatedError(message, key.span)
        if not top or tag == "!!null":
            message = f"this key is a YAML {tag[2:]}, and kustomize needs a string: quote it"
            raise LocatedError(message if tag[1] == "!" else "a key cannot have a tag", key.span)
    return fields


def _data(node: Node, flow: bool, top: bool = False) -> Any:
    if isinstance(node, Scalar):
        return value_of(node, flow=flow)
    flow = flow or node.flow
    if isinstance(node, Mapping):
        return {name: _data(child, flow) for name, child in json_fields(node, top=top).items()}
    return [_data(item, flow) for item in node.items]


def _json(data: Any, margin: str) -> str:
    if isinstance(data, str):
        return encode_basestring(data)
    inner = margin and margin + "  "
    if isinstance(data, dict):
        colon = ": " if margin else ":"
        fields = [encode_basestring(key) + colon + _json(data[key], inner) for key in sorted(data)]
        return f"{{{inner}{f',{inner}'.join(fields)}{margin}}}" if fields else "{}"
    if isinstance(data, list | tuple):
        items = [_json(item, inner) for item in data]
        return f"[{inner}{f',{inner}'.join(items)}{margin}]" if items else "[]"
    if isinstance(data, float):
        return json_float(data)
    return "null" if data is None else str(data).lower()


def _escape(match: re.Match[str]) -> str:
    return "\\ufffd" if match[0] >= "\ud800" else f"\\u{ord(match[0]):04x}"
