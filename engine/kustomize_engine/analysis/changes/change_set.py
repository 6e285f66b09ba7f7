"""What a change creates, alters and deletes in a cluster, for each entry point."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from kustomize_engine.analysis.changes.identity import Identity, objects_by_identity
from kustomize_engine.analysis.changes.owners import Owner, OwnerPair, owner_pairs
from kustomize_engine.analysis.pairing import Difference, changes, pair_up
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.deployments import Deployment, resource_sets_in
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.problems import Unknown


class ChangeKind(Enum):
    CREATED = "created"
    CHANGED = "changed"
    DELETED = "deleted"


class Gap(Enum):
    """Why a change set may lack something."""

    FAILS_NOW = "the build fails now"
    FAILED_THEN = "the build failed then"
    ANOTHER_FAILS = "objects that are gone may belong to a build that fails"
    UNKNOWN_NOW = "objects that are gone may come from a part that cannot be rendered"


@dataclass(eq=False)
class ObjectChange:
    """Values are real ones: show them only through `analysis/masking.py`, with their own build.

    With `has_moved`, another entry point of the cluster owns it now, and `fields` may be empty.
    The `successor` of a deleted object is the created one that its text gives now, under another
    name, namespace or hash.
    """

    identity: Identity
    old: Resource | None
    new: Resource | None
    old_owner: Owner | None
    new_owner: Owner | None
    has_moved: bool = False
    successor: ObjectChange | None = None

    @property
    def kind(self) -> ChangeKind:
        if self.old and self.new:
            return ChangeKind.CHANGED
        return ChangeKind.CREATED if self.new else ChangeKind.DELETED

    @cached_property
    def fields(self) -> list[Difference]:
        """The deepest places that differ, of an object that both sides have."""
        return list(changes(self.old.node, self.new.node)) if self.old and self.new else []


@dataclass(eq=False)
class ChangeSet:
    """Of one entry point. An object that moved is told once, with the owner that gained it.

    `workspace` and `project` are today's.
    """

    workspace: Workspace
    project: Project
    past: Revision
    owners: OwnerPair
    objects: list[ObjectChange] = field(default_factory=list)
    gap: Gap | None = None

    def of_kind(self, kind: ChangeKind) -> list[ObjectChange]:
        return [change for change in self.objects if change.kind is kind]


def change_sets(past: Revision, project: Project) -> Iterator[ChangeSet]:
    """Of each entry point whose inputs differ. It builds them all."""
    for pair in owner_pairs(past.original, past, project):
        if pair.differs:
            yield change_set(past.original, past, project, pair)


@memoised
def change_set(
    workspace: Workspace, past: Revision, project: Project, pair: OwnerPair
) -> ChangeSet:
    """A build that fails tells nothing, unless it fails in the same way on both sides."""
    found = ChangeSet(workspace, project, past, pair)
    if not pair.differs:
        return found
    old, new = (owner.build if owner else None for owner in pair)
    if _errors(new) != _errors(old):
        found.gap = Gap.FAILS_NOW if _errors(new) - _errors(old) else Gap.FAILED_THEN
        return found
    before, after = _objects(pair.old), _objects(pair.new)
    created, deleted = [], []
    for identity, resource in after.items():
        change = ObjectChange(identity, before.get(identity), resource, pair.old, pair.new)
        if change.old is None:
            change.old_owner = None
            created.append(change)
        elif change.old is not resource and change.fields:
            found.objects.append(change)
    for identity, resource in before.items():
        if identity not in after:
            deleted.append(ObjectChange(identity, resource, None, pair.old, None))
    for at, successor in pair_up(deleted, created, _ORIGINS).items():
        deleted[at].successor = created[successor]
    _add_unmatched(found, created, deleted)
    return found


def _add_unmatched(found: ChangeSet, new: list[ObjectChange], gone: list[ObjectChange]) -> None:
    """The rest of the cluster may have had what is new here, or have what is gone."""
    rehashed = {
        one for change in gone if _is_rehashed(change) for one in (change, change.successor)
    }
    peers = _peers(found) if len(rehashed) < len(new) + len(gone) else []
    for change in new:
        losers = (p for p in peers if change.identity not in _objects(p.new) and not _fails_anew(p))
        former = next((p.old for p in losers if change.identity in _objects(p.old)), None)
        if former:
            change.old, change.old_owner = _objects(former)[change.identity], former
            change.has_moved = True
        found.objects.append(change)
    if gone and (gap := _doubt_about_deletions(found, peers)):
        found.gap = gap
        return
    for change in gone:
        keepers = [peer for peer in peers if change.identity in _objects(peer.new)]
        if any(change.identity not in _objects(keeper.old) for keeper in keepers):
            continue
        if keeper := next((k for k in keepers if _shares_home(k, found.owners)), None):
            change.new, change.new_owner = _objects(keeper.new)[change.identity], keeper.new
            change.has_moved, change.successor = True, None
        found.objects.append(change)


def _is_rehashed(change: ObjectChange) -> bool:
    return bool(change.successor and change.old and change.old.marks.needs_hash)


def _objects(owner: Owner | None) -> dict[Identity, Resource]:
    return objects_by_identity(owner.build) if owner else {}


def _peers(found: ChangeSet) -> list[OwnerPair]:
    """Applications that are declared in different directories can still share a cluster."""
    own = found.owners

    def is_argo_beside(other: OwnerPair) -> bool:
        kinds = {pair.latest.entry_point.kind for pair in (own, other)}
        return kinds == {"argocd"} and other.latest.destination[1] == own.latest.destination[1]

    every = owner_pairs(found.workspace, found.past, found.project)
    return [p for p in every if p != own and (_shares_home(p, own) or is_argo_beside(p))]


def _shares_home(one: OwnerPair, other: OwnerPair) -> bool:
    return any(a.destination == b.destination for a in one if a for b in other if b)


def _doubt_about_deletions(found: ChangeSet, peers: list[OwnerPair]) -> Gap | None:
    old, new = found.owners
    assert old is not None
    if any(map(_fails_anew, peers)):
        return Gap.ANOTHER_FAILS
    if new:
        return Gap.UNKNOWN_NOW if _unknowns(new.build) - _unknowns(old.build) else None
    if not isinstance(old.entry_point, Deployment):
        return None
    if _cannot_be_declared(found, old.entry_point):
        return Gap.ANOTHER_FAILS
    # It is still declared, with a source that is not this repository.
    every = owner_pairs(found.workspace, found.past, found.project)
    is_known = any(pair.new and pair.new.entry_point.id == old.entry_point.id for pair in every)
    is_declared = not is_known and old.entry_point.declaration(found.workspace)
    return Gap.UNKNOWN_NOW if is_declared else None


def _cannot_be_declared(found: ChangeSet, gone: Deployment) -> bool:
    """Whether it only seems gone, as what declares it has a mistake."""
    workspace = found.workspace
    declaration = gone.declaration(found.past)
    if declaration and (maker := declaration.maker):
        sets = resource_sets_in(workspace, gone.project, gone.holder).items()
        if any(made.unknowns or made.problems for each, made in sets if each.id == maker.id):
            return True
    for holder in gone.holders():
        if not isinstance(holder, EntryPoint):
            if any(one.error for path in holder.files for one in documents(workspace, path)):
                return True
        elif isinstance(holder, Deployment) or kustomization_in(workspace, holder.directory):
            now, then = build_of(workspace, holder), build_of(found.past, holder)
            if _errors(now) - _errors(then):
                return True
    return False


def _fails_anew(pair: OwnerPair) -> bool:
    errors = _errors(pair.new.build) if pair.new else set()
    return bool(errors and errors - _errors(pair.old.build if pair.old else None))


def _errors(build: Build | None) -> set[tuple[str, str]]:
    problems = (p for layer in (build.layers if build else ()) for p in layer.problems)
    return {(p.code, p.span.text) for p in problems if not isinstance(p, Unknown)}


def _unknowns(build: Build) -> set[tuple[str, str]]:
    problems = (problem for layer in build.layers for problem in layer.problems)
    return {(p.code, p.message) for p in problems if isinstance(p, Unknown)}


def _origin(key: Callable[[Resource], Hashable]) -> Callable[[ObjectChange], Hashable]:
    def of(change: ObjectChange) -> Hashable:
        resource = change.old or change.new
        assert resource is not None
        return *change.identity[:2], key(resource.first)

    return of


_ORIGINS = (
    _origin(lambda first: (first.span.path, first.id.namespace, first.id.name)),
    _origin(lambda first: first.id.name),
    _origin(lambda first: first.span.path),
)
