"""A build as the text, or the files, that kustomize writes."""

from __future__ import annotations

import os
from collections.abc import Iterable

from kustomize_engine.model.resource import CLUSTER, Resource
from kustomize_engine.yaml.emit.render import render, render_each
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, sequence
from kustomize_engine.yaml.spans import LocatedError


def stream_of(resources: Iterable[Resource], *, readable: bool = False) -> str:
    return "".join(stream_parts(resources, readable=readable))


def stream_parts(resources: Iterable[Resource], *, readable: bool = False) -> list[str]:
    """The objects, and the separators between them."""
    texts = render_each((resource.node for resource in resources), readable=readable)
    return [part for text in texts for part in ("---\n", text)][1:]


def files_of(resources: list[Resource], *, readable: bool = False) -> dict[str, str]:
    """For `-o DIRECTORY`. Names start with the namespace only where there are several."""
    namespaces = {resource.scope for resource in resources} - {CLUSTER}
    files = {}
    for resource in sorted(resources, key=lambda resource: resource.scope == CLUSTER):
        shows_namespace = len(namespaces) > 1 and resource.scope != CLUSTER
        parts = (resource.scope if shows_namespace else "", *resource.id[:4])
        name = "_".join(filter(None, parts)).lower() + ".yaml"
        if os.path.basename(name) != name or "\0" in name:
            raise LocatedError(f"'{name}' cannot be the name of this object's file", resource.span)
        files[name] = render(_unstyled(resource.node), readable=readable)
    return files


def _unstyled(node: Node) -> Node:
    """These files skip the first leg of printing, in which blocks and brackets change values."""
    if isinstance(node, Mapping):
        fields = {key: _unstyled(value) for key, value in node.fields.items()}
        return Mapping(fields, node.keys, False, *node.span)
    if isinstance(node, Sequence):
        return sequence([_unstyled(item) for item in node.items], node.span)
    is_block = node.style in ("|", ">") or "\n" in node.text
    return Scalar(node.text, '"', node.tag, *node.span) if is_block else node
