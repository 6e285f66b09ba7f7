"""The shell patterns of Go programs."""

from __future__ import annotations

import functools
import re

from kustomize_engine.evaluate.patterns import Matcher, matcher_of

_TOKEN = re.compile(r"\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|(.)", re.S)
_DEEP_TOKEN = re.compile(r"\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|((?<![^/])\*\*(?:/|$)|.)", re.S)
_DEEP = {"**/": "(?:.*/)?", "**": ".*", "{": "(?:", "}": ")"}
_CLASS_ITEM = re.compile(r"\\(.)|(.)", re.S)


@functools.lru_cache(maxsize=4096)
def matches(pattern: str, text: str, *, across_slashes: bool = False) -> bool:
    """Whether the pattern covers the whole text. A malformed pattern matches nothing."""
    return bool(_matcher(pattern, across_slashes)(text))


def matches_deeply(pattern: str, text: str) -> bool:
    """As the doublestar library has it, with `**` for any folders and `{a,b}` for either."""
    return bool(_matcher(pattern, False, is_deep=True)(text))


@functools.lru_cache(maxsize=256)
def _matcher(pattern: str, across_slashes: bool, *, is_deep: bool = False) -> Matcher:
    anything = "." if across_slashes else "[^/]"
    special = {"*": anything + "*", "?": anything, "[": "(", "\\": "("}  # "(" cannot compile.
    special |= _DEEP if is_deep else {}
    expression, braces = "(?s)", 0
    tokens = (_DEEP_TOKEN if is_deep else _TOKEN).findall(pattern)
    for escaped, negated, members, character in tokens:
        braces += (character == "{") - (character == "}")
        if members:
            items = _CLASS_ITEM.findall(members)
            listed = "".join(
                "-" if bare == "-" else _code(quoted or bare) for quoted, bare in items
            )
            expression += f"[{negated}{listed}]"
        elif is_deep and braces and character == ",":
            expression += "|"
        else:
            expression += special.get(character) or _code(escaped or character)
    matcher = matcher_of(expression, whole=True)
    return (lambda text: False) if isinstance(matcher, str) else matcher


def _code(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"
