"""The objects that a step saw, with indexes that the steps around it share.

Explaining why an entry found nothing then costs as much as there are objects like the one that it
asked for, however many others there are, and however many entries fail.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import itemgetter
from typing import Any, TypeVar

from kustomize_engine.analysis.suggestions import Choices
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.objects import Journal, KeysOf, names_of, replay
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.step_effects import patches_in
from kustomize_engine.workspace.blocks import with_places

T = TypeVar("T")

_Versions = list[tuple[int, Resource | None]]  # Each with the moment from which it is there.
_SINCE = itemgetter(0)


class _Index:
    """`changes` are the moments at which the keys of some place changed."""

    def __init__(self, places: dict[int, _Versions], keys_of: KeysOf) -> None:
        self.places: dict[Any, list[int]] = {}
        self.changes: list[int] = []
        self.choices: Choices | None = None
        self.summaries: dict[Hashable, tuple[int, Any]] = {}
        for place, versions in places.items():
            last = None
            for since, resource in versions:
                keys = keys_of(resource) if resource else ()
                if keys == last:
                    continue
                last = keys
                self.changes.append(since)
                for key in keys:
                    if (known := self.places.setdefault(key, []))[-1:] != [place]:
                        known.append(place)
        self.changes.sort()


class _Stretch:
    """What each place of the list held, between two steps that set all of them at once."""

    def __init__(self, first: Iterable[tuple[int, Resource]]) -> None:
        self.places: dict[int, _Versions] = {place: [(0, one)] for place, one in first}
        self._indexes: dict[KeysOf, _Index] = {}

    def index(self, keys_of: KeysOf) -> _Index:
        if keys_of not in self._indexes:
            self._indexes[keys_of] = _Index(self.places, keys_of)
        return self._indexes[keys_of]


class Scope:
    """An index goes by its function, so equal questions must pass an equal one."""

    def __init__(self, stretch: _Stretch, moment: int) -> None:
        self._stretch, self._moment = stretch, moment

    @staticmethod
    def of(objects: Iterable[Resource]) -> Scope:
        return Scope(_Stretch(enumerate(objects)), 0)

    def __iter__(self) -> Iterator[Resource]:
        return filter(None, map(self._at, self._stretch.places))

    def __contains__(self, version: Resource) -> bool:
        return version in self.named(version.id.name)

    def having(self, keys_of: KeysOf, *keys: Hashable) -> Iterator[Resource]:
        """In order, the objects for which `keys_of` gives one of `keys`."""
        index = self._stretch.index(keys_of).places
        hits = [index[key] for key in keys if key in index]
        for place in hits[0] if len(hits) == 1 else sorted(set().union(*hits)):
            is_unchanged = len(self._stretch.places[place]) == 1
            if (one := self._at(place)) and (is_unchanged or set(keys) & set(keys_of(one))):
                yield one

    def named(self, name: str) -> Iterator[Resource]:
        """Those that have or ever had a name."""
        return self.having(every_name_of, name)

    def choices(self, keys_of: KeysOf) -> Choices:
        """Its keys, and those of some other moments."""
        index = self._stretch.index(keys_of)
        index.choices = index.choices or Choices(index.places)
        return index.choices

    def summary(self, keys_of: KeysOf, name: Hashable, make: Callable[[], T]) -> T:
        """Keeps what depends only on the objects' keys, for as long as those stay."""
        index = self._stretch.index(keys_of)
        changes = bisect_right(index.changes, self._moment)
        if name not in index.summaries or index.summaries[name][0] != changes:
            index.summaries[name] = changes, make()
        kept: T = index.summaries[name][1]
        return kept

    def _at(self, place: int) -> Resource | None:
        versions = self._stretch.places[place]
        count = bisect_right(versions, self._moment, key=_SINCE)
        return versions[count - 1][1] if count else None


def scope_at(layer: Layer, moment: int) -> Scope:
    """Only the last stretch is kept, as rules go through a layer's steps in order."""
    bounds, last = layer.derived(_Stretch, lambda _: (_bounds_of(layer.journal), dict[int, Any]()))
    at = bisect_left(bounds, moment)
    start = bounds[at - 1] + 1 if at else 0
    if start not in last:
        last.clear()
        last[start] = stretch = _Stretch(with_places(replay(layer.journal, start)))
        for since, entry in enumerate(layer.journal[start : bounds[at]], start + 1):
            assert isinstance(entry, tuple)
            stretch.places.setdefault(entry[0], []).append((since, entry[1]))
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


def every_name_of(resource: Resource) -> set[str]:
    """Also those that kustomize did not record."""
    return {*names_of(resource), *[version.id.name for version in resource.versions()]}
