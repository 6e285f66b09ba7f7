"""The result of evaluating one kustomization."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from kustomize_engine.model.facts import Applied, EntryRole, Fact, Instruction
from kustomize_engine.model.field_config import NO_FIELDS, FieldConfig
from kustomize_engine.model.objects import NO_OBJECTS, Journal, replay
from kustomize_engine.model.options import Context
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.blocks import Blocks, blocks_of, packed
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.workspace.tracked import Notes, Tracked, present, tracked
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.step_kinds import StepKind

F = TypeVar("F", bound=Fact)
T = TypeVar("T")

Topic = type[Fact] | StepKind

_LAYER = attrgetter("layer")


class Inclusion(NamedTuple):
    """An `entry` under `role` (resource, component or plugin) gave `resources`.

    `layer` is None for a file. A component's resources include those that it inherited.
    """

    entry: Scalar
    role: EntryRole
    layer: Layer | None
    resources: Collection[Resource]


@dataclass(eq=False, slots=True)
class Layer:
    """Never changed once evaluated. It stays the same object while its inputs are unchanged.

    `facts` and `problems` are its own, in order; those of bases and components are in their layers.
    The first `problems_before_steps` arose before any component or transformer ran.
    `is_complete` is false where objects may be missing, after an error or an unknown.
    `borrowed` are objects from outside the build that it read, such as its Flux Kustomization.
    `notes` come from its last evaluation, for the views of `Tracked` lists.
    """

    kustomization: Kustomization
    context: Context
    journal: Journal
    resources: Tracked[Resource] = NO_OBJECTS
    config: FieldConfig = NO_FIELDS
    variables: dict[str, Instruction] = field(default_factory=dict)
    inclusions: list[Inclusion] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    problems_before_steps: int = 0
    is_complete: bool = True
    borrowed: list[Resource] = field(default_factory=list)
    notes: Notes = field(default_factory=dict)
    _topics: dict[Any, list[Any]] | None = None
    _derived: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def directory(self) -> str:
        return self.kustomization.directory

    def derived(self, key: Hashable, compute: Callable[[Layer], T]) -> T:
        """Memoise a pure function of the finished layer."""
        if key not in self._derived:
            self._derived[key] = compute(self)
        result: T = self._derived[key]
        return result

    def facts_of(self, kind: type[F]) -> list[F]:
        return self.topics.get(kind, [])

    @property
    def topics(self) -> dict[Any, list[Any]]:
        """Its facts by their type, and the `Applied` ones also by the kind of their step."""
        if self._topics is None:
            topics: dict[Any, list[Any]] = {}
            self._topics = topics
            for fact in self.facts:
                topics.setdefault(type(fact), []).append(fact)
                if type(fact) is Applied:
                    topics.setdefault(fact.step.kind, []).append(fact)
        return self._topics

    def inclusions_as(self, role: EntryRole) -> list[Inclusion]:
        """Those of components or plugins, which come after all the resources."""
        later = takewhile(lambda one: one.role is not EntryRole.RESOURCE, reversed(self.inclusions))
        return [inclusion for inclusion in later if inclusion.role is role][::-1]

    def objects_at(self, moment: int) -> list[Resource]:
        """The objects in scope when a fact of this layer was recorded."""
        return self.tracked_at(moment).items

    def tracked_at(self, moment: int) -> Tracked[Resource]:
        return Tracked(replay(self.journal, moment), self.notes, replay)

    def layers(self) -> list[Layer]:
        """This layer and all below it, each once, parents first."""
        return self.tracked_layers().items

    def runs(self, step: Instruction) -> bool:
        """Whether a step is its own, and not that of a base or a component."""
        return step.directory == self.directory

    def kustomization_of(self, step: Instruction) -> Kustomization:
        """For a step of this layer, or of one below."""
        return next(layer for layer in self.layers() if layer.runs(step)).kustomization

    def tracked_layers(self) -> Tracked[Layer]:
        return Tracked(packed([[self], *self.derived(_below, _below)]), self.notes, "layers")


def from_each(
    layers: Tracked[Layer], look: Callable[[Layer], Iterable[T]], *topics: Topic
) -> list[T]:
    """All that `look` finds. Builds that share a layer share that.

    With `topics`, it must find nothing in a layer that has none of them.
    """
    if topics and layers.index(_topics_of).places.keys().isdisjoint(topics):
        return []

    def found_in(layer: Layer) -> list[T]:
        return layer.derived(look, lambda _: list(look(layer)))

    return layers.collect(found_in, name=look)


def _topics_of(layer: Layer) -> frozenset[Hashable]:
    return frozenset(layer.topics)


def _below(top: Layer) -> Blocks[Layer]:
    included: list[Layer] = present(map(_LAYER, top.inclusions))
    if not included:
        return []
    if len(included) == 1:
        return included[0].tracked_layers().blocks
    below = tracked(included, top.notes, "bases").map(Layer.layers).flat()
    if len(set(below)) == len(below):
        return below.blocks
    found, seen, pending = [], {top}, [top]
    while pending:
        found.append(layer := pending.pop())
        for inclusion in reversed(layer.inclusions):
            if inclusion.layer and inclusion.layer not in seen:
                seen.add(inclusion.layer)
                pending.append(inclusion.layer)
    return blocks_of(found[1:])
