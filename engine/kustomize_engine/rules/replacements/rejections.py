"""What the rules about a replacement's `reject` entries share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from kustomize_engine.evaluate.selector import LABEL_KEYS
from kustomize_engine.model.facts import Rejection, Targeted
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.resource import ResId
from kustomize_engine.rules.framework.rule import Finding, RuleContext, Works
from kustomize_engine.yaml.nodes import Mapping, text_at
from kustomize_engine.yaml.spans import Span

PROJECT = """
=== kustomization.yaml
resources: [accounts.yaml]
replacements:
  - sourceValue: payments
    targets:
      - select: {kind: ServiceAccount}
        reject:
          - %s
        fieldPaths: [metadata.labels.team]
=== accounts.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels: {tier: web, team: unset}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: batch
  labels: {tier: batch, team: data}
"""
MENDED = PROJECT % "labelSelector: tier=batch"


def id_keys(entry: Mapping) -> list[str]:
    return [key for key in ResId._fields if text_at(entry, key)]


def label_keys(entry: Mapping) -> list[str]:
    return [key for key in LABEL_KEYS if text_at(entry, key)]


def field_span(entry: Mapping, keys: list[str]) -> Span:
    """The first of these keys in the text, with its value."""
    key = min(keys, key=lambda key: entry.key_span(key).start)
    span = entry.key_span(key)
    return span._replace(end=max(span.end, entry.fields[key].end))


def halves_disagree(rejection: Rejection, target: Targeted) -> bool:
    """Halves that pick quite different objects may be meant as alternatives."""
    by_id, by_labels = set(rejection.by_id), set(rejection.by_labels)
    if not (id_keys(rejection.entry) and label_keys(rejection.entry)) or by_id == by_labels:
        return False
    return bool(by_id & by_labels) or len(target.selected) in (len(by_id), len(by_labels))


_Judge = Callable[[Targeted, Layer], Iterator[Finding | Works]]


def in_whole_builds(context: RuleContext, judge: _Judge) -> Iterator[Finding | Works]:
    """Judge the targets that reject, where no object is missing from their scope."""
    if not context.build.top.kustomization.is_component:
        yield from from_each(context.build.tracked_layers, _judging(judge), Targeted)


@cache
def _judging(judge: _Judge) -> Callable[[Layer], list[Finding | Works]]:
    def verdicts(layer: Layer) -> list[Finding | Works]:
        targets = (t for t in layer.facts_of(Targeted) if t.rejections and t.selected)
        return [verdict for t in targets if t.is_certain for verdict in judge(t, layer)]

    return verdicts
