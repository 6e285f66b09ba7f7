"""Finds the object and the field that a user names, and gives their history."""

from __future__ import annotations

from difflib import get_close_matches

from kustomize_engine.build.field_path import describe_dead_end, follow, split_var_path
from kustomize_engine.build.finish import Build
from kustomize_engine.build.path_spelling import respelled
from kustomize_engine.queries.history import Fate, History, dropped_in, history_of
from kustomize_engine.queries.masking import shown
from kustomize_engine.rules.suggest import listed


class NotFoundError(Exception):
    """The message is fit to show."""


def explain(build: Build, label: str, field: str = "") -> list[History]:
    """`label` is `Kind/name`, by the final name or an earlier one. It may fit several objects."""
    found, misses = [], []
    for fate in _named(build, label):
        try:
            found.append(_history(build, fate, field))
        except NotFoundError as miss:
            misses.append(miss)
    if not found:
        raise misses[0]
    return found


def _named(build: Build, label: str) -> list[Fate]:
    kind, _, name = label.partition("/")
    dropped = (fate for fates in dropped_in(build).values() for fate in fates)
    fates = [*map(Fate, build.resources), *dropped]
    of_kind = [fate for fate in fates if fate.last.id.kind.lower() == kind.lower()]
    found = [fate for fate in of_kind if fate.last.id.name == name] or [
        fate for fate in of_kind if any(old.id.name == name for old in fate.last.versions())
    ]
    if found:
        return found
    labels = sorted({shown(build, fate.last).label for fate in of_kind or fates})
    near = get_close_matches(label, labels, n=3, cutoff=0.3)
    raise NotFoundError(f"There is no {label}" + (f". Nearest are {listed(near)}" if near else ""))


def _history(build: Build, fate: Fate, field: str) -> History:
    """A field that was removed is found in the last version that had it."""
    for version in fate.last.versions():
        reached = follow(version.node, split_var_path(field))
        if reached.rest and (meant := respelled(field, version.node)):
            reached = follow(version.node, split_var_path(meant))
        if not reached.rest:
            return history_of(build, fate, version, reached.path)
    why = describe_dead_end(follow(fate.last.node, split_var_path(field)))
    raise NotFoundError(f"This path does not resolve in {shown(build, fate.last).label}: {why}")
