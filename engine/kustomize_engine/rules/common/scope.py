"""The objects that a step saw, with indexes that the steps around it share.

Explaining why an entry found nothing then costs as much as there are objects like the one that it
asked for, however many others there are, and however many entries fail.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property
from itertools import repeat
from operator import itemgetter
from typing import Any, TypeVar

from kustomize_engine.analysis.suggestions import Choices, choices_of
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.objects import Journal, KeysOf, names_of
from kustomize_engine.model.resource import ResId, Resource
from kustomize_engine.rules.common.step_effects import patches_in
from kustomize_engine.workspace.blocks import has_place, items_at, with_places
from kustomize_engine.workspace.tracked import Keys, Tracked, tracked

T = TypeVar("T")

_Versions = list[tuple[int, Resource | None]]  # Each with the moment from which it is there.
_FIRST = itemgetter(0)


class _Index:
    """`changes` has each moment at which a place's keys changed, with the old and the new."""

    def __init__(self, stretch: _Stretch, keys_of: KeysOf) -> None:
        self.first = stretch.first.index(keys_of).places
        self.later: dict[Any, set[int]] = {}
        self.changes: list[tuple[int, Keys, Keys]] = []
        self.summaries: dict[Hashable, tuple[int, Any]] = {}
        for place, versions in stretch.later.items():
            last = keys_of(first) if (first := stretch.at(place, 0)) else ()
            for since, resource in versions:
                if (keys := keys_of(resource) if resource else ()) != last:
                    self.changes.append((since, last, keys))
                    last = keys
                    for key in keys:
                        self.later.setdefault(key, set()).add(place)
        self.changes.sort(key=_FIRST)

    @cached_property
    def counts(self) -> list[int]:
        """How many keys there are at first, and after each change."""
        holders: dict[Hashable, int] = {}
        counts = [len(self.first)]
        for _, old, new in self.changes:
            count = counts[-1]
            for keys, step in ((old, -1), (new, 1)):
                for key in set(keys):
                    before = holders.get(key, len(self.first.get(key, ())))
                    holders[key] = before + step
                    count += bool(before + step) - bool(before)
            counts.append(count)
        return counts

    @cached_property
    def choices(self) -> Choices:
        return choices_of(tuple(self.first | self.later))


class _Stretch:
    """A list as it was set at once, and what took each of its places until it was so again."""

    def __init__(self, first: Tracked[Resource]) -> None:
        self.first = first
        self.later: dict[int, _Versions] = {}
        self._indexes: dict[KeysOf, _Index] = {}

    def index(self, keys_of: KeysOf) -> _Index:
        if keys_of not in self._indexes:
            self._indexes[keys_of] = _Index(self, keys_of)
        return self._indexes[keys_of]

    @cached_property
    def places(self) -> list[int]:
        return sorted({*map(_FIRST, with_places(self.first.blocks)), *self.later})

    def at(self, place: int, moment: int) -> Resource | None:
        versions = self.later.get(place, ())
        if count := bisect_right(versions, moment, key=_FIRST):
            return versions[count - 1][1]
        blocks = self.first.blocks
        return items_at(blocks, [place])[0] if has_place(blocks, place) else None


