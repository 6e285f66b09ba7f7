"""The decryption Secrets that a cluster must have before Flux can apply any from git."""

from __future__ import annotations

from kustomize_engine.analysis.references.cluster import Cluster
from kustomize_engine.analysis.references.links import Link
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.gitops.declarations import is_flux
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import text_at


def is_root_key(cluster: Cluster, link: Link) -> bool:
    """A root is the sync or is applied by it, deploys others, and has no parent that decrypts."""
    if link.kind != "Secret" or not cluster.is_shared:
        return False
    users = _first_users(cluster.workspace, cluster.project).get((link.name, link.namespace), ())
    return any(cluster.is_peer(entry) and _deploys_others(cluster, entry) for entry in users)


@memoised
def _first_users(workspace: Workspace, project: Project) -> dict[tuple[str, str], list[Deployment]]:
    """By their key. One outside its sync's namespace may have been put there by mistake."""
    found: dict[tuple[str, str], list[Deployment]] = {}
    for entry in entry_points(workspace, project):
        if isinstance(entry, Deployment) and (key := _key_of(workspace, entry)):
            top = entry.top
            is_beside = entry.holder == top and entry.name.namespace == top.name.namespace
            if entry == top or (is_beside and not _key_of(workspace, top)):
                found.setdefault(key, []).append(entry)
    return found


def _key_of(workspace: Workspace, entry: Deployment) -> tuple[str, str] | None:
    declaration = entry.declaration(workspace)
    if declaration is None:
        return None
    name = text_at(declaration.node, "spec", "decryption", "secretRef", "name")
    return (name, declaration.resource.id.namespace) if name else None


def _deploys_others(cluster: Cluster, entry: Deployment) -> bool:
    return any(map(is_flux, cluster.inventory(entry).of_kind("Kustomization")))
