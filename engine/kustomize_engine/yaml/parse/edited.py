"""Reads a document again after an edit, and keeps the nodes of the fields and items around that.

Only top-level fields, and the items of their lists, are kept: the entries of a kustomization.
"""

from __future__ import annotations

import re

from kustomize_engine.yaml.events import SYNTAX_ERRORS, events
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.parse.anchors import Anchors
from kustomize_engine.yaml.parse.builder import Builder
from kustomize_engine.yaml.parse.documents import Document, read_whole
from kustomize_engine.yaml.spans import LocatedError, Shift, Source

_ENDS_A_DOCUMENT = re.compile(r"[\r\n](?:---|\.\.\.|%)").search


def read_edited(earlier: Document | None, source: Source) -> Document:
    """`earlier` is used up: its nodes move to their places in the new text."""
    if earlier is None or not (old := _plain_root(earlier)):
        return read_whole(source)
    shifts = _unchanged(earlier.source.text, source.text)
    document = _read_between(earlier, old, source, shifts) or read_whole(source)
    if new := _plain_root(document):
        earlier.source.move(source, shifts)
        document.adopt(_with_old_parts(new, old))
    return document


def _plain_root(document: Document) -> Mapping | None:
    """None where one part may bear on another."""
    is_entangled = document.aliases or document.duplicates or "<<" in document.source.text
    is_plain = not (is_entangled or document.may_not_render)
    return document.root if is_plain and isinstance(document.root, Mapping) else None


def _unchanged(old: str, new: str) -> list[Shift]:
    """The text before and after all that differs."""
    head = _common_length(old, new)
    most = min(len(old), len(new))
    tail = _common_length(old[::-1], new[::-1])
    if head + tail > most:
        # An item that comes or goes often begins like the next one, which is to stay whole.
        line = old.rfind("\n", 0, head) + 1
        head = line if line + tail >= most else head
        tail = most - head
    return [Shift(0, head, 0), Shift(len(old) - tail, len(old), len(new) - len(old))]


def _common_length(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one[low:middle] == other[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def _read_between(
    earlier: Document, old: Mapping, source: Source, shifts: list[Shift]
) -> Document | None:
    """Parse only the fields that the edit touched. Gives up at any doubt."""
    head, tail = shifts
    starts = [key.start for key in old.keys.values()]
    if not _are_at_margin(old, earlier.source.text):
        return None
    before = max(sum(start < head.end for start in starts) - 1, 0)
    after = sum(start <= tail.start for start in starts)
    start = starts[before] if before else 0
    end = starts[after] + tail.by if after < len(starts) else len(source.text)
    if _ENDS_A_DOCUMENT(source.text, start, end):
        return None
    padding = " " * (start - 1) + "\n" if start else ""
    builder = Builder(source, events(padding + source.text[start:end]), Anchors(), {})
    try:
        part = builder.document()
    except (LocatedError, *SYNTAX_ERRORS):
        return None
    is_special = builder.anchors.aliases or builder.duplicates or builder.may_not_render
    if is_special or not isinstance(part, Mapping) or not _are_at_margin(part, source.text):
        return None
    names = list(old.keys)
    owners = [(name, old) for name in names[:before]]
    owners += [(name, part) for name in part.keys] + [(name, old) for name in names[after:]]
    fields = {name: owner.fields[name] for name, owner in owners}
    if len(fields) < len(owners) or "<<" in source.text:
        return None
    document = Document(source)
    document.root = Mapping(
        fields,
        {name: owner.keys[name] for name, owner in owners},
        False,
        source,
        old.start if before else part.start,
        old.end + tail.by if names[after:] else part.end,
    )
    return document


def _are_at_margin(root: Mapping, text: str) -> bool:
    starts = (key.start for key in root.keys.values())
    return not root.flow and all(at == 0 or text[at - 1] == "\n" for at in starts)


def _with_old_parts(new: Mapping, old: Mapping) -> Mapping:
    fields, keys = dict(new.fields), dict(new.keys)
    for name in fields.keys() & old.fields.keys():
        value, was = fields[name], old.fields[name]
        if not _is_same(keys[name], old.keys[name]):
            continue
        keys[name] = old.keys[name]
        if _is_same(value, was):
            fields[name] = was
        elif isinstance(value, Sequence) and isinstance(was, Sequence):
            at = {item.span: item for item in was.items}
            pairs = ((item, at.get(item.span, item)) for item in value.items)
            fields[name] = value.with_items([b if _is_same(a, b) else a for a, b in pairs])
    return new.with_fields(fields, keys)


def _is_same(new: Node, old: Node) -> bool:
    """Whether the old one, which has moved, is in every way what was read anew."""
    if new is old:
        return True
    if type(new) is not type(old) or new.span != old.span:
        return False
    if isinstance(new, Scalar) and isinstance(old, Scalar):
        return (new.text, new.style, new.tag) == (old.text, old.style, old.tag)
    ours, theirs = _children(new), _children(old)
    return len(ours) == len(theirs) and all(map(_is_same, ours, theirs))


def _children(node: Node) -> list[Node]:
    if isinstance(node, Mapping):
        return [*node.keys.values(), *node.fields.values()]
    return list(node.items) if isinstance(node, Sequence) else []
