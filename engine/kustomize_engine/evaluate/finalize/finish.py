"""The passes that run once, at the top root: hashes, name references, vars, clean-up, order."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from kustomize_engine.evaluate.finalize.name_references import follow_references
from kustomize_engine.evaluate.finalize.scopes import Scopes
from kustomize_engine.evaluate.finalize.stale_names import stale_names, with_final_names
from kustomize_engine.evaluate.finalize.variables import resolve_variables
from kustomize_engine.evaluate.load.manifests import identity_problem
from kustomize_engine.evaluate.printable import raise_if_unprintable
from kustomize_engine.evaluate.run import Run, aside_if_unparsed
from kustomize_engine.evaluate.transformers.hashes import add_hashes
from kustomize_engine.evaluate.transformers.labels import OWN_LABELS, add_pairs
from kustomize_engine.kubernetes.conventions import SOPS_CIPHERTEXT
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import EntryRole, Reference
from kustomize_engine.model.layer import Inclusion, Layer
from kustomize_engine.model.marks import ORIGIN, TRANSFORMATIONS
from kustomize_engine.model.ordering import in_order
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import as_strings, set_metadata
from kustomize_engine.workspace.decode import mapping_at, scalars_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import BuildError, failure
from kustomize_engine.workspace.tracked import Tracked, tracked
from kustomize_engine.yaml.nodes import (
    Node,
    Scalar,
    Step,
    fields_at,
    find,
    mapping,
    string,
    text_at,
)
from kustomize_engine.yaml.step_kinds import StepKind

LOCAL_CONFIG = "config.kubernetes.io/local-config"
MANAGED_BY = ("app.kubernetes.io/managed-by", "kustomize-v5.8.1")


def finish(workspace: Workspace, top: Layer, then: Callable[[Run], None] | None = None) -> Build:
    """`then` is what Flux or Argo CD does with kustomize's output."""
    with aside_if_unparsed(workspace, top.kustomization):
        return _finished(workspace, top, then)


def _finished(workspace: Workspace, top: Layer, then: Callable[[Run], None] | None) -> Build:
    spec = top.kustomization.spec
    run = Run(workspace, top.kustomization, top.context)
    run.layer.config, run.layer.variables = top.config, top.variables
    run.layer.is_complete = top.is_complete
    place = next(iter(spec.keys.values()), Scalar("", "", "", *spec.span))
    run.layer.inclusions.append(Inclusion(place, EntryRole.RESOURCE, top, top.resources))
    if not run.start_with(top.resources.blocks):
        run.add(top.resources, place.span, may_part=_may_part)
    add_hashes(run, run.lasting_step(StepKind.HASH))
    references = follow_references(
        run, run.lasting_step(StepKind.NAME_REFERENCE), Scopes(top, run.objects)
    )
    resolve_variables(run, run.lasting_step(StepKind.VARIABLES))
    if run.options.as_intended:
        _mend_stale_names(run, top, references, run.lasting_step(StepKind.CLEANUP))
    asked = {entry.text: entry for entry in scalars_at(spec, "buildMetadata")}
    if entry := asked.get("managedByLabel", place if run.options.adds_managed_by else None):
        pairs = mapping({MANAGED_BY[0]: string(MANAGED_BY[1], entry.span)}, entry.span)
        add_pairs(run, run.step(StepKind.LABELS, entry), pairs, (OWN_LABELS,))
    options = {"originAnnotations": ORIGIN, "transformerAnnotations": TRANSFORMATIONS}
    dropped = tuple(key for option, key in options.items() if option not in asked)
    identities = [resource.id for resource in run.objects] if run.objects.may_clash else []
    if len(set(identities)) < len(identities):  # kustomize cannot leave out one of two alike.
        run.refuse_clashes(place.span)
    step = run.lasting_step(StepKind.CLEANUP)
    run.apply_to_all(step, lambda resource: _cleaned(resource, dropped, step), dropped)
    if then:
        then(run)
    run.refuse_clashes(place.span)
    printed = run.objects.tracked(run.layer.notes)
    resources = printed.blocks
    with run:
        if (order := mapping_at(spec, "sortOptions")) or not run.options.keeps_order:
            resources = in_order(printed, order)
    return Build(top, run.close(resources), references)


def _may_part(one: Resource, other: Resource) -> bool:
    """Twins pass if one gets a hash, or is left out and spells its namespace otherwise."""
    is_left_out = is_local_config(one.node) or is_local_config(other.node)
    return one.marks.needs_hash or other.marks.needs_hash or (is_left_out and one.id != other.id)


def _mend_stale_names(run: Run, top: Layer, references: Tracked[Reference], step: Step) -> None:
    printed = [resource for resource in run.objects if not is_local_config(resource.node)]
    stale = stale_names(top.tracked_layers(), tracked(printed), references)
    for holder, names in groupby(stale, lambda name: name.holder):
        run.objects.replace(holder, holder.changed(step, with_final_names(holder, names)))


def is_local_config(node: Node | None) -> bool:
    """Whether an object only serves the build, and is not printed."""
    annotations = fields_at(node, "metadata", "annotations")
    return LOCAL_CONFIG in annotations and text_at(annotations[LOCAL_CONFIG]) != "false"


def _check_earlier_names(resource: Resource) -> None:
    """kustomize keeps an object's earlier names in lists that commas separate."""
    former = resource.marks.former
    for was in former:
        is_gap = not was.name and any(other.name for other in former)
        if is_gap or "," in was.name or "," in was.scope or "," in was.kind:
            key = "namespace" if "," in was.scope else "kind" if "," in was.kind else "name"
            holder = resource.node if key == "kind" else find(resource.node, "metadata")
            is_encrypted = any(text.startswith(SOPS_CIPHERTEXT) for text in was)
            flaw = "is encrypted" if is_encrypted else "is empty or has a comma"
            message = f"kustomize cannot rename or move an object whose {key} {flaw}"
            raise failure("invalid-resource", message, (find(holder, key) or resource.node).span)


def _cleaned(resource: Resource, dropped: tuple[str, ...], step: Step) -> Resource | None:
    node = resource.node
    if resource.previous and (problem := identity_problem(node)):
        raise BuildError(problem)
    _check_earlier_names(resource)
    node = as_strings(node, "annotations")
    if is_local_config(node):
        return None
    annotations = mapping_at(node, "metadata", "annotations")
    for key in dropped:
        annotations = annotations and annotations.without(key)
    annotations = annotations if fields_at(annotations) else None
    cleaned = resource.changed(step, set_metadata(node, "annotations", annotations))
    raise_if_unprintable(cleaned.note_new_keys(annotations.fields) if annotations else cleaned)
    return cleaned
