"""Which top folders are spare: no root deploys from them, and they show no life of their own."""

from __future__ import annotations

import os
from collections.abc import Iterable

from kustomize_engine.kubernetes.conventions import (
    DEPLOYER_DIRECTORY,
    PROGRAM_FILES,
    PROSE_DIRECTORIES,
)
from kustomize_engine.project.evidence.deployed import Deployed
from kustomize_engine.project.evidence.use import (
    has_committed_sync,
    is_applied_by_hand,
    is_asked_for,
)
from kustomize_engine.project.gitops.aside import is_documentation, set_aside
from kustomize_engine.project.gitops.declarations import declaring_files
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import join, way_down


def spare_tops(
    workspace: Workspace, project: Project, found: Deployed, deployments: list[Deployment]
) -> set[str]:
    """None where the roots deploy less than lies outside, as in a library with one example."""
    if not found.tops:
        return set()
    directories = [d for d in project.tree(workspace).kustomizations if not set_aside(project, d)]
    outside: dict[str, list[str]] = {}
    for path in (*directories, *declaring_files(workspace, project)):
        outside.setdefault(found.top_of(path), []).append(path)
    inside = found.live_reach.union(filter(found.may_have, directories))
    # Declarations that deploy more, from another top folder, may have their root elsewhere.
    lists = (
        each.home
        for each in deployments
        if each.directory not in inside and found.top_of(each.directory) != found.top_of(each.home)
        if not is_documentation(project, each.home)
    )
    used = {project.root, *found.tops, *map(found.top_of, (*found.homes, *lists))}
    no_library = used.union(join(project.root, name) for name in PROSE_DIRECTORIES)
    is_small = sum(found.top_of(each) not in no_library for each in directories) >= len(inside)
    if is_small and not any(_is_bootstrapped(workspace, project, home) for home in found.homes):
        return set()
    others = ((top, paths) for top, paths in outside.items() if top not in used)
    return {top for top, paths in others if not _stands_apart(workspace, project, top, paths)}


def _is_bootstrapped(workspace: Workspace, project: Project, home: str) -> bool:
    """`flux bootstrap` commits its sync from a cluster that runs, so that is no example."""
    return not is_documentation(project, home) and has_committed_sync(workspace, home)


def _stands_apart(workspace: Workspace, project: Project, top: str, paths: Iterable[str]) -> bool:
    """`paths` are its kustomizations and declaring files. A command for one speaks for the rest."""
    return bool(DEPLOYER_DIRECTORY.search(os.path.basename(top))) or any(
        is_asked_for(workspace, project, path)
        or is_applied_by_hand(workspace, project, path)
        or any(_holds_program(workspace, folder) for folder in way_down(top, path))
        for path in paths
    )


@firewall
def _holds_program(workspace: Workspace, folder: str) -> bool:
    return not PROGRAM_FILES.isdisjoint(listing(workspace, folder))
