"""Edits to the lists of a kustomization, which may be absent, empty, or in either style."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from itertools import pairwise, takewhile

from kustomize_engine.rules.edits import Edit, add_item, add_key, in_file, remove_key, replace
from kustomize_engine.yaml.json_text import to_data
from kustomize_engine.yaml.nodes import Mapping, Sequence
from kustomize_engine.yaml.parse import parse

_COLON = re.compile(r"[ \t]*:(?:[ \t]+(?:null|~))?")


def add_to_list(parent: Mapping, key: str, items: Iterable[str]) -> Edit:
    """Add items, given as block YAML, to the list under a key."""
    present = parent.fields.get(key)
    if isinstance(present, Sequence):
        if present.flow:
            return add_item(present, ", ".join(map(_as_flow, items)))
        edits = [add_item(present, item) for item in items]
        return edits[0]._replace(text="".join(edit.text for edit in edits))
    if key in parent.keys:
        name = in_file(parent.keys[key].span)
        colon = _COLON.match(name.source.text, name.end)
        place = name._replace(start=name.end, end=colon.end() if colon else name.end)
        return replace(place, f": [{', '.join(map(_as_flow, items))}]")
    if parent.flow:
        return add_key(parent, f"{key}: [{', '.join(map(_as_flow, items))}]")
    margin = "\n" + " " * _list_indent(parent)
    lines = (margin + "- " + item.replace("\n", margin + "  ") for item in items)
    return add_key(parent, f"{key}:{''.join(lines)}")


def _as_flow(item: str) -> str:
    if re.fullmatch(r"[\w./=-]+", item):
        return item
    root = parse("", item)[0].root
    return json.dumps(root and to_data(root), ensure_ascii=False)


def _list_indent(parent: Mapping) -> int:
    """How far the map's other lists are indented under their keys."""
    for key, value in parent.fields.items():
        if isinstance(value, Sequence) and not value.flow:
            indent = value.span.locate().start.column - parent.key_span(key).locate().start.column
            return max(indent, 0)
    return 2


def remove_keys(parent: Mapping, keys: list[str]) -> list[Edit]:
    """Remove some of a map's keys, with edits that do not overlap. One key must stay."""
    order = sorted(parent.keys, key=lambda key: parent.keys[key].start)
    leading = list(takewhile(keys.__contains__, order))
    edits = []
    if leading:
        first, kept = (in_file(parent.keys[order[at]].span) for at in (0, len(leading)))
        edits.append(replace(first._replace(end=kept.start), ""))
    for before, key in pairwise(order):
        if key in keys and key not in leading and parent.flow:
            value, earlier = (in_file((parent.fields.get(k) or parent).span) for k in (key, before))
            edits.append(replace(value._replace(start=earlier.end), ""))
        elif key in keys and key not in leading:
            edits.append(remove_key(parent, key))
    return edits
