"""A long list as short ones, which its versions share, so that none is copied or compared whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, count, filterfalse
from operator import is_not
from typing import Any, TypeVar

T = TypeVar("T")

Blocks = list[list[T]]

SIZE = 64
# An item's place is the number of its block times this, plus its offset. Places are in order.
STRIDE = 1 << 20


def blocks_of(items: Sequence[T]) -> Blocks[T]:
    if len(items) <= SIZE:
        return [[*items]]
    return [[*items[at : at + SIZE]] for at in range(0, len(items), SIZE)]


def packed(blocks: Blocks[T]) -> Blocks[T]:
    """As one block, if they fit."""
    is_few = len(blocks) != 1 and sum(map(len, blocks)) <= SIZE
    return [[*chain.from_iterable(blocks)]] if is_few else blocks


def items_at(blocks: Blocks[T], places: Iterable[int]) -> list[T]:
    return [blocks[place // STRIDE][place % STRIDE] for place in places]


def has_place(blocks: Blocks[T], place: int) -> bool:
    return place // STRIDE < len(blocks) and place % STRIDE < len(blocks[place // STRIDE])


def with_places(blocks: Blocks[T]) -> Iterator[tuple[int, T]]:
    return chain.from_iterable(map(enumerate, blocks, count(0, STRIDE)))


def unlike(old: Sequence[object], new: Sequence[object]) -> Iterator[int]:
    """Where they have different objects, as far as both go."""
    return compress(count(), map(is_not, old, new))


class Delta:
    """How one version of a list became another.

    `gone` has the old places that lost their items. `come` has each new place that got one, with
    the item, and the old place that it has moved from, if any. `sizes` has the blocks that grew or
    shrank.
    """

    def __init__(self, old: Blocks[Any], new: Blocks[Any]) -> None:
        self.old, self.new = old, new
        self.gone: dict[int, Any] = {}
        self.come: list[tuple[int, Any, int | None]] = []
        self.sizes: dict[int, int] = {}
        lacking = len(new) - len(old)
        if lacking:
            self.sizes[len(new) - 1] = len(new[-1])
            old, new = old + [[]] * lacking, new + [[]] * -lacking
        arrivals = []
        for number in unlike(old, new):
            was, now, start = old[number], new[number], number * STRIDE
            for at in unlike(was, now):
                self.gone[start + at] = was[at]
                arrivals.append((start + at, now[at]))
            if len(was) != len(now):
                self.sizes[number] = len(now)
                self.gone.update(enumerate(was[len(now) :], start + len(now)))
                arrivals += enumerate(now[len(was) :], start + len(was))
        if len(self.gone) == len(arrivals) == 1:
            [(place, item)], [(source, former)] = arrivals, self.gone.items()
            self.come.append((place, item, source if item == former else None))
        elif arrivals:
            sources = dict(zip(self.gone.values(), self.gone, strict=True))
            self.come += [(place, item, sources.get(item)) for place, item in arrivals]

    def resized(self, values: Blocks[Any], filler: object) -> Blocks[Any]:
        """Blocks that had a value for each old item, with one for each new item."""
        lacking = len(self.new) - len(values)
        values = values[: len(self.new)] + [[]] * lacking
        for number, size in self.sizes.items():
            if number < len(values):
                values[number] = values[number][:size] + [filler] * (size - len(values[number]))
        return values

    @cached_property
    def exchanged(self) -> list[Any] | None:
        """The items that only one version has, or None if the others have changed their order."""
        moved = {source for _, _, source in self.come}
        left = [item for place, item in self.gone.items() if place not in moved]
        entered = [item for _, item, source in self.come if source is None]
        if len(entered) < len(self.come):
            before = filterfalse(set(left).__contains__, chain.from_iterable(self.old))
            after = filterfalse(set(entered).__contains__, chain.from_iterable(self.new))
            if list(before) != list(after):
                return None
        return left + entered


def patched(blocks: Blocks[T], values: Iterable[tuple[int, T]]) -> Blocks[T]:
    """With some values at their places. What has an equal one already stays the same object."""
    result = blocks
    for place, value in values:
        number, at = divmod(place, STRIDE)
        if blocks[number][at] != value:
            if result is blocks:
                result = blocks.copy()
            if result[number] is blocks[number]:
                result[number] = blocks[number].copy()
            result[number][at] = value
    return result
