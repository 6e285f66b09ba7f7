"""A CRD that someone wrote down from memory, while the cluster has the operator's own."""

from __future__ import annotations

from kustomize_engine.analysis.validation.schemas.kinds import Origin
from kustomize_engine.kubernetes.conventions import GENERATED_CRD_SIGNS
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.lowering.habits import HABIT, files_with_same_finding
from kustomize_engine.workspace.files import summary


def outvoted(case: Case) -> Excuse | None:
    """Between one typed schema and many objects in use, the schema is the likelier slip."""
    crds = [r.span.path for r in case.finding.related if r.message == Origin.REPOSITORY.value]
    if not crds or summary(case.workspace, crds[0], _is_generated):
        return None
    count = files_with_same_finding(case)
    if count < HABIT or case.is_typo or case.is_being_edited:
        return None
    crd = case.shown(crds[0])
    reason = f"{count} committed files agree, so {crd} may not be the cluster's CRD"
    return Excuse(reason, only_if_old=True)


def _is_generated(text: str) -> bool:
    return any(sign in text for sign in GENERATED_CRD_SIGNS)