class Scope:
    """An index goes by its function, which must last or be equal from one question to the next."""

    def __init__(self, stretch: _Stretch, moment: int = 0) -> None:
        self._stretch, self._moment = stretch, moment

    @staticmethod
    def of(objects: Iterable[Resource]) -> Scope:
        return Scope(_Stretch(objects if isinstance(objects, Tracked) else tracked(objects)))

    def __iter__(self) -> Iterator[Resource]:
        if not self._stretch.later:
            return iter(self._stretch.first)
        return filter(None, map(self._stretch.at, self._stretch.places, repeat(self._moment)))

    def __contains__(self, version: Resource) -> bool:
        return version in self.named(version.id.name)

    def having(self, keys_of: KeysOf, *keys: Hashable) -> Iterator[Resource]:
        """In order, the objects for which `keys_of` gives one of `keys`."""
        index = self._stretch.index(keys_of)
        first = [index.first[key] for key in keys if key in index.first]
        later = [index.later[key] for key in keys if key in index.later]
        for place in (
            first[0] if len(first) == 1 and not later else sorted(set().union(*first, *later))
        ):
            one = self._stretch.at(place, self._moment)
            if one and (place not in self._stretch.later or set(keys) & set(keys_of(one))):
                yield one

    def named(self, name: str) -> Iterator[Resource]:
        """Those that have or ever had a name."""
        return self.having(_every_name_of, name)

    def choices(self, keys_of: KeysOf) -> Choices:
        """Its keys, and those of some other moments, in no order."""
        return self._stretch.index(keys_of).choices

    def count(self, keys_of: KeysOf) -> int:
        """Of the different keys that its objects have."""
        index = self._stretch.index(keys_of)
        return index.counts[bisect_right(index.changes, self._moment, key=_FIRST)]

    def summary(self, keys_of: KeysOf, name: Hashable, make: Callable[[], T]) -> T:
        """Keeps what depends only on the objects' keys, for as long as those stay."""
        index = self._stretch.index(keys_of)
        changes = bisect_right(index.changes, self._moment, key=_FIRST)
        if name not in index.summaries or index.summaries[name][0] != changes:
            index.summaries[name] = changes, make()
        kept: T = index.summaries[name][1]
        return kept


class AnyVersion:
    """A scope whose indexes also go by what its objects were earlier."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def __iter__(self) -> Iterator[Resource]:
        return iter(self._scope)

    def having(self, keys_of: KeysOf, *keys: Hashable) -> Iterator[Resource]:
        return self._scope.having(_in_any_version(keys_of), *keys)

    def named(self, name: str) -> Iterator[Resource]:
        return self._scope.named(name)


@cache
def _in_any_version(keys_of: KeysOf) -> KeysOf:
    return lambda resource: {key for version in resource.versions() for key in keys_of(version)}


def scope_at(layer: Layer, moment: int) -> Scope:
    """Only the last stretch is kept, as rules go through a layer's steps in order."""
    bounds, last = layer.derived(_Stretch, lambda _: (_bounds_of(layer.journal), dict[int, Any]()))
    at = bisect_left(bounds, moment)
    start = bounds[at - 1] + 1 if at else 0
    if start not in last:
        last.clear()
        last[start] = stretch = _Stretch(layer.tracked_at(start))
        for since, entry in enumerate(layer.journal[start : bounds[at]], start + 1):
            assert isinstance(entry, tuple)
            stretch.later.setdefault(entry[0], []).append((since, entry[1]))
    return Scope(last[start], moment)


def final_scope(layer: Layer) -> Scope:
    return layer.derived(Scope, lambda _: Scope.of(layer.resources))


def deletions_in(layer: Layer) -> tuple[Scope, dict[Resource, Instruction]]:
    """The objects that were deleted in it or below it, and the step that did it."""

    def found(layer: Layer) -> tuple[Scope, dict[Resource, Instruction]]:
        steps: dict[Resource, Instruction] = {}
        for resource, step in from_each(layer.tracked_layers(), _deleted):
            steps.setdefault(resource, step)
        return Scope.of(steps), steps

    return layer.derived(deletions_in, found)


def _deleted(layer: Layer) -> Iterator[tuple[Resource, Instruction]]:
    for applied in patches_in(layer):
        yield from ((old, applied.step) for old, new in applied.changes if old and not new)


def _bounds_of(journal: Journal) -> list[int]:
    return [*(at for at, entry in enumerate(journal) if not isinstance(entry, tuple)), len(journal)]


def identities_of(resource: Resource) -> set[ResId]:
    """All that a selector without labels goes by."""
    return {resource.id, *resource.keys}


def _every_name_of(resource: Resource) -> set[str]:
    """Also those that kustomize did not record."""
    return {*names_of(resource), *[version.id.name for version in resource.versions()]}
