"""Whether a replacement that misses its object would change it, if it reached it."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.evaluate.transformers.field_copy import copy_to_field
from kustomize_engine.model.facts import Copied, Instruction, Read
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource, StepInput
from kustomize_engine.rules.common.step_effects import comparable
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.yaml.nodes import Node, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind


def would_copy_nothing_new(choice: Choice) -> bool:
    """There are objects of the target's kind and name, and each has the value by then.

    The finished ones would not tell, as Flux has filled in their variables and not the value's.
    """
    target, layer = choice.step, choice.layer
    if not isinstance(target, Instruction):
        return False
    value = layer.derived(_values, _values).get(target.whole)
    value = value or find(target.whole.entry, "sourceValue")
    paths = scalars_at(target.entry, "fieldPaths")
    if value is None or not paths:
        return False
    steps = [
        Instruction(StepKind.FIELD_PATH, path.span, path, layer.kustomization, target)
        for path in paths
    ]
    are_kept = (_is_kept(one, step, value) for one in _meant(choice) for step in steps)
    return next(are_kept, False) and all(are_kept)


def _values(layer: Layer) -> dict[Instruction, Node]:
    return {read.step: read.value for read in layer.facts_of(Read)}


def _meant(choice: Choice) -> Iterator[Resource]:
    """A name such as `${APP}` does not match itself as a regular expression."""
    yield from choice.fitting_only("kind", "name")
    name = text_at(choice.entry, "name")
    yield from (one for one in choice.fits_but_for_name(name) if one.id.name == name)


def _is_kept(resource: Resource, step: Instruction, value: Node) -> bool:
    copied = copy_to_field(step, resource, StepInput(value), own=None, as_intended=False)
    return isinstance(copied, Copied) and comparable(copied.after.node) == comparable(resource.node)
