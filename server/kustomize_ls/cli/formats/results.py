"""What every format is given."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from kustomize_engine.analysis.changes.change_set import Gap
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.coverage import Coverage
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.spans import Location


@dataclass
class Compared:
    """What `--since` looked at. `commits` has one for each repository, empty before its first.

    `used` are the given paths that some entry point uses, reached or not. `gone` counts the entry
    points that only the revision has. `gaps` has the labels of those whose change is not all known.
    The rest are paths: changed manifests that no build uses, files whose old version is unreadable
    (with the reason) or that are not checked out, and projects in another repository.
    """

    revision: str
    commits: list[str] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)
    held_back: set[tuple[str, Location]] = field(default_factory=set)
    used: set[str] = field(default_factory=set)
    gone: int = 0
    gaps: dict[Gap, list[str]] = field(default_factory=dict)
    unused: set[str] = field(default_factory=set)
    unreadable: dict[str, str] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)
    foreign: list[str] = field(default_factory=list)


@dataclass
class Results:
    """`unrelated` are errors and warnings of the checked entry points that are not shown.

    `paths` are those that were given. `unchecked` has those in which nothing was checked,
    each with the likely cause.
    """

    workspace: Workspace
    paths: frozenset[str] = frozenset()
    is_verbose: bool = False
    found: list[tuple[Project, Diagnostic]] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    unrelated: int = 0
    unchecked: dict[str, str] = field(default_factory=dict)
    compared: Compared | None = None

    @property
    def listed(self) -> list[tuple[Project, Diagnostic]]:
        """For people. What was left out is in the summary, unless they asked for its very file."""
        return [
            (project, found)
            for project, found in self.found
            if self.is_verbose or not found.is_omission or found.location.path in self.paths
        ]

    def in_repository(self, project: Project, path: str) -> str:
        """From the repository's root, as GitHub wants it. A path outside stays absolute."""
        working = os.path.realpath(".")
        tops = (git_top(self.workspace, working), git_top(self.workspace, project.root))
        for top in (*tops, working if is_within(project.root, working) else project.root):
            if top and is_within(path, top):
                return relative_path(path, top)
        return path


def numbers_of(location: Location, *names: str) -> dict[str, int]:
    """Lines and columns, counted from 1."""
    return {name: n + 1 for name, n in zip(names, (*location.start, *location.end), strict=True)}
