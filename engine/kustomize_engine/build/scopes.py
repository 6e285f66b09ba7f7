"""Notices a reference that kustomize rewrites to an object of another overlay."""

from __future__ import annotations

from functools import cached_property

from kustomize_engine.build.facts import Instruction
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.objects import Objects
from kustomize_engine.build.resource import CLUSTER, Resource


class Scopes:
    def __init__(self, top: Layer, objects: Objects) -> None:
        self._top = top
        self._objects = objects
        self._members: dict[Layer, frozenset[Resource]] = {}

    def own_target(
        self, referrer: Resource, name: str, namespace: str | None, chosen: Resource
    ) -> Resource | None:
        """The object that has this very name, if `chosen` was renamed without the referrer."""
        scope = chosen.scope if chosen.scope == CLUSTER else namespace or referrer.scope
        if scope == CLUSTER:
            scope = chosen.scope
        own = self._objects.holder_of(chosen.key._replace(name=name, namespace=scope))
        if own is None or own.marks.former or self._renamed_together(referrer, chosen):
            return None
        return own

    def _renamed_together(self, referrer: Resource, chosen: Resource) -> bool:
        steps = [
            version.step
            for version in chosen.versions()
            if version.previous and version.key != version.previous.key
        ]
        renames = [step for step in steps if isinstance(step, Instruction) and step.kind != "hash"]
        if not renames:
            return False
        return any(
            self._holds(layer, chosen) and self._holds(layer, referrer)
            for layer in self._layers.get(renames[0].kustomization.directory, ())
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
