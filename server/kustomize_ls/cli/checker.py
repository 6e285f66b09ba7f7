"""Checks the paths of a command line, in every project that has or uses them."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from kustomize_engine.model.options import Options
from kustomize_engine.project.discovery import entry_points_near, entry_points_within
from kustomize_engine.project.lookup import kustomization_above
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.commits import was_a_file
from kustomize_engine.rules.framework.coverage import Coverage, coverage_of, in_words, uses_any
from kustomize_engine.rules.framework.diagnostics import Diagnostic, diagnostics_of
from kustomize_engine.rules.framework.path_check import (
    attributed,
    entry_points_for,
    is_missed,
    is_own,
)
from kustomize_engine.rules.framework.second_core import check_ahead
from kustomize_engine.workspace.boundary import SETTINGS_FILE, boundary_of
from kustomize_engine.workspace.discovery import is_excluded
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import Paths, is_within
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.spans import Location
from kustomize_ls.cli.common import relative
from kustomize_ls.cli.formats.results import Results
from kustomize_ls.cli.targets import projects_at

T = TypeVar("T")


class Checker:
    """`paths` have no links in them. `own_paths` has those that lie in, or around, each project.

    `overrides` are the settings that flags give.
    """

    def __init__(
        self, workspace: Workspace, paths: list[str], options: Options, overrides: dict[str, Any]
    ) -> None:
        self._workspace, self._options, self._overrides = workspace, options, overrides
        self.projects = {path: self._projects_of(path) for path in paths}
        self.own_paths = _by_project(self.projects)

    def mistyped(self) -> str | None:
        """A path that is not there, and of which nothing shows that it was deleted."""
        for path in self.projects:
            if not os.path.exists(path) and not self._is_missed(path):
                top = git_top(self._workspace, os.path.dirname(path))
                if not (top and was_a_file(top, path)):
                    return path
        return None

    def fixable(self, project: Project, codes: list[str]) -> list[Diagnostic]:
        """What the paths cause elsewhere is not fixed there, as the paths may be what is wrong.

        Without `codes`, the findings of every rule.
        """
        paths = self.own_paths[project]
        chosen = entry_points_for(self._workspace, project, paths)
        found = diagnostics_of(self._workspace, project, chosen)
        return [d for d in found if is_own(d, paths) and (not codes or d.code in codes)]

    def scopes(self) -> list[tuple[Project, Paths]]:
        """Each project that has some of the paths, and then each that may use some."""
        return [*self.own_paths.items(), *_by_project(self._users).items()]

    def results(self, *, is_verbose: bool) -> Results:
        results = Results(self._workspace, frozenset(self.projects), is_verbose)
        shown: dict[tuple[str, Location], tuple[Project, Diagnostic]] = {}
        unrelated: set[tuple[str, Location]] = set()
        for project, paths in self.scopes():
            chosen = entry_points_for(self._workspace, project, paths)
            check_ahead(self._workspace, project, chosen, with_progress)
            own, caused, rest = attributed(self._workspace, project, paths, with_progress(chosen))
            if self.own_paths.get(project) is not paths:  # Their own project judges the paths.
                own = [found for found in own if found.problems]
            for found in sorted(own + caused, key=lambda found: (found.location, found.code)):
                shown.setdefault((found.code, found.location), (project, found))
            unrelated.update((found.code, found.location) for found in rest)
            results.coverage.update(coverage_of(self._workspace, project, chosen, paths))
        results.found, results.unrelated = [*shown.values()], len(unrelated - shown.keys())
        results.unchecked = dict(self.unchecked(results.coverage))
        return results

    def _projects_at(self, path: str) -> list[Project]:
        found = projects_at(self._workspace, path, self._options)
        return [p._replace(settings=p.settings._replace(**self._overrides)) for p in found]

    def _projects_of(self, path: str) -> list[Project]:
        """A kustomization that was asked for is checked even where git ignores it."""
        project, *nested = self._projects_at(path)
        own = kustomization_above(self._workspace, os.path.join(path, "."))
        is_walked = own in project.tree(self._workspace).kustomizations
        if own and not is_walked and is_within(own, project.root):
            is_seen = entry_points_within(self._workspace, project, own)
            if not is_seen and not _is_excluded(project, path):
                project = project.narrowed_to(own)
        return [project, *nested]

    @cached_property
    def _users(self) -> dict[str, list[Project]]:
        """For each path, the other projects of its repository that may use it."""
        tops = {p: boundary_of(self._workspace, own[0].root) for p, own in self.projects.items()}
        every = {top: self._projects_at(top.directory) for top in set(tops.values())}
        return {
            path: [
                other
                for other in every[tops[path]]
                if other not in own and self._may_use(other, path)
            ]
            for path, own in self.projects.items()
        }

    def _may_use(self, project: Project, path: str) -> bool:
        if os.path.isdir(path):
            return bool(entry_points_within(self._workspace, project, path))
        return not os.path.exists(path) or bool(entry_points_near(self._workspace, project, path))

    def _is_missed(self, path: str) -> bool:
        projects = (*self.projects[path], *self._users[path])
        return any(is_missed(self._workspace, project, path) for project in projects)

    def unchecked(self, coverage: Coverage) -> Iterator[tuple[str, str]]:
        covered = Paths(coverage.paths | coverage.delegated).with_parents()
        covered.update(filter(Paths(coverage.delegated).hold, self.projects))
        for path, (project, *_) in self.projects.items():
            if not os.path.exists(path):
                if not self._is_missed(path):
                    yield path, "deleted, and missed by no build"
            elif _is_excluded(project, path):
                yield path, "excluded by the settings"
            elif path not in covered and os.path.basename(path) != SETTINGS_FILE:
                yield path, _why_unchecked(self._workspace, coverage, path)


def _by_project(projects: dict[str, list[Project]]) -> dict[Project, Paths]:
    found: dict[Project, list[str]] = {}
    for path, some in projects.items():
        for project in some:
            found.setdefault(project, []).append(path)
    return {project: Paths(paths) for project, paths in found.items()}


def _is_excluded(project: Project, path: str) -> bool:
    inner = os.path.join(path, "kustomization.yaml") if os.path.isdir(path) else path
    return is_excluded(inner, project.root, project.settings.exclude)


def _why_unchecked(workspace: Workspace, coverage: Coverage, path: str) -> str:
    for top, part in coverage.inputs.items():
        if is_within(path, top):
            return f"unused, except perhaps by {part}, which is left out"
    there = [each for each in coverage.left_out if is_within(each.path, path)]
    if there and os.path.isdir(path):
        return f"it has only {in_words(there, relative)}"
    hidden = (e for e in coverage.left_out if e.omission in (Omission.EXCLUDED, Omission.IGNORED))
    if users := [each for each in hidden if uses_any(workspace, each.path, Paths([path]))]:
        return f"unused, except perhaps by {in_words(users, relative)}"
    if os.path.isdir(path):
        return "it has no kustomization.yaml, and no build uses a file in it"
    return "unused by any build"


def with_progress(chosen: list[T], doing: str = "Checking") -> Iterable[T]:
    if not sys.stderr.isatty():
        return chosen
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would rule out a fork.
    return tqdm(chosen, doing, unit=" roots", delay=0.5, leave=False)
