"""The clusters that Argo CD knows, from their Secrets. Their credentials are never read."""

from __future__ import annotations

import base64
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.conventions import ARGO_NAMESPACE
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.kinds import LAST_APPLIED
from kustomize_engine.project.gitops.addresses import is_unfilled
from kustomize_engine.project.gitops.application_sets.parameters import placeholder
from kustomize_engine.project.gitops.aside import is_example
from kustomize_engine.project.gitops.declarations import file_of
from kustomize_engine.tools.address import without_credentials
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.graph import named_files
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.settings import Cluster
from kustomize_engine.yaml.nodes import Node, fields_at, find, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

SECRET_TYPE = "argocd.argoproj.io/secret-type"
LOCAL = Cluster("in-cluster", "https://kubernetes.default.svc")

# Where each kind has the Secret, or the template of the one that it makes.
_SECRET_AT = {
    "Secret": (),
    "SealedSecret": ("spec", "template"),
    "ExternalSecret": ("spec", "target", "template"),
}


class Fleet(NamedTuple):
    """`is_whole` says that there are no others.

    `may_be_patched` says that a kustomization may yet add labels and annotations.
    `is_scattered` says that one Argo CD may not have them all: they come from several folders,
    or only some are listed.
    """

    clusters: tuple[Cluster, ...] = ()
    is_whole: bool = False
    may_be_patched: bool = False
    files: tuple[str, ...] = ()
    is_scattered: bool = False


def fleet_of(
    workspace: Workspace, project: Project, beside: Iterable[Resource], namespace: str = ""
) -> Fleet:
    """From the settings, else from the objects deployed with a set, else from any file.

    `namespace` is the set's, whose Argo CD does not read the Secrets of another.
    """
    if given := project.settings.clusters:
        return Fleet(tuple(_completed(cluster) for cluster in given), is_whole=True)
    secrets = _cluster_secrets(beside)
    if own := [each for each in secrets if not are_two_instances(namespace, each.id.namespace)]:
        return _fleet(own)
    return _written_fleet(workspace, project, namespace)


@memoised
def _written_fleet(workspace: Workspace, project: Project, namespace: str) -> Fleet:
    secrets = [
        secret
        for secret in _cluster_secrets(argo_secrets(workspace, project))
        if not is_example(project, file_of(secret))
        if not are_two_instances(namespace, _namespace_of(workspace, secret))
    ]
    files = set(map(file_of, secrets))
    directories = project.tree(workspace).kustomizations if files else ()
    listed = {file for d in directories for file in files.intersection(named_files(workspace, d))}
    is_scattered = len({(os.path.dirname(file), file in listed) for file in files}) > 1
    return _fleet(secrets)._replace(may_be_patched=bool(listed), is_scattered=is_scattered)


def _namespace_of(workspace: Workspace, secret: Resource) -> str:
    """That which the kustomization beside it gives it, or else its own."""
    kustomization = kustomization_in(workspace, os.path.dirname(file_of(secret)))
    return (
        text_at(kustomization.spec, "namespace") if kustomization else ""
    ) or secret.id.namespace


def are_two_instances(one: str, other: str) -> bool:
    """Each Argo CD reads only the projects and the Secrets of its own namespace."""
    return one != other and all(map(ARGO_NAMESPACE.search, (one, other)))


def _completed(cluster: Cluster) -> Cluster:
    server = LOCAL.server if cluster.name == LOCAL.name else placeholder("server")
    return cluster._replace(server=cluster.server or server)


@memoised
def argo_secrets(workspace: Workspace, project: Project) -> list[Resource]:
    """Those of clusters and of repositories, as written."""
    files = project.tree(workspace).yaml_files
    paths = (path for path in files if summary(workspace, path, _may_have_secrets))
    found = (resource for path in paths for resource in manifests_in(workspace, path).resources)
    return [resource for resource in found if secret_type(resource)]


def _may_have_secrets(text: str) -> bool:
    return SECRET_TYPE in text and "Secret" in text


def secret_type(resource: Resource) -> str:
    return _metadata(resource, "labels").get(SECRET_TYPE, "")


def _secret_of(resource: Resource) -> Node | None:
    path = _SECRET_AT.get(resource.id.kind)
    return None if path is None else find(resource.node, *path)


def _metadata(resource: Resource, field: str) -> dict[str, str]:
    pairs = fields_at(_secret_of(resource), "metadata", field)
    if not pairs and resource.id.kind == "ExternalSecret":  # Its own are copied.
        pairs = fields_at(resource.node, "metadata", field)
    return {key: text_at(node) for key, node in pairs.items() if key != LAST_APPLIED}


def _cluster_secrets(resources: Iterable[Resource]) -> list[Resource]:
    return [r for r in resources if r.id.kind in _SECRET_AT and secret_type(r) == "cluster"]


def _fleet(secrets: list[Resource]) -> Fleet:
    clusters = tuple(dict.fromkeys(map(_cluster_of, secrets)))
    return Fleet(clusters, files=tuple(dict.fromkeys(map(file_of, secrets))))


def _cluster_of(secret: Resource) -> Cluster:
    def pairs(field: str) -> tuple[tuple[str, str], ...]:
        found = _metadata(secret, field).items()
        return tuple((key, _legible(text, f"metadata.{field}.{key}")) for key, text in found)

    return Cluster(
        public_field(secret, "name") or placeholder("name"),
        without_credentials(public_field(secret, "server")) or placeholder("server"),
        public_field(secret, "project"),
        pairs("labels"),
        pairs("annotations"),
    )


def public_field(secret: Resource, key: str) -> str:
    """For the fields that Argo CD's own UI shows: `name`, `server` and `project`."""
    node = _secret_of(secret)
    text, data = text_at(node, "stringData", key), text_at(node, "data", key)
    if secret.id.kind != "Secret":
        is_sealed = find(secret.node, "spec", "encryptedData", key) is not None
        return placeholder(key) if is_sealed else _legible(data, key)
    try:
        return _legible(
            text or base64.b64decode("".join(data.split()), validate=True).decode(), key
        )
    except ValueError:
        return placeholder(key)


def _legible(text: str, name: str) -> str:
    """Not encrypted by SOPS, nor a placeholder for another tool."""
    return placeholder(name) if is_unfilled(text) or text.startswith(("ENC[", "<")) else text
