"""Values that a transformer gets which we did not run, so that the real output may have others."""

from __future__ import annotations

from dataclasses import replace

from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import UnseenTransformer
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, written_in
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.workspace.problems import Problem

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
    every = (
        from_each(case.build.tracked_layers, _unseen_in, UnseenTransformer) if case.build else []
    )
    layers = [
        layer for layer, fact in every if not any(_is_slip(case, each) for each in fact.problems)
    ]
    if not layers or not _goes_through(case, layers):
        return None
    return Excuse("a transformer that was not run comes after it, and may rewrite it")


def _unseen_in(layer: Layer) -> list[tuple[Layer, UnseenTransformer]]:
    return [(layer, fact) for fact in layer.facts_of(UnseenTransformer)]


def _is_slip(case: Case, problem: Problem) -> bool:
    """A config that is misspelt or half typed is no sign of a plugin."""
    own = replace(case, finding=Finding(problem.span, problem.message), problem=problem)
    return not own.is_settled or own.is_misspelt_path


def _goes_through(case: Case, layers: list[Layer]) -> bool:
    """A base may also be used without the transformer, and an overlay's patch comes after it."""
    if not case.objects:
        return any(Build(layer, layer).has_read(case.path) for layer in layers)
    given = {each for layer in layers for each in written_in(layer, case.finding.span.source)}
    return all(not given.isdisjoint(each.versions()) for each in case.objects)
