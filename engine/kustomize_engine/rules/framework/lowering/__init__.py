"""Lowers an error or a warning to an info where it is true only of a build that nobody runs.

Each kind of evidence is a module with a function that gives the reason, or None.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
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
            return claims
        message = f"{said.message.rstrip('.')}{'.' * (said.message[-1] != '?')} "
        message += f"Only an info, as {excuse.reason}"
        said = replace(said, message=message, fix=said.fix if excuse.keeps_fix else None)
        quiet = verdict._replace(severity=Severity.INFO, said=said)
        judged.append(Claim(quiet, entry_point, verdict if excuse.only_if_old else None))
    return judged + [claim for claim in claims if not claim.is_loud]
