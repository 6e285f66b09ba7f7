"""Tells the problems that only follow from another one, which alone is worth showing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import DuplicateResource, NoMatch, UnresolvedPath
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import UnknownKey, WrongType
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Node, items_at, text_at


def is_follow_on(problem: Problem, layer: Layer) -> bool:
    if problem.code == "unresolved-pointer":
        return _needs_a_failed_patch(problem, layer)
    if isinstance(clash := problem.detail, DuplicateResource):
        return is_unmerged_generated(clash.first)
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
