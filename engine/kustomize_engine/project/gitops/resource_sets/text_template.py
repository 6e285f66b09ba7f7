"""Fills in one template, and tells which part of it gave each part of the result."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Any, NamedTuple

from kustomize_engine.project.gitops.resource_sets.inputs import BUILT_IN, INPUTS, is_open

_QUOTED = r'"(?:\\.|[^"\\\n])*+"?|`[^`]*+`?|/\*.*?(?:\*/|\Z)'
_ACTION = re.compile(rf"(<<(?:{_QUOTED}|(?!>>).)*+(?:>>|\Z))", re.S)
_INPUT = re.compile(rf"{_QUOTED}|(?<![\w.$])(inputs)\b((?:\.\w+)*)", re.S)
# These read one key of a map, so it does not matter what else is unknown in it.
_ONE_KEY = re.compile(r'\b(?:hasKey|index|get)\s+inputs((?:\.\w+)*+)\s+"([^"\\]*)"')
# A variable passes through these as it is, so that its value is not needed.
_ONLY_PRINTS = re.compile(
    r"<<-?\s*+inputs[\w.]*+\s*+(\|\s*+(s?quote|toYaml|toJson|n?indent \d+)\s*+)*+-?>>"
)
_BLOCK = re.compile(r"<<-?\s*+(?:(if|range|with|define|block)|end)\b")
_LITERAL = re.compile(r"\S(?:.*\S)?")
_MARK = re.compile(r"\0(\d{1,9})\0")


class MistakeError(Exception):
    """`start` and `end` are in the template. With `key`, an input lacks that."""

    def __init__(self, message: str, start: int, end: int, key: str = "") -> None:
        super().__init__(message)
        self.start, self.end, self.key = start, end, key


class _Literal(NamedTuple):
    """Text of the template within one line, and where the actions after it start and end."""

    start: int
    end: int
    actions: tuple[int, int]


class Filled(NamedTuple):
    """Each of the `literals` lies at one of the `starts` in `text`."""

    text: str
    starts: list[int]
    literals: list[_Literal]

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The part of the template that gave a part of the text."""
        first, after = self._source_of(start)
        return first, max(after, self._source_of(max(start, end - 1))[1])

    def _source_of(self, index: int) -> tuple[int, int]:
        at = bisect_right(self.starts, index) - 1
        literal = self.literals[at]
        place = literal.start + index - self.starts[at]
        return (place, place + 1) if place < literal.end else literal.actions


class TextTemplate:
    """Literal text is marked with its number on the way through the engine. No function sees it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._actions: list[tuple[int, int]] = []
        self._unended: list[int] = []
        self._computed_from: set[tuple[str, ...]] = set()
        self._has_variable, self._unread = False, set(BUILT_IN)
        bounds, parts, at = [(0, 0)], [], 0

        def marked(literal: re.Match[str]) -> str:
            bounds.append((at + literal.start(), at + literal.end()))
            return f"\0{len(bounds) - 1}\0{literal[0]}"

        for number, part in enumerate(_ACTION.split(text)):
            parts.append(self._action(part, at) if number % 2 else _LITERAL.sub(marked, part))
            at += len(part)
        self._marked, self.has_actions = "".join(parts), bool(self._actions)
        ends = [*(start for start, _ in bounds[1:]), len(text)]
        self._literals = [
            _Literal(start, end, _trimmed(text, end, following))
            for (start, end), following in zip(bounds, ends, strict=True)
        ]

    def _action(self, action: str, at: int) -> str:
        self._actions.append((at, at + len(action)))
        if block := _BLOCK.match(action):
            if block[1]:
                self._unended.append(at)
            elif self._unended:
                self._unended.pop()
        self._has_variable |= "${" in action
        if not _ONLY_PRINTS.fullmatch(action):
            rest = _INPUT.finditer(_ONE_KEY.sub("", action))
            self._computed_from |= {(*found[2].split(".")[1:],) for found in rest if found[1]}
            self._computed_from |= {(*p.split(".")[1:], key) for p, key in _ONE_KEY.findall(action)}
        self._unread -= set(re.findall(r"\w+", action))
        return _INPUT.sub(lambda found: INPUTS + found[2] if found[1] else found[0], action)

    def fill(self, inputs: dict[str, Any], steps: int) -> Filled | None:
        """None where it depends on a value that is not known, or cannot be run here."""
        if not self.has_actions:
            return self._unmarked(self._marked)
        needed = (_at(inputs, path) for path in self._computed_from)
        if self._has_variable or any(is_open(value, self._unread) for value in needed):
            return None
        from kustomize_engine.project.gitops.go_templates import sandbox
        from kustomize_engine.project.gitops.resource_sets.language import language

        try:
            output = sandbox.run(language(), self._marked, inputs, "error", steps)
        except sandbox.TemplateError as error:
            if self._unended and error.index == len(self._marked):
                raise MistakeError("it has no `end`", *self._action_at(self._unended[-1])) from None
            index = len(_MARK.sub("", self._marked[: error.index]))
            key = str(error) if isinstance(error, sandbox.MissingKeyError) else ""
            raise MistakeError(str(error), *self._action_at(index), key) from None
        return None if output is None else self._unmarked(output)

    def _action_at(self, index: int) -> tuple[int, int]:
        """One that is not closed ends with its line."""
        start, end = self._actions[max(bisect_right(self._actions, (index, 1 << 62)) - 1, 0)]
        action = self._text[start:end]
        is_closed = action.endswith(">>") and action.count("<<") == 1
        return start, end if is_closed else start + len(action.partition("\n")[0])

    def _unmarked(self, output: str) -> Filled | None:
        parts = _MARK.split(output)
        numbers, texts = [0, *map(int, parts[1::2])], parts[::2]
        if max(numbers) >= len(self._literals):
            return None  # An input spells a mark.
        starts = [0]
        for text in texts[:-1]:
            starts.append(starts[-1] + len(text))
        return Filled("".join(texts), starts, [self._literals[number] for number in numbers])


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The first line that is not blank."""
    found = _LITERAL.search(text, start, end)
    return found.span() if found else (start, start)


def _at(value: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
