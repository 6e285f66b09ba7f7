"""What the steps of a layer did to objects, for the rules that compare before and after."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from kustomize_engine.model.facts import Applied, Change, Copied, Instruction
from kustomize_engine.model.layer import Layer, Topic, from_each
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.framework.rule import RuleContext, Works
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.workspace.problems import Unknown
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, Step, find, text_at
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

T = TypeVar("T")

PATCH_KINDS = (StepKind.PATCH, StepKind.JSON_PATCH)

_STEP_NAMES = {
    StepKind.GENERATOR: "a generator",
    StepKind.PATCH: "a patch",
    StepKind.JSON_PATCH: "a JSON patch",
    StepKind.NAMESPACE: "'namespace'",
    StepKind.PREFIX: "'namePrefix'",
    StepKind.SUFFIX: "'nameSuffix'",
    StepKind.LABELS: "'labels'",
    StepKind.ANNOTATIONS: "'commonAnnotations'",
    StepKind.REPLICAS: "'replicas'",
    StepKind.IMAGE: "'images'",
    StepKind.REPLACEMENT: "a replacement",
}


class StepChange(NamedTuple):
    """A step changed one object. `before` is None where it made the object."""

    step: Instruction
    before: Resource | None
    after: Resource


def step_changes_in(
    layer: Layer, only: dict[Applied, list[Change]] | None = None
) -> list[StepChange]:
    """In the order in which they happened. `only` has those that are wanted of some steps."""
    found: list[StepChange] = []
    for fact in layer.facts:
        if isinstance(fact, Applied) and fact.step.kind in _STEP_NAMES:
            changes = (only or {}).get(fact, fact.changes)
            found += [StepChange(fact.step, before, after) for before, after in changes if after]
        elif isinstance(fact, Copied) and fact.after is not fact.before:
            found.append(StepChange(fact.step, fact.before, fact.after))
    return found


def applied_in(layer: Layer, *kinds: StepKind) -> list[Applied]:
    found = [*filter(None, map(layer.topics.get, kinds))]
    if found[1:]:
        return [applied for applied in layer.facts_of(Applied) if applied.step.kind in kinds]
    return found[0] if found else []


def patches_in(layer: Layer) -> list[Applied]:
    return applied_in(layer, *PATCH_KINDS)


def writes_of(version: Resource) -> list[tuple[Path, Node]]:
    """The nodes that the step which made this version wrote, parents first."""
    return version.derived(_writes, _writes)


def _writes(version: Resource) -> list[tuple[Path, Node]]:
    found: list[tuple[Path, Node]] = []
    step = version.step

    def descend(old: Node | None, new: Node, path: Path) -> None:
        if new.write and step in (new.write.step, getattr(new.write.step, "parent", new)):
            found.append((path, new))
        children: Iterable[tuple[str | int, Node]] = ()
        if isinstance(new, Mapping):
            children = new.fields.items()
        elif isinstance(new, Sequence):
            children = enumerate(new.items)
        for key, child in children:
            if child is not (earlier := find(old, key)):
                descend(earlier, child, (*path, key))

    descend(version.previous.node if version.previous else None, version.node, ())
    return found


def write_chain(node: Node | None) -> Iterator[Node]:
    """A node and the ones that it replaced, newest first."""
    while node:
        yield node
        node = node.write.replaced if node.write else None


def writer_of(node: Node | None) -> Instruction | None:
    """The whole instruction that wrote a node."""
    step = node.write.step if node and node.write else None
    return step.whole if isinstance(step, Instruction) else None


def step_name(step: Step) -> str:
    if not isinstance(step, Instruction):
        return "a step"
    name = _STEP_NAMES.get(step.whole.kind, "a step")
    # A quoted name is a key of the kustomization, which a listed transformer does not use.
    return "a transformer" if step.is_listed and name.startswith("'") else name


def step_from(step: Instruction, layer: Layer) -> str:
    """A step as someone who reads the layer's kustomization would look for it."""
    if layer.runs(step):
        return f"{step_name(step)} of this kustomization"
    return f"{step_name(step)} in {os.path.relpath(step.directory, layer.directory)}"


def successor_in(old: Node, path: Path, new: Node | None) -> Node | None:
    """What stands in `new` where `path` led in `old`. Named items may have moved in their list."""
    for key in path:
        child = find(old, key)
        if child is None:
            return None
        name = text_at(child, "name") if isinstance(key, int) else ""
        items = new.items if name and isinstance(new, Sequence) else ()
        new = next((item for item in items if text_at(item, "name") == name), find(new, key))
        old = child
    return new


def comparable(node: Node | None) -> object:
    """A value that equals another where the two nodes read the same."""
    if isinstance(node, Mapping):
        return frozenset((key, comparable(value)) for key, value in node.fields.items())
    if isinstance(node, Sequence):
        return tuple(map(comparable, node.items))
    return node.text if node else None


def shape_name(node: Node) -> str:
    if isinstance(node, Scalar):
        return "a single value"
    return "a map" if isinstance(node, Mapping) else "a list"


def is_shared(span: Span, layer: Layer) -> bool:
    """Whether other contexts may run this text on other objects."""
    return layer.kustomization.is_component or not is_within(span.path, layer.directory)


def lists_empty_file(layer: Layer) -> bool:
    """Such a file stands in for objects that another tool writes, as `flux bootstrap` does."""
    return bool(layer.tracked_layers().filter(_has_empty_file))


def _has_empty_file(layer: Layer) -> bool:
    return any(each.layer is None and not each.resources for each in layer.inclusions)


def works(layer: Layer, *spans: Span) -> list[Works]:
    return [Works(span) for span in spans if is_shared(span, layer)]


def has_only_unknowns(layer: Layer) -> bool:
    """Nothing in it fails, so what it lacks is a chart, a plugin's output or something remote."""
    return all(isinstance(p, Unknown) for each in layer.layers() for p in each.problems)


def in_whole_layers(
    context: RuleContext, look: Callable[[Layer], Iterable[T]], *topics: Topic
) -> list[T]:
    """What `look` finds, kept per layer. A component that nothing includes lacks its objects."""
    layers = context.build.tracked_layers
    if context.build.top.kustomization.is_component:
        layers = layers.beside(
            "whole", [each for each in layers if not each.kustomization.is_component]
        )
    return from_each(layers, look, *topics)
