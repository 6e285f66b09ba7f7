"""Proves many fixes of one kind with a few trials.

One trial has all of them. That alone would pass two that cancel each other, so for any two that
share a build, a further trial has the first without the second, and another the reverse. Twelve
such trials part 924 fixes, and fourteen 3,432. Fixes that share no build need no parting.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import combinations, count
from math import comb
from typing import NamedTuple

from kustomize_engine.edits.effects import STILL_BUILDS, certain_failures, failures
from kustomize_engine.edits.merging import mergeable, merged
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import Proof, Rebuilt, prove
from kustomize_engine.edits.users import User, users_by_file, with_unlisted_components
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic, diagnostics_for
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.workspace.problems import Problem

# So many are proved one by one. Above all, that goes for the migrations of one kustomization.
FEW = 8


class Candidate(NamedTuple):
    """`number` is its place among the findings."""

    number: int
    found: Diagnostic
    plan: Plan

    @property
    def kind(self) -> Hashable:
        """Fixes of one kind must meet the same conditions."""
        return self.found.code, self.claims_safety, bool(self.found.problems)

    @property
    def claims_safety(self) -> bool:
        return self.found.fix is not None and self.found.fix.is_safe


def batches_of(project: Project, candidates: Iterable[Candidate]) -> list[list[Candidate]]:
    """Of a file with a few fixes only the first, and of one with many all of their kind."""
    fit = [one for one in candidates if _is_fit(project, one.plan)]
    crowds = Counter((path, one.kind) for one in fit for path in one.plan.paths)
    firsts: dict[str, Candidate] = {}
    by_kind: dict[Hashable, list[Candidate]] = {}
    for one in fit:
        is_crowded = all(crowds[path, one.kind] > FEW for path in one.plan.paths)
        ahead = [firsts.setdefault(path, one) for path in one.plan.paths]
        if is_crowded or all(first is one for first in ahead):
            by_kind.setdefault(one.kind, []).append(one)
    apart = ([some[at] for at in mergeable([c.plan for c in some])] for some in by_kind.values())
    return [batch for batch in apart if len(batch) > FEW]


def _is_fit(project: Project, plan: Plan) -> bool:
    is_inside = all(is_within(path, project.root) for path in plan.paths)
    return is_inside and bool(plan.edits) and plan.is_in_place


def partings(builds: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """The trials that part any two fixes with a build in common, given the builds of each.

    Such fixes get different sets of equally many trials, so neither set contains the other.
    """
    taken: dict[Hashable, int] = {}
    ranks = []
    for own in map(list, builds):
        ranks.append(max((taken.get(build, 0) for build in own), default=0))
        taken |= dict.fromkeys(own, ranks[-1] + 1)
    needed = max(ranks) + 1
    size = next(size for size in count() if comb(size, size // 2) >= needed)
    sets = list(combinations(range(size), size // 2))
    return [[at for at, rank in enumerate(ranks) if trial in sets[rank]] for trial in range(size)]


class Batch:
    """Fixes of one kind. With `unsafe`, each need only do what it claims, and not be safe."""

    def __init__(
        self, workspace: Workspace, project: Project, members: list[Candidate], *, unsafe: bool
    ) -> None:
        self._workspace, self._project, self._members = workspace, project, members
        self._unsafe = unsafe
        self._claims_safety = members[0].claims_safety
        self._mends = bool(members[0].found.problems)
        self._users = _users_by_paths(workspace, project, members)
        self._is_entangled = False

    @cached_property
    def doubt(self) -> str:
        """What keeps each from being safe, where they all edit the same files."""
        first, *others = self._members
        if self._unsafe or any(one.plan.paths != first.plan.paths for one in others):
            return ""
        return self._proof([first], []).doubt

    def holds(self) -> bool:
        return self._failing(self._members) is None

    def proved(self) -> list[Candidate]:
        """The members that are left once those which fail a trial are out."""
        members = self._members
        while failing := self._failing(members):
            members = self._without_culprits(members, failing)
            if self._is_entangled or len(members) <= FEW:
                return []
        return members

    def _failing(self, members: list[Candidate]) -> list[Candidate] | None:
        if not self._passes(members):
            return members
        for places in map(set, partings([self._roots(one) for one in members])):
            tried = [one for at, one in enumerate(members) if at in places]
            spared = [one for at, one in enumerate(members) if at not in places]
            if tried and not self._passes(tried, spared):
                return tried
        return None

    def _without_culprits(
        self, members: list[Candidate], failing: list[Candidate]
    ) -> list[Candidate]:
        """Where some fail only together, their order matters, so the batch ends before that."""
        culprits: set[int] = set()
        end, pending, has_hope = members[-1].number + 1, [failing], False
        while pending and not self._is_entangled:
            if len(culprits) > FEW and not has_hope:  # Halving would take two trials for each.
                return []
            some = pending.pop()
            first, second = some[: len(some) // 2], some[len(some) // 2 :]
            if not first:
                culprits.add(some[0].number)
            elif halves := [half for half in (first, second) if not self._passes(half)]:
                pending += halves
                has_hope |= len(halves) == 1
            else:
                has_hope = True
                end = min(end, second[0].number)
        return [one for one in members if one.number < end and one.number not in culprits]

    def _passes(self, tried: list[Candidate], spared: Sequence[Candidate] = ()) -> bool:
        proof = self._proof(tried, spared)
        if proof.harm:
            return False
        if self._unsafe:
            return not (proof.change and self._claims_safety and not self._mends)
        return not proof.change and proof.doubt == self.doubt

    def _proof(self, tried: list[Candidate], spared: Sequence[Candidate]) -> Proof:
        self._workspace.checkpoint()
        plan = merged(one.plan for one in tried)
        owed = self._owed(tried) if self._mends and not self._unsafe else {}

        def witness(rebuilt: Rebuilt) -> str:
            if self._mends and not _mends_each(rebuilt, owed):
                return "not each mends its own failure and no more"
            self._is_entangled |= not (
                _still_fail(rebuilt, spared) if self._mends else self._still_found(plan, spared)
            )
            return "one settles the finding of another" if self._is_entangled else ""

        effect = STILL_BUILDS._replace(mends=self._mends)
        users = (user for one in tried for user in self._users[tuple(one.plan.paths)])
        return prove(self._workspace, self._project, plan, effect, witness=witness, also=users)

    def _roots(self, one: Candidate) -> set[EntryPoint]:
        return {user.root for user in self._users[tuple(one.plan.paths)]}

    def _owed(self, tried: list[Candidate]) -> dict[EntryPoint, list[Problem | None]]:
        """For each build, the failure that each fix of its files stands for there."""
        owed: dict[EntryPoint, list[Problem | None]] = {}
        for one in tried:
            for root in self._roots(one):
                owed.setdefault(root, []).append(one.found.problems.get(root))
        return owed

    def _still_found(self, plan: Plan, spared: Sequence[Candidate]) -> bool:
        """Only a fix that changes a build can make another in its file needless."""
        if self._claims_safety:
            return True
        edited = set(plan.paths)
        beside = [one.found for one in spared if not edited.isdisjoint(one.plan.paths)]
        paths = {found.location.path for found in beside}
        now = (d for path in paths for d in diagnostics_for(self._workspace, self._project, path))
        return Counter(map(_offer, beside)) <= Counter(map(_offer, now))


def _users_by_paths(
    workspace: Workspace, project: Project, members: list[Candidate]
) -> dict[tuple[str, ...], list[User]]:
    """The builds on which each fix would be tried alone. They decide where a component fits."""
    edited = {tuple(one.plan.paths) for one in members}
    by_file = users_by_file(workspace, project, {path for paths in edited for path in paths})
    return {
        paths: with_unlisted_components(workspace, project, [u for p in paths for u in by_file[p]])
        for paths in edited
    }


def _offer(found: Diagnostic) -> Hashable:
    return found.code, found.location.path, found.fix and found.fix.title


def _mends_each(rebuilt: Rebuilt, owed: dict[EntryPoint, list[Problem | None]]) -> bool:
    """A failure that goes excuses much. It must not excuse the other fixes of a trial."""
    for user, after in rebuilt:
        if user.is_part and failures(user.build):
            continue
        old, new = (_tally(failures(build)) for build in (user.build, after))
        if not new <= old:
            return False
        if old and (own := owed.get(user.root)):
            gone = _tally(certain_failures(user.build)) - new
            if not (all(own) and _tally(filter(None, own)) <= gone):
                return False
    return True


def _still_fail(rebuilt: Rebuilt, spared: Sequence[Candidate]) -> bool:
    own: dict[EntryPoint, list[Problem]] = {}
    for root, problem in (pair for one in spared for pair in one.found.problems.items()):
        own.setdefault(root, []).append(problem)
    return all(_tally(own.get(user.root, ())) <= _tally(after.problems) for user, after in rebuilt)


def _tally(problems: Iterable[Problem]) -> Counter[tuple[str, str]]:
    return Counter((problem.code, problem.message) for problem in problems)
