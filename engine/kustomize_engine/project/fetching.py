"""Brings into the cache all that some entry points need."""

from __future__ import annotations

from collections.abc import Callable

from kustomize_engine.evaluate.load.remotes import FETCH_FAILED
from kustomize_engine.project.discovery import entry_points, entry_points_near
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.workspace.problems import Problem


def for_fetching(project: Project) -> Project:
    options = project.options._replace(fetches=True, enable_plugins=False, enable_exec=False)
    return project._replace(options=options)


def entry_points_at(workspace: Workspace, project: Project, path: str) -> list[EntryPoint]:
    """Those that use a file or lie in a directory."""
    near = set(entry_points_near(workspace, project, path))
    return [
        entry_point
        for entry_point in entry_points(workspace, project)
        if entry_point in near or any(is_within(d, path) for d in entry_point.reach(workspace))
    ]


def fetch_all(
    workspace: Workspace,
    project: Project,
    path: str,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Problem]:
    """Fetches for the entry points that use a file or lie in a directory, and gives the failures.

    Only a build shows what is needed, as a remote base may name further ones. No plugin runs.
    """
    wanted = entry_points_at(workspace, for_fetching(project), path)
    failures = {}
    for done, entry_point in enumerate(wanted):
        progress(done, len(wanted))
        for problem in build_of(workspace, entry_point).problems:
            if problem.code == FETCH_FAILED and not is_cached(problem.span.path):
                failures[problem.span.locate()] = problem
    return list(failures.values())
