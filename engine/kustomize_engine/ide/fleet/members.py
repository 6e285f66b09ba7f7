"""The entry points that a question is about, and what their builds leave unanswered."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from kustomize_engine.analysis.wording import file_label
from kustomize_engine.edits.components import is_component
from kustomize_engine.model.build import Build
from kustomize_engine.project.discovery import entry_points, entry_points_within
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import is_argo, is_flux
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.gitops.secret_variables import secret_variables
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.coverage import (
    Coverage,
    LeftOut,
    beyond_builds,
    coverage_of_build,
)
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import Paths, is_within, join
from kustomize_engine.workspace.problems import Problem, Unknown


@dataclass(frozen=True)
class Member:
    """An entry point with its project. It is built on first use."""

    workspace: Workspace
    project: Project
    entry_point: EntryPoint

    def target(self, directory: str) -> str:
        """The argument that names it on a command line in that directory."""
        if not isinstance(self.entry_point, Deployment):
            return file_label(self.entry_point.directory, directory)
        place, _, name = self.project.label(self.entry_point).rpartition(":")
        return f"{file_label(join(self.project.root, place), directory)}:{name}"

    @property
    def kind(self) -> str:
        is_plain = type(self.entry_point) is EntryPoint
        if is_plain and is_component(self.workspace, self.entry_point.directory):
            return "component"
        return self.entry_point.kind

    @cached_property
    def build(self) -> Build:
        build = build_of(self.workspace, self.entry_point)
        if type(self.entry_point) is EntryPoint:
            # Flux may deploy it, and fill Secrets from its ConfigMaps.
            build.outside_secrets = partial(secret_variables, self.workspace, self.project)
        return build

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.build.problems if not isinstance(problem, Unknown)]

    @property
    def unknowns(self) -> list[Unknown]:
        return [problem for problem in self.build.problems if isinstance(problem, Unknown)]

    @property
    def deployed(self) -> list[Deployment]:
        """The entry points that its objects declare, at any depth."""
        declares = any(is_flux(one) or is_argo(one) for one in self.build.resources)
        every = entry_points(self.workspace, self.project) if declares else ()
        return [
            found
            for found in every
            if isinstance(found, Deployment)
            if any(
                isinstance(up, EntryPoint) and up.id == self.entry_point.id
                for up in found.holders()
            )
        ]

    @property
    def coverage(self) -> Coverage:
        return coverage_of_build(self.workspace, self.entry_point)


def members_within(workspace: Workspace, projects: Iterable[Project], folder: str) -> list[Member]:
    """Those that lie in a folder, include something in it, or are deployed from it."""
    members = []
    for project in projects:
        every = entry_points(workspace, project)
        is_whole = is_within(project.root, folder)
        near = set(every if is_whole else entry_points_within(workspace, project, folder))
        members += [
            Member(workspace, project, found)
            for found in every
            if found in near or (isinstance(found, Deployment) and is_within(found.home, folder))
        ]
    return members


def left_out_of(
    workspace: Workspace, projects: Iterable[Project], members: list[Member], paths: Paths
) -> set[LeftOut]:
    """What the members do not render, and what under `paths` did not become an entry point."""
    coverages = {project: Coverage() for project in projects}
    for member in members:
        coverages.setdefault(member.project, Coverage()).update(member.coverage)
    return {
        each
        for project, coverage in coverages.items()
        for each in (*coverage.left_out, *beyond_builds(workspace, project, coverage, paths))
    }
