"""Applies fixes to the workspace's buffers, each after its proof."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from kustomize_engine.edits.merging import merged
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.users import repository_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.assessment import Safety, assess, evident_doubt, plan_of
from kustomize_engine.rules.framework.batches import FEW, Batch, Candidate, batches_of
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.yaml.spans import Location

# A file takes one fix or one batch a round.
_MOST_ROUNDS = 500
# After so many batches of a kind that mostly failed, its fixes are proved one by one.
_MOST_SETBACKS = 4


class Declined(NamedTuple):
    location: Location
    title: str
    reason: str


class Fixer:
    """`texts` has the files that changed, and `originals` what they held, or None for new ones.

    `declined` has the fixes that are left, and why. `obstacle` says why a file must not be changed,
    or nothing.
    """

    def __init__(
        self,
        workspace: Workspace,
        project: Project,
        *,
        unsafe: bool,
        obstacle: Callable[[str], str] = lambda path: "",
    ) -> None:
        self.workspace = workspace
        self.project = project
        self.texts: dict[str, str] = {}
        self.originals: dict[str, str | None] = {}
        self.declined: list[Declined] = []
        self._unsafe = unsafe
        self._obstacle = obstacle
        self._buffers: dict[str, str | None] = {}
        self._groups: dict[str, set[str]] = {}
        self._reasons: dict[Hashable, str] = {}
        self._setbacks: Counter[Hashable] = Counter()

    @property
    def groups(self) -> list[set[str]]:
        """Each has files that must be saved together."""
        return list({id(group): group for group in self._groups.values()}.values())

    def run(self, diagnose: Callable[[], Iterable[Diagnostic]]) -> None:
        for _ in range(_MOST_ROUNDS):
            self.declined = []
            # Edits are made before any is applied, as applying one moves the others' text.
            planned = [
                Candidate(number, found, plan_of(self.workspace, found))
                for number, found in enumerate(diagnose())
                if found.fix and (found.fix.is_safe or self._unsafe)
            ]
            touched = self._apply_batches(planned)
            for _, found, plan in planned:
                if not plan.paths or not touched.isdisjoint(plan.paths):
                    continue
                if reason := self._reason_against(found, plan):
                    assert found.fix
                    self.declined.append(Declined(found.location, found.fix.title, reason))
                else:
                    touched |= self._apply([plan], mends=bool(found.problems))
            if not touched:
                return

    def restore(self) -> None:
        for path, text in self._buffers.items():
            self.workspace.set_buffer(path, text)

    def _apply_batches(self, planned: list[Candidate]) -> set[str]:
        touched: set[str] = set()
        hopeful = filter(self._is_hopeful, planned) if len(planned) > FEW else ()
        for members in batches_of(self.project, hopeful):
            members = [one for one in members if touched.isdisjoint(one.plan.paths)]
            if len(members) <= FEW or self._setbacks[members[0].kind] >= _MOST_SETBACKS:
                continue
            if proved := self._proved(members):
                plans = [one.plan for one in proved]
                touched |= self._apply(plans, mends=bool(proved[0].found.problems))
        return touched

    def _proved(self, members: list[Candidate]) -> list[Candidate]:
        batch = Batch(self.workspace, self.project, members, unsafe=self._unsafe)
        proved = batch.proved()
        self._setbacks[members[0].kind] += 2 * len(proved) < len(members)
        reasons = [batch.doubt or self._obstacle_to(one.plan) for one in proved]
        if not any(reasons):
            return proved
        pairs = list(zip(proved, reasons, strict=True))
        self._reasons |= {self._key(one.found): why for one, why in pairs if why}
        free = [one for one, why in pairs if not why]
        return self._proved(free) if len(free) > FEW else []

    def _obstacle_to(self, plan: Plan) -> str:
        return next(filter(None, map(self._obstacle, plan.paths)), "")

    def _is_hopeful(self, candidate: Candidate) -> bool:
        found = candidate.found
        if self._key(found) in self._reasons:
            return False
        return self._unsafe or not evident_doubt(self.workspace, self.project, found)

    def _key(self, found: Diagnostic) -> Hashable:
        """A fix is tried once for each text of its file."""
        text = content(self.workspace, found.location.path)
        return found.code, found.location, found.message, text

    def _reason_against(self, found: Diagnostic, plan: Plan) -> str:
        key = self._key(found)
        if key in self._reasons:
            return self._reasons[key] or "it did not fix the finding"
        reason = "" if self._unsafe else evident_doubt(self.workspace, self.project, found)
        if not reason:
            assessment = assess(self.workspace, self.project, found, plan)
            is_allowed = self._unsafe and assessment.safety is Safety.UNSAFE
            reason = "" if is_allowed else assessment.reason
        self._reasons[key] = reason or self._obstacle_to(plan)
        return self._reasons[key]

    def _apply(self, plans: list[Plan], *, mends: bool) -> set[str]:
        texts = merged(plans).texts(self.workspace, repository_of(self.workspace, self.project))
        for path in texts:
            old = content(self.workspace, path)
            self.originals.setdefault(path, old if isinstance(old, str) else None)
        for path, text in texts.items():
            self._buffers.setdefault(path, self.workspace.buffers.get(path))
            self.workspace.set_buffer(path, text)
        self.texts |= texts
        for paths in (plan.paths for plan in plans) if len(plans) > 1 else [texts]:
            joined = set(paths).union(*(self._groups.pop(path, ()) for path in paths))
            self._groups |= dict.fromkeys(joined, joined)
        if mends:  # That failure may be why others had no proof.
            self._reasons = {key: why for key, why in self._reasons.items() if not why}
        return set(texts)
