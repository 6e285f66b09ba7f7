"""Objects that only update some fields of what a controller has created."""

from __future__ import annotations

import os

from kustomize_engine.kubernetes.conventions import (
    CLUSTER_NAMESPACES,
    FLUX_SSA_ANNOTATION,
    PARTIAL_FILE_NAME,
)
from kustomize_engine.kubernetes.deployer_marks import has_flux_mark, sync_option
from kustomize_engine.kubernetes.workloads import LONG_RUNNING, WORKLOADS, containers
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops.declarations import file_of
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.lowering.habits import HABIT, files_with_same_finding
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.yaml.nodes import Scalar, find, walk

_CODES = ("missing-field", "missing-image")


def updates_existing(case: Case) -> Excuse | None:
    """A cluster refuses the first such object at once, so nobody goes on to commit more of them."""
    if case.code not in _CODES or case.entry_point is None or case.is_being_edited:
        return None
    if not is_committed(case.workspace, case.path):
        return None
    reason = _why_partial(case, case.entry_point)
    return Excuse(reason, only_if_old=True) if reason else None


def _why_partial(case: Case, entry_point: EntryPoint) -> str | None:
    source = case.finding.span.source  # One document. That of a real patch is no object's own.
    objects = (
        [r for r in case.build.resources if r.first.node.source is source] if case.build else []
    )
    if any(map(_has_only_metadata, objects)):
        return "it has only metadata, which it likely adds to an existing object"
    if entry_point.kind == "flux" and any(map(_is_shared_with_flux, objects)):
        return "Flux applies on the server, where this can update an existing object"
    if case.is_deployment and any(map(_runs_nothing, objects)):
        return "it has no containers, so it likely updates an existing workload"
    if case.is_deployment and any(map(_adjusts_containers, objects)):
        return "it has no selector and no image, so it likely updates an existing workload"
    if case.is_deployment and any(_is_of_another(r) and _sets_one_value(r) for r in objects):
        return "it sets one value of an object that the cluster likely has already"
    # A field of a list's item is needed by an update too.
    if not case.finding.message.endswith(" in 'spec'") or not any(map(_sets_one_value, objects)):
        return None
    count = files_with_same_finding(case)
    if count < HABIT:
        return None
    return f"{count} committed files leave it out, so they likely update existing objects"


def _has_only_metadata(resource: Resource) -> bool:
    is_bare = resource.first.node.fields.keys() <= {"apiVersion", "kind", "metadata"}
    return is_bare and any(map(resource.first.metadata_texts, ("annotations", "labels")))


def _sets_one_value(resource: Resource) -> bool:
    """Such as a claim's size. An object that says more was written to stand alone."""
    spec = find(resource.first.node, "spec")
    return spec is not None and sum(isinstance(node, Scalar) for _, node in walk(spec)) == 1


def _is_shared_with_flux(resource: Resource) -> bool:
    is_named_so = PARTIAL_FILE_NAME.search(os.path.basename(file_of(resource)))
    is_marked = FLUX_SSA_ANNOTATION in resource.metadata_texts("annotations")
    return bool(is_named_so) or is_marked


def _is_of_another(resource: Resource) -> bool:
    """It lies where the cluster's own objects do, must outlive its deployer, or is merged in."""
    root = resource.first.node
    is_kept = sync_option(root, "Prune") == "false" or has_flux_mark(root, "prune", "disabled")
    is_merged = sync_option(root, "ServerSideApply") == "true"
    is_named_so = PARTIAL_FILE_NAME.search(os.path.basename(file_of(resource))) is not None
    return resource.first.id.namespace in CLUSTER_NAMESPACES or is_kept or is_merged or is_named_so


def _adjusts_containers(resource: Resource) -> bool:
    """Nobody forgets both of these in a workload that is meant to stand alone."""
    keys = (path[-1] for path, _ in walk(resource.node) if path)
    has_neither = {"selector", "image"}.isdisjoint(keys)
    return resource.id.kind in LONG_RUNNING and has_neither and any(containers(resource.node))


def _runs_nothing(resource: Resource) -> bool:
    """A workload that is meant to stand alone has an image, however it is indented."""
    keys = (path[-1] for path, _ in walk(resource.first.node) if path)
    return resource.id.kind in WORKLOADS and {"containers", "image"}.isdisjoint(keys)
