"""The sources of an Application, and the tool that each asks for."""

from __future__ import annotations

import os

from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.model.options import Context, Options
from kustomize_engine.project.gitops.addresses import argo_sources
from kustomize_engine.project.gitops.overrides import overlay
from kustomize_engine.workspace.decode import mapping_at
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find, text_at
from kustomize_engine.yaml.scalars import is_null

# A source that has one of these is built with that tool, whatever its files are.
TOOLS = ("kustomize", "helm", "directory", "plugin")
OVERRIDES = ".argocd-source"


def rendered_sources(application: Node) -> list[Mapping]:
    """A source with only a `ref` lends files to a Helm chart, and renders nothing."""
    return [
        _without_blank_tools(source)
        for source in argo_sources(application)
        if "ref" not in source.fields or text_at(source, "path") or find(source, "chart")
    ]


def with_own_overrides(
    workspace: Workspace, options: Options, source: Mapping, directory: str, application: str
) -> Mapping:
    """Files in a source's directory are laid over it, and may choose another tool."""
    for name in (f"{OVERRIDES}.yaml", f"{OVERRIDES}-{application}.yaml"):
        path = os.path.join(directory, name)
        if name in listing(workspace, directory) and may_read(workspace, Context(options), path):
            document = first_document(documents(workspace, path))
            own = mapping_at(document.root) if document else None
            source = mapping_at(overlay(source, own)) or source
    return source


def tools_of(source: Mapping) -> list[str]:
    return [key for key in source.fields if key in TOOLS]


def _without_blank_tools(source: Mapping) -> Mapping:
    """Argo CD drops such as `directory: {recurse: false}`, and then picks the tool by the files.

    `plugin: {}` stays, and asks for any plugin.
    """
    for tool in tools_of(source):
        node = source.fields[tool]
        if _is_blank(node) and not (tool == "plugin" and isinstance(node, Mapping)):
            source = source.without(tool)
    return source


def _is_blank(node: Node) -> bool:
    if isinstance(node, Scalar):
        return node.text in ("", "false") or is_null(node)
    return (
        all(map(_is_blank, node.fields.values())) if isinstance(node, Mapping) else not node.items
    )
