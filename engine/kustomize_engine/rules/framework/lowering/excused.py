"""What is harmless, or open to doubt, once it has been committed."""

from __future__ import annotations

from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.workspace.committed import is_changed, is_committed
from kustomize_engine.workspace.decode import flag_at


def by_its_rule(case: Case) -> Excuse | None:
    return once_committed(case, case.finding.excuse) if case.finding.excuse else None


def suspended(case: Case) -> Excuse | None:
    """Flux neither builds nor applies it. What it once applied runs on, its children too."""
    flux = case.entry_point
    if not isinstance(flux, FluxKustomization) or not flag_at(flux.spec(case.workspace), "suspend"):
        return None
    return once_committed(case, f"the Flux Kustomization '{flux.name.shown[1]}' is suspended")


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
