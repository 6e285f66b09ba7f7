"""Validates what an entry point prints, once for all the rules that explain the result."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from kustomize_engine.analysis.validation.cel.verdicts import with_rules
from kustomize_engine.analysis.validation.certainty import confirmed_by
from kustomize_engine.analysis.validation.definitions import CRD, defined_type
from kustomize_engine.analysis.validation.schemas.comments import schema_comment
from kustomize_engine.analysis.validation.schemas.kinds import (
    BrokenSchema,
    GroupVersionKind,
    KindSchema,
    Origin,
)
from kustomize_engine.analysis.validation.schemas.provider import Lookup, crd_schema, look_up
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.model.resource import Resource, split_api_version
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.tracked import Index, Tracked, present
from kustomize_engine.yaml.nodes import Node
from kustomize_schemas import kubernetes
from kustomize_schemas.kubernetes import Release
from kustomize_schemas.removed_apis import REMOVED_IN
from kustomize_schemas.resource_schema import Schema

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class InvalidObject:
    """An object and how it breaks the schema of `source`.

    `may_be_config` marks what looks like a tool's settings, which no API server will see.
    """

    resource: Resource
    source: KindSchema
    violations: list[Violation]
    may_be_config: bool = False
    _derived: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def schema(self) -> Schema:
        return self.source.schema

    @property
    def crd(self) -> Node | None:
        return self.source.crd

    def derived(self, compute: Callable[[InvalidObject], T]) -> T:
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result


class Use(NamedTuple):
    """An object of a custom kind, with what its schema comment names."""

    resource: Resource
    kind: GroupVersionKind
    comment: str


class Validation(NamedTuple):
    """`builtin` has by kind the objects that `release` serves, and `others` the rest.

    `crds` are those of the build, by the group and kind that they define. `schemaless` are the
    custom resources that have no schema, and `broken` has an object for each unusable schema file.
    """

    release: Release
    builtin: Index[Resource]
    others: Tracked[Resource]
    crds: dict[tuple[str, str], Resource]
    invalid: list[InvalidObject]
    schemaless: list[Resource]
    broken: dict[BrokenSchema, Resource]


@memoised
def validation_of(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Validation:
    release = kubernetes.release(project.settings.kubernetes_version)
    objects = build_of(workspace, entry_point).tracked_resources

    def validate(resource: Resource) -> InvalidObject | None:
        workspace.checkpoint()
        schema = release.schema_for(resource.id.api_version, resource.id.kind)
        return _validate(resource, (KindSchema(schema),)) if schema else None

    found = objects.pick(lambda r, _: r.derived(release, validate), release, name=Validation)
    builtin = objects.index(builtin_kind, release)
    others = objects.map(_if_other, release).blockwise(present)
    crds = {crd.derived(_defines, _defines): crd for crd in builtin.at(CRD)}
    validation = Validation(release, builtin, others, crds, [*found], [], {})
    deployed = frozenset(crds.items())
    for block in filter(None, others.blocks):
        part = _validate_others(workspace, project, deployed, tuple(block))
        validation.invalid.extend(part.invalid)
        validation.schemaless.extend(part.schemaless)
        for broken, resource in part.broken:
            validation.broken.setdefault(broken, resource)
    return validation


@memoised
def invalid_declaration(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> list[InvalidObject]:
    """A Flux Kustomization that is in no build, as where Terraform made the cluster's own.

    That one may patch in the fields that this lacks. Nothing patches what a ResourceSet makes.
    """
    if not isinstance(entry_point, Deployment) or entry_point.kind != "flux":
        return []
    holder, declaration = entry_point.holder, entry_point.declaration(workspace)
    if declaration is None:
        return []
    if not declaration.maker and (isinstance(holder, EntryPoint) or holder.is_sync):
        return []
    spared = None if declaration.maker else Fault.MISSING_FIELD
    return [
        InvalidObject(found.resource, found.source, wrong)
        for found in _validate_others(
            workspace, project, frozenset(), (declaration.resource,)
        ).invalid
        if (wrong := [each for each in found.violations if each.fault is not spared])
    ]


def builtin_kind(resource: Resource, release: Release) -> tuple[str, ...]:
    """Its kind, if the release serves that."""
    is_served = release.schema_for(resource.id.api_version, resource.id.kind)
    return (resource.id.kind,) if is_served else ()


def _if_other(resource: Resource, release: Release) -> Resource | None:
    return None if builtin_kind(resource, release) or _is_for_kustomize(resource) else resource


def _defines(crd: Resource) -> tuple[str, str]:
    return defined_type(crd.node)


def _is_for_kustomize(resource: Resource) -> bool:
    return resource.id.api_version == "builtin" or resource.id.group == "kustomize.config.k8s.io"


@cache
def is_custom(release: Release, wanted: GroupVersionKind) -> bool:
    """Not so a kind that Kubernetes has removed, or a misspelt one of its own."""
    is_own = wanted.group in _own_groups(release) or (wanted.api_version, wanted.kind) in REMOVED_IN
    return wanted.is_well_formed and not is_own


@cache
def _own_groups(release: Release) -> frozenset[str]:
    return frozenset(split_api_version(api_version)[0] for api_version, _ in release.kinds())


def custom_uses(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Iterator[Use]:
    """The custom resources whose CRD the build does not deploy."""
    validation = validation_of(workspace, project, entry_point)
    for resource in validation.others:
        if (resource.id.group, resource.id.kind) not in validation.crds:
            use = _use_of(workspace, resource)
            if is_custom(validation.release, use.kind):
                yield use


def lookup_for(workspace: Workspace, project: Project, use: Use) -> Lookup:
    return _lookup(partial(look_up, workspace, project), use)


def custom_schemas(
    workspace: Workspace, project: Project, entry_point: EntryPoint, resource: Resource
) -> tuple[KindSchema, ...]:
    """Those by which an entry point's object of a custom kind is judged."""
    validation, use = validation_of(workspace, project, entry_point), _use_of(workspace, resource)
    if crd := validation.crds.get((resource.id.group, resource.id.kind)):
        release, version = validation.release, resource.id.version
        schema = crd_schema(workspace, release, crd.node, version, Origin.BUILD)
        return (schema,) if schema else ()
    is_known = is_custom(validation.release, use.kind)
    return lookup_for(workspace, project, use).schemas if is_known else ()


