"""Tells whether a line of source holds a Secret's value, and so must not be quoted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kustomize_engine.build.entry_points import EntryPoint, build_of
from kustomize_engine.build.facts import Generated, Loaded
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.secrets import SECRET_FIELDS
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace, documents
from kustomize_engine.yaml.nodes import Mapping, Node, find, items_at, text_at, walk
from kustomize_engine.yaml.parse import Document
from kustomize_engine.yaml.spans import Location, Span

_MENTIONS_SECRET = re.compile(r"\bSecret\b|secretGenerator", re.IGNORECASE).search


def may_quote(workspace: Workspace, entry_points: Iterable[EntryPoint], location: Location) -> bool:
    layers = {layer for found in entry_points for layer in build_of(workspace, found).layers}
    spans = [span for layer in layers for span in layer.derived(_secret_spans, _secret_spans)]
    for document in documents(workspace, location.path):
        # Where the text does not parse, there is no telling which lines are the values.
        if document.error and _MENTIONS_SECRET(document.source.text):
            spans.append(Span(document.source, 0, len(document.source.text)))
    places = (span.locate() for span in spans if span.path == location.path)
    return not any(place.start.line <= location.start.line <= place.end.line for place in places)


def _secret_spans(layer: Layer) -> list[Span]:
    spans = []
    for generator in records_at(layer.kustomization.spec, "secretGenerator"):
        spans += [literal.span for literal in items_at(generator, "literals")]
    for generated in layer.facts_of(Generated):
        if generated.resource.id.kind == "Secret":
            for _, value, field, entry in generated.pairs:
                whole_file = Span(value.source, 0, len(value.source.text))
                spans.append(entry.span if field == "literals" else whole_file)
    for loaded in layer.facts_of(Loaded):
        spans += [node.span for document in loaded.documents for node in _secret_parts(document)]
    return spans


def _secret_parts(document: Document) -> Iterator[Node]:
    """The data of Secrets and their patches, and what a JSON patch writes to any data."""
    root = document.root
    for operation in items_at(root):
        is_data = text_at(operation, "path").lstrip("/").partition("/")[0] in SECRET_FIELDS
        if is_data and (value := find(operation, "value")):
            yield value
    if root and text_at(root, "kind").endswith(("Secret", "List")):
        for _, node in walk(root):
            if isinstance(node, Mapping) and text_at(node, "kind") == "Secret":
                yield from filter(None, map(node.fields.get, SECRET_FIELDS))
