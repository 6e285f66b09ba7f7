"""Finds copies of a generated object's name that were made before it got its hash."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from kustomize_engine.model.facts import Copied, Instruction, Reference
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import differences
from kustomize_engine.workspace.decode import number_at
from kustomize_engine.workspace.tracked import Tracked
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, put, text_at, walk
from kustomize_engine.yaml.step_kinds import StepKind

_NAME = ("metadata", "name")
_KEEP_THE_OLD_TEXT = (StepKind.FIELD_PATH, StepKind.PREFIX, StepKind.SUFFIX, StepKind.VARIABLES)


class StaleName(NamedTuple):
    """In the final `holder`, `node` at `path` holds `text`, an earlier name of `named`.

    `step` is the field path that put it there.
    """

    step: Instruction
    holder: Resource
    path: Path
    node: Scalar
    text: str
    named: Resource


def stale_names(
    layers: Tracked[Layer], printed: Tracked[Resource], references: Tracked[Reference]
) -> list[StaleName]:
    copies = from_each(layers, _copies, Copied)
    if not copies:
        return []
    own, following = printed.index(_earlier_names), references.index(_name_if_hashed)
    values = {copy.source.node for copy in copies if copy.source}
    if not any(node in own or node in following for value in values for _, node in walk(value)):
        return []
    # The nodes that name a generated object: its own name, and the references that follow it.
    names = {node: own[node].copy() for node in own.places}
    generated = {resource.first for resource in printed if resource.marks.needs_hash}
    for reference in following.having(following.places):
        if reference.chosen and reference.chosen.first in generated:
            names.setdefault(reference.name, []).append(reference.chosen)
    written = {copy.after.first for copy in copies}
    return [
        stale for holder in printed if holder.first in written for stale in _stale_in(holder, names)
    ]


def _copies(layer: Layer) -> list[Copied]:
    return [copy for copy in layer.facts_of(Copied) if copy.source]


def with_final_names(holder: Resource, names: Iterable[StaleName]) -> Mapping:
    root: Node = holder.node
    for name in names:
        node = find(root, *name.path)
        assert isinstance(node, Scalar)
        mended = Scalar(_with_final_name(node.text, name), node.style, node.tag, *node.span)
        root = put(root, name.path, mended)
    assert isinstance(root, Mapping)
    return root


def _with_final_name(text: str, name: StaleName) -> str:
    assert name.step.parent
    options = find(name.step.parent.entry, "options")
    if delimiter := text_at(options, "delimiter"):
        parts = text.split(delimiter)
        index = min(max(number_at(options, "index"), 0), len(parts) - 1)
        if parts[index] == name.text:
            parts[index] = name.named.id.name
            return delimiter.join(parts)
    whole_word = rf"(?<![\w-]){re.escape(name.text)}(?![\w-])"
    mended, count = re.subn(whole_word, lambda _: name.named.id.name, text)
    return mended if count else text.replace(name.text, name.named.id.name, 1)


def _earlier_names(resource: Resource) -> list[Node]:
    versions = resource.versions() if resource.marks.needs_hash else ()
    nodes = (find(version.node, *_NAME) for version in versions)
    return [node for node in nodes if node and text_at(node) != resource.id.name]


def _name_if_hashed(reference: Reference) -> list[Node]:
    return [reference.name] if reference.chosen and reference.chosen.marks.needs_hash else []


def _stale_in(holder: Resource, names: dict[Node, list[Resource]]) -> Iterator[StaleName]:
    for path, node in holder.derived(_written_scalars, _written_scalars):
        for step, source in _names_behind(node, names):
            if (text := text_at(source)) in node.text:
                named = _renamed_with(holder, names[source])
                if named.id.name not in node.text:
                    yield StaleName(step, holder, path, node, text, named)


def _written_scalars(holder: Resource) -> list[tuple[Path, Scalar]]:
    return [
        (path, node)
        for place, _, changed in differences(holder.first.node, holder.node)
        for path, node in (walk(changed, place) if changed else ())
        if node.write and isinstance(node, Scalar) and path != _NAME
    ]


def _names_behind(node: Node, names: Container[Node]) -> Iterator[tuple[Instruction, Node]]:
    """Each name that replacements brought here, with the last field path on its way."""
    pending: list[tuple[Instruction | None, Node]] = [(None, node)]
    seen: set[Node] = set()
    while pending:
        last, node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        if last and node in names:
            yield last, node
            continue
        if node.write is None or not isinstance(step := node.write.step, Instruction):
            continue
        _, replaced, copied = node.write
        is_whole = copied is not None and text_at(copied) == text_at(node)
        if replaced and step.kind in _KEEP_THE_OLD_TEXT and not is_whole:
            pending.append((last, replaced))
        if copied and step.kind in (StepKind.FIELD_PATH, StepKind.REPLACEMENT):
            pending.append((last or step, copied))


def _renamed_with(holder: Resource, candidates: list[Resource]) -> Resource:
    """Where a base is used twice, the copy that went through the same steps as the holder."""
    steps = {version.step for version in holder.versions()}

    def likeness(resource: Resource) -> tuple[int, int]:
        own = {version.step for version in resource.versions()}
        return len(steps & own), -len(own)

    return max(candidates, key=likeness)
