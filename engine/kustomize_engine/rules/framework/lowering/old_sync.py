"""An old sync of Flux that was left around the one which took over from it."""

from __future__ import annotations

import re
from typing import NamedTuple

from kustomize_engine.model.problem_details import DuplicateResource
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.evidence.roots import is_sync
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.declarations import file_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.history import (
    Age,
    commit_aged,
    commit_before,
    is_untouched,
    text_in,
)
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, deployments_in
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.git_objects import Commit, id_at
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import text_at

_WORD = re.compile(r"[\w./-]+")


class _Successor(NamedTuple):
    """`files` are those of all that it deploys."""

    sync: FluxKustomization
    files: frozenset[str]


def superseded(case: Case) -> Excuse | None:
    if not isinstance(case.entry_point, Deployment):
        return None
    old = case.entry_point.top
    if not isinstance(old, FluxKustomization):
        return None
    new = _successor(case.workspace, case.project, old)
    if new is None or case.path in new.files:
        return None
    return Excuse(
        f"the sync of {case.shown(new.sync.directory)} has superseded that of"
        f" {case.shown(old.directory)}"
    )


@memoised
def _successor(workspace: Workspace, project: Project, old: FluxKustomization) -> _Successor | None:
    """A later sync below the old one's path, whose objects have kept the old one from building."""
    every = deployments_in(workspace, project)
    inner = [
        each
        for each in every
        if isinstance(each, FluxKustomization) and not isinstance(each.holder, Deployment)
        if each.directory != old.directory and is_within(each.directory, old.directory)
    ]
    for new in inner if inner and is_sync(workspace, old) else ():
        if is_sync(workspace, new) and _took_over(workspace, new, old):
            family = (each for each in every if each.top == new)
            read = (each.own_files(workspace) | build_of(workspace, each).files for each in family)
            return _Successor(new, frozenset().union(*read))
    return None


def _took_over(workspace: Workspace, new: FluxKustomization, old: FluxKustomization) -> bool:
    """A second cluster's bootstrap breaks the first in the same way, but not for a week."""
    clashes = _clashes(workspace, new, old)
    if not clashes or not build_of(workspace, new).final.is_complete:
        return False
    then = commit_aged(workspace, old.directory, Age.WEEK)
    if then is None or not is_untouched(workspace, then, old.name.file):
        return False
    if not any(all(_was_in(workspace, then, each) for each in pair) for pair in clashes):
        return False
    return bool(id_at(workspace, then, new.name.file)) and _came_first(workspace, then, old, new)


def _clashes(
    workspace: Workspace, new: FluxKustomization, old: FluxKustomization
) -> list[tuple[Resource, Resource]]:
    """Each object that the old one has twice, once from the new one's path."""
    details = (problem.detail for problem in build_of(workspace, old).problems)
    pairs = ((each.first, each.second) for each in details if isinstance(each, DuplicateResource))
    return [
        pair for pair in pairs if sum(is_within(file_of(each), new.directory) for each in pair) == 1
    ]


def _was_in(workspace: Workspace, commit: Commit, resource: Resource) -> bool:
    return resource.first.id.name in _WORD.findall(text_in(workspace, commit, file_of(resource)))


def _came_first(
    workspace: Workspace, then: Commit, old: FluxKustomization, new: FluxKustomization
) -> bool:
    """If the wider path is the later one, it is the one that runs, and it trips over a leftover."""
    before = commit_before(workspace, then, new.name.file)
    path = text_at(old.spec(workspace), "path")
    return before is not None and path in _WORD.findall(text_in(workspace, before, old.name.file))
