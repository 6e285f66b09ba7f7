"""Reads a document again after an edit, and keeps the nodes of the fields and items around that.

Only top-level fields, and the items of their lists, are kept: the entries of a kustomization.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import filterfalse
from operator import attrgetter
from typing import NamedTuple

from kustomize_engine.yaml.events import SYNTAX_ERRORS, events
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.parse.anchors import Anchors
from kustomize_engine.yaml.parse.builder import Builder
from kustomize_engine.yaml.parse.documents import Document, read_whole
from kustomize_engine.yaml.spans import LocatedError, Shift, Source

_ENDS_A_DOCUMENT = re.compile(r"[\r\n](?:---|\.\.\.|%)").search
_IS_DASH = re.compile(r" *- +").fullmatch
_START = attrgetter("start")
_FEW_ITEMS = 8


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
    """Parse only the fields, or the items, that the edit touched. Gives up at any doubt."""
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
    names = list(old.keys)
    touched = old.fields[names[before]] if after == before + 1 else None
    excerpt = _excerpt(touched, earlier.source.text, shifts)
    text = _blanked(source.text[:end], [(0, start), *(excerpt.gaps if excerpt else ())])
    builder = Builder(source, events(text), Anchors(), {})
    try:
        part = builder.document()
    except (LocatedError, *SYNTAX_ERRORS):
        return None
    is_special = builder.anchors.aliases or builder.duplicates or builder.may_not_render
    if is_special or not isinstance(part, Mapping) or not _are_at_margin(part, source.text):
        return None
    if excerpt:
        whole = excerpt.completed(part.fields.get(names[before]))
        if whole is None:
            return None
        part = part.set(names[before], whole)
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


class _Excerpt(NamedTuple):
    """Of a long list: its first item, those from `first` to `last` around an edit, and its last.

    `gaps` are where the new text has the others. The edit lies before `last`, and moves that `by`.
    """

    old: Sequence
    first: int
    last: int
    by: int
    gaps: list[tuple[int, int]]

    def completed(self, read: Node | None) -> Sequence | None:
        """None unless the list still goes on after the edit."""
        items, rest = self.old.items, self.old.items[self.last :]
        marks = [rest[0].start + self.by, *(item.start + self.by for item in rest[1:][-1:])]
        if not isinstance(read, Sequence) or [*map(_START, read.items[-len(marks) :])] != marks:
            return None
        edited = read.items[bool(self.first) : -len(marks)]
        return read.with_items([*items[: self.first], *edited, *rest])


def _excerpt(old: Node | None, text: str, shifts: list[Shift]) -> _Excerpt | None:
    if not isinstance(old, Sequence) or old.flow or len(old.items) <= _FEW_ITEMS:
        return None
    (head, tail), items = shifts, old.items

    def line_of(item: Node) -> int:
        return text.rfind("\n", 0, item.start) + 1

    # The item above an edited line may go on in that.
    first = bisect_left(items, head.end, key=line_of) - 2
    last = bisect_left(items, tail.start + 1, key=line_of)
    if first < -1 or last == len(items):
        return None
    first = max(first, 0)
    bounds = [items[at] for at in (0, 1, first, last, last + 1, -1) if at < len(items)]
    if not all(_IS_DASH(text, line_of(item), item.start) for item in bounds):
        return None
    gaps = [(line_of(items[1]), line_of(items[first]))] if first else []
    if last + 1 < len(items):
        gaps.append((line_of(items[last + 1]) + tail.by, line_of(items[-1]) + tail.by))
    return _Excerpt(old, first, last, tail.by, gaps)


def _blanked(text: str, gaps: list[tuple[int, int]]) -> str:
    """A comment of the same length stands for some whole lines, so that all offsets hold."""
    for start, end in gaps:
        if start < end:
            text = text[:start] + "\n".rjust(end - start, "#") + text[end:]
    return text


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
            kept = set(was.items).intersection(value.items).__contains__
            at = {item.span: item for item in filterfalse(kept, was.items)}
            pairs = ((item, at.get(item.span, item)) for item in filterfalse(kept, value.items))
            olds = {item: other for item, other in pairs if _is_same(item, other)}
            fields[name] = value.with_items([*map(olds.get, value.items, value.items)])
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
