"""Lowers an error or a warning to an info where it is true only of a build that nobody runs.

Each kind of evidence is a module with a function that gives the reason, or None.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.applying import applied_directories
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.mild import Mild
from kustomize_engine.rules.framework.new_lines import is_on_new_line
from kustomize_engine.rules.framework.report import Verdict
from kustomize_engine.rules.framework.rule import Finding, Severity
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

    judged = []
    for verdict, entry_point, _ in (claim for claim in claims if claim.is_loud):
        said = verdict.said
        assert isinstance(said, Finding)
        case = Case(workspace, project, entry_point, verdict.code, said, verdict.problem)
        if (excuse := excuse_for(case)) is None:
            return _milder(workspace, project, claims)
        message = _with_reason(said.message, excuse.reason)
        said = replace(said, message=message, fix=said.fix if excuse.keeps_fix else None)
        quiet = verdict._replace(severity=Severity.INFO, said=said)
        judged.append(Claim(quiet, entry_point, verdict if excuse.only_if_old else None))
    return judged + [claim for claim in claims if not claim.is_loud]


def _milder(workspace: Workspace, project: Project, claims: list[Claim]) -> list[Claim]:
    """As loud as the worst effect that the text has, once it is committed."""
    loud = [claim for claim in claims if claim.is_loud]
    mild = [claim.verdict.said for claim in loud if isinstance(claim.verdict.said, Mild)]
    if not mild or is_on_new_line(workspace, mild[0].span):
        return claims
    others = [claim.entry_point for claim in loud if not isinstance(claim.verdict.said, Mild)]
    is_deployed = any(isinstance(claim.entry_point, Deployment) for claim in loud)
    if others and not (is_deployed and all(_is_only_built(workspace, project, e) for e in others)):
        return claims
    said = next((one for one in mild if one.later is Severity.WARNING), mild[0])
    if said.reason:
        said = replace(said, message=_with_reason(said.message, said.reason))
    judged = [
        Claim(verdict._replace(severity=said.later, said=said), entry_point, verdict)
        for verdict, entry_point, _ in loud
    ]
    return judged + [claim for claim in claims if not claim.is_loud]


def _is_only_built(workspace: Workspace, project: Project, entry_point: EntryPoint | None) -> bool:
    """Such a directory says nothing of a file that Flux or Argo CD deploys."""
    if entry_point is None or isinstance(entry_point, Deployment):
        return False
    return entry_point.directory not in applied_directories(workspace, project)


def _with_reason(message: str, reason: str) -> str:
    return f"{message.rstrip('.')}{'.' * (message[-1] != '?')} Only an info, as {reason}"
