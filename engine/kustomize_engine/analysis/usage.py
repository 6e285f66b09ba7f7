"""The entry points that use a file, and what their builds made of its text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kustomize_engine.analysis.pairing import is_same
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import (
    Applied,
    Change,
    Copied,
    EntryRole,
    Generated,
    Read,
    Targeted,
)
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.yaml.step_kinds import StepKind

Effect = Applied | Targeted | Read | Copied | Generated


class UsingEntryPoint(NamedTuple):
    label: str
    entry_point: EntryPoint
    build: Build


class Usage(NamedTuple):
    users: list[UsingEntryPoint]
    is_pinned: bool = False


def usage_of(
    workspace: Workspace,
    project: Project,
    path: str,
    pinned: str | None = None,
) -> Usage:
    """Only the entry point whose id is `pinned`, if that uses the file."""
    near = entry_points_near(workspace, project, path)
    near.sort(key=lambda entry_point: (entry_point.id != pinned, entry_point.id))
    users: list[UsingEntryPoint] = []
    for entry_point in near:
        build = build_of(workspace, entry_point)
        if path in build.files:
            users.append(UsingEntryPoint(label_of(project, entry_point), entry_point, build))
            if entry_point.id == pinned:
                return Usage(users, is_pinned=True)
    return Usage(users)


def label_of(project: Project, entry_point: EntryPoint) -> str:
    label = project.label(entry_point)
    return os.path.basename(project.root) or label if label == "." else label


class _Index(NamedTuple):
    """By the path of a file."""

    objects: dict[str, list[Resource]]
    effects: dict[str, list[Effect]]


def _index(layer: Layer) -> _Index:
    index = _Index({}, {})
    for inclusion in layer.inclusions:
        if inclusion.layer is None and inclusion.role is EntryRole.RESOURCE:
            for resource in inclusion.resources:
                index.objects.setdefault(resource.first.node.source.path, []).append(resource)
    for fact in layer.facts:
        if isinstance(fact, Effect):
            paths = {fact.step.whole.entry.source.path}
            if isinstance(fact, Applied) and fact.patch:
                paths.add(fact.patch.source.path)
            elif isinstance(fact, Generated):
                paths.update(pair.value.source.path for pair in fact.pairs)
            for path in paths:
                index.effects.setdefault(path, []).append(fact)
    return index


def objects_defined_in(build: Build, path: str) -> list[Resource]:
    """The objects that a file defines, as they enter the build."""
    found = (
        r for layer in build.layers for r in layer.derived(_index, _index).objects.get(path, ())
    )
    return list(dict.fromkeys(found))


def effects_in(build: Build, path: str) -> Iterator[tuple[Layer, Effect]]:
    """The facts of the instructions that a file holds, or whose patch or data it is."""
    for layer in build.layers:
        for effect in layer.derived(_index, _index).effects.get(path, ()):
            yield layer, effect


def generated_versions(layer: Layer, generated: Generated) -> list[Resource]:
    """The object as a generator left it, which with `behavior` is a version of an older one."""
    steps = (applied for applied in layer.facts_of(Applied) if applied.step is generated.step)
    return [after for applied in steps for _, after in applied.changes if after]


def net_changes(effects: Iterable[Effect]) -> list[Change]:
    """Each object before and after all of the effects, where that makes a difference."""
    by_latest: dict[Resource | None, Change] = {}
    for effect in effects:
        own = effect.changes if isinstance(effect, Applied) else []
        for before, after in [(effect.before, effect.after)] if isinstance(effect, Copied) else own:
            while before and before.is_no_op:
                before = before.previous
            earlier = by_latest.pop(before, None)
            by_latest[after or before] = Change(earlier.before if earlier else before, after)
    return [change for change in by_latest.values() if makes_a_difference(change)]


def makes_a_difference(change: Change) -> bool:
    return not is_same(*(version.node if version else None for version in change))


def objects_touched_by(build: Build, path: str) -> list[Resource]:
    """The printed objects that a file defines, generates or patches."""
    versions = objects_defined_in(build, path)
    for layer, effect in effects_in(build, path):
        if isinstance(effect, Generated):
            versions += generated_versions(layer, effect)
        elif isinstance(effect, Copied):
            versions.append(effect.after)
        elif (
            isinstance(effect, Applied)
            and effect.step.kind is not StepKind.VAR
            and layer is not build.final
        ):
            versions += [after for _, after in effect.changes if after] + [*effect.selected]
    for layer in build.layers:
        if layer.kustomization.path == path and layer is not build.final:
            versions += (
                r for i in layer.inclusions if i.role is EntryRole.RESOURCE for r in i.resources
            )
    touched = {final for version in versions for final in build.finals_of(version)}
    return [resource for resource in build.resources if resource in touched]
