"""Decides whether some files may be the cause of a finding that lies elsewhere.

Their earlier text is not known, so where something is absent, they may have had it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property

from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, Delegated, EntryRole, Loaded
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.problem_details import (
    Directory,
    DuplicateResource,
    FileEntry,
    IncludeCycle,
    NoMatch,
    UnresolvedPath,
    WrongIncludeKind,
)
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.report import report_of
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES, kustomization_in
from kustomize_engine.workspace.paths import Paths, is_within, join
from kustomize_engine.workspace.problems import Inputs, Problem
from kustomize_engine.yaml.nodes import text_at, walk
from kustomize_engine.yaml.spans import Location, Span
from kustomize_engine.yaml.step_kinds import StepKind

# Only the marked text, and a file that it names, have a part in these.
_ABOUT_THE_TEXT = re.compile(
    r"invalid-(?!plugin|delimiter).*|yaml-syntax|unknown-key|duplicate-key|wrong-.*|fetch-failed"
).fullmatch


def refused_paths(workspace: Workspace, build: Build) -> dict[Problem, list[str]]:
    """What the build names and cannot load."""
    return {
        problem: paths
        for layer in reversed(build.layers_with_problems)
        for problem in layer.problems
        if (paths := _paths_of(workspace, problem, layer))
    }


def delegated_paths(build: Build) -> set[str]:
    return set(from_each(build.tracked_layers, _delegated_by))


def _delegated_by(layer: Layer) -> list[str]:
    return [path for fact in layer.facts_of(Delegated) for path in fact.paths]


def _paths_of(workspace: Workspace, problem: Problem, layer: Layer) -> list[str]:
    match problem.code, problem.detail:
        case _, FileEntry(entry):
            return [resolve(workspace, join(layer.directory, entry.text)).path]
        case "unreadable-file", _ if text := problem.span.text.strip("'\""):
            return [resolve(workspace, join(layer.directory, text)).path]
        case "not-in-flux-artifact", _:
            return [span.path for span, _ in problem.related]
        case "missing-kustomization", detail:
            directory = detail.path if isinstance(detail, Directory) else layer.directory
            return [os.path.join(directory, name) for name in FILE_NAMES]
        case _, Directory(path):
            return [path]
        case _, IncludeCycle(chain):
            return [found.path for each in chain if (found := kustomization_in(workspace, each))]
        case _, WrongIncludeKind(included):
            return [included.path]
        case "external-failure", Inputs(paths=paths):
            return [*paths]
    return []


class Attribution:
    """The part that some paths, which may be deleted, have in one entry point."""

    def __init__(
        self, workspace: Workspace, project: Project, entry_point: EntryPoint, paths: Paths
    ) -> None:
        self._workspace, self._project, self._paths = workspace, project, paths
        self._entry_point = entry_point
        self._build = build_of(workspace, entry_point)
        self._refused = refused_paths(workspace, self._build)
        self._files = set(filter(paths.hold, self._build.files))
        self._files.update(
            given
            for given in delegated_paths(self._build)
            if paths.hold(given) or any(is_within(path, given) for path in paths)
        )

    @property
    def has_a_part(self) -> bool:
        is_used = bool(self._files) or self._was_gathered
        return is_used or self.is_named or self._declares_a_dependency

    @property
    def is_named(self) -> bool:
        """Whether the build names one of the paths, and cannot load it."""
        return any(map(self._names, self._refused))

    def may_cause(self, found: Diagnostic) -> bool:
        problem = found.problems.get(self._entry_point)
        if any(self._paths.hold(span.path) for span, _ in found.related):
            return True
        own = self._entry_point.own_files(self._workspace)
        if found.location.path in own and any(map(self._paths.hold, own - self._build.files)):
            return True  # They give values to its declaration.
        if problem and problem in self._refused:
            return self._names(problem)
        if any(_has(span, found.location) for span in self._entries):
            return True
        if found.code == "unmet-flux-dependency":
            return self._declares_a_dependency
        if found.code == "undefined-flux-variable":
            sources = (path for source in self._build.final.borrowed for path in source.files)
            if any(map(self._paths.hold, sources)):
                return True
        if found.is_local or (problem and _ABOUT_THE_TEXT(problem.code)):
            return False
        homes = [layer for layer in self._build.layers if found.location.path in _read_by(layer)]
        fed = {path for home in homes for path in self._files_below(home)}
        if not (fed or self._was_gathered) and any(self._has_alone(h, found) for h in homes):
            return False
        if subjects := set(self._subjects(found, problem)):
            return not self._touched.isdisjoint(subjects)
        if self._was_gathered or fed & self._steering:
            return True
        return bool(fed) and (problem is not None or self._has_the_like(found))

    def _names(self, problem: Problem) -> bool:
        """A deleted file may have taken its directory with it, and a chart is a directory."""
        inner = self._paths if isinstance(problem.detail, Inputs) else self._deleted
        return any(
            self._paths.hold(refused) or any(is_within(path, refused) for path in inner)
            for refused in self._refused[problem]
        )

    @cached_property
    def _deleted(self) -> list[str]:
        return [p for p in self._paths if resolve(self._workspace, p).kind is Kind.MISSING]

    @cached_property
    def _was_gathered(self) -> bool:
        """Flux and Argo CD take all that a directory without a kustomization has."""
        directory = self._entry_point.directory
        is_inside = any(is_within(path, directory) for path in self._deleted)
        return is_inside and kustomization_in(self._workspace, directory) is None

    @cached_property
    def _entries(self) -> list[Span]:
        """Where our files are named."""
        loaded = (fact for layer in self._build.layers for fact in layer.facts_of(Loaded))
        return [fact.entry.span for fact in loaded if fact.path in self._files]

    @cached_property
    def _declares_a_dependency(self) -> bool:
        files = self._entry_point.peer_files(self._workspace)
        folders = set(map(os.path.dirname, files))
        was_beside = any(os.path.dirname(path) in folders for path in self._deleted)
        return was_beside or any(map(self._paths.hold, files))

    def _files_below(self, layer: Layer) -> set[str]:
        """Those of ours that its steps can see. A component sees what its parent has."""
        if layer.kustomization.is_component:
            for parent in self._build.layers:
                if any(
                    i.layer is layer and i.role is EntryRole.COMPONENT for i in parent.inclusions
                ):
                    return self._files_below(parent)
        return self._files & set().union(*map(_read_by, layer.layers()))

    def _has_alone(self, base: Layer, found: Diagnostic) -> bool:
        """Then nothing that is laid over the base is the cause."""
        if base.kustomization.is_component or not kustomization_in(self._workspace, base.directory):
            return False
        alone = EntryPoint(base.directory, self._entry_point.options)
        verdicts = report_of(self._workspace, self._project, alone).findings
        return any(
            (verdict.code, verdict.said.span.locate()) == (found.code, found.location)
            for verdict in verdicts.get(found.location.path, ())
        )

    @cached_property
    def _steps(self) -> list[Applied]:
        return [fact for layer in self._build.layers for fact in layer.facts_of(Applied)]

    @cached_property
    def _objects(self) -> set[Resource]:
        """Each as it was first written, also those that were deleted later."""
        return {r.first for layer in self._build.layers for r in layer.resources}

    @cached_property
    def _touched(self) -> set[Resource]:
        """The objects that our files define, patch, steer, or give a value."""
        touched = {r for r in self._objects if r.span.path in self._files}
        touched.update(r.first for r in self._build.resources if r.files & self._files)
        for layer in self._build.layers:
            if self._steering & _read_by(layer):
                touched.update(resource.first for resource in layer.resources)
        for applied in self._steps:
            if applied.patch and applied.patch.span.path in self._files:
                touched.update(resource.first for resource in applied.selected)
        return touched

    @cached_property
    def _steering(self) -> set[str]:
        """Our files that can bear on any object: kustomizations, configs, and emptied files."""
        loaded = (fact for layer in self._build.layers for fact in layer.facts_of(Loaded))
        roles = (EntryRole.PATCH, EntryRole.ENV, EntryRole.DATA)
        narrow = {fact.path for fact in loaded if fact.role in roles}
        return self._files - narrow - {resource.span.path for resource in self._objects}

    def _subjects(self, found: Diagnostic, problem: Problem | None) -> Iterator[Resource]:
        """The objects that a finding is about. It has none if it says that one is absent."""
        detail = problem.detail if problem else None
        if isinstance(detail, NoMatch | DuplicateResource | UnresolvedPath):
            yield from (resource.first for resource in _objects_in(detail))
            return
        steps = self._steps_at(found.location)
        if problem or (steps and not any(applied.changes for applied in steps)):
            return
        yield from (r.first for applied in steps for r in applied.selected)
        places = [found.location, *(span.locate() for span, _ in found.related)]
        for resource in self._objects:
            if any(_has(resource.node.span, place) for place in places):
                yield resource

    def _steps_at(self, place: Location) -> list[Applied]:
        return [
            applied
            for applied in self._steps
            if any(node and _has(node.span, place) for node in (applied.step.entry, applied.patch))
        ]

    def _has_the_like(self, found: Diagnostic) -> bool:
        """False where only other files have objects such as a step looks for."""
        for applied in self._steps_at(found.location):
            alike = {resource for resource in self._objects if _is_like(resource, applied)}
            if alike and self._touched.isdisjoint(alike):
                return False
        return True


def _read_by(layer: Layer) -> set[str]:
    loaded = {fact.path for fact in layer.facts_of(Loaded) if fact.path}
    loaded.update(path for fact in layer.facts_of(Delegated) for path in fact.paths)
    return loaded.union([layer.kustomization.path], *(r.files for r in layer.borrowed))


def _has(span: Span, place: Location) -> bool:
    if span.path != place.path:
        return False
    _, start, end = span.locate()
    return start <= place.start <= end


def _is_like(resource: Resource, applied: Applied) -> bool:
    if applied.step.kind is StepKind.IMAGE:
        return any(path[-1:] == ("image",) for path, _ in walk(resource.node))
    kind, name = (text_at(applied.step.entry, "target", key) for key in ("kind", "name"))
    return resource.id.kind == kind or resource.id.name == name


def _objects_in(detail: NoMatch | DuplicateResource | UnresolvedPath) -> list[Resource]:
    if isinstance(detail, DuplicateResource):
        return [detail.first, detail.second]
    return detail.matches if isinstance(detail, NoMatch) else [detail.resource]
