"""Values that a transformer gets which we did not run, so that the real output may have others."""

from __future__ import annotations

from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import UnseenTransformer
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.framework.lowering.case import Case, Excuse
from kustomize_engine.yaml.spans import Span

# These judge a printed value. A transformer is not there to mend a field's name or place.
_OF_A_VALUE = (
    "invalid-name",
    "invalid-value",
    "wrong-type",
    "failed-validation-rule",
    "duplicate-item",
)


def by_transformer(case: Case) -> Excuse | None:
    """Flux runs no plugins."""
    if case.code not in _OF_A_VALUE or case.entry_point is None or case.entry_point.kind == "flux":
        return None
    build = case.build
    layers = [each for each in build.layers if each.facts_of(UnseenTransformer)] if build else []
    if not build or not layers or not _goes_through(build, layers, case.finding.span):
        return None
    return Excuse("a transformer that was not run comes after it, and may rewrite it")


def _goes_through(build: Build, layers: list[Layer], span: Span) -> bool:
    """A base may also be used without the transformer, and an overlay's patch comes after it."""
    objects = [each for each in build.resources if each.first.node.source is span.source]
    if not objects:
        return any(Build(layer, layer).has_read(span.path) for layer in layers)
    given = {each for layer in layers for each in layer.resources.items}
    return all(not given.isdisjoint(each.versions()) for each in objects)
