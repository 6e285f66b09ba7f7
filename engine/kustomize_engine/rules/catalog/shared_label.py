"""Changing a label changes a selector too, because one earlier step added both.

kustomize keeps one value for all the places where `commonLabels` or `includeSelectors` added a
label to an object. A patch, a replacement or another `labels` entry that changes one of them
changes them all. A JSON patch changes only the place that it names.
"""

from __future__ import annotations

from kustomize_engine.build.facts import Applied, Copied
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.writes import Tied
from kustomize_engine.rules.example_files import SERVICE, below
from kustomize_engine.rules.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.rules.step_effects import applied_in
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Path, fields_at, find, text_at
from kustomize_engine.yaml.spans import Span

_PROJECT = """
=== prod/kustomization.yaml
resources: [../base]
labels:
  - pairs: {%s: live}
=== base/kustomization.yaml
resources: [service.yaml]
labels:
  - pairs: {stage: test}
    includeSelectors: true
"""

RULE = Rule(
    "shared-label",
    Severity.WARNING,
    _PROJECT % "stage" + below("base", SERVICE),
    _PROJECT % "tier" + below("base", SERVICE),
)


@RULE.on_layer
def check(layer: Layer) -> Verdicts:
    for applied in applied_in(layer, "patch", "labels"):
        if not any("elector" in spec.path for spec in applied.specs):
            for before, after in applied.changes:
                if before and after:
                    yield from _judge(applied, before, after)
    for copied in layer.facts_of(Copied):
        yield from _judge(copied, copied.before, copied.after, layer)


def _selector_path(resource: Resource) -> Path:
    return ("spec", "selector", *(() if resource.id.kind == "Service" else ("matchLabels",)))


def _judge(
    fact: Applied | Copied, before: Resource, after: Resource, layer: Layer | None = None
) -> Verdicts:
    if before.node.fields.get("spec") is after.node.fields.get("spec"):
        return
    path = _selector_path(after)
    for key, new in fields_at(after.node, *path).items():
        old = find(before.node, *path, key)
        if not isinstance(old, Tied) or old.text == text_at(new):
            continue
        if isinstance(fact, Applied):
            is_meant, span = bool(find(fact.patch, *path, key)), new.span
        else:
            is_meant, span = _is_copied_to(layer, after, (*path, key)), fact.step.span
        if not is_meant:
            yield _finding(span, key, old, after)


def _is_copied_to(layer: Layer | None, resource: Resource, path: Path) -> bool:
    copies = layer.facts_of(Copied) if layer else ()
    return any(path in each.paths and each.after.first is resource.first for each in copies)


def _finding(span: Span, key: str, old: Tied, resource: Resource) -> Finding:
    message = (
        f"This also changes '{key}' in the selector of {resource.label}: one step added it in both"
        " places, and kustomize keeps one value for them. A JSON patch changes just one place"
    )
    return Finding(span, message, (Related(old.span, "Added here"),))
