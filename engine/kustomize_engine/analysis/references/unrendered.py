"""The references in text that no output shows: patches, a chart's values, a deployer's overrides.

A later step may overwrite what a patch wrote, or its target may be in a part that is left out.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.references.confidence import Confidence, confidence_of
from kustomize_engine.analysis.references.fields import written_name
from kustomize_engine.analysis.references.mentions import mentions_by_name
from kustomize_engine.analysis.references.reference import Matching, ObjectReference
from kustomize_engine.analysis.references.referents import NameIndex
from kustomize_engine.evaluate.patch.json_patch import split_pointer
from kustomize_engine.kubernetes.workloads import SCALABLE
from kustomize_engine.model.facts import EntryRole, Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.boundary import boundary_of
from kustomize_engine.workspace.decode import records_at, scalar_at, scalars_at
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Scalar,
    find,
    mapping,
    sequence,
    text_at,
    walk,
)
from kustomize_engine.yaml.parse.documents import parse_embedded

_SELECTORS = frozenset(
    ("target", "select", "reject", "source", "healthChecks", "ignoreDifferences")
)


def in_layer(
    workspace: Workspace, layer: Layer, objects: list[Resource]
) -> Iterator[ObjectReference]:
    """From its patches, its plugins' configs and its charts' values, to some objects."""
    patches = (fact for fact in layer.facts_of(Loaded) if fact.role is EntryRole.PATCH)
    for document in (document for fact in patches for document in fact.documents):
        yield from _in_patch(document.root, objects)
    plugins = (inclusion for inclusion in layer.inclusions if inclusion.role is EntryRole.PLUGIN)
    for config in (config for inclusion in plugins for config in inclusion.resources):
        if config.id.api_version != "builtin":
            yield from _in_fields(config.node, objects)
    for chart in records_at(layer.kustomization.spec, "helmCharts"):
        entries = (scalar_at(chart, "valuesFile"), *scalars_at(chart, "additionalValuesFiles"))
        paths = (resolve(workspace, join(layer.directory, e.text)).path for e in entries if e)
        inside = filter(boundary_of(workspace, layer.directory).holds, paths)
        roots = [document.root for path in inside for document in documents(workspace, path)]
        for values in filter(None, (find(chart, "valuesInline"), *roots)):
            yield from _in_fields(_placed(["values"], values), objects)


def in_instructions(spec: Mapping, objects: list[Resource]) -> Iterator[ObjectReference]:
    """From a kustomization, a Flux Kustomization or an Application that cannot be built on them."""
    scaled = tuple(resource for resource in objects if resource.id.kind in SCALABLE)
    for path, node in walk(spec):
        if path[-1:] == ("patch",) and isinstance(node, Scalar):
            for document in parse_embedded(node):
                yield from in_document(document.root, objects)
        elif path[-2:-1] == ("replicas",) and scaled:
            yield ObjectReference(scalar_at(node, "name"), scaled, Confidence.LIKELY)
        elif not _SELECTORS.isdisjoint(path[-2:]):
            for found in _selected(text_at(node, "kind"), scalar_at(node, "name"), objects):
                yield found._replace(matching=Matching.PATTERN)


def in_document(root: Node | None, objects: list[Resource]) -> Iterator[ObjectReference]:
    """From a manifest or a patch that no build reads, also by its own name."""
    if kind := text_at(root, "kind"):
        yield from _selected(kind, scalar_at(root, "metadata", "name"), objects)
    yield from _in_patch(root, objects)


def _selected(kind: str, name: Scalar | None, objects: list[Resource]) -> Iterator[ObjectReference]:
    if fitting := tuple(resource for resource in objects if kind in ("", resource.id.kind)):
        yield ObjectReference(name, fitting, Confidence.LIKELY if kind else Confidence.POSSIBLE)


def _in_patch(root: Node | None, objects: list[Resource]) -> Iterator[ObjectReference]:
    yield from _in_fields(root, objects)
    for operation in records_at(root):
        if value := find(operation, "value"):
            yield from _in_fields(
                _placed(split_pointer(text_at(operation, "path")), value), objects
            )


def _placed(keys: list[str], node: Node) -> Node:
    """With the maps and lists that it would lie in, as their keys say what it names."""
    for key in reversed(keys):
        is_item = key == "-" or key.isdigit()
        node = sequence([node], node.span) if is_item else mapping({key: node}, node.span)
    return node


def _in_fields(root: Node | None, objects: list[Resource]) -> Iterator[ObjectReference]:
    if not isinstance(root, Mapping):
        return
    referrer, index = Resource(root), NameIndex(objects)
    for name, mentions in mentions_by_name(referrer).items():
        for mention in mentions:
            if found := index.named(mention, referrer) or index.once_named(mention, referrer):
                confidence = max(confidence_of(mention, referrer, other) for other in found)
                written = written_name(mention.node, mention.start, name)
                yield ObjectReference(written, tuple(found), confidence)
