"""Tells the problems that only follow from another one, which alone is worth showing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, EntryRole, Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import DuplicateResource, NoMatch, UnresolvedPath
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import UnknownKey, WrongType
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.nodes import Node, items_at, text_at


def is_follow_on(problem: Problem, layer: Layer) -> bool:
    if problem.code == "unresolved-pointer":
        return _needs_a_failed_patch(problem, layer)
    if isinstance(clash := problem.detail, DuplicateResource):
        return is_unmerged_generated(clash.first) or _may_have_parted(clash, layer)
    if isinstance(miss := problem.detail, NoMatch) and any(
        map(is_unmerged_generated, miss.matches)
    ):
        return True
    if problem.code.startswith("invalid-") or problem.code == "generator-behavior":
        return any(_dropped_from_same_entry(other, problem, layer) for other in layer.problems)
    return False


def is_unmerged_generated(resource: Resource) -> bool:
    """A generator that finds nothing to merge with adds its object, so that evaluation goes on."""
    origin = resource.first
    return origin.step is not None and origin.marks.behavior in ("merge", "replace")


def needs_a_parent(problem: Problem, layer: Layer, build: Build) -> bool:
    """A component that nothing includes lacks the objects that it is written for."""
    is_absence = isinstance(problem.detail, NoMatch) and not problem.detail.matches
    return is_absence and layer.kustomization.is_component and build.top.kustomization.is_component


def _dropped_from_same_entry(cause: Problem, problem: Problem, layer: Layer) -> bool:
    """Decoding drops a bad key or value, and the entry then seems to lack it."""
    if not isinstance(cause.detail, UnknownKey | WrongType) or cause.detail.parent is None:
        return False
    entry = cause.detail.parent.span
    return entry != layer.kustomization.spec.span and entry.contains(problem.span)


def _may_have_parted(clash: DuplicateResource, layer: Layer) -> bool:
    """A failed step may have renamed or deleted one of the two, unless both went through it."""
    if id(clash) in layer.derived(_after_failed_step, _after_failed_step):
        return True
    ways = layer.derived(_failures_on_the_way, _failures_on_the_way)
    versions = (*clash.first.versions(), *clash.second.versions())
    return len({way for version in versions for way in ways.get(version, ())}) > 1


def _after_failed_step(layer: Layer) -> set[int]:
    """The details of the problems from its first failed step on, by identity."""
    problems = layer.problems[layer.problems_before_steps :]
    return {id(each.detail) for each in dropwhile(lambda p: not _is_failure(p), problems)}


def _is_failure(problem: Problem) -> bool:
    return not isinstance(problem, Unknown) and not isinstance(problem.detail, DuplicateResource)


def _failures_on_the_way(layer: Layer) -> dict[Resource, set[frozenset[Layer]]]:
    """For each entry that brings an object, the layers in which it may have missed a step."""
    entries = [each for each in layer.inclusions if each.role is EntryRole.RESOURCE]
    below = (each.layer.layers() if each.layer else () for each in entries)
    failed = [[*filter(_has_failed_step, layers)] for layers in below]
    found: dict[Resource, set[frozenset[Layer]]] = {}
    for entry, layers in zip(entries, failed, strict=True) if any(failed) else ():
        for resource in entry.resources:
            way = (each for each in layers if resource.first in each.derived(_origins, _origins))
            found.setdefault(resource, set()).add(frozenset(way))
    return found


def _has_failed_step(layer: Layer) -> bool:
    """A key that is dropped, such as a misspelt `namePrefix`, is a step that never ran."""
    problems = layer.problems[layer.problems_before_steps :]
    return bool(layer.kustomization.problems) or any(map(_is_failure, problems))


def _origins(layer: Layer) -> set[Resource]:
    return {resource.first for resource in layer.resources}


def _needs_a_failed_patch(problem: Problem, layer: Layer) -> bool:
    end = problem.detail
    if not isinstance(end, UnresolvedPath):
        return False
    failures = layer.derived(_unresolved, _unresolved)[end.resource.first]
    failed = {other.step.parent for other in takewhile(lambda other: other is not end, failures)}
    patches = layer.derived(_operations, _operations)
    return any(
        f"{end.path.text}/".startswith(text_at(operation, "path").removesuffix("/-") + "/")
        for step in failed
        for operation in patches.get(step, ())
        if text_at(operation, "op") not in ("remove", "test")
    )


def _unresolved(layer: Layer) -> dict[Resource, list[UnresolvedPath]]:
    found: dict[Resource, list[UnresolvedPath]] = {}
    for problem in layer.problems:
        if isinstance(end := problem.detail, UnresolvedPath):
            found.setdefault(end.resource.first, []).append(end)
    return found


def _operations(layer: Layer) -> dict[Instruction | None, Sequence[Node]]:
    return {applied.step: items_at(applied.patch) for applied in layer.facts_of(Applied)}
