"""Finds the spelling that works for a field path whose meaning is plain."""

from __future__ import annotations

import re

from kustomize_engine.build.field_path import follow, index_of, is_item_selector, split_path
from kustomize_engine.yaml.nodes import Mapping, Node, fields_at, items_at

_PART = re.compile(r"""\[([^\]]*)\]|"([^"]*)"|'([^']*)'|((?:\\\.|[^.\[])+)""")


def respelled(text: str, root: Node, *, create: bool = False) -> str | None:
    """The path as its author meant it, if that differs and leads somewhere in `root`.

    Mends a bracket with no dot before it, quotes, `~1`, and a key whose dots are not protected.
    With `create`, the path need not lead anywhere yet.
    """
    meant = _rejoined(_parts(text), root, create)
    if meant is None or meant == split_path(text):
        return None
    return ".".join(f"[{s}]" if "." in s and not is_item_selector(s) else s for s in meant)


def _parts(text: str) -> list[str]:
    parts = []
    for match in _PART.finditer(text):
        part = match[match.lastindex or 0]
        if match[1] is not None and "=" in part:
            key, _, value = part.partition("=")
            parts.append(f"[{key.strip()}={_unquoted(value.strip())}]")
        else:
            parts.append(_unquoted(part).replace("\\.", ".").replace("~1", "/").replace("~0", "~"))
    return parts


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _rejoined(parts: list[str], node: Node, create: bool) -> list[str] | None:
    meant: list[str] = []
    while parts:
        taken = _length_of_key(parts, node) if isinstance(node, Mapping) else 1
        segment = ".".join(parts[:taken])
        child = _child(node, segment)
        if child is None:
            return meant + parts if create else None
        meant, parts, node = [*meant, segment], parts[taken:], child
    return meant


def _length_of_key(parts: list[str], node: Mapping) -> int:
    lengths = range(1, len(parts) + 1)
    return next((n for n in lengths if ".".join(parts[:n]) in node.fields), 1)


def _child(node: Node, segment: str) -> Node | None:
    if segment == "*":
        return next(iter(items_at(node)), None)
    if isinstance(node, Mapping) and index_of(segment) is None:
        return fields_at(node).get(segment)
    reached = follow(node, [segment])
    return None if reached.rest else reached.node
