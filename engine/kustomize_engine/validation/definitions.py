"""Finds the schema of a kind: in Kubernetes, or in a CRD that lies anywhere in the project."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kustomize_engine.build.project import Project
from kustomize_engine.validation.plain import PlainMapping
from kustomize_engine.workspace.files import Kind, Workspace, documents, resolve, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Mapping, Node, items_at, text_at
from kustomize_schemas import kubernetes
from kustomize_schemas.resource_schema import Schema

CRD = "CustomResourceDefinition"

_GROUP = re.compile(r"""group["']?: *["']?([a-z0-9-]+\.[a-z0-9.-]+)""")


def schema_for(
    workspace: Workspace, project: Project, api_version: str, kind: str
) -> Schema | None:
    """For hover and completion. Of several CRDs for one kind, the first that has the version."""
    release = kubernetes.release(project.settings.kubernetes_version)
    if schema := release.schema_for(api_version, kind):
        return schema
    group, _, version = api_version.rpartition("/")
    crds = definitions_in(workspace, project, group).get(kind, ())
    schemas = (release.custom_schema(PlainMapping(crd), version) for crd in crds)
    return next(filter(None, schemas), None)


def defined_type(crd: Node) -> tuple[str, str]:
    """The group and kind that a CRD defines. A patch for a CRD seldom has both."""
    return text_at(crd, "spec", "group"), text_at(crd, "spec", "names", "kind")


def served_versions(crd: Node) -> list[str]:
    listed = items_at(crd, "spec", "versions")
    served = [text_at(entry, "name") for entry in listed if text_at(entry, "served") != "false"]
    return served if listed else [text_at(crd, "spec", "version")]


def definitions_in(workspace: Workspace, project: Project, group: str) -> dict[str, list[Mapping]]:
    """The project's CRDs for an API group, by kind. Only files that name the group are parsed."""
    return _definitions_in(workspace, project, group) if "." in group else {}


@memoised
def _definitions_in(workspace: Workspace, project: Project, group: str) -> dict[str, list[Mapping]]:
    found: dict[str, list[Mapping]] = {}
    for path in _files_by_group(workspace, project).get(group, ()):
        for crd in _crds_among(document.root for document in documents(workspace, path)):
            defined_group, kind = defined_type(crd)
            if defined_group == group:
                found.setdefault(kind, []).append(crd)
    return found


def _crds_among(nodes: Iterable[Node | None]) -> Iterator[Mapping]:
    for node in nodes:
        if isinstance(node, Mapping) and text_at(node, "kind") == CRD:
            yield node
        elif text_at(node, "kind").endswith("List"):
            yield from _crds_among(items_at(node, "items"))


@memoised
def _files_by_group(workspace: Workspace, project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in project.tree(workspace).yaml_files:
        entry = resolve(workspace, path)
        if entry.kind is Kind.FILE:
            for group in summary(workspace, entry.path, _groups_with_crds):
                found.setdefault(group, []).append(entry.path)
    return found


def _groups_with_crds(text: str) -> frozenset[str]:
    return frozenset(_GROUP.findall(text) if CRD in text else ())
