"""Takes secret text out of a message, whoever worded it."""

from __future__ import annotations

import base64
import binascii
import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_schemas.fields import Field
from kustomize_schemas.kustomization import KUSTOMIZATION

MASK = "<hidden>"

words_in = re.compile(r"[^\W_]+").findall

_WORD = re.compile(r"<hidden[^>]*>|\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|[nrt])|([^\W_]+)")
_QUOTED = re.compile(r"""(?<!\w)(['"`])([^\n]+?)\1(?!\w)""")
_IS_PLAIN = re.compile(r"[A-Za-z][a-z]*").fullmatch
# Words of our own sentences that are not plain.
_TECHNICAL = frozenset(("base64", "int32", "int64", "IPv4", "IPv6"))
_SETTING = re.compile(r"\b[A-Za-z]+(?=:\s)")
_SHORTEST_WORD = 4  # Shorter ones are part of any sentence.
_SHORTEST_PHRASE = 3
_SHORTEST_PART = 6
_LONGEST_ENCODED = 4096


class _Index(NamedTuple):
    """All in lower case. `text` has each of the `lines`."""

    text: str
    lines: frozenset[str]
    words: frozenset[str]


class Redactor:
    """Hides the words of some `values`, whole or cut short, plain or in base64.

    A word that `is_public`, such as a user name that is also a Deployment's, stays: a mask in its
    place would garble the message and give the value away. `copied` texts are also found within
    longer ones, as a step may have joined them to other text.
    """

    def __init__(
        self,
        values: Iterable[str],
        is_public: Callable[[str], bool] = lambda _: False,
        copied: Iterable[str] = (),
    ) -> None:
        self._copied = {part for text in copied for part in _parts(text.lower())}
        self._index = _indexed((*values, *sorted(self._copied)))
        self._is_public = cache(lambda text: text.lower() in _terms() or is_public(text))
        self._is_secret = cache(self._is_secret_word)

    def redact(self, message: str) -> str:
        if not self._index.text:
            return message
        parts: list[str] = []
        done = 0
        for start, end in sorted(self._found(message)):
            if start > done or not parts:
                parts += message[done:start], MASK
            done = max(done, end)
        return "".join(parts) + message[done:]

    def _found(self, message: str) -> Iterator[tuple[int, int]]:
        quotes = list(_QUOTED.finditer(message))
        for start, end in ((0, len(message)), *(quote.span(2) for quote in quotes)):
            text = message[start:end].strip()
            if text.lower() in self._index.lines and not self._is_public(text):
                yield start, end
        for part in self._copied:
            if not part.isalnum() and part in message.lower() and not self._is_public(part):
                yield from (found.span() for found in re.finditer(re.escape(part), message, re.I))
        for found in _WORD.finditer(message):
            start, end = found.span()
            if found[1] and end - start >= _SHORTEST_WORD and self._is_secret(found[1]):
                around = (q[2] for q in quotes if q.start() < start < q.end())
                is_quoted = any(text.lower().strip("…") in self._index.text for text in around)
                if is_quoted or not self._is_prose(message, start, end):
                    yield self._widened(message, start, end)

    def _is_secret_word(self, word: str) -> bool:
        lower = word.lower()
        if lower in self._index.words:
            return not self._is_public(word)
        is_part = len(word) >= _SHORTEST_PART and not word.isalpha() and lower in self._index.text
        holds_copy = any(part in lower and not self._is_public(part) for part in self._copied)
        return (is_part or holds_copy) and not self._is_public(word)

    def _is_prose(self, message: str, start: int, end: int) -> bool:
        """A word of the sentence itself may well be in a Secret's comments or settings too."""
        word = message[start:end].lower()
        is_value = word in self._index.lines or any(part in word for part in self._copied)
        before, after = message[start - 1 : start], message[end : end + 1]
        is_apart = before in " \n('`" and after in " \n.,:;)?'`"
        is_ordinary = bool(_IS_PLAIN(message[start:end])) or self._is_own_term(message, start, end)
        return is_apart and not is_value and is_ordinary

    def _is_own_term(self, message: str, start: int, end: int) -> bool:
        """Only a piece of a value's word. A whole one may be all that gives the value away."""
        word = message[start:end]
        if word not in _TECHNICAL or word.lower() in self._index.words:
            return False
        first, last = self._widened(message, start, end)
        return message[first:last].strip() == word

    def _widened(self, message: str, start: int, end: int) -> tuple[int, int]:
        """A value's short words and punctuation go with the word that was found."""
        text = self._index.text

        def goes_on(first: int, last: int) -> bool:
            return "\n" not in message[first:last] and message[first:last].lower() in text

        while end < len(message) and goes_on(max(start, end - 64), end + 1):
            end += 1
        while start and goes_on(start - 1, min(end, start + 64)):
            start -= 1
        return start, end


def _parts(text: str) -> list[str]:
    """Its long words, or else the whole, such as `my-db-pw`."""
    words = [word for word in words_in(text) if len(word) >= _SHORTEST_WORD]
    return words or [text] * (len(text) >= _SHORTEST_PHRASE and not text.isalnum())


@lru_cache(maxsize=16)
def _indexed(values: tuple[str, ...]) -> _Index:
    forms = [form for value in values for form in _forms(value)]
    lines = {line.strip() for form in forms for line in form.lower().split("\n")} - {""}
    # A script or a settings file is full of the words that messages have too.
    words = {
        word.lower()
        for form in forms
        for word in words_in(_SETTING.sub("", form) if "\n" in form.strip() else form)
        if "\n" not in form.strip() or not _IS_PLAIN(word)
    }
    words.update(line for line in lines if line.isalpha())
    return _Index("\n".join(lines), frozenset(lines), frozenset(words))


def _forms(value: str) -> Iterator[str]:
    yield value
    yield value.replace("\0", "")  # UTF-16 that was read as UTF-8.
    if 0 < len(value) < _LONGEST_ENCODED:
        if isinstance(number := resolve_plain(value)[1], int):  # It may be octal or hexadecimal.
            yield str(number)
        yield base64.b64encode(value.encode(errors="replace")).decode()
        with contextlib.suppress(ValueError):
            yield binascii.a2b_base64(value.replace("\n", ""), strict_mode=True).decode()


@cache
def _terms() -> frozenset[str]:
    """The words of kustomize itself, which messages quote."""

    def names(field: Field) -> Iterator[str]:
        for name, inner in field.fields.items():
            yield name.lower()
            yield from names(inner)
        if field.item:
            yield from names(field.item)

    return frozenset((*names(KUSTOMIZATION), "key", "value", "true", "false", "null", "secret"))
