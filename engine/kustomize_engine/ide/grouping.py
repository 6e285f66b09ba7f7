"""Keeps what hundreds of entry points say short: equal outcomes together, the commonest first."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.wording import counted

_MOST_GROUPS = 10
_MOST_NAMED = 6


def largest_groups(
    groups: Mapping[str, Collection[str]], is_dull: Callable[[str], bool]
) -> tuple[list[str], str]:
    """The outcomes to show, and a line that counts the rest. `groups` has their entry points."""
    ranked = sorted(groups, key=lambda outcome: -len(groups[outcome]))
    kept, rest = sorted(ranked[:_MOST_GROUPS], key=is_dull), ranked[_MOST_GROUPS:]
    others = {label for outcome in rest for label in groups[outcome]}
    more = f"… and {len(rest)} more in {counted(len(others), 'entry point')}"
    return kept, more if rest else ""


def members(names: Collection[str]) -> str:
    """A small group is named in full, as the exceptions are what one looks for."""
    return listed(names, _MOST_NAMED) if len(names) <= _MOST_NAMED else listed(names)
