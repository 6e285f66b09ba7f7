"""The texts that stand for objects: references, patches, selectors, vars and generator merges."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from kustomize_engine.build.entry_points import EntryPoint, build_of
from kustomize_engine.build.facts import Applied, Read, Targeted
from kustomize_engine.build.finish import Build
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.project import Project, builds_using
from kustomize_engine.build.resource import Resource
from kustomize_engine.queries.contents import loads_of
from kustomize_engine.queries.referrals import (
    addressed,
    names_of,
    namespaces_named_in,
    objects_of,
    referrals_of,
)
from kustomize_engine.workspace.decode import flag_at, mapping_at, scalar_at
from kustomize_engine.workspace.files import Workspace, is_within
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find


class Way(Enum):
    """How a name picks its objects."""

    REFERENCE = "a field of an object"
    EXACT = "an instruction that needs this very name"
    PATTERN = "a regular expression"
    IGNORED = "the name of a patch that has a target"


class Mention(NamedTuple):
    """`entry` is the selector or the like that holds `name`, which a selector need not have."""

    name: Scalar | None
    way: Way
    objects: tuple[Resource, ...]
    entry: Mapping | None = None


def mentions_in(layer: Layer) -> list[Mention]:
    """Those of a layer's own instructions."""
    return layer.derived(mentions_in, lambda _: list(_instructions(layer)))


def mentions_of(build: Build) -> list[Mention]:
    """All of a build's."""

    def collect(_: Layer) -> list[Mention]:
        own = [mention for layer in build.layers for mention in mentions_in(layer)]
        fields = [Mention(r.name, Way.REFERENCE, r.objects) for r in referrals_of(build)]
        fields += [Mention(name, Way.REFERENCE, objects) for name, objects in addressed(build)]
        return [*own, *fields, *_namespaces(build, own)]

    return build.final.derived(mentions_of, collect)


def defined_in(layer: Layer) -> list[Resource]:
    """The objects that a layer reads from files or generates."""
    files = (i for i in layer.inclusions if i.layer is None and i.role == "resource")
    made = (change for fact in layer.facts_of(Applied) for change in fact.changes)
    return [r for inclusion in files for r in inclusion.resources] + [
        after for before, after in made if after and not before
    ]


def _instructions(layer: Layer) -> Iterator[Mention]:
    for fact in layer.facts:
        if isinstance(fact, Applied):
            yield from _applied(fact)
        elif isinstance(fact, Read):
            yield from _held(mapping_at(fact.step.entry, "source"), Way.EXACT, [fact.resource])
        elif isinstance(fact, Targeted):
            yield from _held(mapping_at(fact.step.entry, "select"), Way.PATTERN, fact.selected)
            for entry, by_id, by_labels in fact.rejections:
                yield from _held(entry, Way.PATTERN, by_id or by_labels)


def _applied(fact: Applied) -> Iterator[Mention]:
    entry, kind = fact.step.entry, fact.step.kind
    if kind in ("patch", "json-patch"):
        target = mapping_at(entry, "target")
        yield from _held(target, Way.PATTERN, fact.selected)
        if not (target and flag_at(entry, "options", "allowNameChange")):
            way = Way.IGNORED if target else Way.EXACT
            yield from _held(mapping_at(fact.patch, "metadata"), way, fact.selected)
    elif kind == "value":
        yield from _held(mapping_at(entry, "selector"), Way.PATTERN, fact.selected)
    elif kind == "var":
        yield from _held(mapping_at(entry, "objref"), Way.EXACT, fact.selected)
    elif kind in ("replicas", "generator") and fact.selected:
        holder = entry if scalar_at(entry, "name") else find(entry, "metadata")
        yield from _held(holder, Way.EXACT, fact.selected)


def _held(entry: Node | None, way: Way, objects: Iterable[Resource]) -> Iterator[Mention]:
    if isinstance(entry, Mapping):
        yield Mention(scalar_at(entry, "name"), way, tuple(objects), entry)


def _namespaces(build: Build, instructions: list[Mention]) -> Iterator[Mention]:
    """The namespaces that objects had on the way, and those in selectors."""
    objects = objects_of(build)
    by_name: dict[str, tuple[Resource, ...]] = {}
    for resource in objects:
        for name in names_of(resource) if resource.id.kind == "Namespace" else ():
            by_name[name] = (*by_name.get(name, ()), resource)
    if not by_name:
        return
    versions = (version for resource in objects for version in resource.versions())
    found = [scalar_at(version.node, "metadata", "namespace") for version in versions]
    found += [node for resource in objects for node in namespaces_named_in(resource.first)]
    found += [scalar_at(mention.entry, "namespace") for mention in instructions]
    for node in dict.fromkeys(found):
        if node and node.text in by_name:
            yield Mention(node, Way.EXACT, by_name[node.text])


def bases_using(
    workspace: Workspace, project: Project, path: str, skip: Container[EntryPoint] = ()
) -> Iterator[tuple[EntryPoint, Build]]:
    """The included kustomizations that use a file, each built alone.

    They show what an overlay hides: a reference that it overwrites, or an object that it deletes.
    """
    uses: dict[Layer, bool] = {}
    builds = builds_using(workspace, project, path)
    layers = [layer for _, build in builds for layer in _bases_with(build.top, path, uses)]
    for base in dict.fromkeys(EntryPoint(k.directory, k.context.options) for k in layers):
        if is_within(base.directory, project.root) and base not in skip:
            yield base, build_of(workspace, base)


def builds_around(workspace: Workspace, project: Project, paths: Iterable[str]) -> list[Build]:
    """The entry points and the bases that use any of some files."""
    found: dict[EntryPoint, Build] = {}
    for path in paths:
        found |= builds_using(workspace, project, path)
        found |= list(bases_using(workspace, project, path, skip=found))
    return list(found.values())


def _bases_with(layer: Layer, path: str, uses: dict[Layer, bool]) -> Iterator[Layer]:
    uses[layer] = layer.kustomization.path == path or bool(loads_of(layer, path))
    for _, role, below, _ in layer.inclusions:
        if below and below not in uses:
            found = list(_bases_with(below, path, uses))
            yield from found if role != "plugin" else ()
            yield from [below] if uses[below] and role == "resource" else ()
        uses[layer] |= below is not None and uses[below]
