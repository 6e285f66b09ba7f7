"""Signs that a top folder which no root deploys from gets to a cluster in some other way."""

from __future__ import annotations

import os
from collections.abc import Iterable

from kustomize_engine.kubernetes.conventions import DEPLOYER_DIRECTORY, PROGRAM_FILES
from kustomize_engine.project.evidence.use import is_applied_by_hand, is_asked_for
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import way_down


def stands_apart(workspace: Workspace, project: Project, top: str, paths: Iterable[str]) -> bool:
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
