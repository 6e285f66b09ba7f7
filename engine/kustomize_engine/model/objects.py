"""The objects that a build has gathered so far, in order, with indexes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import chain
from typing import Any

from kustomize_engine.model.resource import ResId, Resource
from kustomize_engine.workspace.blocks import SIZE, STRIDE, Blocks, items_at, with_places
from kustomize_engine.workspace.tracked import Keys, Notes, Tracked, present

# All the objects were set at once, or the one at a place.
Journal = list[Tracked[Resource] | tuple[int, Resource | None]]
MayPart = Callable[[Resource, Resource], bool]
KeysOf = Callable[[Resource], Keys]

NO_OBJECTS: Tracked[Resource] = Tracked([[]], {})


class _Slots:
    """A list with gaps, which copies a block of its `base` only to change it."""

    __slots__ = ("_own", "base", "blocks")

    def __init__(self, base: Blocks[Resource]) -> None:
        self.base = base
        self.blocks: Blocks[Any] = base
        self._own: set[int] = set()

    def next_place(self) -> int:
        last = len(self.blocks) - 1
        size = len(self.blocks[last])
        return last * STRIDE + size if size < SIZE else (last + 1) * STRIDE

    def put(self, place: int, resource: Resource | None) -> None:
        number, at = divmod(place, STRIDE)
        if number not in self._own:
            self.blocks = self.blocks if self._own else self.blocks.copy()
            self._own.add(number)
            self.blocks[number : number + 1] = [[*chain(*self.blocks[number : number + 1])]]
        self.blocks[number][at : at + 1] = (resource,)

    def closed(self) -> Blocks[Resource]:
        blocks = self.blocks.copy() if self._own else self.base
        for number in self._own:
            blocks[number] = present(blocks[number])
        return blocks


class Objects:
    """Steps change them all at once, or one by one.

    The indexes are those of the `_base`, which is the list as it was last set at once, and lasts
    from one evaluation to the next. What the journal has had since is indexed on top of that.
    """

    def __init__(self) -> None:
        self.journal: Journal = []
        self.component_runs = 0
        self.count = 0  # Also of those that were deleted one by one.
        self._base = NO_OBJECTS
        self._slots = _Slots(NO_OBJECTS.blocks)
        self._base_moment = 0
        self._base_may_clash = False
        self._renamed: set[int] = set()
        self._indexes: dict[
            KeysOf, tuple[dict[Hashable, list[int]], dict[Hashable, set[int]], int]
        ] = {}
        self._slot_of: dict[Resource | None, int] = {}  # Filled as it is needed.

    def __iter__(self) -> Iterator[Resource]:
        """One that is replaced meanwhile may still come."""
        return filter(None, chain.from_iterable(self._slots.blocks))

    @property
    def moment(self) -> int:
        return len(self.journal)

    @property
    def blocks(self) -> Blocks[Resource]:
        return self._slots.closed()

    def tracked(self, notes: Notes) -> Tracked[Resource]:
        """For a step, whose results are to stay the same objects."""
        return Tracked(self._slots.closed(), notes, keeps=True)

    def holder_of(self, key: ResId) -> Resource | None:
        return next(iter(self._holders_of(key)), None)

    def _holders_of(self, key: ResId) -> list[Resource]:
        return [resource for resource in self.having(_own_key, key) if resource.key == key]

    def start_with(self, resources: Tracked[Resource]) -> bool:
        """A quick `extend`, which does nothing if there are objects already, or twins."""
        if self.count or _has_twins(resources):
            return False
        self.replace_all(resources)
        self._base_may_clash = False
        return True

    def extend(
        self, resources: Collection[Resource], *, may_part: MayPart | None = None
    ) -> list[tuple[Resource, Resource]]:
        """Add objects. Returns those refused, each after the one that has its identity.

        Twins get in if `may_part` says that a later step can tell them apart.
        """
        refused = []
        alike = self.having(_own_key, *(resource.key for resource in resources))
        holders = {resource.key: resource for resource in reversed(alike)}
        for resource in resources:
            slot = self._slots.next_place()
            if holder := holders.get(resource.key):
                if not (may_part and may_part(holder, resource)):
                    refused.append((holder, resource))
                    continue
                self._renamed.add(slot)
            holders.setdefault(resource.key, resource)
            self._put(slot, resource)
            self.count += 1
        return refused

    def replace(self, old: Resource, new: Resource | None) -> None:
        if old not in self._slot_of:
            self._slot_of = {resource: at for at, resource in with_places(self._slots.blocks)}
        slot = self._slot_of.pop(old)
        self._put(slot, new)
        if new and new.key != old.key:
            self._renamed.add(slot)

    def _put(self, slot: int, resource: Resource | None) -> None:
        self._slots.put(slot, resource)
        self._slot_of[resource] = slot
        self.journal.append((slot, resource))

    def replace_all(self, resources: Tracked[Resource]) -> None:
        self.journal.append(resources)
        self._slots, self.count = _Slots(resources.blocks), len(resources)
        self._base, self._base_moment, self._base_may_clash = resources, len(self.journal), True
        self._renamed, self._indexes, self._slot_of = set(), {}, {}

    @property
    def may_clash(self) -> bool:
        """False where no two have one identity."""
        self._base_may_clash = self._base_may_clash and _has_twins(self._base)
        renamed = filter(None, items_at(self._slots.blocks, self._renamed))
        return self._base_may_clash or any(self._holders_of(r.key)[1:] for r in renamed)

    def drop_clashes(self) -> list[tuple[Resource, Resource]]:
        """Delete objects that were renamed to another's identity. Returns them as `extend` does."""
        holders: dict[ResId, Resource] = {}
        suspects = self if self.may_clash else ()
        clashes = [(holders[r.key], r) for r in suspects if holders.setdefault(r.key, r) is not r]
        for _, second in clashes:
            self.replace(second, None)
        self._base_may_clash, self._renamed = False, set()
        return clashes

    def having(self, keys_of: KeysOf, *keys: Hashable) -> list[Resource]:
        """In order, the objects for which `keys_of` gives one of `keys`, and perhaps some more."""
        known = self._indexes.get(keys_of)
        if known is None:
            places = {} if self._base is NO_OBJECTS else self._base.index(keys_of).places
            known = places, {}, self._base_moment
        places, recent, seen = known
        for entry in self.journal[seen:]:
            assert isinstance(entry, tuple)
            slot, resource = entry
            for key in keys_of(resource) if resource else ():
                recent.setdefault(key, set()).add(slot)
        self._indexes[keys_of] = places, recent, len(self.journal)
        hits = [*filter(None, map(places.get, keys)), *filter(None, map(recent.get, keys))]
        if not hits:
            return []
        slots = sorted(set().union(*hits))
        found = items_at(self._slots.blocks, slots)
        self._slot_of.update(zip(found, slots, strict=True))
        return present(found)

    def named(self, name: str) -> list[Resource]:
        """In order, the objects that have or had a name, and perhaps some more."""
        return self.having(names_of, name)

    def known_as(self, key: ResId) -> list[Resource]:
        """The objects that have an identity, or are recorded to have had it."""
        return [r for r in self.named(key.name) if r.key == key or key in r.former_keys]


def _own_key(resource: Resource) -> tuple[ResId]:
    return (resource.key,)


def _has_twins(resources: Tracked[Resource]) -> bool:
    return len(resources.index(_own_key)) < len(resources)


def names_of(resource: Resource) -> list[str]:
    return [resource.id.name, *[former.name for former in resource.marks.former]]


def replay(journal: Journal, moment: int) -> Blocks[Resource]:
    slots = _Slots(NO_OBJECTS.blocks)
    for entry in journal[:moment]:
        if isinstance(entry, tuple):
            slots.put(*entry)
        else:
            slots = _Slots(entry.blocks)
    return slots.closed()
