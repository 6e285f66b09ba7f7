"""Values, paths and lists as short plain text."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection

from kustomize_engine.evaluate.paths.field_path import spell
from kustomize_engine.kubernetes.merge_keys import item_key
from kustomize_engine.workspace.paths import relative_path
from kustomize_engine.yaml.json_text import go_json
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, text_at
from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_engine.yaml.scalars import value_of
from kustomize_engine.yaml.spans import LocatedError


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count > 1)}"


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def brief(node: Node, width: int | None = 160) -> str:
    """A value on one line. A string has quotes where it could be taken for something else."""
    if isinstance(node, Mapping):
        return f"{{{counted(len(node.fields), 'field')}}}"
    if not isinstance(node, Scalar):
        return f"[{counted(len(node.items), 'item')}]"
    try:
        value = value_of(node)
    except LocatedError:
        value = node.text
    if not isinstance(value, str):
        return go_json(value)
    text = value
    if width and len(value) > width:  # Images and addresses differ most at their ends.
        text = f"{value[: width // 2]}…{value[1 - width // 2 :]}"
    is_plain = text.isprintable() and text == text.strip()
    if is_plain and resolve_plain(text, yaml11=True)[0] == "!!str":
        return text
    return json.dumps(text, ensure_ascii=False)


def field_path(root: Node, path: Path) -> str:
    """As a replacement would spell it, with list items by name where that is unambiguous."""
    parts = []
    for depth, segment in enumerate(path):
        parts.append(spell([segment]))
        item = find(root, *path[: depth + 1])
        if isinstance(segment, int) and item and (key := item_key(item)):
            before = (text_at(root, *path[:depth], at, key) for at in range(segment))
            if text_at(item, key) not in before:
                parts[-1] = f"[{key}={text_at(item, key)}]"
    return ".".join(parts)


def file_label(path: str, root: str) -> str:
    try:
        return relative_path(path, root)
    except ValueError:  # On another drive, or without a path.
        return path


def short_labels(labels: Collection[str]) -> dict[str, str]:
    """Each deep path as its last two parts, or as many more as tell it from the others."""
    parts = {label: label.split("/") for label in labels}
    short = {label: label for label in labels}
    for count in range(max(map(len, parts.values()), default=0) - 2, 1, -1):
        tails = Counter(tuple(own[-count:]) for own in parts.values())
        for label, own in parts.items():
            if len(own) > count + 1 and tails[tuple(own[-count:])] == 1:
                short[label] = "/".join(["…", *own[-count:]])
    return short


def one_line(text: str) -> str:
    """Line breaks, and other characters that do not print, are spelled as escapes."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
