"""Which part of one version of an object corresponds to which part of another."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from collections.abc import Sequence as Items
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from kustomize_engine.evaluate.patch.json_patch import split_pointer
from kustomize_engine.evaluate.paths.field_path import index_of
from kustomize_engine.kubernetes.merge_keys import MERGE_KEYS, item_key
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Sequence,
    find,
    items_at,
    text_at,
)
from kustomize_engine.yaml.scalars import value_of
from kustomize_engine.yaml.spans import LocatedError
from kustomize_engine.yaml.step_kinds import StepKind

T = TypeVar("T")


class Difference(NamedTuple):
    """`path` leads to `new`, or to where `old` was."""

    path: Path
    old: Node | None
    new: Node | None


def pair_up(
    left: Items[T], right: Items[T], keys: Iterable[Callable[[T], Hashable]]
) -> dict[int, int]:
    """Indexes of `left` to those of `right`, by each key in turn. An empty key pairs nothing."""
    pairs: dict[int, int] = {}
    free = list(range(len(right)))
    for key in keys:
        if not free or len(pairs) == len(left):
            break
        waiting: dict[Hashable, deque[int]] = {}
        for at in free:
            waiting.setdefault(key(right[at]), deque()).append(at)
        for at, item in enumerate(left):
            if at not in pairs and (found := key(item)) and waiting.get(found):
                pairs[at] = waiting[found].popleft()
        free = sorted(at for queue in waiting.values() for at in queue)
    return pairs


@lru_cache(maxsize=32)
def paired_items(old: Sequence, new: Sequence) -> dict[int, int]:
    """Patches reorder, add and drop items, so an index alone says little."""
    by_field = (partial(_field_text, key) for key in MERGE_KEYS)
    keys: list[Callable[[Node], Hashable]] = [id, _place_of_collection, *by_field, text_at]
    pairs = pair_up(old.items, new.items, keys)
    taken = set(pairs.values())
    old_rest = (at for at, item in enumerate(old.items) if at not in pairs and not item_key(item))
    new_rest = (at for at, item in enumerate(new.items) if at not in taken and not item_key(item))
    return pairs | dict(zip(old_rest, new_rest, strict=False))


def _place_of_collection(item: Node) -> Hashable:
    return None if isinstance(item, Scalar) else item.span


def _field_text(key: str, item: Node) -> str:
    return text_at(item, key)


def counterpart(one: Node, other: Node, path: Path) -> Path | None:
    """Where the field at `path` of one version lies in the other, if it is there."""
    found: Path = ()
    for depth, segment in enumerate(path):
        if one is other:
            return found + path[depth:] if find(one, *path[depth:]) else None
        there: str | int | None = segment
        if isinstance(one, Sequence) and isinstance(other, Sequence) and isinstance(segment, int):
            there = paired_items(one, other).get(segment)
        child, other_child = find(one, segment), None if there is None else find(other, there)
        if there is None or child is None or other_child is None:
            return None
        one, other, found = child, other_child, (*found, there)
    return found


def reach(one: Node, other: Node, path: Path) -> Path:
    """How far a path leads in a merge patch or its target, whose lists have their own order."""
    reached: Path = ()
    for depth, step in enumerate(path):
        if isinstance(step, int):
            item = find(one, *path[: depth + 1])
            key = (item and item_key(item)) or ""
            values = [text_at(there, key) for there in items_at(other, *reached)]
            if not key or text_at(item, key) not in values:
                break
            step = values.index(text_at(item, key))
        if find(other, *reached, step) is None:
            break
        reached = (*reached, step)
    return reached


def changes(old: Node | None, new: Node | None, path: Path = ()) -> Iterator[Difference]:
    """The deepest places whose rendered values differ. A list that is only reordered is one."""
    if old is new:
        return
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in sorted(old.fields.keys() | new.fields.keys()):
            yield from changes(old.fields.get(key), new.fields.get(key), (*path, key))
    elif isinstance(old, Sequence) and isinstance(new, Sequence):
        found = False
        for at, before, after in aligned_items(old, new):
            for difference in changes(before, after, (*path, at)):
                found = True
                yield difference
        if not found and any(left != right for left, right in paired_items(old, new).items()):
            yield Difference(path, old, new)
    elif not (isinstance(old, Scalar) and isinstance(new, Scalar) and _is_same_value(old, new)):
        yield Difference(path, old, new)


def aligned_items(old: Sequence, new: Sequence) -> Iterator[tuple[int, Node | None, Node | None]]:
    """The items that are gone, then the new list's, each with its index and its earlier self."""
    pairs = paired_items(old, new)
    earlier = {right: old.items[left] for left, right in pairs.items()}
    yield from ((at, item, None) for at, item in enumerate(old.items) if at not in pairs)
    yield from ((at, earlier.get(at), item) for at, item in enumerate(new.items))


def before_empty_affix(node: Node) -> Node:
    """A PrefixSuffixTransformer runs both of its steps, even where only one is given."""
    while (
        isinstance(node, Scalar)
        and node.write
        and node.write.step.kind in (StepKind.PREFIX, StepKind.SUFFIX)
    ):
        earlier = node.write.replaced
        if not isinstance(earlier, Scalar) or earlier.text != node.text:
            break
        node = earlier
    return node


def is_same(old: Node | None, new: Node | None) -> bool:
    return next(changes(old, new), None) is None


def _is_same_value(old: Scalar, new: Scalar) -> bool:
    if (old.text, old.style, old.tag) == (new.text, new.style, new.tag):
        return True
    try:
        return repr(value_of(old)) == repr(value_of(new))
    except LocatedError:
        return False


def pointed_at(root: Node, pointer: str, value: Node | None = None) -> Path | None:
    """Where a JSON pointer leads. An added item is known by its `value`, as later ones shift it."""
    path: Path = ()
    for part in split_pointer(pointer):
        holder = find(root, *path)
        if isinstance(holder, Sequence):
            own = (at for at, item in enumerate(holder.items) if value and item.span == value.span)
            index = next(own, index_of(part))
            if index is None or not -len(holder.items) <= index < len(holder.items):
                return None
            path += (index % len(holder.items),)
        else:
            path += (part,)
    return path if find(root, *path) else None


def common_length(old: Items[object], new: Items[object]) -> int:
    """How many items both start with."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
