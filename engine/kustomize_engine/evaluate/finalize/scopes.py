"""Notices a reference that kustomize rewrites to an object of another overlay."""

from __future__ import annotations

from functools import cached_property

from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.objects import Objects
from kustomize_engine.model.resource import CLUSTER, ResId, Resource
from kustomize_engine.workspace.tracked import ANYTHING
from kustomize_engine.yaml.step_kinds import StepKind


def rename_from(resource: Resource, key: ResId) -> Instruction | None:
    """The step that took an identity from an object, or else the name alone."""
    versions = [(v.step, v.previous.key, v.key) for v in resource.versions() if v.previous]
    steps = [step for step, old, new in versions if old == key != new]
    steps += [step for step, old, new in versions if old.name == key.name != new.name]
    renames = (
        step for step in steps if isinstance(step, Instruction) and step.kind is not StepKind.HASH
    )
    return next(renames, None)


class Scopes:
    def __init__(self, top: Layer, objects: Objects) -> None:
        self._top = top
        self._objects = objects
        self._members: dict[Layer, frozenset[Resource]] = {}

    def own_target(
        self,
        referrer: Resource,
        name: str,
        namespace: str | None,
        chosen: Resource,
        needs: set[tuple[str, str]],
    ) -> Resource | None:
        """The object that has this very name, if `chosen` was renamed without the referrer.

        `needs` gets `ANYTHING` where the answer can change although no object does.
        """
        scope = namespace or referrer.scope
        if CLUSTER in (chosen.scope, scope):
            scope = chosen.original_key.namespace
        key = chosen.key._replace(name=name, namespace=scope)
        own = self._objects.holder_of(key)
        if own is None or own is chosen:
            return None
        rename = rename_from(chosen, key)
        if rename and not any(version.step is rename for version in referrer.versions()):
            needs.add(ANYTHING)  # The referrer may come into the rename's scope, or leave it.
        return own if rename and not self._reaches(rename, referrer, chosen) else None

    def _reaches(self, rename: Instruction, referrer: Resource, chosen: Resource) -> bool:
        return any(
            self._holds(layer, chosen) and self._holds(layer, referrer)
            for layer in self._layers.get(rename.directory, ())
        )

    @cached_property
    def _layers(self) -> dict[str, list[Layer]]:
        layers: dict[str, list[Layer]] = {}
        for layer in self._top.layers():
            layers.setdefault(layer.directory, []).append(layer)
        return layers

    def _holds(self, layer: Layer, resource: Resource) -> bool:
        if layer not in self._members:
            self._members[layer] = frozenset(layer.resources)
        return not self._members[layer].isdisjoint(resource.versions())
