"""A list whose derived views are brought up to date, and not made anew, after an edit.

A view is noted with the blocks that it was made from. The next list of that name looks only at the
items of those blocks that it does not share. So any notes give the right answer, and recent ones
give it quickly. A block or a noted view is never changed.

A pass over thousands of items takes longer than a keystroke may wait, or than the gap between two.
So it can be interrupted after each block, and notes how far it got.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from itertools import chain, compress, count, pairwise, repeat, starmap
from operator import eq, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from kustomize_engine.workspace.blocks import (
    SIZE,
    STRIDE,
    Blocks,
    Delta,
    blocks_of,
    has_place,
    items_at,
    patched,
    unlike,
    with_places,
)
from kustomize_engine.workspace.memo import checkpoint

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)
R = TypeVar("R")

Notes = dict[Hashable, Any]
Keys = Collection[Hashable]
_Places = dict[Any, list[int]]
# The items, the inputs, a value for each item, and what was made of the values.
_View = tuple[Blocks[Any], tuple[object, ...], Blocks[Any], Any]

# The key by which a result of `join` says that it depends on more than the items.
ANYTHING: Any = object()

_FEW = 24
_MANY_CHANGES = 256
_UNSET: Any = object()
_UNFINISHED = object()


class Index(Mapping[Any, list[T]]):
    """Items by their keys. Both come in the order of the list."""

    __slots__ = ("_blocks", "_found", "places")

    def __init__(self, blocks: Blocks[T], places: _Places) -> None:
        self.places = places
        self._blocks = blocks
        self._found: dict[Hashable, list[T]] = {}

    def __contains__(self, key: object) -> bool:
        return key in self.places

    def __getitem__(self, key: Hashable) -> list[T]:
        if key not in self._found:
            self._found[key] = items_at(self._blocks, self.places[key])
        return self._found[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(self.places, key=lambda key: (self.places[key][0], repr(key))))

    def __len__(self) -> int:
        return len(self.places)

    def at(self, key: Hashable) -> list[T]:
        """Empty where none has the key."""
        return self[key] if key in self.places else []

    def rarest(self, keys: Iterable[H]) -> list[H]:
        """The one that fewest have, if there is any. What has all the keys is among those."""
        return sorted(keys, key=lambda key: len(self.places.get(key, ())))[:1]

    def having(self, keys: Iterable[Hashable]) -> list[T]:
        """Those with any of some keys."""
        found = list(filter(None, map(self.places.get, keys)))
        if not found:
            return []
        return items_at(self._blocks, sorted(set().union(*found)) if found[1:] else found[0])


class _Joined(NamedTuple):
    """`readers` has the places that need each key, apart from the `recent` ones."""

    needs: Blocks[Keys]
    readers: _Places | None = None
    recent: frozenset[int] = frozenset()

    def needing(self, places: list[int], keys: Iterable[Keys]) -> _Joined:
        needs = patched(self.needs, zip(places, keys, strict=True))
        if needs is self.needs:
            return self
        if self.readers is None or len(self.recent) + len(places) > _MANY_CHANGES:
            return _Joined(needs)
        return _Joined(needs, self.readers, self.recent.union(places))


class _Order(NamedTuple):
    """Sorted items and their ranks. `bounds` has the least rank that each later block takes."""

    items: Blocks[Any]
    ranks: Blocks[Any]
    bounds: list[Any]


class Tracked(Generic[T]):
    """A view goes by its function, which must be a lasting one such as a module's.

    That gets an item and the `inputs`, and must depend on nothing else. Results are shared, and so
    must not be changed. Notes on a short list would cost more than they save, so there are none,
    unless it `keeps` its results because their identity matters.
    """

    __slots__ = ("_delta", "_is_short", "_items", "_name", "_notes", "blocks")

    def __init__(
        self, blocks: Blocks[T], notes: Notes, name: Hashable = None, keeps: bool = False
    ) -> None:
        self.blocks = blocks
        self._items = blocks[0] if len(blocks) == 1 else None
        self._is_short = len(blocks) == 1 and len(blocks[0]) <= _FEW and not keeps
        self._notes = notes
        self._name = name
        self._delta: Delta | None = None

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self.blocks)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def __bool__(self) -> bool:
        return any(self.blocks)

    def __getitem__(self, at: int) -> T:
        return self.items[at]

    def __contains__(self, item: object) -> bool:
        return item in self.items

    @property
    def items(self) -> list[T]:
        if self._items is None:
            self._items = list(chain.from_iterable(self.blocks))
        return self._items

    def beside(self, name: Hashable, items: list[R]) -> Tracked[R]:
        """Another list, which is made from this one."""
        return tracked(items, self._notes, (self._name, name))

    def map(self, look: Callable[..., R], *inputs: object, name: Hashable = None) -> Tracked[R]:
        """With a `name` for the view, `look` may be a closure."""
        key = self._name, name or look
        return Tracked(self._view(key, look, inputs, None)[2], self._notes, key)

    def filter(self, test: Callable[..., object], *inputs: object) -> list[T]:
        places = self._view((self._name, test), test, inputs, _places_with_something)[3]
        return items_at(self.blocks, places[1]) if places[1] else []

    def pick(
        self, look: Callable[..., R | None], *inputs: object, name: Hashable = None
    ) -> list[R]:
        """What is found in those items that have something."""
        found: list[R] = self._view((self._name, name or look), look, inputs, _present)[3][1]
        return found

    def collect(
        self, look: Callable[..., Collection[R]], *inputs: object, name: Hashable = None
    ) -> list[R]:
        """All that is found in each item."""
        found: list[R] = self._view((self._name, name or look), look, inputs, _flattened)[3][1]
        return found

    def blockwise(self, make: Callable[[list[T]], list[R]]) -> Tracked[R]:
        """For a result as long as the list, where `make` is cheap and gets a block at a time."""
        key, blocks = (self._name, make), self.blocks
        if self._is_short:
            return Tracked([make(blocks[0])], self._notes, key)
        old, made = self._notes.get(key, ((), ()))
        if len(old) != len(blocks):
            made = list(map(make, blocks))
        elif old is not blocks:
            earlier = made
            for number in unlike(old, blocks):
                if (block := make(blocks[number])) != made[number]:
                    made = made.copy() if made is earlier else made
                    made[number] = block
        self._notes[key] = blocks, made
        return Tracked(made, self._notes, key)

    def flat(self: Tracked[list[R]]) -> Tracked[R]:
        """The items of its items."""
        return self.blockwise(flattened)

    def index(self, keys_of: Callable[..., Keys], *inputs: object) -> Index[T]:
        key = self._name, Index, keys_of
        earlier = self._notes.get(key)
        if earlier and earlier[0] is self.blocks and earlier[1] == inputs:
            index: Index[T] = earlier[3]
            return index
        keys = self._values(key, earlier, keys_of, inputs)
        if not earlier or earlier[1] != inputs or self._is_short:
            places = _places_of(keys)
        elif keys is earlier[2]:
            places = earlier[3].places
        else:
            places = _replaced(earlier[3].places, earlier[2], keys, self._since(earlier[0]))
        index = Index(self.blocks, places)
        self._notes[key] = self.blocks, inputs, keys, index
        return index

    def sorted(self, rank_of: Callable[..., Any], *inputs: object) -> Blocks[T]:
        key = self._name, sorted, rank_of
        earlier = self._notes.get(key)
        ranks, order = self._values(key, earlier, rank_of, inputs), None
        if earlier and earlier[1] == inputs and earlier[3] and not self._is_short:
            order = _reordered(earlier[3], earlier[2], ranks, self._since(earlier[0]))
        is_strict = True
        if order is None:
            every = list(chain.from_iterable(ranks))
            places = sorted(range(len(every)), key=every.__getitem__)
            every = list(map(every.__getitem__, places))
            blocks = blocks_of(every)
            items = blocks_of(list(map(self.items.__getitem__, places)))
            order = _Order(items, blocks, [block[0] for block in blocks[1:]])
            is_strict = not any(starmap(eq, pairwise(every)))
        self._notes[key] = self.blocks, inputs, ranks, order if is_strict else None
        return order.items

    def join(
        self,
        name: Hashable,
        look: Callable[[T], tuple[R, Keys]],
        keys_of: Callable[[T], Keys],
        *inputs: object,
    ) -> Tracked[R]:
        """Like `map`, for a result that depends on other items too.

        `look` also returns the keys that it looked up. It runs again when an item comes or goes
        for which `keys_of` gives one of them. The view goes by `name`, so `look` may be a closure.
        """
        key, blocks = (self._name, name), self.blocks
        if self._is_short:
            return Tracked([[look(item)[0] for item in blocks[0]]], self._notes, key)
        earlier = self._notes.get(key)
        # Which of several comes first may matter, so their order must hold.
        if not earlier or earlier[1] != inputs or self._since(earlier[0]).exchanged is None:
            values = [[_UNSET] * len(block) for block in blocks]
            joined, due = _Joined(values), [place for place, _ in with_places(blocks)]
        else:
            values, joined, due = _carried_over(earlier, self._since(earlier[0]), keys_of)
        pairs: list[tuple[R, Keys]] = []
        try:
            for places in blocks_of(due):
                if pairs:
                    checkpoint()
                pairs += map(look, items_at(blocks, places))
        finally:
            if due:
                # What was not reached needs anything, and so is due next time.
                pairs += [(_UNSET, (ANYTHING,))] * (len(due) - len(pairs))
                values = patched(values, zip(due, map(itemgetter(0), pairs), strict=True))
                joined = joined.needing(due, map(itemgetter(1), pairs))
            self._notes[key] = blocks, inputs, values, joined
        return Tracked(values, self._notes, key)

    def _since(self, old: Blocks[T]) -> Delta:
        if self._delta is None or self._delta.old is not old:
            self._delta = Delta(old, self.blocks)
        return self._delta

    def _view(
        self,
        key: Hashable,
        look: Callable[..., Any],
        inputs: tuple[object, ...],
        part: Callable[[list[Any], int], list[Any]] | None,
    ) -> _View:
        """With a `part`, it also has that of each block of values, and all of those in one list."""
        if self._is_short:
            block = [*map(look, self.blocks[0], *map(repeat, inputs))]
            return self.blocks, inputs, [block], part and (None, part(block, 0))
        key = key, part
        earlier: _View | None = self._notes.get(key)
        if earlier and earlier[0] is self.blocks and earlier[1] == inputs:
            return earlier
        values, summary = self._values(key, earlier, look, inputs), None
        if earlier and values is earlier[2]:
            summary = earlier[3]
        elif part and earlier and len(values) == len(earlier[2]):
            parts = earlier[3][0].copy()
            for number in unlike(earlier[2], values):
                parts[number] = part(values[number], number)
            summary = parts, flattened(parts)
        elif part:
            parts = list(map(part, values, count()))
            summary = parts, flattened(parts)
        view = self._notes[key] = self.blocks, inputs, values, summary
        return view

    def _values(
        self,
        key: Hashable,
        earlier: _View | None,
        look: Callable[..., R],
        inputs: tuple[object, ...],
    ) -> Blocks[R]:
        """The earlier ones themselves if they are equal, as most views outlast an edit."""
        if self._is_short:
            return [[*map(look, self.blocks[0], *map(repeat, inputs))]]
        if not earlier or earlier[1] != inputs:
            return self._pass(key, self.blocks, look, inputs)
        delta, old = self._delta, earlier[2]
        if delta is None or delta.old is not earlier[0]:
            delta = self._since(earlier[0])
        values, changed = delta.resized(old, _UNSET) if delta.sizes else old, []
        many = None
        if len(delta.come) > SIZE:
            new = blocks_of([item for _, item, source in delta.come if source is None])
            many = chain.from_iterable(self._pass(key, new, look, inputs))
        for place, item, source in delta.come:
            if source is None:
                value = next(many) if many else look(item, *inputs)
            else:
                value = old[source // STRIDE][source % STRIDE]
            if value != values[place // STRIDE][place % STRIDE]:
                changed.append((place, value))
        return patched(values, changed) if changed else values

    def _pass(
        self, key: Hashable, blocks: Blocks[T], look: Callable[..., R], inputs: tuple[object, ...]
    ) -> Blocks[R]:
        """It goes on from where the last one was interrupted."""
        key = key, _UNFINISHED
        given, done = self._notes.get(key, (inputs, {}))
        done = done.copy() if given == inputs else {}
        self._notes[key] = inputs, done
        values: Blocks[R] = []
        has_got_on = False
        for number, block in enumerate(blocks):
            if number not in done or done[number][0] != block:
                if has_got_on:
                    checkpoint()
                has_got_on = True
                done[number] = block, [*map(look, block, *map(repeat, inputs))]
            values.append(done[number][1])
        self._notes.pop(key, None)
        return values


def tracked(items: Iterable[T], notes: Notes | None = None, name: Hashable = None) -> Tracked[T]:
    return Tracked(blocks_of([*items]), {} if notes is None else notes, name)


def flattened(groups: Iterable[Collection[R]]) -> list[R]:
    return list(chain.from_iterable(filter(None, groups)))


def present(values: Iterable[R | None]) -> list[R]:
    return list(filter(None, values))


def _flattened(groups: list[Collection[R]], _: int) -> list[R]:
    return flattened(groups)


def _present(values: list[R | None], _: int) -> list[R]:
    return present(values)


def _places_with_something(values: list[object], number: int) -> list[int]:
    return list(compress(count(number * STRIDE), values))


def _places_of(keys: Blocks[Keys]) -> _Places:
    places: _Places = {}
    for at, some in with_places(keys):
        for key in some:
            if (known := places.get(key)) is None:
                places[key] = [at]
            elif known[-1] != at:
                known.append(at)
    return places


def _replaced(places: _Places, old: Blocks[Keys], new: Blocks[Keys], delta: Delta) -> _Places:
    """The places of the `new` keys, from those of the `old`."""
    if len(delta.come) > _MANY_CHANGES:
        return _places_of(new)
    arrived = [place for place, _, _ in delta.come]
    was = dict(zip(delta.gone, items_at(old, delta.gone), strict=True))
    now = dict(zip(arrived, items_at(new, arrived), strict=True))
    places, owned = places.copy(), set()
    for place in was.keys() | now.keys():
        before, after = set(was.get(place, ())), set(now.get(place, ()))
        for key in before ^ after:
            if key not in owned or key not in places:
                owned.add(key)
                places[key] = [*places.get(key, ())]
            at = bisect_left(places[key], place)
            places[key][at : at + (key in before)] = [place] * (key in after)
            if not places[key]:
                del places[key]
    return places


def _carried_over(
    earlier: _View, delta: Delta, keys_of: Callable[[T], Keys]
) -> tuple[Blocks[Any], _Joined, list[int]]:
    """A join's results at their new places, and the places that are due for a look."""
    _, _, values, (needs, readers, recent) = earlier
    if readers is None:
        readers = _places_of(needs)
    touched = {ANYTHING}.union(*map(keys_of, delta.exchanged or ()))
    suspects = recent.union(*filter(None, map(readers.get, touched))).difference(delta.gone)
    sources: dict[int, int | None] = {at: at for at in suspects if has_place(needs, at)}
    sources.update((place, source) for place, _, source in delta.come)
    due, moved, origins = [], [], []
    for place, source in sorted(sources.items()):
        if source is None or not touched.isdisjoint(needs[source // STRIDE][source % STRIDE]):
            due.append(place)
        elif place != source:
            moved.append(place)
            origins.append(source)
    joined = _Joined(delta.resized(needs, _UNSET) if delta.sizes else needs, readers, recent)
    now = delta.resized(values, _UNSET) if delta.sizes else values
    if moved:
        now = patched(now, zip(moved, items_at(values, origins), strict=True))
        joined = joined.needing(moved, items_at(needs, origins))
    return now, joined, due


def _reordered(order: _Order, old: Blocks[Any], new: Blocks[Any], delta: Delta) -> _Order | None:
    """None where sorting all is quicker, or two have one rank and so go by their places."""
    if len(delta.come) + len(delta.gone) > _MANY_CHANGES:
        return None
    if not delta.come and not delta.gone:
        return order
    items, ranks = order.items.copy(), order.ranks.copy()

    def opened(rank: Any) -> tuple[list[Any], list[Any], int]:
        number = bisect_right(order.bounds, rank)
        if items[number] is order.items[number]:
            items[number], ranks[number] = items[number].copy(), ranks[number].copy()
        return items[number], ranks[number], bisect_left(ranks[number], rank)

    for rank in items_at(old, delta.gone):
        block, its_ranks, at = opened(rank)
        del block[at], its_ranks[at]
    for place, item, _ in delta.come:
        rank = new[place // STRIDE][place % STRIDE]
        block, its_ranks, at = opened(rank)
        if its_ranks[at : at + 1] == [rank]:
            return None
        block.insert(at, item)
        its_ranks.insert(at, rank)
    return _Order(items, ranks, order.bounds)
