"""Regular expressions as Go reads them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from kustomize_engine.workspace.problems import failure
from kustomize_engine.yaml.spans import Span

Matcher = Callable[[str], object]

is_literal = re.compile(r"[\w/:@ -]*").fullmatch
_IS_FIXED_WIDTH = re.compile(r"[\w/:@ .-]*").fullmatch

# The usual syntax, in which no bracket or bar is disguised and no flag is set.
_ATOM = r"[^()|\[\\]|\\[.dw-]|\[\^?[\w.-]+\]"
_CHOICE = rf"(?!\?)(?:{_ATOM}|\|)*"
_ONLY_CHOICE = re.compile(rf"\^?\(({_CHOICE})\)\$?|({_CHOICE})").fullmatch
_IS_SEQUENCE = re.compile(rf"(?:{_ATOM}|\({_CHOICE}\))*").fullmatch
_START = re.compile(r"(?:\^(?![*?{+]))?((?:(?:[\w/:@ -]|\\[.-])(?![*?{+]))*)").match


@lru_cache(maxsize=4096)
def prefixes_of(pattern: str) -> tuple[str, ...]:
    """Of equal length. A text that matches whole starts with one, if there are any."""
    if choice := _ONLY_CHOICE(pattern):
        branches = (choice[1] or choice[2] or "").split("|")
    else:
        branches = [pattern if _IS_SEQUENCE(pattern) else ""]
    starts = [start[1].replace("\\", "") for start in map(_START, branches) if start]
    length = min(map(len, starts))
    return tuple(start[:length] for start in starts) if length else ()


def searcher(pattern: str, span: Span, *, whole: bool = False) -> Matcher:
    """A test for the pattern anywhere in a text, or for all of the text."""
    matcher = matcher_of(pattern, whole=whole)
    if isinstance(matcher, str):
        message = f"'{pattern}' is read as a regular expression, and is not a valid one: {matcher}"
        raise failure("invalid-pattern", message, span)
    return matcher


@lru_cache(maxsize=4096)
def matcher_of(pattern: str, *, whole: bool = False) -> Matcher | str:
    """Or else why the pattern is not valid."""
    if is_literal(pattern):
        return pattern.__eq__ if whole else lambda text: pattern in text
    if _IS_FIXED_WIDTH(pattern):
        # These cannot backtrack, and save loading RE2 for names with dots.
        compiled = re.compile(pattern)
        return compiled.fullmatch if whole else compiled.search
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        expression = re2.compile(_bytes(f"^(?:{pattern})$" if whole else pattern), options)
    except re2.error as error:
        reason = error.args[0]
        return str(reason.decode(errors="replace") if isinstance(reason, bytes) else reason)
    return lambda text: expression.search(_bytes(text))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
