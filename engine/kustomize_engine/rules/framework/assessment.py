"""What a finding's fix would really do, whatever its rule claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache, partial
from typing import NamedTuple

from kustomize_engine.edits.comments import keeping_comments
from kustomize_engine.edits.components import is_component
from kustomize_engine.edits.computed_text import changes_action
from kustomize_engine.edits.effects import STILL_BUILDS
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import Proof, gap_in, prove
from kustomize_engine.model.build import Build
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.batches import FEW, Batch, Candidate, batches_of, partings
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
    edits = keeping_comments(workspace, found.fix.edits() if found.fix else ())
    return Plan(() if changes_action(workspace, edits) else edits)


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
    return sum(_size(build) for _, build in builds_using(workspace, project, path))


def _size(build: Build) -> int:
    return len(build.resources) + len(build.layers)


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
    claims: dict[Project, dict[int, Diagnostic]] = {}
    for at, (project, found) in enumerate(findings):
        if not (found.fix and found.fix.is_safe):
            continue
        if doubt := evident_doubt(workspace, project, found):
            result[at] = Assessment(Safety.UNSAFE, Proof(doubt=doubt))
        else:
            claims.setdefault(project, {})[at] = found
    costs = []
    for project, own in claims.items():
        for at, assessment in list(_assess_batches(workspace, project, own)):
            result[at] = assessment
            del own[at]
        cost_in = cache(partial(cost_of, workspace, project))
        costs += [(cost_in(found.location.path) + _SETTING_UP, at) for at, found in own.items()]
    spent = 0
    for cost, at in sorted(costs):
        project, found = findings[at]
        spent += cost
        if spent > _FREE_OBJECTS:
            result[at] = Assessment(Safety.UNTRIED)
        else:
            result[at] = assess(workspace, project, found, plan_of(workspace, found))
    return result


def _assess_batches(
    workspace: Workspace, project: Project, claims: dict[int, Diagnostic]
) -> Iterator[tuple[int, Assessment]]:
    """A batch that fails is not searched for the cause, as that may take a trial for each fix."""
    if len(claims) <= FEW:
        return
    left = {at: Candidate(at, found, plan_of(workspace, found)) for at, found in claims.items()}
    for _ in range(FEW):
        for members in batches_of(project, list(left.values())):
            for one in members:
                del left[one.number]
            if not _is_cheap(workspace, project, members):
                continue
            if (batch := Batch(workspace, project, members, unsafe=False)).holds():
                safety = Safety.UNSAFE if batch.doubt else Safety.SAFE
                assessment = Assessment(safety, Proof(doubt=batch.doubt))
                yield from ((one.number, assessment) for one in members)


def _is_cheap(workspace: Workspace, project: Project, members: list[Candidate]) -> bool:
    """Whether its trials build fewer objects than merely setting up one for each fix would cost."""
    paths = [one.found.location.path for one in members]
    users = {path: dict(builds_using(workspace, project, path)) for path in set(paths)}
    objects = sum(map(_size, {b for builds in users.values() for b in builds.values()}))
    # A parting has half of the fixes, and builds only what those change.
    return objects * (1 + len(partings([users[p] for p in paths])) / 2) <= _SETTING_UP * len(paths)
