"""What the API server refuses of an entry point's objects, beyond their schemas."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from kustomize_engine.analysis.validation.builds import InvalidObject, builtin_kind, validation_of
from kustomize_engine.analysis.validation.builtin.kinds import metadata_refusals, refusals_on_create
from kustomize_engine.analysis.validation.builtin.server_side_apply import (
    is_applied_server_side,
    repeated_keys,
)
from kustomize_engine.analysis.validation.builtin.values import Refusal
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Mapping, Path, text_at
from kustomize_schemas.kubernetes import Release

Validator: TypeAlias = Callable[[Mapping], list[Refusal]]


class RefusedObject(NamedTuple):
    """`validator` gave the refusals, and can be asked about the object's earlier versions."""

    resource: Resource
    refusals: list[Refusal]
    validator: Validator


@memoised
def refused_objects(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> list[RefusedObject]:
    validation = validation_of(workspace, project, entry_point)
    invalid = {one.resource: one for one in validation.invalid}
    on_create, on_apply, on_custom = _validators(validation.release)

    def refused(resource: Resource, validator: Validator) -> RefusedObject | None:
        def validate(_: Resource) -> list[Refusal]:
            workspace.checkpoint()
            return _news(validator(resource.node), invalid.get(resource))

        refusals = resource.derived(validator, validate)
        return RefusedObject(resource, refusals, validator) if refusals else None

    def if_builtin(resource: Resource, validator: Validator) -> RefusedObject | None:
        return refused(resource, validator) if builtin_kind(resource, validation.release) else None

    def if_served(
        resource: Resource, validator: Validator, kinds: set[tuple[str, str]]
    ) -> RefusedObject | None:
        is_served = (resource.id.group, resource.id.kind) in kinds
        return refused(resource, validator) if is_served else None

    objects = build_of(workspace, entry_point).tracked_resources
    found = [*objects.pick(if_builtin, on_create, name="on create")]
    found += validation.others.pick(if_served, on_custom, set(validation.crds), name="served")
    if isinstance(entry_point, Deployment):
        found += (
            one
            for one in objects.pick(if_builtin, on_apply, name="on apply")
            if is_applied_server_side(workspace, entry_point, one.resource.node)
        )
    return found


@cache
def _validators(release: Release) -> tuple[Validator, Validator, Validator]:
    minor = release.minor

    def on_create(root: Mapping) -> list[Refusal]:
        return refusals_on_create(root, minor)

    def on_apply(root: Mapping) -> list[Refusal]:
        schema = release.schema_for(text_at(root, "apiVersion"), text_at(root, "kind"))
        found = list(repeated_keys(root, schema)) if schema else []
        told = {one.paths[0] for one in on_create(root)} if found else ()
        return [one for one in found if one.paths[0] not in told]

    return on_create, on_apply, partial(metadata_refusals, minor=minor)


def _news(refusals: list[Refusal], invalid: InvalidObject | None) -> list[Refusal]:
    """Not what only follows from a fault that the schema has shown."""
    if not refusals or not invalid:
        return refusals
    faults = [one for one in invalid.violations if one.fault is not Fault.RESPELT]
    explained = {one.path for one in faults}
    # A field that is misspelt is not missing as well.
    misspelt_in = {one.path[:-1] for one in faults if one.fault is Fault.UNKNOWN_FIELD}

    def is_explained(refusal: Refusal) -> bool:
        place = refusal.paths[0]
        if refusal.fault is Fault.MISSING_FIELD and not misspelt_in.isdisjoint((place, place[:-1])):
            return True
        return any(not explained.isdisjoint(_way_to(path)) for path in refusal.paths)

    return [refusal for refusal in refusals if not is_explained(refusal)]


def _way_to(path: Path) -> Iterable[Path]:
    return (path[:length] for length in range(1, len(path) + 1))
