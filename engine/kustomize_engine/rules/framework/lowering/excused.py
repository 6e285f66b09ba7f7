"""What is harmless, or open to doubt, once it has been committed."""

from __future__ import annotations

from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.workspace.decode import flag_at


def by_its_rule(case: Case) -> Excuse | None:
    reason = case.finding.mitigation.reason
    return Excuse(reason) if reason and not _waits(case) else None


def survivable(case: Case) -> Excuse | None:
    """It deploys all the same, so even a typo is no error."""
    severity = case.finding.mitigation.falls_to
    if severity and not _waits(case) and case.is_settled:
        return Excuse("", only_if_old=True, severity=severity)
    return None


def lived_with(case: Case) -> Excuse | None:
    """A warning that guesses at intent is mostly right of new text, and mostly wrong of old."""
    rule, finding = all_rules().get(case.code), case.finding
    if rule is None or not rule.excuse or finding.is_harmful:
        return None
    if (finding.severity or rule.severity) is not Severity.WARNING or case.may_have_new_cause:
        return None
    return Excuse(rule.excuse)


def suspended(case: Case) -> Excuse | None:
    """Flux neither builds nor applies it. What it once applied runs on, its children too."""
    flux = case.entry_point
    if not isinstance(flux, FluxKustomization) or not flag_at(flux.spec(case.workspace), "suspend"):
        return None
    return Excuse(f"the Flux Kustomization '{flux.name.shown[1]}' is suspended")


def _waits(case: Case) -> bool:
    return case.finding.mitigation.waits and case.may_have_new_cause
