"""What becomes of an object that its owner no longer renders.

A deployer reads an object's opt-outs in the cluster, so they count as they stood before the change.
"""

from __future__ import annotations

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from kustomize_engine.analysis.changes.applying import declaration_of
from kustomize_engine.analysis.changes.change_set import ChangeSet
from kustomize_engine.analysis.changes.owners import Owner, owner_pairs
from kustomize_engine.analysis.validation.definitions import CRD
from kustomize_engine.kubernetes.deployer_marks import (
    FLUX_PREFIX,
    SYNC_OPTIONS,
    annotation_words,
    has_flux_mark,
    hook_phases,
    is_ignored_by_flux,
    sync_option,
)
from kustomize_engine.kubernetes.workloads import is_set
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    OPERATOR,
    is_argo,
    is_flux,
    is_resource_set,
)
from kustomize_engine.project.gitops.deployments import Deployment, objects_of
from kustomize_engine.yaml.nodes import Mapping, find, items_at, text_at

_CASCADE = "resources-finalizer.argocd.argoproj.io"
_FLUX_OPT_OUT = f"'{FLUX_PREFIX}prune: disabled' on it"


class Disposal(Enum):
    DELETED = auto()
    LEFT = auto()
    """It stays until somebody prunes or deletes it."""
    KEPT = auto()
    """It was marked to stay."""


class Fate(NamedTuple):
    """`how` goes on from the verb. `opt_out` would keep the object, were it deployed first."""

    disposal: Disposal
    how: str
    opt_out: str = ""


def fate_of(found: ChangeSet, owner: Owner, root: Mapping, ending: Collection[Owner] = ()) -> Fate:
    """`owner` is of the revision, and rendered `root` then. The `ending` count as removed."""
    entry_point, declared = owner.entry_point, declaration_of(owner)
    if not isinstance(entry_point, Deployment) or declared is None:
        return Fate(Disposal.LEFT, "as no known deployer prunes it")
    by_flux = isinstance(entry_point, FluxKustomization)
    pairs = owner_pairs(found.workspace, found.past, found.project)
    today = declaration_of(next((pair.new for pair in pairs if pair.old == owner), None))
    if today is not None and owner not in ending:
        return (_pruned_by_flux if by_flux else _pruned_by_argo)(root, declared, today)
    label = f"{entry_point.name.kind}/{entry_point.name.shown[1]}"
    if owner not in ending and _is_redirected(found, owner, entry_point):
        return Fate(Disposal.LEFT, f"as {label} now deploys to another cluster")
    own = _fate_of_owner(found, owner, entry_point, ending)
    if own and own.disposal is not Disposal.DELETED:
        return Fate(own.disposal, f"as {label} is not pruned")
    fate = _ended_by_flux(root, declared) if by_flux else _ended_by_argo(owner, entry_point, root)
    if fate.disposal is Disposal.DELETED:
        return fate._replace(how=f"with {label}" if own else f"once {label} is deleted")
    return fate


def declared_by(found: ChangeSet, resource: Resource) -> list[Owner]:
    """The owners of the revision that a declaration or a set made, and theirs in turn."""

    def is_below(entry_point: object) -> bool:
        if not isinstance(entry_point, Deployment):
            return False
        declaration = entry_point.declaration(found.past)
        own = (declaration.resource, declaration.maker) if declaration else ()
        return resource in own or is_below(entry_point.holder)

    if not (is_flux(resource) or is_argo(resource) or is_resource_set(resource)):
        return []
    pairs = owner_pairs(found.workspace, found.past, found.project)
    return [pair.old for pair in pairs if pair.old and is_below(pair.old.entry_point)]


def _is_redirected(found: ChangeSet, owner: Owner, gone: Deployment) -> bool:
    """Whether it is still declared, for another cluster. It never looks at the old one again."""
    home, cluster = owner.destination
    pairs = owner_pairs(found.workspace, found.past, found.project)
    return any(
        new.destination[0] == home and new.destination[1] != cluster
        for old, new in pairs
        if new and not old and isinstance(new.entry_point, Deployment)
        if new.entry_point.name[:3] == gone.name[:3]
    )


def _fate_of_owner(
    found: ChangeSet, owner: Owner, gone: Deployment, ending: Collection[Owner]
) -> Fate | None:
    """None where it is not known what applies the declaration."""
    declaration = gone.declaration(owner.workspace)
    assert declaration is not None
    written = declaration.resource
    is_generated = declaration.node is not written.node
    if declaration.maker:
        if written.metadata_texts("annotations").get(f"{OPERATOR}/prune") == "disabled":
            return Fate(Disposal.KEPT, "")
        written = declaration.maker
        if owner not in ending and _is_still_declared(found, gone, written):
            return Fate(Disposal.DELETED, "")
    if is_generated and owner not in ending and _is_still_declared(found, gone, written):
        policy = text_at(written.node, "spec", "syncPolicy", "applicationsSync")
        return Fate(Disposal.KEPT if policy.startswith("create-") else Disposal.DELETED, "")
    if not isinstance(gone.holder, Deployment):
        # Flux's first Kustomization deploys itself, and only fails once its directory is gone.
        is_kept = gone.name.name == BOOTSTRAP or _was_a_copy(found, gone)
        return Fate(Disposal.KEPT, "") if is_kept else None
    return fate_of(found, owner._replace(entry_point=gone.holder), written.node, ending)


