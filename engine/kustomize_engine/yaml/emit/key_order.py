"""The order in which kustomize prints keys: signs, then numbers by value, then letters."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cmp_to_key

_DIGITS = re.compile(r"\d*")
_IN_ASCII_ORDER = re.compile(r"[$./A-Za-z-]*")


def sorted_keys(keys: Iterable[str]) -> list[str]:
    ordered = sorted(keys)
    joined = "".join(ordered)
    if not (joined.isalpha() or _IN_ASCII_ORDER.fullmatch(joined)):
        ordered.sort(key=cmp_to_key(_compare))
    return ordered


def _compare(left: str, right: str) -> int:
    for at, (a, b) in enumerate(zip(left, right, strict=False)):
        if a != b:
            return _compare_at(left, right, at)
    return len(left) - len(right)


def _compare_at(left: str, right: str, at: int) -> int:
    a, b = left[at], right[at]
    if a.isalpha() or b.isalpha():
        return -1 if (a.isalpha(), a) < (b.isalpha(), b) else 1
    # A zero inside a number is not a leading zero.
    start = int("0" in (a, b) and _follows_nonzero_digit(left, at))
    return -1 if (*_number(left, at, start), a) < (*_number(right, at, start), b) else 1


def _follows_nonzero_digit(text: str, at: int) -> bool:
    return text[:at].rstrip("0")[-1:].isdecimal()


def _number(text: str, at: int, value: int) -> tuple[int, int]:
    """The value of the digits at a place, overflowing as Go's int64 does, and their count."""
    match = _DIGITS.match(text, at)
    digits = match[0] if match else ""
    for digit in digits:
        value = (value * 10 + ord(digit) - ord("0") + 2**63) % 2**64 - 2**63
    return value, len(digits)
