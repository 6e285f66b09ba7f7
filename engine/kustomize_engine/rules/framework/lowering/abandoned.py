"""A cluster that is gone, moved or yet to come, though its declarations are there."""

from __future__ import annotations

import os
from collections.abc import Iterable

from kustomize_engine.model.build import Build
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.evidence.roots import is_sync
from kustomize_engine.project.evidence.scripts import has_manifest
from kustomize_engine.project.evidence.use import SYNC_FILE, has_committed_sync, is_asked_for
from kustomize_engine.project.gitops.declarations import BOOTSTRAP
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.history import Age, commit_aged, is_untouched, was_missing
from kustomize_engine.rules.framework.lowering.case import (
    Case,
    Excuse,
    deployed_in,
    deployments_in,
)
from kustomize_engine.rules.framework.lowering.old_failures import was_there
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve, summary
from kustomize_engine.workspace.git_objects import Commit
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join, way_down


def never_bootstrapped(case: Case) -> Excuse | None:
    """`flux bootstrap` commits its sync, and the cluster beside this one shows that it is used."""
    workspace, own = case.workspace, os.path.join(case.home, BOOTSTRAP)
    if not case.is_deployment or not is_committed(workspace, own):
        return None
    if not _awaits_bootstrap(workspace, own):
        return None
    clusters = _clusters(workspace, case.project)
    if any(is_sync(workspace, each) for each in clusters.get(case.home, ())):
        return None
    beside = (home for home in clusters if os.path.dirname(home) == os.path.dirname(case.home))
    others = (home for home in beside if not _awaits_bootstrap(workspace, join(home, BOOTSTRAP)))
    if not any(has_committed_sync(workspace, home) for home in others):
        return None
    return Excuse(f"Flux was never bootstrapped into {case.shown(own)}")


def _awaits_bootstrap(workspace: Workspace, folder: str) -> bool:
    """It is empty, or has the blank sync that Flux's guide to customising it starts with."""
    names = listing(workspace, folder)
    if SYNC_FILE in names:
        return not summary(workspace, join(folder, SYNC_FILE), has_manifest)
    return all(name.startswith(".") for name in names)


def runs_nothing(case: Case) -> Excuse | None:
    """A list none of whose paths exists. One rename does that too, so it must not be recent."""
    workspace, own = case.workspace, case.entry_point
    if not isinstance(own, Deployment) or not case.missing_path:
        return None
    every = [each for some in _clusters(workspace, case.project).values() for each in some]
    listed = [each for each in every if each.holder == own.holder]
    working = [each for each in every if _exists(workspace, each.directory)]
    if len({each.directory for each in listed}) < 2 or any(w.holder == own.holder for w in working):
        return None
    live = case.deployed.live
    others = [each for each in working if each.id in live and each.home != own.home]
    if not any(isinstance(each.holder, Deployment) for each in others):
        return None
    none = "no path that is declared with it exists"
    if then := commit_aged(workspace, own.home, Age.HALF_YEAR):
        old = (each for each in listed if not was_missing(workspace, then, each.name.file))
        if len({e.directory for e in old if was_missing(workspace, then, e.directory)}) > 1:
            return Excuse(f"{none}, or did half a year ago")
    twin = next((each for each in others if each.name[:3] == own.name[:3]), None)
    if twin is None or own == listed[0]:  # The first stands for all.
        return None
    return Excuse(f"{none}, and its namesake in {case.shown(twin.name.file)} works")


def left_behind(case: Case) -> Excuse | None:
    if not case.is_deployment or not _is_abandoned(case.workspace, case.project, case.home):
        return None
    signs = "for half a year its builds have failed, and only other clusters were worked on"
    return Excuse(f"{case.shown(case.home)} seems abandoned: {signs}")


def moved(case: Case) -> Excuse | None:
    """Its declarations name the old paths. That is an archive or one mistake, so one stays loud."""
    workspace, project = case.workspace, case.project
    for folder in way_down(project.root, case.home)[1:]:
        first = _first_moved(workspace, project, folder)
        if first is None:
            continue
        if first == case.entry_point:
            return None
        if not case.is_deployment and is_asked_for(workspace, project, case.home):
            return None
        cause = f"every path that is declared in {case.shown(folder)} lacks that folder"
        return Excuse(f"{cause}, and {case.shown(first.name.file)} stands for all")
    return None


@memoised
def _clusters(workspace: Workspace, project: Project) -> dict[str, list[Deployment]]:
    found: dict[str, list[Deployment]] = {}
    for each in deployments_in(workspace, project):
        found.setdefault(each.home, []).append(each)
    return found


@memoised
def _is_abandoned(workspace: Workspace, project: Project, home: str) -> bool:
    """One failure is what any mistake looks like, and a cluster that runs may be left alone."""
    clusters, roots = _clusters(workspace, project), deployed_in(workspace, project).homes
    members = clusters.get(home, [])
    rest = [each for root in roots - {home} for each in clusters.get(root, ())]
    if not rest or len(members) < 2:
        return False
    if (then := commit_aged(workspace, home, Age.HALF_YEAR)) is None:
        return False

    def are_left_alone(paths: Iterable[str]) -> bool:
        return all(is_untouched(workspace, then, path) for path in paths if not _is_of_flux(path))

    # Asked first, as it clears most clusters without a build.
    if not are_left_alone({each.name.file for each in members} - {each.name.file for each in rest}):
        return False
    stuck = (each for each in members if _failed_at(workspace, then, build_of(workspace, each)))
    if len({each.directory for each in stuck}) < 2:
        return False
    read, others = _files_of(workspace, members), _files_of(workspace, rest)
    # A sweep through all bases also meets those that only this cluster has.
    folders = {home, *(each.directory for each in members)}
    own = (path for path in read - others if any(is_within(path, each) for each in folders))
    return are_left_alone(own) and not are_left_alone(others - read)


def _failed_at(workspace: Workspace, then: Commit, build: Build) -> bool:
    return any(was_there(workspace, then, problem, build) for problem in build.problems)


def _files_of(workspace: Workspace, cluster: list[Deployment]) -> set[str]:
    read = (each.own_files(workspace) | build_of(workspace, each).files for each in cluster)
    return {path for paths in read for path in paths}


def _is_of_flux(path: str) -> bool:
    """A bot updates Flux's own manifests whether or not anything runs them."""
    return os.path.basename(os.path.dirname(path)) == BOOTSTRAP


@memoised
def _first_moved(workspace: Workspace, project: Project, folder: str) -> Deployment | None:
    """None if any declaration in the folder works, or anything deploys from it."""
    every = deployments_in(workspace, project)
    inside = [each for each in every if is_within(each.home, folder)]
    if any(_exists(workspace, each.directory) for each in inside):
        return None
    below = [
        each
        for each in inside
        if _exists(workspace, join(folder, os.path.relpath(each.directory, project.root)))
    ]
    if len({each.directory for each in below}) < 2:
        return None
    if any(is_within(path, folder) for each in every for path in each.reach(workspace)):
        return None
    live = deployed_in(workspace, project).live
    return min(below, key=lambda each: (each.id not in live, each.name.file, each.id))


def _exists(workspace: Workspace, directory: str) -> bool:
    return resolve(workspace, directory).kind is Kind.DIRECTORY
