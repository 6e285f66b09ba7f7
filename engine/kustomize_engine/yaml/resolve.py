"""The type and value that go-yaml gives to unquoted text."""

from __future__ import annotations

import math
import re
from datetime import date
from typing import TypeAlias

Value: TypeAlias = str | int | float | bool | None
Resolved: TypeAlias = tuple[str, Value]


def _words(spellings: str, tag: str, value: Value) -> dict[str, Resolved]:
    return dict.fromkeys(spellings.split(), (tag, value))


NULLS = frozenset(["", "~", "null", "Null", "NULL"])
_WORDS: dict[str, Resolved] = {
    **dict.fromkeys(NULLS, ("!!null", None)),
    **_words("true True TRUE", "!!bool", True),
    **_words("false False FALSE", "!!bool", False),
    **_words(".nan .NaN .NAN", "!!float", math.nan),
    **_words(".inf .Inf .INF +.inf +.Inf +.INF", "!!float", math.inf),
    **_words("-.inf -.Inf -.INF", "!!float", -math.inf),
}
_YAML11_WORDS = {
    **_WORDS,
    **_words("y Y yes Yes YES on On ON", "!!bool", True),
    **_words("n N no No NO off Off OFF", "!!bool", False),
}

_NUMBER_STARTS = frozenset("+-.0123456789")
_INTEGER = re.compile(
    r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})"
)
_SIGN_AFTER_PREFIX = re.compile(r"0b[-+][01]+|0o[-+][0-7]+")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_FRACTION = re.compile(r"\.[0-9]+(?:_[0-9]+)*(?:[eE][-+]?[0-9]+(?:_[0-9]+)*)?")
_TIMESTAMP = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)"
    r"(?:(?:(?P<zoned>[Tt])| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](?P<fraction>\d+))?"
    r"(?(zoned)(?:Z|(?P<sign>[-+])(?P<hours>\d\d):(?P<minutes>\d\d))))?",
    re.ASCII,
)


def is_surely_text(text: str) -> bool:
    """A quick look, which holds for most strings."""
    return text not in _WORDS and text[0] not in _NUMBER_STARTS


def resolve_plain(text: str, *, yaml11: bool = False) -> Resolved:
    """`yaml11` picks go-yaml v2 over v3. A timestamp's value is its text in JSON."""
    if word := (_YAML11_WORDS if yaml11 else _WORDS).get(text):
        return word
    if text[0] not in _NUMBER_STARTS:
        return "!!str", text
    if text[0] == ".":
        return _float(text, _FRACTION) or ("!!str", text)
    digits = text.replace("_", "")
    return _timestamp(text) or _integer(digits, yaml11) or _float(digits, _FLOAT) or ("!!str", text)


def _integer(text: str, yaml11: bool) -> Resolved | None:
    if match := _INTEGER.fullmatch(text):
        number = int(text, 8 if match["octal"] else 0)
        bits = 63 if text[0] in "+-" else 64
    elif _SIGN_AFTER_PREFIX.fullmatch(text) and not (yaml11 and text[1] == "o"):
        number = int(text[2:], 2 if text[1] == "b" else 8)
        bits = 63
    else:
        return None
    return ("!!int", number) if -(2**63) <= number < 2**bits else None


def _float(text: str, form: re.Pattern[str]) -> Resolved | None:
    if form.fullmatch(text) and math.isfinite(number := float(text)):
        return "!!float", number
    return None


def _timestamp(text: str) -> Resolved | None:
    match = _TIMESTAMP.fullmatch(text)
    if not match:
        return None
    year, month, day, hour, minute, second, zone_hours, zone_minutes = (
        int(part or 0) for part in match.group(1, 2, 3, 5, 6, 7, "hours", "minutes")
    )
    try:
        date(year or 2000, month, day)  # Go has a year 0, and it is a leap year.
    except ValueError:
        return None
    if hour > 23 or minute > 59 or second > 59 or zone_hours > 24 or zone_minutes > 60:
        return None
    fraction = f".{(match['fraction'] or '')[:9]}".rstrip("0").rstrip(".")
    offset = zone_hours * 60 + zone_minutes
    zone = f"{match['sign']}{offset // 60:02}:{offset % 60:02}" if offset else "Z"
    clock = f"{hour:02}:{minute:02}:{second:02}{fraction}"
    return "!!timestamp", f"{year:04}-{month:02}-{day:02}T{clock}{zone}"
