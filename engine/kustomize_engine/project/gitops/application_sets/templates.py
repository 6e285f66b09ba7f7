"""Fills the `{{…}}` of an ApplicationSet, in its plain syntax or as Go templates."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from kustomize_engine.project.gitops.application_sets.parameters import (
    Row,
    flattened,
    has_unknown,
    placeholder,
    printed,
)
from kustomize_engine.project.gitops.go_templates.values import (
    MOST_STEPS,
    StringMap,
    steps_for_each,
)
from kustomize_engine.workspace.problems import Detail, Problem
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, string
from kustomize_engine.yaml.scalar_text import span_within

INVALID = "invalid-application-set"
NO_VALUE = "<no value>"

_TAG = re.compile(r"\{\{(.*?)\}\}", re.S)
_FIELD = re.compile(r"\s*\$?((?:\.\w+)+)\s*")
_INDEX = re.compile(r'\s*index\s+\$?((?:\.\w+)+|\.)\s+"([^"\\]*)"\s*')
_REFERENCE = re.compile(r'"(?:\\.|[^"\\])*"|(?<![\w)$])(\$?(?:\.\w+)+|\.|\$(?!\w))')
# These read one key of a map, so it does not matter what else is unknown in it.
_ONE_KEY = re.compile(r'(?<![\w.$])(?:hasKey|index|get)\s+(\$?(?:\.\w+)+|\.|\$)\s+"([^"\\]*)"')
# Actions that cannot be told apart by `_TAG`, or that act on what is around them.
_ENTANGLED = re.compile(
    r"^-\s|\s-$|\{\{|`|/\*|\$\w|\b(if|else|end|range|with|define|template|block|set|unset|merge\w*)\b"
)
_MOVES_DOT = re.compile(r"\b(range|with|define|block)\b")
_INDEXED = re.compile(r"\.?path\[(\d+)\]")
_MISSING = object()
_MOST_UNCLOSED = 100  # The search for a tag reads on to the end from each.


@dataclass(frozen=True)
class MissingParameter(Detail):
    """`name` is as written, and `choices` are spelled alike. `is_fatal` if no Application works.

    With `may_be_optional`, the template goes on without it, as a condition or a default does.
    With `may_be_elsewhere`, the revision of the files that Argo CD reads may have it.
    """

    name: str
    choices: tuple[str, ...]
    is_fatal: bool
    may_be_optional: bool = False
    may_be_elsewhere: bool = False


class Dialect(NamedTuple):
    """`missing_key` is Go's option. `steps` bounds the loops and calls of one template."""

    is_go: bool
    missing_key: str = "default"
    steps: int = MOST_STEPS

    def shared_by(self, rows: int) -> Dialect:
        return self._replace(steps=min(self.steps, steps_for_each(rows)))


