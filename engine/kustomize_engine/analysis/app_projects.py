"""Finds the AppProject of an Argo CD Application, as it is deployed."""

from __future__ import annotations

import re
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import slip_of
from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.argo.permissions import Destination
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.gitops.addresses import is_unfilled
from kustomize_engine.project.gitops.application_sets.clusters import (
    LOCAL,
    argo_secrets,
    fleet_of,
    public_field,
    secret_type,
)
from kustomize_engine.project.gitops.declarations import (
    ARGO,
    file_of,
    searched_files,
    written_declarations,
)
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Node, fields_at, find, mapping, sequence, string, text_at

DEFAULT = "default"

_APP_PROJECT = re.compile(r"""kind["']?: *["']?AppProject\b""")
_GLOBAL_PROJECTS = re.compile(r"^[^#\n]{0,200}globalProjects", re.M)


class AppProjects(NamedTuple):
    """`by_name` has each version of a project, for a repository may serve several Argo CDs.

    `extended` has the kinds of Secret, each with a project that it adds a repository or a cluster
    to, or "" if that is not known. `doubtful` are those that nothing deploys, in a repository
    whose Applications also use projects that it lacks: the real ones are likely made elsewhere.
    """

    by_name: dict[str, list[Resource]]
    extended: set[tuple[str, str]]
    doubtful: set[Resource]

    def is_extended(self, name: str, kind: str) -> bool:
        return not self.extended.isdisjoint([(kind, name), (kind, "")])


@memoised
def app_projects(workspace: Workspace, project: Project) -> AppProjects:
    """Empty where global projects add to them."""
    found = AppProjects({}, set(), set())
    if not (files := _files_with_any(workspace, project)):
        return found
    builds = {path: _builds_loading(workspace, project, path) for path in files}
    using = dict.fromkeys(build for some in builds.values() for build in some)
    objects = [resource for build in using for resource in build.of_kind("AppProject")]
    unused = [r for p in files if not builds[p] for r in manifests_in(workspace, p).resources]
    objects += unused
    for resource in dict.fromkeys(filter(is_app_project, objects)):
        found.by_name.setdefault(resource.id.name, []).append(resource)
    if unused and _uses_other_projects(workspace, project, {DEFAULT, *found.by_name}):
        found.doubtful.update(unused)
    for secret in argo_secrets(workspace, project):
        if name := public_field(secret, "project"):
            found.extended.add((secret_type(secret), "" if is_unfilled(name) else name))
    return found


def _builds_loading(workspace: Workspace, project: Project, path: str) -> list[Build]:
    """An Application also reads the loose file that declares it, but deploys nothing of that."""
    return [
        build
        for entry_point, build in builds_using(workspace, project, path)
        if not (isinstance(entry_point, Deployment) and entry_point.name.file == path)
        or any(file_of(resource) == path for resource in build.of_kind("AppProject"))
    ]


@memoised
def _files_with_any(workspace: Workspace, project: Project) -> list[str]:
    files = [p for p in project.tree(workspace).yaml_files if summary(workspace, p, _may_have_any)]
    settings = searched_files(workspace, project) if files else ()
    return [] if any(summary(workspace, p, _has_global_projects) for p in settings) else files


def _uses_other_projects(workspace: Workspace, project: Project, known: set[str]) -> bool:
    nodes = (resource.node for resource in written_declarations(workspace, project))
    used = {text_at(find(node, "spec", "template") or node, "spec", "project") for node in nodes}
    return any(name and not is_unfilled(name) and not slip_of(name, known) for name in used - known)


def is_app_project(resource: Resource) -> bool:
    return resource.id.kind == "AppProject" and resource.id.group == ARGO


def applied_spec(resource: Resource) -> Node | None:
    """Argo CD makes `default` wide open, and to apply a manifest keeps the lists that it omits."""
    if resource.id.name != DEFAULT:
        return find(resource.node, "spec")
    span = resource.node.span
    star = string("*", span)
    made: dict[str, Node] = {
        "sourceRepos": star,
        "destinations": mapping({"server": star, "namespace": star}, span),
        "clusterResourceWhitelist": mapping({"group": star, "kind": star}, span),
    }
    lists: dict[str, Node] = {key: sequence([item], span) for key, item in made.items()}
    return mapping(lists | fields_at(resource.node, "spec"), span)


def _may_have_any(text: str) -> bool:
    return "AppProject" in text and _APP_PROJECT.search(text) is not None


def _has_global_projects(text: str) -> bool:
    return "globalProjects" in text and _GLOBAL_PROJECTS.search(text) is not None


def destination_of(workspace: Workspace, project: Project, application: Node) -> Destination:
    """With both the server and the name, where the repository knows the cluster."""
    server, name, namespace = (
        text_at(application, "spec", "destination", key) for key in Destination._fields
    )
    server = server.rstrip("/")
    clusters = fleet_of(workspace, project, ()).clusters
    if name == LOCAL.name:
        clusters = (*clusters, LOCAL)
    known = {
        (c.server, c.name) for c in clusters if (c.server == server if server else c.name == name)
    }
    server, name = known.pop() if len(known) == 1 else (server, name)
    return Destination(server or None, name or None, namespace)
