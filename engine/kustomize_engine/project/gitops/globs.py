"""The shell patterns of Go programs."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable

_TOKEN = re.compile(r"\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|(.)", re.S)
_CLASS_ITEM = re.compile(r"\\(.)|(.)", re.S)


@functools.lru_cache(maxsize=4096)
def matches(pattern: str, text: str, *, across_slashes: bool = False) -> bool:
    """Whether the pattern covers the whole text. A malformed pattern matches nothing."""
    return bool(_matcher(pattern, across_slashes)(text))


@functools.lru_cache(maxsize=256)
def _matcher(pattern: str, across_slashes: bool) -> Callable[[str], object]:
    import re2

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
    options = re2.Options()
    options.log_errors = False
    try:
        matcher: Callable[[str], object] = re2.compile(expression, options).fullmatch
    except re2.error:
        return lambda text: False
    return matcher


def _code(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"
