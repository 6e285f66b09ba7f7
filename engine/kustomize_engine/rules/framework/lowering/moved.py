"""A tree that was moved into a folder, while its declarations still name the old paths.

It is either an archive or one mistake, so one declaration stays loud.
"""

from __future__ import annotations

import os

from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.evidence.use import is_asked_for
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, deployed_in
from kustomize_engine.workspace.committed import is_changed, is_committed
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join, way_down


def out_of_reach(case: Case) -> Excuse | None:
    workspace, project = case.workspace, case.project
    if is_changed(workspace, case.path) or not is_committed(workspace, case.path):
        return None
    for folder in way_down(project.root, case.home)[1:]:
        first = _first_left_behind(workspace, project, folder)
        if first is None:
            continue
        if first == case.entry_point or case.is_being_edited or case.is_typo:
            return None
        if not case.is_deployment and is_asked_for(workspace, project, case.home):
            return None
        cause = f"every path that is declared in {case.shown(folder)} lacks that folder"
        return Excuse(
            f"{cause}, and {case.shown(first.name.file)} stands for all", only_if_old=True
        )
    return None


@memoised
def _first_left_behind(workspace: Workspace, project: Project, folder: str) -> Deployment | None:
    """None if any declaration in the folder works, or anything deploys from it."""
    every = [each for each in entry_points(workspace, project) if isinstance(each, Deployment)]
    inside = [each for each in every if is_within(each.home, folder)]
    if any(_exists(workspace, each.directory) for each in inside):
        return None
    moved = [
        each
        for each in inside
        if _exists(workspace, join(folder, os.path.relpath(each.directory, project.root)))
    ]
    if len({each.directory for each in moved}) < 2:
        return None
    if any(is_within(path, folder) for each in every for path in each.reach(workspace)):
        return None
    live = deployed_in(workspace, project).live
    return min(moved, key=lambda each: (each.id not in live, each.name.file, each.id))


def _exists(workspace: Workspace, directory: str) -> bool:
    return resolve(workspace, directory).kind is Kind.DIRECTORY