def _was_a_copy(found: ChangeSet, gone: Deployment) -> bool:
    """Whether a file that nothing lists only repeated an Application that is still declared."""
    if isinstance(gone, FluxKustomization) or isinstance(gone.holder, EntryPoint):
        return False
    pairs = owner_pairs(found.workspace, found.past, found.project)
    today = (pair.new.entry_point for pair in pairs if pair.new)
    namesakes = (e for e in today if isinstance(e, Deployment) and e.name.name == gone.name.name)
    return any(one.directory == gone.directory for one in namesakes)


def _is_still_declared(found: ChangeSet, gone: Deployment, maker: Resource) -> bool:
    """Whether the ApplicationSet or ResourceSet remains, and only makes one less."""
    today = objects_of(found.workspace, gone.holder)
    return any(one.label == maker.label for one in today)


def _is_kept_by_flux(root: Mapping) -> bool:
    return has_flux_mark(root, "prune", "disabled") or is_ignored_by_flux(root)


def _pruned_by_flux(root: Mapping, then: Mapping, now: Mapping) -> Fate:
    """It may see the new revision before its own new spec, so that either can prune."""
    if _is_kept_by_flux(root):
        return Fate(Disposal.KEPT, "as it opted out of pruning")
    if any(text_at(side, "spec", "prune") == "true" for side in (then, now)):
        return Fate(Disposal.DELETED, "by Flux's pruning", _FLUX_OPT_OUT)
    return Fate(Disposal.LEFT, "as 'prune' is off")


def _ended_by_flux(root: Mapping, declared: Mapping) -> Fate:
    policy = text_at(declared, "spec", "deletionPolicy") or "MirrorPrune"
    if _is_kept_by_flux(root) or policy == "Orphan":
        return Fate(Disposal.KEPT, "as it opted out of pruning")
    if text_at(declared, "spec", "suspend") == "true":
        return Fate(Disposal.KEPT, "as its Kustomization was suspended")
    if policy == "MirrorPrune" and text_at(declared, "spec", "prune") != "true":
        return Fate(Disposal.LEFT, "as 'prune' is off")
    return Fate(Disposal.DELETED, "", "'deletionPolicy: Orphan' in the Kustomization")


def _pruned_by_argo(root: Mapping, then: Mapping, now: Mapping) -> Fate:
    options = {sync_option(root, "Prune", side) for side in (then, now)}
    if options == {"false"} or hook_phases(root):
        return Fate(Disposal.KEPT, "as it opted out of pruning")
    if options == {"confirm"}:
        return Fate(Disposal.LEFT, "until somebody confirms its pruning")
    if any(map(_prunes_by_itself, (then, now))):
        opt_out = f"'{SYNC_OPTIONS}: Prune=false' on it"
        return Fate(Disposal.DELETED, "by Argo CD's pruning", opt_out)
    return Fate(Disposal.LEFT, "until somebody syncs with pruning")


def _prunes_by_itself(application: Mapping) -> bool:
    automated = find(application, "spec", "syncPolicy", "automated")
    is_on = is_set(automated) and text_at(automated, "enabled") != "false"
    return is_on and text_at(automated, "prune") == "true"


def _ended_by_argo(owner: Owner, gone: Deployment, root: Mapping) -> Fate:
    declaration = gone.declaration(owner.workspace)
    assert declaration is not None
    application, written = declaration.node, declaration.resource.node
    finalizers = [*map(text_at, items_at(application, "metadata", "finalizers"))]
    if application is not written and not finalizers:
        preserves = text_at(written, "spec", "syncPolicy", "preserveResourcesOnDeletion")
        finalizers = [] if preserves == "true" else [_CASCADE]
    option = sync_option(root, "Delete", application)
    if option == "false" or "keep" in annotation_words(root, "helm.sh/resource-policy"):
        return Fate(Disposal.KEPT, "as it opted out of deletion")
    if not any(name.startswith(_CASCADE) for name in finalizers):
        return Fate(Disposal.LEFT, "as its Application has no finalizer")
    if text_at(root, "kind") == CRD:
        return Fate(Disposal.KEPT, "as Argo CD deletes no CRD with its Application")
    if option == "confirm":
        return Fate(Disposal.LEFT, "until somebody confirms its deletion")
    return Fate(Disposal.DELETED, "", f"'{SYNC_OPTIONS}: Delete=false' on it")
