"""What a rule itself finds harmless, or open to doubt, once it has been committed."""

from __future__ import annotations

from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.workspace.committed import is_changed, is_committed


def by_its_rule(case: Case) -> Excuse | None:
    return once_committed(case, case.finding.excuse) if case.finding.excuse else None


def once_committed(case: Case, reason: str) -> Excuse | None:
    """Not for a typo, nor while the text, its declaration or a source of its values is edited."""
    if not is_committed(case.workspace, case.path) or case.is_typo or case.is_being_edited:
        return None
    if isinstance(case.entry_point, Deployment) and case.build:
        files = case.entry_point.own_files(case.workspace)
        files.update(*(source.files for source in case.build.final.borrowed))
        if any(is_changed(case.workspace, path) for path in files):
            return None
    return Excuse(reason, only_if_old=True)
