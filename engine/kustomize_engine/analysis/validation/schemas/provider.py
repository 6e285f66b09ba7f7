"""The schema of a kind, for validation, completion and hover alike."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from kustomize_engine.analysis.validation.definitions import definitions_in, patches_schemas
from kustomize_engine.analysis.validation.plain import PlainMapping
from kustomize_engine.analysis.validation.schemas import cache
from kustomize_engine.analysis.validation.schemas.comments import is_url, resembles
from kustomize_engine.analysis.validation.schemas.files import schema_in
from kustomize_engine.analysis.validation.schemas.folders import schemas_in_folder
from kustomize_engine.analysis.validation.schemas.kinds import (
    BrokenSchema,
    GroupVersionKind,
    KindSchema,
    Origin,
)
from kustomize_engine.analysis.validation.schemas.names import catalog_path, url_path
from kustomize_engine.model.resource import split_api_version
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.evidence.argo_release import installed_argo
from kustomize_engine.project.flux.installation import newest_pinned
from kustomize_engine.project.project import Project
from kustomize_engine.tools.cache import CacheEntry, is_cached
from kustomize_engine.workspace.boundary import boundary_of
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.nodes import Mapping, Node, find
from kustomize_schemas import gitops, kubernetes
from kustomize_schemas.kubernetes import Release
from kustomize_schemas.resource_schema import Schema

_Found = Iterator[KindSchema | BrokenSchema]


class Lookup(NamedTuple):
    """`schemas` has several only where the project has several CRDs for the kind.

    `broken` are the files that would have come first.
    """

    schemas: tuple[KindSchema, ...] = ()
    broken: tuple[BrokenSchema, ...] = ()

    def is_for_another_kind(self, root: Node) -> bool:
        """Comments are copied from file to file, and often end up above another kind."""
        return any(
            not (one.names_kind or one.origin is not Origin.COMMENT or resembles(root, one.schema))
            for one in self.schemas
        )


def schema_for(
    workspace: Workspace, project: Project, api_version: str, kind: str, comment: str = ""
) -> Schema | None:
    """For hover and completion. Of several CRDs for one kind, the first that has the version."""
    wanted = GroupVersionKind(*split_api_version(api_version), kind)
    return next((one.schema for one in look_up(workspace, project, wanted, comment).schemas), None)


@memoised
def every_schema(
    workspace: Workspace, project: Project, wanted: GroupVersionKind, comment: str
) -> list[KindSchema]:
    """Also those that come later, as one catalog has no descriptions."""
    first = look_up(workspace, project, wanted, comment).schemas
    later = _beyond_crds(workspace, project, wanted, comment) if wanted.is_well_formed else ()
    return [*first, *(one for one in later if isinstance(one, KindSchema))]


@memoised
def look_up(
    workspace: Workspace, project: Project, wanted: GroupVersionKind, comment: str
) -> Lookup:
    """Kubernetes' own schema, or else those of the project's CRDs, or else the first other one.

    `comment` is what the document's own schema comment names.
    """
    release = kubernetes.release(project.settings.kubernetes_version)
    if schema := release.schema_for(wanted.api_version, wanted.kind):
        return Lookup((KindSchema(schema),))
    if not wanted.is_well_formed:
        return Lookup()
    crds = definitions_in(workspace, project, wanted.group).get(wanted.kind, ())
    if crds and _bundled(release, wanted):
        # A copy that nothing installs may be a sketch, while the real one is known.
        crds = [crd for crd in crds if _is_built(workspace, project, crd.source.path)]
    own = (crd_schema(workspace, release, crd, wanted.version, Origin.REPOSITORY) for crd in crds)
    if schemas := tuple(filter(None, own)):
        return Lookup(schemas)
    broken: list[BrokenSchema] = []
    for found in _beyond_crds(workspace, project, wanted, comment):
        if isinstance(found, KindSchema):
            return Lookup((found,), tuple(broken))
        broken.append(found)
    return Lookup((), tuple(broken))


@firewall
def _is_built(workspace: Workspace, project: Project, path: str) -> bool:
    return any(builds_using(workspace, project, path))


def crd_schema(
    workspace: Workspace, release: Release, crd: Mapping, version: str, origin: Origin
) -> KindSchema | None:
    """Call it from a memoised function, which keeps the schema for its next run."""
    # Labels and prefixes make a new CRD, but leave its spec the same node.
    key = (release, find(crd, "spec"), find(crd, "apiVersion"), version)
    schema = workspace.reuse(key, partial(release.custom_schema, PlainMapping(crd), version))
    return KindSchema(schema, origin, find(crd, "spec", "names", "kind")) if schema else None


def _beyond_crds(
    workspace: Workspace, project: Project, wanted: GroupVersionKind, comment: str
) -> _Found:
    release = kubernetes.release(project.settings.kubernetes_version)
    bundled = _bundled(release, wanted)
    may_lag = not (bundled and _describes_installed(workspace, project, wanted.group))

    def as_public(found: KindSchema, origin: Origin) -> KindSchema:
        return found._replace(origin=origin, may_lag=may_lag, second_opinion=bundled)

    def from_file(path: str, origin: Origin, name: str, fragment: str = "") -> _Found:
        found = schema_in(workspace, release, path, wanted, name, fragment)
        if isinstance(found, KindSchema):
            is_public = origin is not Origin.CLUSTER and is_cached(path)
            yield as_public(found, origin) if is_public else found._replace(origin=origin)
        elif found:
            yield found

    def from_cache(entry: CacheEntry, origin: Origin, name: str, fragment: str = "") -> _Found:
        for path in cache.files_of(workspace, entry):
            yield from from_file(path, origin, name, fragment)

    for folder in project.settings.schemas:
        for found in schemas_in_folder(workspace, release, folder, wanted):
            if isinstance(found, KindSchema) and _is_borrowed(workspace, project, found.path):
                found = as_public(found, Origin.CATALOG)
            yield found
    key = cache.project_key(workspace, project)
    yield from from_cache(cache.cluster_entry(key, wanted), Origin.CLUSTER, "")
    address, _, fragment = comment.partition("#")
    if is_url(address):
        yield from from_cache(cache.url_entry(address), Origin.COMMENT, url_path(address), fragment)
    elif address:
        kind, path = resolve(workspace, address)
        if kind is Kind.FILE and boundary_of(workspace, project.root).holds(path):
            yield from from_file(path, Origin.COMMENT, path, fragment)
    yield from from_cache(cache.commented_entry(key, wanted), Origin.COMMENT, catalog_path(wanted))
    yield from from_cache(cache.catalog_entry(wanted), Origin.CATALOG, catalog_path(wanted))
    if bundled:
        yield KindSchema(bundled, Origin.BUNDLED, may_lag=may_lag)


def _is_borrowed(workspace: Workspace, project: Project, path: str) -> bool:
    """A submodule or a clone, as of a catalog, was not made for this repository's clusters."""
    return git_top(workspace, os.path.dirname(path)) != git_top(workspace, project.root)


def _describes_installed(workspace: Workspace, project: Project, group: str) -> bool:
    """Whether the repository pins a Flux or an Argo CD whose every field we know."""
    if patches_schemas(workspace, project):
        return False
    if group == gitops.ARGO_CD_GROUP:
        argo = installed_argo(workspace, project)
        return argo is not None and argo.release[:2] <= gitops.NEWEST_ARGO_CD
    controller = newest_pinned(workspace, project)
    return controller is not None and controller[1] <= gitops.NEWEST_FLUX[1]


@lru_cache(maxsize=256)
def _bundled(release: Release, wanted: GroupVersionKind) -> Schema | None:
    definition = gitops.definitions_of(wanted.group).get((wanted.version, wanted.kind))
    return release.object_schema(definition) if definition else None
