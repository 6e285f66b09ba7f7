"""Lowers an error or a warning to an info where it is true only of a build that nobody runs.

Each kind of evidence is a function that gives an `Excuse`, or None. `kinds.py` lists them.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.applying import applied_directories
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.report import Verdict
from kustomize_engine.rules.framework.rule import UNMITIGATED, Finding, Severity
from kustomize_engine.workspace.files import Workspace


class Claim(NamedTuple):
    """What one entry point says. Without one, it holds for the project.

    `if_new` is the verdict before it was lowered, which holds for a change that brings it.
    """

    verdict: Verdict
    entry_point: EntryPoint | None
    if_new: Verdict | None = None

    @property
    def is_loud(self) -> bool:
        return self.verdict.severity in (Severity.ERROR, Severity.WARNING)


def lowered(workspace: Workspace, project: Project, claims: list[Claim]) -> list[Claim]:
    """`claims` are one rule's about one place. It stays loud if any of them has no excuse."""
    if not any(claim.is_loud for claim in claims):
        return claims
    from kustomize_engine.rules.framework.lowering.case import Case
    from kustomize_engine.rules.framework.lowering.kinds import excuse_for

    def judge(claim: Claim) -> Claim | None:
        verdict, said = claim.verdict, claim.verdict.said
        assert isinstance(said, Finding)
        case = Case(workspace, project, claim.entry_point, verdict.code, said, verdict.problem)
        if (excuse := excuse_for(case)) is None:
            return None
        message = _with_reason(said.message, excuse.reason) if excuse.reason else said.message
        said = replace(said, message=message, fix=said.fix if excuse.keeps_fix else None)
        quiet = verdict._replace(severity=excuse.severity, said=said)
        return Claim(quiet, claim.entry_point, verdict if excuse.only_if_old else None)

    loud = [claim for claim in claims if claim.is_loud]
    knows_effect = any(map(_tells_effect, loud))
    judged, overruled = [], []
    for claim in loud:
        if quiet := judge(claim):
            judged.append(quiet)
        elif knows_effect and _is_only_built(workspace, project, claim.entry_point):
            overruled.append(claim)
        else:
            return claims
    if worst := next((claim for claim in judged if claim.is_loud), None):
        judged = [Claim(worst.verdict, claim.entry_point, claim.verdict) for claim in loud]
    elif overruled:
        told = next(filter(_tells_effect, judged)).verdict
        judged += [Claim(told, claim.entry_point, claim.verdict) for claim in overruled]
    # The first reason is shown. That nothing deploys one build misleads where another is deployed.
    judged.sort(key=lambda claim: not isinstance(claim.entry_point, Deployment))
    return judged + [claim for claim in claims if not claim.is_loud]


def _tells_effect(claim: Claim) -> bool:
    """Whether its rule says how little the text does where Flux or Argo CD deploys it."""
    said = claim.verdict.said
    is_mild = isinstance(said, Finding) and said.mitigation != UNMITIGATED
    return is_mild and isinstance(claim.entry_point, Deployment)


def _is_only_built(workspace: Workspace, project: Project, entry_point: EntryPoint | None) -> bool:
    """Such a directory says nothing of a file that Flux or Argo CD deploys."""
    if entry_point is None or isinstance(entry_point, Deployment):
        return False
    return entry_point.directory not in applied_directories(workspace, project)


def _with_reason(message: str, reason: str) -> str:
    return f"{message.rstrip('.')}{'.' * (message[-1] != '?')} Only an info, as {reason}"
