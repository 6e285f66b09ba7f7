"""What a finding's fix would really do, whatever its rule claims."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from kustomize_engine.edits.comments import keeping_comments
from kustomize_engine.edits.components import is_component
from kustomize_engine.edits.effects import STILL_BUILDS
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import Proof, gap_in, prove
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within

# How many objects may be built again for fixes that nobody has asked to apply.
_FREE_OBJECTS = 2000
_SETTING_UP = 10  # What any trial costs, in objects.


class Safety(Enum):
    SAFE = "safe"  # Proved to change no output.
    UNSAFE = "unsafe"  # May change output, and was not seen to break a build.
    DECLINED = "declined"  # Was seen not to do what it claims.
    UNTRIED = "untried"  # Claims to be safe, and is proved only when it is applied.


class Assessment(NamedTuple):
    safety: Safety
    proof: Proof = Proof()

    @property
    def reason(self) -> str:
        """Why it is not safe, where that was found out."""
        return self.proof.harm or self.proof.change or self.proof.doubt


def plan_of(workspace: Workspace, found: Diagnostic) -> Plan:
    return Plan(keeping_comments(workspace, found.fix.edits() if found.fix else ()))


def assess(workspace: Workspace, project: Project, found: Diagnostic, plan: Plan) -> Assessment:
    if not all(is_within(path, project.root) for path in plan.paths):
        return Assessment(Safety.DECLINED, Proof(harm="it edits a file outside this project"))
    proof = prove(workspace, project, plan, STILL_BUILDS._replace(mends=bool(found.problems)))
    claims_safety = found.fix is not None and found.fix.is_safe
    if proof.harm or (claims_safety and proof.change and not found.problems):
        return Assessment(Safety.DECLINED, proof)
    is_safe = claims_safety and proof.holds and not proof.change
    return Assessment(Safety.SAFE if is_safe else Safety.UNSAFE, proof)


def cost_of(workspace: Workspace, project: Project, path: str) -> int:
    """About how many objects a proof of an edit to a file builds again."""
    return sum(len(b.resources) + len(b.layers) for _, b in builds_using(workspace, project, path))


def evident_doubt(workspace: Workspace, project: Project, found: Diagnostic) -> str:
    """One that the builds at hand already show, so that no trial could prove the fix."""
    builds = () if found.problems else builds_using(workspace, project, found.location.path)
    whole = (pair for pair in builds if not is_component(workspace, pair[0].directory))
    return next(filter(None, (gap_in(project, *pair) for pair in whole)), "")


def assess_cheapest(
    workspace: Workspace, findings: Sequence[tuple[Project, Diagnostic]]
) -> list[Assessment]:
    """One for each finding, for a report. Only claims of safety are checked, and only so many."""
    result = [Assessment(Safety.UNSAFE)] * len(findings)
    costs = []
    for at, (project, found) in enumerate(findings):
        if not (found.fix and found.fix.is_safe):
            continue
        if doubt := evident_doubt(workspace, project, found):
            result[at] = Assessment(Safety.UNSAFE, Proof(doubt=doubt))
        else:
            costs.append((cost_of(workspace, project, found.location.path) + _SETTING_UP, at))
    spent = 0
    for cost, at in sorted(costs):
        project, found = findings[at]
        spent += cost
        if spent > _FREE_OBJECTS:
            result[at] = Assessment(Safety.UNTRIED)
        else:
            result[at] = assess(workspace, project, found, plan_of(workspace, found))
    return result
