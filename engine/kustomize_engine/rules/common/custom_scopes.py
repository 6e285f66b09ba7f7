"""Whether the namespace that a step gave a custom resource means anything."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builds import is_custom
from kustomize_engine.analysis.validation.definitions import definitions_in
from kustomize_engine.analysis.validation.schemas.kinds import GroupVersionKind
from kustomize_engine.kubernetes.scopes import is_known_namespaced
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.framework.rule import RuleContext
from kustomize_engine.yaml.nodes import text_at
from kustomize_schemas import kubernetes

MAY_BE_GLOBAL = "the kind may be cluster-scoped"


def is_global(resource: Resource, context: RuleContext) -> bool | None:
    """None where nothing tells. A step gives its namespace to any kind that it does not know."""
    group, version, kind = resource.id[:3]
    release = kubernetes.release(context.project.settings.kubernetes_version)
    if is_known_namespaced(group, kind):
        return False
    if not is_custom(release, GroupVersionKind(group, version, kind)):
        return False
    crds = definitions_in(context.workspace, context.project, group).get(kind, ())
    if scopes := {text_at(crd, "spec", "scope") for crd in crds} - {""}:
        return "Cluster" in scopes
    if resource.first.id.namespace:
        return False
    return True if kind.startswith("Cluster") and kind != "Cluster" else None
