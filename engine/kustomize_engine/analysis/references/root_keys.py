"""The decryption Secrets that a cluster must have before Flux can apply any from git."""

from __future__ import annotations

from kustomize_engine.analysis.references.cluster import Cluster
from kustomize_engine.analysis.references.links import Link
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.gitops.declarations import is_flux
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.yaml.nodes import text_at


def is_root_key(cluster: Cluster, link: Link) -> bool:
    """A root is the sync or is applied by it, deploys others, and has no parent that decrypts."""
    if link.kind != "Secret" or not cluster.is_shared:
        return False
    for entry in entry_points(cluster.workspace, cluster.project):
        if isinstance(entry, Deployment) and _key_of(cluster, entry) == (link.name, link.namespace):
            above = [each for each in entry.holders() if isinstance(each, Deployment)]
            is_first = len(above) <= 1 and not any(_key_of(cluster, each) for each in above)
            if is_first and cluster.is_peer(entry) and _deploys_others(cluster, entry):
                return True
    return False


def _key_of(cluster: Cluster, entry: Deployment) -> tuple[str, str] | None:
    declaration = entry.declaration(cluster.workspace)
    if declaration is None:
        return None
    name = text_at(declaration.node, "spec", "decryption", "secretRef", "name")
    return (name, declaration.resource.id.namespace) if name else None


def _deploys_others(cluster: Cluster, entry: Deployment) -> bool:
    return any(map(is_flux, cluster.inventory(entry).of_kind("Kustomization")))
