"""A build as the text, or the files, that kustomize writes."""

from __future__ import annotations

from collections.abc import Iterable

from kustomize_engine.build.resource import CLUSTER, Resource
from kustomize_engine.yaml.emit import render


def stream_of(resources: Iterable[Resource], *, readable: bool = False) -> str:
    return "---\n".join(render(resource.node, readable=readable) for resource in resources)


def file_names(resources: list[Resource]) -> dict[str, Resource]:
    """For `-o DIRECTORY`. Names start with the namespace only where there are several."""
    namespaces = {resource.scope for resource in resources} - {CLUSTER}
    names = {}
    for resource in sorted(resources, key=lambda resource: resource.scope == CLUSTER):
        shows_namespace = len(namespaces) > 1 and resource.scope != CLUSTER
        parts = (resource.scope if shows_namespace else "", *resource.id[:4])
        names["_".join(filter(None, parts)).lower() + ".yaml"] = resource
    return names
