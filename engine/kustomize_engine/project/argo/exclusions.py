"""The kinds that the repository's Argo CD passes over, by default or by argocd-cm."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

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
_EXCLUSIONS = ("resource.exclusions", "resourceExclusions")
_INCLUSIONS = ("resource.inclusions", "resourceInclusions")


class _Filter(NamedTuple):
    groups: list[str]
    kinds: list[str]

    def matches(self, group: str, kind: str) -> bool:
        has_kind = "*" in self.kinds or kind in self.kinds
        return has_kind and any(globs.matches(each, group) for each in self.groups)


# What it never syncs, and what the argocd-cm of Argo CD 3 adds, of kinds that people write.
_DEFAULTS = (
    _Filter(["events.k8s.io", "metrics.k8s.io"], ["*"]),
    _Filter(["", "discovery.k8s.io"], ["Event", "Endpoints", "EndpointSlice"]),
    _Filter(["coordination.k8s.io"], ["Lease"]),
    _Filter(["certificates.k8s.io"], ["CertificateSigningRequest"]),
    _Filter(["cert-manager.io"], ["CertificateRequest"]),
)


def is_excluded(workspace: Workspace, project: Project, group: str, kind: str) -> bool:
    """On any cluster. Such an object is dropped before its AppProject is asked."""
    excluded = (*_DEFAULTS, *_filters(workspace, project, _EXCLUSIONS))
    if any(each.matches(group, kind) for each in excluded):
        return True
    included = _filters(workspace, project, _INCLUSIONS)
    return bool(included) and not any(each.matches(group, kind) for each in included)


@firewall
def _filters(workspace: Workspace, project: Project, keys: tuple[str, ...]) -> list[_Filter]:
    paths = (p for p in searched_files(workspace, project) if summary(workspace, p, _may_have_any))
    roots = (found.root for path in paths for found in documents(workspace, path) if found.root)
    return [
        _Filter(_patterns(entry, "apiGroups"), _patterns(entry, "kinds"))
        for root in roots
        for path, node in walk(root)
        if path and path[-1] in keys and isinstance(node, Scalar)
        for document in parse_embedded(node)
        for entry in items_at(document.root)
    ]


def _patterns(entry: Node, key: str) -> list[str]:
    return [each.text for each in scalars_at(entry, key)] or ["*"]


def _may_have_any(text: str) -> bool:
    return any(key in text for key in (*_EXCLUSIONS, *_INCLUSIONS))
