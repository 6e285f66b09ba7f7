"""Gathers the secret text among all that one kustomization read."""

from __future__ import annotations

from dataclasses import dataclass

from kustomize_engine.model.facts import Applied, Copied, EntryRole, Generated, Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.kinds import SECRET_FIELDS, Role, role_of_patch
from kustomize_engine.model.secrets.ranges import overlaps, ranges_of
from kustomize_engine.model.secrets.set_inputs import SET_KINDS
from kustomize_engine.model.secrets.spans import secret_spans, secret_spans_of_env
from kustomize_engine.workspace.tracked import Tracked
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    fields_at,
    items_at,
)
from kustomize_engine.yaml.parse.documents import EmbeddedSource
from kustomize_engine.yaml.spans import Source, Span

_HOLDERS = ("Secret", *SET_KINDS)


@dataclass(eq=False, slots=True)
class LayerSecrets:
    """The secret text that one layer read, and the versions of the Secrets that it had.

    `sources` has all text that it read. `paths` are the generators' entries that led to a file.
    Text that does not parse, and a patch that does not apply, `may_set_variables` of Flux
    although no object shows it. `sets` are the versions of ResourceSets and their providers.
    """

    spans: list[Span]
    sources: list[Source]
    may_set_variables: list[Source]
    paths: list[Span]
    secrets: list[Resource]
    sets: list[Resource]


def secrets_of_layer(layer: Layer) -> LayerSecrets:
    held = [*filter(_if_holder, layer.borrowed)]
    for number, versions in enumerate(e for e in layer.journal if not isinstance(e, tuple)):
        held += Tracked(versions.blocks, layer.notes, ("journal", number)).pick(_if_holder)
    singles = (entry[1] for entry in layer.journal if isinstance(entry, tuple))
    held += filter(None, map(_if_holder, singles))
    own = LayerSecrets([], [], [], [], [], [])
    for resource in held:
        (own.secrets if resource.id.kind == "Secret" else own.sets).append(resource)
    documents = [(resource.document, Role.ANY) for resource in layer.borrowed]
    documents.append((layer.kustomization.document, Role.KUSTOMIZATION))
    roles = _roles_of_patches(layer)
    for loaded in layer.facts_of(Loaded):
        role = (
            roles.get(loaded.entry, Role.OPEN_PATCH) if loaded.role is EntryRole.PATCH else Role.ANY
        )
        documents += ((document, role) for document in loaded.documents)
        if loaded.role is EntryRole.PATCH:
            sources = (document.source for document in loaded.documents)
            own.may_set_variables.extend(s for s in sources if "substitute" in s.text)
    for document, role in documents:
        if document:
            if spans := secret_spans(document, role):
                own.spans.extend(spans)
            if document.error:
                own.may_set_variables.append(document.source)
            if not isinstance(document.source, EmbeddedSource):
                own.sources.append(document.source)
    _add_inputs(layer, own)
    for copied in layer.facts_of(Copied):
        is_data = any(path[:1] == (field,) for path in copied.paths for field in SECRET_FIELDS)
        if copied.source is None and is_data and copied.after.id.kind == "Secret":
            own.spans.append(copied.value.span)
    return own


def _if_holder(resource: Resource | None) -> Resource | None:
    return resource if resource and resource.id.kind in _HOLDERS else None


def _roles_of_patches(layer: Layer) -> dict[Node | None, Role]:
    """By the scalar that has the path or the text. What a patch selected tells most."""
    roles: dict[Node | None, Role] = {}
    spec = layer.kustomization.spec
    for entry in (*items_at(spec, "patches"), *items_at(spec, "patchesJson6902")):
        roles |= dict.fromkeys(fields_at(entry).values(), role_of_patch(entry))
    for applied in layer.facts_of(Applied):
        if applied.patch and applied.selected:
            kinds = {resource.id.kind for resource in applied.selected}
            role = Role.OPEN_PATCH if "Secret" in kinds else Role.ANY
            role = Role.SECRET_PATCH if kinds == {"Secret"} else role
            entry = applied.step.entry
            if isinstance(entry, Mapping):
                roles |= dict.fromkeys(entry.fields.values(), role)
    return roles


def _add_inputs(layer: Layer, own: LayerSecrets) -> None:
    """A generator's file is secret unless it is known to be for a ConfigMap."""
    generated = (fact for fact in layer.facts_of(Generated) if fact.resource.id.kind != "Secret")
    fields = (field for fact in generated for field in fields_at(fact.step.entry).values())
    listed = ranges_of(item.span for field in fields for item in items_at(field) or [field])
    for loaded in layer.facts_of(Loaded):
        if (source := loaded.source) and loaded.role in (EntryRole.ENV, EntryRole.DATA):
            own.paths.append(loaded.entry.span)
            if overlaps(listed, loaded.entry.span):
                own.sources.append(source)
            elif loaded.role is EntryRole.ENV:
                own.sources.append(source)
                own.spans.extend(secret_spans_of_env(source))
            else:
                own.sources.append(Source(source.path, ""))
                own.spans.append(Span(source, 0, len(source.text)))
