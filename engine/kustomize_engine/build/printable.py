"""Finds what makes printing an object fail, without printing those that cannot."""

from __future__ import annotations

from kustomize_engine.build.resource import Resource
from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.json_text import to_json
from kustomize_engine.yaml.nodes import Mapping, Scalar, walk


def _repeated(resource: Resource) -> dict[Scalar, Scalar]:
    documents = filter(None, resource.doubts)
    return {later: earlier for document in documents for earlier, later in document.duplicates}


def without_repeats(node: Mapping, resource: Resource) -> Mapping:
    """A map that kustomize writes anew, which leaves one of each key."""
    repeated = _repeated(resource)
    keys = {name: key for name, key in node.keys.items() if key not in repeated}
    return node if keys == node.keys else node.with_fields(node.fields, keys)


def raise_if_unprintable(resource: Resource) -> None:
    repeated = _repeated(resource)
    if repeated:
        maps = (node for _, node in walk(resource.node) if isinstance(node, Mapping))
        for key in (key for node in maps for name, key in node.keys.items() if name in node.fields):
            if key in repeated:
                first = Related(repeated[key].span, "The first")
                raise failure("duplicate-key", f"'{key.text}' is set twice", key.span, first)
    if resource.doubts:
        to_json(resource.node)