class Filler:
    """Fills in one row. What cannot be filled is marked as unknown, and mistakes are noted.

    With `keeps_missing`, text that needs other parameters stays for a later filling.
    """

    def __init__(self, row: Row, dialect: Dialect, *, keeps_missing: bool = False) -> None:
        self.problems: list[Problem] = []
        self._row = row
        self._dialect = dialect._replace(missing_key="error") if keeps_missing else dialect
        self._keeps_missing = keeps_missing

    def fill(self, node: Node, *, is_vital: bool = False) -> Node:
        """`is_vital` says that the text is of no use with a tag left in it."""
        if isinstance(node, Sequence):
            items = [self.fill(item, is_vital=is_vital) for item in node.items]
            return node if items == list(node.items) else node.with_items(items)
        if isinstance(node, Mapping):
            fields = {
                self._key(node, key): self.fill(child, is_vital=is_vital)
                for key, child in node.fields.items()
            }
            return node if fields == node.fields else node.with_fields(fields)
        text = self.text(node, is_vital=is_vital)
        return node if text == node.text else string(text, node.span)

    def _key(self, node: Mapping, key: str) -> str:
        return self.text(string(key, node.key_span(key))) if "{{" in key else key

    def text(self, node: Scalar, *, is_vital: bool = False) -> str:
        if "{{" not in node.text:
            return node.text
        if node.text.count("{{", node.text.rfind("}}") + 1) > _MOST_UNCLOSED:
            return placeholder("template")
        before = len(self.problems)
        text = self._go(node, is_vital) if self._dialect.is_go else self._plain(node, is_vital)
        if self._keeps_missing and len(self.problems) > before:
            del self.problems[before:]
            return node.text if self._dialect.is_go else text
        return text

    def _plain(self, node: Scalar, is_vital: bool) -> str:
        def value(tag: re.Match[str]) -> str:
            name = tag[1].strip()
            if isinstance(found := self._row.parameters.get(name), str):
                return found
            if name.startswith("?"):
                return tag[0]
            if self._row.may_have(name):
                return self._unknown_parameter(node, tag.start(1), name)
            self._note_missing(node, tag.start(1), name, is_fatal=is_vital or self._is_strict)
            return tag[0]

        start = node.text.rfind("{{")
        if "}}" not in node.text[start:] and is_vital:
            self._refuse(node, start, node.text[start:], "This tag lacks its closing `}}`")
        return _TAG.sub(value, node.text)

    def _go(self, node: Scalar, is_vital: bool) -> str:
        """Action by action where that is the same, so that an unknown one spoils only itself."""
        if has_unknown(node.text):
            return placeholder("template")
        actions = [tag[1] for tag in _TAG.finditer(node.text)]
        is_entangled = any(_ENTANGLED.search(a) or a.count('"') % 2 for a in actions)
        if is_entangled or len(actions) != node.text.count("{{"):
            return self._evaluated(node, 0, node.text, is_vital)
        return _TAG.sub(lambda tag: self._action(node, tag, is_vital), node.text)

    def _action(self, node: Scalar, tag: re.Match[str], is_vital: bool) -> str:
        """Most only name a parameter, which needs no template engine."""
        field, index = _FIELD.fullmatch(tag[1]), _INDEX.fullmatch(tag[1])
        if named := field or index:
            path = [*_path_of(named[1]), *([index[2]] if index else [])]
            value = self._lookup(path)
            if isinstance(value, str | bool | float):
                return printed(value)
            if isinstance(value, dict) and field and is_vital:
                parts = [f"`{field[1]}.{key}`" for key in value if isinstance(value[key], str)]
                advice = f". Name one of its values, such as {parts[0]}" if parts else ""
                self._refuse(node, tag.start(), tag[0], f"'{field[1]}' is a map{advice}")
                return tag[0]
            if value is _MISSING and self._row.may_have(".".join(path)):
                return self._unknown_parameter(node, tag.start(1), "." + ".".join(path))
            is_zero = isinstance(self._lookup(path[:-1]), StringMap)
            if (
                value is _MISSING
                and field
                and not (is_zero and self._dialect.missing_key == "zero")
            ):
                self._note_missing(
                    node, tag.start(1), field[1], is_fatal=is_vital or self._is_strict
                )
                return tag[0] if is_vital or self._is_strict else NO_VALUE
        return self._evaluated(node, tag.start(), tag[0], is_vital)

    @property
    def _is_strict(self) -> bool:
        return self._dialect.is_go and self._dialect.missing_key == "error"

    def _evaluated(self, node: Scalar, start: int, text: str, is_vital: bool) -> str:
        from kustomize_engine.project.gitops.application_sets import go_templates
        from kustomize_engine.project.gitops.go_templates import sandbox

        inside = " ".join(tag[1] for tag in _TAG.finditer(text))
        references = [found for found in _REFERENCE.findall(inside) if found]
        absent = [name for name in references if self._lookup(_path_of(name)) is _MISSING]
        reads_unknown = any(map(self._touches_unknown, _paths_read(inside)))
        try:
            result = go_templates.render(text, self._row.parameters, *self._dialect[1:])
        except sandbox.InvalidTemplateError as error:
            message = f"This is not a Go template: {error}{self._advice_on(inside.strip())}"
            self._refuse(node, start, text, message)
            return text
        except sandbox.MissingKeyError as error:
            result = None
            absent = [name for name in absent if str(error) in _path_of(name)]
            if absent and not reads_unknown:
                self._note_missing(node, start, absent[0], is_fatal=is_vital or self._is_strict)
                return text
        if reads_unknown:
            return placeholder(inside)
        if result and NO_VALUE in result and absent and is_vital:
            self._note_missing(node, start, absent[0], is_fatal=True)
            return text
        if not self._keeps_missing and not _MOVES_DOT.search(inside):
            for name in absent:
                self._note_missing(node, start, name, is_fatal=False, may_be_optional=True)
        return placeholder(inside) if result is None else result

    def _advice_on(self, action: str) -> str:
        """For one that is written as without `goTemplate`."""
        if indexed := _INDEXED.fullmatch(action):
            return f". Write `index .path.segments {indexed[1]}`"
        name = action.removeprefix(".")
        if "-" in name and name in self._row.parameters:
            return f'. Write `index . "{name}"`'
        value = self._lookup(_path_of(name)) if name else _MISSING
        if value is _MISSING:
            return ""
        return f". Write `.{name}{'.path' * (name == 'path' and isinstance(value, dict))}`"

    def _refuse(self, node: Scalar, start: int, text: str, message: str) -> None:
        self.problems.append(Problem(INVALID, message, span_within(node, start, start + len(text))))

    def _lookup(self, path: list[str]) -> Any:
        value: Any = self._row.parameters
        for key in path:
            value = value.get(key, _MISSING) if isinstance(value, dict) else _MISSING
        return value

    def _touches_unknown(self, path: list[str]) -> bool:
        name, value = "".join(f"{key}." for key in path), self._lookup(path)
        if value is _MISSING:
            return self._row.may_have(name) or any(p.startswith(name) for p in self._row.open)
        is_open = any(p.startswith(name) or name.startswith(p) for p in self._row.open)
        return has_unknown(value) or (is_open and isinstance(value, dict))

    def _unknown_parameter(self, node: Scalar, start: int, name: str) -> str:
        """A cluster may have any label, but one that is a slip away from a known one is suspect."""
        if not self._keeps_missing and not self._row.may_have("") and name in node.text:
            self._note_missing(node, start, name, is_fatal=False)
        return placeholder(name.removeprefix("."))

    def _note_missing(
        self, node: Scalar, start: int, name: str, *, is_fatal: bool, may_be_optional: bool = False
    ) -> None:
        at = max(node.text.find(name, start), 0)
        dot = "." if self._dialect.is_go else ""
        choices = tuple(dot + key for key in flattened(self._row.parameters))
        detail = MissingParameter(name, choices, is_fatal, may_be_optional)
        message = f"The generator gives no parameter '{name}'"
        span = span_within(node, at, at + len(name))
        self.problems.append(Problem("unknown-template-parameter", message, span, detail=detail))


def _paths_read(actions: str) -> list[list[str]]:
    keys = [[*_path_of(holder), key] for holder, key in _ONE_KEY.findall(actions)]
    return keys + [_path_of(name) for name in _REFERENCE.findall(_ONE_KEY.sub("", actions)) if name]


def _path_of(reference: str) -> list[str]:
    return [key for key in reference.removeprefix("$").split(".") if key]
