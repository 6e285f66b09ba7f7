"""The final value beside each name, image or other value that does not stay as it is written."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import NamedTuple

from kustomize_engine.analysis.masking import shown
from kustomize_engine.analysis.pairing import changes
from kustomize_engine.analysis.usage import (
    Usage,
    effects_in,
    generated_versions,
    objects_defined_in,
)
from kustomize_engine.analysis.wording import brief
from kustomize_engine.ide.grouping import largest_groups, members
from kustomize_engine.ide.written import patched_versions
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, Generated, Instruction
from kustomize_engine.model.resource import Resource
from kustomize_engine.yaml.nodes import Node, Scalar, find
from kustomize_engine.yaml.spans import Location, Position

_NAME = ("metadata", "name")
_MOST_VALUES = 3
_WIDTH = 100
_LONG_START = re.compile(r"[^\"].{11,}(?=[/:@])")


class Hint(NamedTuple):
    """Plain text. `position` is the end of the value as written."""

    position: Position
    label: str
    tooltip: str


class _Start(NamedTuple):
    """`version` has the values that `text`, a document or a generator, gave it through `step`."""

    text: Node
    version: Resource
    step: Instruction | None = None
    name: Node | None = None


class _Outcome(NamedTuple):
    """What one rendered object made of a text: the values that differ, by where they end."""

    label: str
    values: dict[Position, str]


class _Rewrite(NamedTuple):
    old: Scalar
    as_written: str
    value: str


def hints_in(path: str, usage: Usage, lines: range) -> list[Hint]:
    locate = cache(_place_of)  # Entry points share the nodes of a base.
    outcomes: dict[Location, list[_Outcome]] = {}
    written: dict[Position, tuple[Location, str]] = {}
    for label, _, build in usage.users:
        for start in _starts(build, path, lines, locate):
            owner = locate(start.text)
            for final in build.finals_of(start.version):
                outcome = _Outcome(label, {})
                outcomes.setdefault(owner, []).append(outcome)
                for old, as_written, value in _rewrites(build, start, final):
                    file, begin, end = locate(old)
                    if file == path and begin.line == end.line and end.line in lines:
                        redact = build.secrets.redact
                        outcome.values[end] = redact(value)
                        written[end] = owner, redact(as_written)
    hints = (_hint(end, text, outcomes[owner]) for end, (owner, text) in sorted(written.items()))
    return list(filter(None, hints))


def _place_of(node: Node) -> Location:
    return node.span.locate()


def _starts(
    build: Build, path: str, lines: range, locate: Callable[[Node], Location]
) -> Iterator[_Start]:
    for resource in objects_defined_in(build, path):
        _, begin, end = locate(resource.first.node)
        if begin.line < lines.stop and lines.start <= end.line:
            yield _Start(resource.first.node, resource.first)
    for layer, effect in effects_in(build, path):
        step = effect.step
        if isinstance(effect, Generated):
            name = find(effect.resource.node, *_NAME)
            yield from (
                _Start(step.entry, v, step, name) for v in generated_versions(layer, effect)
            )
        elif isinstance(effect, Applied) and effect.patch and effect.patch.source.path == path:
            name = find(effect.patch, *_NAME)
            yield from (_Start(effect.patch, v, step, name) for _, v in patched_versions(effect))


def _rewrites(build: Build, start: _Start, final: Resource) -> list[_Rewrite]:
    """Kept with the object, so that a keystroke compares only those that it changed."""
    kept: dict[_Start, tuple[Hashable, list[_Rewrite]]] = final.derived(_rewrites, lambda _: {})
    state = build.secrets.state
    if start not in kept or kept[start][0] is not state:
        found = _rewritten(build, start, final)
        kept[start] = state, [_Rewrite(old, brief(old, _WIDTH), value) for old, value in found]
    return kept[start][1]


def _rewritten(build: Build, start: _Start, final: Resource) -> Iterator[tuple[Scalar, str]]:
    visible = shown(build, final)
    for path, old, new in changes(start.version.node, final.node):
        if not isinstance(old, Scalar) or not _is_from(old, start.step):
            continue
        if path not in visible.hidden and not build.secrets.reveals(old):
            yield old, "removed" if new is None else brief(new, _WIDTH)
    if isinstance(start.name, Scalar) and _NAME not in visible.hidden:
        names = {version.id.name for version in start.version.versions()}
        if start.name.text in names and start.name.text != final.id.name:
            yield start.name, brief(find(final.node, *_NAME) or start.name, _WIDTH)


def _is_from(node: Scalar, step: Instruction | None) -> bool:
    writer = node.write and node.write.step
    return step is None or (isinstance(writer, Instruction) and writer.whole is step)


def _hint(position: Position, as_written: str, outcomes: list[_Outcome]) -> Hint | None:
    labels: dict[str, dict[str, None]] = {}
    for outcome in outcomes:
        labels.setdefault(outcome.values.get(position, as_written), {})[outcome.label] = None
    if list(labels) == [as_written]:
        return None
    kept, rest = largest_groups(labels, as_written.__eq__)
    lines = [f"{value} in {members(labels[value])}" for value in kept]
    values = kept[:_MOST_VALUES]
    label = " | ".join(_endings(as_written, values) + ["…"] * (len(labels) > len(values)))
    return Hint(position, f"→ {label}", "\n".join(filter(None, [*lines, rest])))


def _endings(as_written: str, values: list[str]) -> list[str]:
    """Editors cut a long hint, and images and addresses differ at their ends."""
    common = os.path.commonprefix([as_written, *values])  # noqa: RUF071 - They are not paths.
    shared = _LONG_START.match(common)
    return [f"…{value[shared.end() :]}" for value in values] if shared else values
