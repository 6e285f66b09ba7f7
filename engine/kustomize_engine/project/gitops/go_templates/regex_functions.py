"""Sprig's functions for regular expressions, on RE2. gotpl's own take seconds on some patterns."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any

import re2

_GROUP = re.compile(r"\$(?:\$|\{(\w+)\}|(\w+))", re.ASCII)
_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.max_mem = 1 << 18


def _matches(pattern: str, text: str) -> Iterator[Any]:
    """As in Go, without an empty match right after another."""
    end = -1
    for match in re2.compile(pattern, _OPTIONS).finditer(text):
        if match.end() != end:
            yield match
        end = match.end()


def _match(pattern: str, text: str) -> bool:
    return next(_matches(pattern, text), None) is not None


def _find(pattern: str, text: str) -> str:
    return "".join(_find_all(pattern, text, 1))


def _find_all(pattern: str, text: str, count: int) -> list[str]:
    matches = itertools.islice(_matches(pattern, text), None if count < 0 else count)
    return [match[0] for match in matches]


def _replaced(pattern: str, text: str, replacement: Callable[[Any], str]) -> str:
    parts: list[str] = []
    end = 0
    for match in _matches(pattern, text):
        parts += text[end : match.start()], replacement(match)
        end = match.end()
    return "".join(parts) + text[end:]


def _replace_all(pattern: str, text: str, replacement: str) -> str:
    def expanded(match: Any) -> str:
        groups = {str(at): match[at] for at in range(match.re.groups + 1)} | match.groupdict()
        return _GROUP.sub(
            lambda name: "$" if name[0] == "$$" else groups.get(name[1] or name[2]) or "",
            replacement,
        )

    return _replaced(pattern, text, expanded)


def _replace_all_literal(pattern: str, text: str, replacement: str) -> str:
    return _replaced(pattern, text, lambda _: replacement)


def _split(pattern: str, text: str, count: int) -> list[str]:
    if count == 0 or not (pattern or text):
        return []
    cuts = (m.span() for m in _matches(pattern, text) if m.end() and m.start() < len(text))
    edges = [0, *itertools.chain(*itertools.islice(cuts, None if count < 0 else count - 1))]
    return [text[a:b] for a, b in zip(edges[::2], [*edges[1::2], len(text)], strict=True)]


_PLAIN: dict[str, Callable[..., object]] = {
    "Match": _match,
    "Find": _find,
    "FindAll": _find_all,
    "ReplaceAll": _replace_all,
    "ReplaceAllLiteral": _replace_all_literal,
    "Split": _split,
}
REGEX_FUNCTIONS = {
    prefix + name: function
    for prefix in ("regex", "mustRegex")
    for name, function in _PLAIN.items()
}
