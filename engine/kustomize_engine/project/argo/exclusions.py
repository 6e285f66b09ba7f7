"""The kinds that the repository's Argo CD passes over, by `resource.exclusions` in argocd-cm."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.nodes import Node, Scalar, items_at, walk
from kustomize_engine.yaml.parse.documents import parse_embedded

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

# In the ConfigMap or its Helm values, and in the ArgoCD object of the operator.
_KEYS = ("resource.exclusions", "resourceExclusions")


def is_excluded(workspace: Workspace, project: Project, group: str, kind: str) -> bool:
    """On any cluster. Such an object is dropped before its AppProject is asked."""
    return any(
        any(globs.matches(each, group) for each in groups)
        and any(each in ("*", kind) for each in kinds)
        for groups, kinds in _exclusions(workspace, project)
    )


@firewall
def _exclusions(workspace: Workspace, project: Project) -> list[tuple[list[str], list[str]]]:
    paths = (p for p in searched_files(workspace, project) if summary(workspace, p, _may_have_any))
    roots = (found.root for path in paths for found in documents(workspace, path) if found.root)
    return [
        (_patterns(entry, "apiGroups"), _patterns(entry, "kinds"))
        for root in roots
        for path, node in walk(root)
        if path and path[-1] in _KEYS and isinstance(node, Scalar)
        for document in parse_embedded(node)
        for entry in items_at(document.root)
    ]


def _patterns(entry: Node, key: str) -> list[str]:
    return [each.text for each in scalars_at(entry, key)] or ["*"]


def _may_have_any(text: str) -> bool:
    return any(key in text for key in _KEYS)
