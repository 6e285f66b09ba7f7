"""libyaml's parsing events, for text as go-yaml accepts it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from yaml import ScalarEvent, YAMLError
from yaml._yaml import CParser

# PyYAML's stubs leave the fields of events optional, which they never are here.
Event: TypeAlias = Any
NextEvent: TypeAlias = Callable[[], Event]

SYNTAX_ERRORS = (YAMLError, UnicodeError)


def events(text: str) -> NextEvent:
    """Starts at the first document. An event's marks are offsets in `text`."""
    next_event: NextEvent = _parser(text).get_event
    next_event()
    return next_event


def tokens(text: str) -> Iterator[Any]:
    """Starts after the stream's first token."""
    next_token = _parser(text).get_token
    next_token()
    return iter(next_token, None)


def _parser(text: str) -> CParser:
    if text.startswith("\ufeff"):
        text = "\n" + text[1:]  # As long as the mark, and as meaningless.
    return CParser(text)


def read_scalar(text: str) -> str:
    """The value of the last scalar in a snippet."""
    found: list[str] = [e.value for e in iter(events(text), None) if type(e) is ScalarEvent]
    return found[-1]
