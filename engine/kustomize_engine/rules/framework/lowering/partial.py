"""Objects that only update some fields of what a controller has created."""

from __future__ import annotations

import os

from kustomize_engine.kubernetes.conventions import FLUX_SSA_ANNOTATION, PARTIAL_FILE_NAME
from kustomize_engine.kubernetes.workloads import WORKLOADS
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.declarations import file_of
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.rules.framework.lowering.habits import HABIT, files_with_same_finding
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.yaml.nodes import Scalar, find, walk

_CODE = "missing-field"


def updates_existing(case: Case) -> Excuse | None:
    """A cluster refuses the first such object at once, so nobody goes on to commit more of them."""
    if case.code != _CODE or case.entry_point is None or case.is_being_edited:
        return None
    if not is_committed(case.workspace, case.path):
        return None
    source = case.finding.span.source  # One document. That of a real patch is no object's own.
    objects = (
        [r for r in case.build.resources if r.first.node.source is source] if case.build else []
    )
    if any(map(_has_only_metadata, objects)):
        return Excuse("it has only metadata, which it likely adds to an existing object")
    if case.entry_point.kind == "flux" and any(map(_is_shared_with_flux, objects)):
        return Excuse("Flux applies on the server, where this can update an existing object")
    if case.is_deployment and any(map(_runs_nothing, objects)):
        return Excuse("it has no containers, so it likely updates an existing workload")
    # A field of a list's item is needed by an update too.
    if not case.finding.message.endswith(" in 'spec'") or not any(map(_sets_one_value, objects)):
        return None
    count = files_with_same_finding(case)
    if count < HABIT:
        return None
    return Excuse(f"{count} committed files leave it out, so they likely update existing objects")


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


def _runs_nothing(resource: Resource) -> bool:
    """A workload that is meant to stand alone has an image, however it is indented."""
    keys = (path[-1] for path, _ in walk(resource.first.node) if path)
    return resource.id.kind in WORKLOADS and {"containers", "image"}.isdisjoint(keys)
