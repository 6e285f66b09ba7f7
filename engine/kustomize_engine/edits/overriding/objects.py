"""Adds a whole object to an overlay, or takes out one that the overlay itself brings."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.edits.overriding.habits import Habits
from kustomize_engine.edits.overriding.overlay import Dialect, Draft, Overlay
from kustomize_engine.edits.overriding.references import spellings
from kustomize_engine.edits.overriding.values import ABSENT, Data, at, put
from kustomize_engine.edits.text import replace
from kustomize_engine.model.facts import Generated
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.parsing import documents, plain_source
from kustomize_engine.yaml.nodes import text_at
from kustomize_engine.yaml.spans import Position, Span


def new_object(overlay: Overlay, data: Data) -> Iterator[Draft]:
    """Without the prefix, suffix and namespace that the overlay gives it."""
    spec, name = overlay.layers[0].kustomization.spec, str(at(data, "metadata", "name"))
    bare = name.removeprefix(text_at(spec, "namePrefix")).removesuffix(text_at(spec, "nameSuffix"))
    plain = put(data, ("metadata", "name"), bare)
    if at(data, "metadata", "namespace") == text_at(spec, "namespace"):
        plain = put(plain, ("metadata", "namespace"), ABSENT)
    names = Habits(pattern="{}.yaml").file_names(str(data["kind"]), bare)[:1]
    for venue in overlay.venues(None):
        for value in (*spellings(overlay, None, plain), data):
            if venue.dialect is Dialect.KUSTOMIZE:
                text = overlay.style().block(value) + "\n"
                file, created = overlay.new_file(venue, names, text)
                listed = overlay.append(venue.spot.below("resources"), file)
                yield Draft("a new resource", [*listed, created])


def unlisted(overlay: Overlay, resource: Resource) -> Iterator[Draft]:
    """A file that holds nothing else is only taken off the list, and never deleted."""
    layer, first = overlay.layer_of(resource), resource.first
    entries = [i.entry for i in layer.inclusions if not i.layer and i.resources == (first,)]
    made = [fact.step.entry for fact in layer.facts_of(Generated) if fact.resource is first]
    for spot in filter(None, map(overlay.spot_of, (*entries, *made))):
        yield Draft("removing its entry", overlay.remove(spot))
    own = first.document
    if own and own.root is first.node and not entries and overlay.spot_of(first.node):
        file = plain_source(overlay.workspace, own.source.path)
        lines = [d.source.first_line for d in documents(overlay.workspace, file.path)]
        later = [line for line in lines if line > own.source.first_line]
        start = file.offset(Position(own.source.first_line - (not later), 0)) or 0
        end = file.offset(Position(later[0], 0)) if later else None
        span = Span(file, start, end or len(file.text))
        yield Draft("removing its document", [replace(span, "")])
