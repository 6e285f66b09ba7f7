"""Wording that rules share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from operator import eq

from kustomize_engine.analysis.spellings import LONGEST, spellings_of

_NUMBER = re.compile(r"\d+")


def nearest(text: str, choices: Iterable[str]) -> str | None:
    """The choice that `text` is probably a misspelling of."""
    by_case = {choice.lower(): choice for choice in choices if choice != text}
    wanted = text.lower()[:LONGEST]
    close = spellings_of(tuple(by_case)).closest(wanted, cutoff=0.75)
    if close is None:  # difflib makes too much of two swapped letters in a short name.
        swapped = (c for c in one_slip_from(wanted, by_case) if sorted(c) == sorted(wanted))
        close = min(swapped, default=None)
    return None if close is None else by_case[close]


def one_slip_from(text: str, choices: Iterable[str]) -> list[str]:
    """In their order, the choices for which `is_one_slip` holds."""
    return slip_finder(choices)(text)


def slip_finder(choices: Iterable[str]) -> Callable[[str], list[str]]:
    """`one_slip_from`, for many texts."""
    words = list(choices)
    near = spellings_of(tuple(map(str.lower, words))).near
    return lambda text: [words[at] for at in near(text.lower()) if is_one_slip(text, words[at])]


def is_one_slip(text: str, meant: str) -> bool:
    """They differ in case, or by one letter that is added, dropped, wrong or swapped with the next.

    Another number, as in `node-1` and `node-2`, is no slip, and names of two letters are all close.
    """
    if text == meant or abs(len(text) - len(meant)) > 1:
        return False
    one, other = text.lower(), meant.lower()
    if one == other:
        return True
    if max(len(one), len(other)) < 3 or _NUMBER.sub("0", one) == _NUMBER.sub("0", other):
        return False
    same = len(list(takewhile(bool, map(eq, one, other))))
    one, other = one[same:], other[same:]
    is_swap = one[1::-1] + one[2:] == other
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


def slip_of(text: str, choices: Iterable[str]) -> str | None:
    """A choice that differs by a slip of the hand or a plural, not by a word."""
    close = nearest(text, choices)
    if close is None or abs(len(close) - len(text)) > 1 + text.endswith("es"):
        return None
    return close if len(set(close.lower()) ^ set(text.lower())) <= 2 else None


def listed(names: Iterable[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    unique = list(dict.fromkeys(names))
    if len(unique) > most:
        unique[most:] = [f"{len(unique) - most} more"]
    return " and ".join(filter(None, (", ".join(unique[:-1]), *unique[-1:])))
