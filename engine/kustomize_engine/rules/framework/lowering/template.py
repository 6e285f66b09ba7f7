"""Templates, which kustomize sees only once they are rendered or copied elsewhere."""

from __future__ import annotations

import os

from kustomize_engine.kubernetes.conventions import EXAMPLE_FILE_NAME
from kustomize_engine.project.evidence.templates import (
    copied_by,
    embedded_by,
    may_be_pasted,
    template_folder,
    template_of,
)
from kustomize_engine.project.evidence.use import is_applied_by_hand, is_asked_for
from kustomize_engine.project.gitops.deployments import Deployment, UndeployedFiles
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import listing
from kustomize_engine.workspace.paths import is_within

_ALONE = "this file lies alone, without anything that it lists, so it is copied elsewhere"


def rendered_elsewhere(case: Case) -> Excuse | None:
    if path := template_of(case.workspace, case.project, case.home):
        reason = f"this is a template for another tool, as the syntax in {case.shown(path)} shows"
        is_doubtful = may_be_pasted(case.workspace, case.project, path)
        return Excuse(reason, keeps_fix=False, only_if_old=is_doubtful)
    return None


def copied_elsewhere(case: Case) -> Excuse | None:
    """Its paths are written for the place that it is copied to."""
    if case.missing_path is None or not is_committed(case.workspace, case.path):
        return None
    reason = _why_copied(case)
    if reason is None or case.is_misspelt_path or case.is_being_edited:
        return None
    is_built_here = is_asked_for(case.workspace, case.project, case.home)
    # To lie alone is also what forgetting `git add` looks like.
    return None if is_built_here else Excuse(reason, keeps_fix=False, only_if_old=reason == _ALONE)


def _why_copied(case: Case) -> str | None:
    folder = template_folder(case.workspace, case.project, case.home)
    # A declaration there that names a directory in there deploys it where it lies.
    if folder and is_within(case.path, folder) and not _runs_in_place(case, folder):
        return f"{case.shown(folder)} is a template, whose paths hold where it is copied to"
    if _is_unapplied_sample(case):
        return f"{case.shown(case.path)} is a sample, whose paths hold where it is copied to"
    if case.is_deployment or os.path.dirname(case.path) != case.home:
        return None
    if program := embedded_by(case.workspace, case.project, case.path):
        return f"{case.shown(program)} embeds this file, and builds it elsewhere"
    if script := copied_by(case.workspace, case.project, case.path):
        return f"{case.shown(script)} copies this file, and builds it elsewhere"
    if _lists_only_absent_neighbours(case):
        return _ALONE
    return None


def _is_unapplied_sample(case: Case) -> bool:
    own = case.entry_point
    if not isinstance(own, Deployment) or not isinstance(own.holder, UndeployedFiles):
        return False
    if case.path != own.name.file or not EXAMPLE_FILE_NAME.search(os.path.basename(case.path)):
        return False
    is_applied = is_applied_by_hand(case.workspace, case.project, case.path)
    return not is_applied and own.id not in case.deployed.live


def _runs_in_place(case: Case, folder: str) -> bool:
    entry_point = case.entry_point
    return bool(case.is_deployment and entry_point and is_within(entry_point.directory, folder))


def _lists_only_absent_neighbours(case: Case) -> bool:
    """One absent entry is what any mistake looks like."""
    if case.build is None or len(listing(case.workspace, case.home)) > 1:
        return False
    entries = [entry.text for entry in scalars_at(case.build.top.kustomization.spec, "resources")]
    return len(entries) > 1 and not any(".." in entry or ":" in entry for entry in entries)
