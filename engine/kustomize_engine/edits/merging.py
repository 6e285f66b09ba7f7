"""Tells which plans give, as one plan, the text that they would give one after the other."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from kustomize_engine.edits.plan import Plan
from kustomize_engine.yaml.spans import Location

_STARTS_ITEM = re.compile(r"\s*- |, ").match

_Texts = list[tuple[int, str]]  # What is written in one place, after the number of its plan.


def merged(plans: Iterable[Plan]) -> Plan:
    return Plan([edit for plan in plans for edit in plan.edits])


def mergeable(plans: Sequence[Plan]) -> list[int]:
    """The numbers of those that meet no earlier one. All were made for the same texts."""
    places: dict[Location, _Texts] = {}
    for number, plan in enumerate(plans):
        for location, text, _ in plan.edits:
            places.setdefault(location, []).append((number, text))
    waiting = {*_meeting(places), *_last_removals(places)}
    for location, texts in places.items():
        waiting.update(_out_of_turn(location, texts, waiting))
    return [number for number in range(len(plans)) if number not in waiting]


def _meeting(places: dict[Location, _Texts]) -> Iterator[int]:
    """The later of two that overlap or touch. Neighbours may both be removed."""
    reaching: list[Location] = []
    for place in sorted(places):
        reaching = [p for p in reaching if p.path == place.path and p.end >= place.start]
        for other in reaching:
            one, two = places[other], places[place]
            if other.end > place.start or one[0][1] or two[0][1]:
                yield from (number for number, _ in one if number > two[0][0])
                yield from (number for number, _ in two if number > one[0][0])
        reaching.append(place)


def _last_removals(places: dict[Location, _Texts]) -> Iterator[int]:
    """The only item that is left of a list is removed in another way than the others."""
    removing: dict[str, set[int]] = {}
    for place, texts in places.items():
        removing.setdefault(place.path, set()).update(n for n, text in texts if not text)
    return (max(numbers) for numbers in removing.values() if len(numbers) > 1)


def _out_of_turn(place: Location, texts: _Texts, waiting: set[int]) -> list[int]:
    """Only different items of a list may share a place, and they keep their order."""
    added: set[str] = set()
    for at, (number, text) in enumerate(texts):
        is_item = place.start == place.end and _STARTS_ITEM(text) and text not in added
        if number in waiting or not is_item:
            return [later for later, _ in texts[at:] if later != texts[0][0]]
        added.add(text)
    return []
