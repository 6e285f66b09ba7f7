"""The objects of which a controller makes a Secret with keys of the user's choice."""

from __future__ import annotations

from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import mapping_at, scalar_at
from kustomize_engine.yaml.nodes import find, items_at, text_at
from kustomize_engine.yaml.spans import Span

MAKER_KINDS = ("ExternalSecret", "SealedSecret")


def secret_made_of(resource: Resource) -> str:
    """The name of the Secret that a controller makes of this object."""
    if resource.id.kind == "ExternalSecret":
        return text_at(resource.node, "spec", "target", "name") or resource.id.name
    return resource.id.name if resource.id.kind == "SealedSecret" else ""


def keys_made_by(maker: Resource) -> dict[str, Span] | None:
    """Each with its place. None if only the store or a template elsewhere tells them."""
    spec = find(maker.node, "spec")
    template = find(spec, "target", "template") or find(spec, "template")
    holders = filter(None, (mapping_at(template, "data"), mapping_at(spec, "encryptedData")))
    keys = {key: holder.key_span(key) for holder in holders for key in holder.fields}
    if find(template, "templateFrom"):
        return None
    if keys and text_at(template, "mergePolicy") != "Merge":
        return keys
    fetched = filter(None, (scalar_at(entry, "secretKey") for entry in items_at(spec, "data")))
    return None if find(spec, "dataFrom") else keys | {key.text: key.span for key in fetched}
