"""Narrows many words to the few that have enough letters in common with a text.

A set of words is an integer with one bit for each, so that one operation treats them all.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

LONGEST = 200  # Only so many letters of a text are compared.


class Spellings:
    def __init__(self, words: tuple[str, ...]) -> None:
        self._words = words
        self._lengths = set(map(len, words))
        self._by_length: dict[int, int] = {}
        self._by_letter: dict[tuple[str, int], int] = {}

    def closest(
        self, text: str, cutoff: float, accepts: Callable[[str], object] | None = None
    ) -> str | None:
        """What `difflib.get_close_matches` puts first. Shared letters bound a word's ratio."""
        groups, seen = [], 0
        for lacked, words in enumerate(self._lacking(text, len(text))):
            fresh, seen = words & ~seen, words
            for length in self._lengths if fresh else ():
                total = len(text) + length
                bound = 2 * (len(text) - lacked) / total if total else 1.0
                if bound >= cutoff:
                    groups.append((bound, fresh & self._of_length(length)))
        matcher = SequenceMatcher(b=text)
        common_with = _common_length_with(text)
        best: tuple[float, str] | None = None
        for bound, words in sorted(groups, reverse=True):
            if best and bound < best[0]:
                break
            for at in _places(words):
                word = self._words[at]
                if 2 * common_with(word) < cutoff * (len(text) + len(word)):
                    continue
                matcher.set_seq1(word)
                scored = matcher.ratio(), word
                is_best = scored[0] >= cutoff and (best is None or scored > best)
                if is_best and (accepts is None or accepts(scored[1])):
                    best = scored
        return best[1] if best else None

    def near(self, text: str) -> Iterator[int]:
        """In order, the places of the words that are one edit or swap away, and of some more."""
        lengths = self._lengths & {len(text) - 1, len(text), len(text) + 1}
        words = sum(map(self._of_length, lengths))
        return _places(words and words & self._lacking(text[:LONGEST], 1)[1])

    def _lacking(self, text: str, most: int) -> list[int]:
        """The words that lack none of the text's letters, at most one, and so on up to `most`."""
        found = [(1 << len(self._words)) - 1] * (most + 1)
        for letter, count in Counter(text).items():
            for times in range(1, count + 1):
                having = self._having(letter, times)
                pairs = zip(found, [0, *found], strict=False)
                found = [words & having | fewer for words, fewer in pairs]
        return found

    def _having(self, letter: str, times: int) -> int:
        if (letter, times) not in self._by_letter:
            self._by_letter[letter, times] = _bits([w.count(letter) >= times for w in self._words])
        return self._by_letter[letter, times]

    def _of_length(self, length: int) -> int:
        if length not in self._by_length:
            self._by_length[length] = _bits([len(word) == length for word in self._words])
        return self._by_length[length]


def _common_length_with(text: str) -> Callable[[str], int]:
    """Of the longest common subsequence, which bounds a ratio at a tenth of its cost."""
    places = {letter: _bits([each == letter for each in text]) for letter in set(text)}
    whole = (1 << len(text)) - 1

    def length(word: str) -> int:
        unmatched = whole
        for letter in word:
            matches = unmatched & places.get(letter, 0)
            unmatched = (unmatched + matches | unmatched - matches) & whole
        return len(text) - unmatched.bit_count()

    return length


def _bits(flags: list[bool]) -> int:
    return int("0" + "".join(map("01".__getitem__, reversed(flags))), 2)


def _places(words: int) -> Iterator[int]:
    while words:
        lowest = words & -words
        yield lowest.bit_length() - 1
        words ^= lowest
