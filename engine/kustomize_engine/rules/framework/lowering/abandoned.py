"""A cluster that is gone, though its directory is still there."""

from __future__ import annotations

from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.flux.installation import newest_pinned
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.declarations import BOOTSTRAP
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.problems import Unknown


def left_behind(case: Case) -> Excuse | None:
    """Either sign alone is common: clusters are upgraded in turn, and any may be broken."""
    if not isinstance(case.entry_point, FluxKustomization):
        return None
    own = case.entry_point.installation(case.workspace).controller
    newest = newest_pinned(case.workspace, case.project)
    if newest is None or own[:2] >= newest[:2] or not is_committed(case.workspace, case.path):
        return None
    if case.is_being_edited or case.is_typo:
        return None
    if not _mostly_fails(case.workspace, case.project, case.home):
        return None
    signs = "it has an older Flux than another cluster, and fails most of its builds"
    return Excuse(f"{case.shown(case.home)} seems abandoned: {signs}", only_if_old=True)


@memoised
def _mostly_fails(workspace: Workspace, project: Project, home: str) -> bool:
    """One failure is what any mistake looks like."""
    members = [
        each
        for each in entry_points(workspace, project)
        if isinstance(each, FluxKustomization) and each.home == home
        if each.name.name != BOOTSTRAP
    ]
    failing = {
        each.directory
        for each in members
        if any(not isinstance(problem, Unknown) for problem in build_of(workspace, each).problems)
    }
    return len(failing) > max(1, len({each.directory for each in members}) // 2)
