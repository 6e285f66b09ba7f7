"""Finds a project's entry points, and those of them that use a file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.model.build import Build
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.evidence.restrictor import as_built
from kustomize_engine.project.gitops.declarations import (
    declaring_files,
    file_of,
    flux_named_as_kustomizations,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.graph import includes, named_files, reachable
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.expansion import Expansion


@memoised
def entry_points(workspace: Workspace, project: Project) -> tuple[EntryPoint, ...]:
    """The kustomizations that nothing includes, and what the settings, Flux or Argo CD name."""
    manifests = flux_named_as_kustomizations(workspace, project)
    directories = [d for d in project.tree(workspace).kustomizations if d not in manifests]
    included = {child for parent in directories for child in includes(workspace, parent)}
    roots = [directory for directory in directories if directory not in included]
    named = {resolve(workspace, join(project.root, p)).path for p in project.settings.entry_points}
    roots += named
    reached = {below for root in roots for below in reachable(workspace, root)}
    for directory in directories:
        # What is left is included only from within a cycle.
        if directory not in reached:
            roots.append(directory)
            reached.update(reachable(workspace, directory))
    found = tuple(as_built(workspace, project, root) for root in sorted(set(roots)))
    if not declaring_files(workspace, project):
        return found
    from kustomize_engine.project.deployment_discovery import with_deployments

    return with_deployments(workspace, project, found, named)


@memoised
def unbuilt_resource_sets(workspace: Workspace, project: Project) -> list[tuple[str, Expansion]]:
    """Those that may declare Flux Kustomizations and that no entry point has, with their files."""
    if not declaring_files(workspace, project):
        return []
    from kustomize_engine.project.deployment_discovery import undeployed_files
    from kustomize_engine.project.gitops.deployments import resource_sets_in

    return [
        (path, made)
        for holder in undeployed_files(workspace, project)
        for resource, made in resource_sets_in(workspace, project, holder).items()
        if not any(builds_using(workspace, project, path := file_of(resource)))
    ]


@memoised
def entry_points_within(workspace: Workspace, project: Project, folder: str) -> list[EntryPoint]:
    """Those that are declared in a folder, or include something in it."""
    return [
        found
        for found in entry_points(workspace, project)
        if any(is_within(p, folder) for p in (*found.reach(workspace), *found.own_files(workspace)))
    ]


@memoised
def _entry_points_by_path(workspace: Workspace, project: Project) -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry_point in entry_points(workspace, project):
        for path in entry_point.own_files(workspace):
            found.setdefault(path, []).append(entry_point)
        for directory in entry_point.reach(workspace):
            found.setdefault(directory, []).append(entry_point)
            for path in named_files(workspace, directory):
                found.setdefault(path, []).append(entry_point)
    return found


@memoised
def entry_points_near(workspace: Workspace, project: Project, path: str) -> list[EntryPoint]:
    """Those that may use a file or say something about it, found without building any."""
    by_path = _entry_points_by_path(workspace, project)
    near = list(by_path.get(path, ()))
    while path != (path := os.path.dirname(path)):
        near += by_path.get(path, ())
    return list(dict.fromkeys(near))


def builds_using(
    workspace: Workspace, project: Project, path: str
) -> Iterator[tuple[EntryPoint, Build]]:
    for entry_point in entry_points_near(workspace, project, path):
        build = build_of(workspace, entry_point)
        if build.has_read(path):
            yield entry_point, build
