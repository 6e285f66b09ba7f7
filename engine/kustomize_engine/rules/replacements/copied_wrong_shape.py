"""A replacement copies a list or a map into a single value, or the other way round.

A field that holds a single value takes only the source's text. A list or a map has none, so the
field is left empty. Make the placeholder `[]` or `{}`, or leave it out and set `create: true`.
"""

from __future__ import annotations

from kustomize_engine.model.facts import Copied
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.step_effects import shape_name
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Scalar, find

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
replacements:
  - source: {kind: Pod, fieldPath: %s}
    targets:
      - select: {kind: Pod}
        fieldPaths: [spec.containers.0.env.0.value]
"""

RULE = Rule(
    "copied-wrong-shape",
    Severity.WARNING,
    _PROJECT % "metadata.labels" + POD,
    _PROJECT % "metadata.labels.tier" + POD,
)


@RULE.on_facts(Copied)
def check(layer: Layer) -> Verdicts:
    for copied in layer.facts_of(Copied):
        for path in () if copied.inner else copied.paths:
            old = find(copied.before.node, *path)
            if old is None or shape_name(old) == shape_name(copied.value):
                continue
            outcome = "is left empty" if isinstance(old, Scalar) else "is replaced whole"
            message = (
                f"The source is {shape_name(copied.value)}, and this field of {copied.before.label}"
                f" is {shape_name(old)}, so it {outcome}"
            )
            related = (Related(copied.value.span, "The source"), Related(old.span, "The field"))
            yield Finding(copied.step.span, message, related)
