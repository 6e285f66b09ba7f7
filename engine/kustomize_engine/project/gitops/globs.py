"""The shell patterns of Go programs."""

from __future__ import annotations

import functools
import re

from kustomize_engine.evaluate.patterns import Matcher, matcher_of

_TOKEN = re.compile(r"\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|(.)", re.S)
_CLASS_ITEM = re.compile(r"\\(.)|(.)", re.S)


@functools.lru_cache(maxsize=4096)
def matches(pattern: str, text: str, *, across_slashes: bool = False) -> bool:
    """Whether the pattern covers the whole text. A malformed pattern matches nothing."""
    return bool(_matcher(pattern, across_slashes)(text))


@functools.lru_cache(maxsize=256)
def _matcher(pattern: str, across_slashes: bool) -> Matcher:
    anything = "." if across_slashes else "[^/]"
    special = {"*": anything + "*", "?": anything, "[": "(", "\\": "("}  # "(" cannot compile.
    expression = "(?s)"
    for escaped, negated, members, character in _TOKEN.findall(pattern):
        if members:
            items = _CLASS_ITEM.findall(members)
            listed = "".join(
                "-" if bare == "-" else _code(quoted or bare) for quoted, bare in items
            )
            expression += f"[{negated}{listed}]"
        else:
            expression += special.get(character) or _code(escaped or character)
    matcher = matcher_of(expression, whole=True)
    return (lambda text: False) if isinstance(matcher, str) else matcher


def _code(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"