def _use_of(workspace: Workspace, resource: Resource) -> Use:
    comment = schema_comment(workspace, resource.first.node.source)
    return Use(resource, GroupVersionKind(*resource.id[:3]), comment)


def _lookup(ask: Callable[[GroupVersionKind, str], Lookup], use: Use) -> Lookup:
    found = ask(use.kind, use.comment)
    is_misplaced = use.comment and found.is_for_another_kind(use.resource.first.node)
    return ask(use.kind, "") if is_misplaced else found


class _Part(NamedTuple):
    invalid: list[InvalidObject]
    schemaless: list[Resource]
    broken: list[tuple[BrokenSchema, Resource]]


@memoised
def _validate_others(
    workspace: Workspace,
    project: Project,
    deployed_crds: frozenset[tuple[tuple[str, str], Resource]],
    others: tuple[Resource, ...],
) -> _Part:
    """A block of them, so that an edit looks up the schemas of only that."""
    release, crds = kubernetes.release(project.settings.kubernetes_version), dict(deployed_crds)
    part = _Part([], [], [])
    anything = (KindSchema(release.any_object),)
    ask = cache(partial(look_up, workspace, project))

    @cache
    def deployed(group: str, version: str, kind: str) -> Lookup | None:
        crd = crds[group, kind].node
        schema = crd_schema(workspace, release, crd, version, Origin.BUILD)
        return schema and Lookup((schema,))

    for resource in others:
        group, version, kind = resource.id[:3]
        is_deployed = (group, kind) in crds
        if is_deployed:
            found = deployed(group, version, kind)
        else:
            found = _lookup(ask, use := _use_of(workspace, resource))
            if not found.schemas and is_custom(release, use.kind):
                part.schemaless.append(resource)
        part.broken.extend((broken, resource) for broken in (found.broken if found else ()))
        asked = (found and found.schemas) or anything, is_deployed
        # Only the latest, as typing in a CRD makes a schema at each keystroke.
        latest: list[Any] = resource.derived(_Part, lambda _: [None, None])
        if latest[0] != asked:
            workspace.checkpoint()
            latest[:] = asked, _validate(resource, *asked)
        part.invalid.extend(filter(None, latest[1:]))
    return part


def _validate(
    resource: Resource, schemas: tuple[KindSchema, ...], is_deployed: bool = True
) -> InvalidObject | None:
    """Where a project has several CRDs for a kind, only what breaks them all counts."""
    found = with_rules(resource.node, schemas[0].schema)
    for other in schemas[1:] if found else ():
        confirmed = {violation[:2] for violation in with_rules(resource.node, other.schema)}
        found = [violation for violation in found if violation[:2] in confirmed]
    if found and schemas[0].second_opinion:
        found = confirmed_by(schemas[0].second_opinion, resource.node, found)
    if not found:
        return None
    is_foreign = not is_deployed and "." in resource.id.group
    # A schema from anywhere but the project's CRDs shows that a cluster serves the kind.
    may_be_unserved = schemas[0].origin in (Origin.KUBERNETES, Origin.REPOSITORY)
    may_be_config = is_foreign and may_be_unserved and "spec" not in resource.node.fields
    return InvalidObject(resource, schemas[0], found, may_be_config)
