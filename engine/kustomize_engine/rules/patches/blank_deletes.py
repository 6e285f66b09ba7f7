"""A key without a value in a patch deletes all that the object has there.

Such a key is null, and is often left over when the lines under it are commented out or indented
too little. Remove the key, or write `null` to show that it is meant.
"""

from __future__ import annotations

from kustomize_engine.evaluate.load.manifests import is_empty
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import patched_pod
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.rules.patches.merge_places import merge_places
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.step_kinds import StepKind

_PATCH = """
spec:
  containers:
    - name: web
      image: example.com/web:2
      %senv:
      # - {name: DEBUG, value: "1"}
"""

RULE = Rule("blank-deletes", Severity.INFO, patched_pod(_PATCH % ""), patched_pod(_PATCH % "# "))


@RULE.on_facts(StepKind.PATCH)
def check(layer: Layer) -> Verdicts:
    for place in merge_places(layer):
        old, patch = place.old, place.patch
        is_blank = isinstance(patch, Scalar) and not patch.text and is_null(patch)
        if is_blank and old and not (place.new or isinstance(old, Scalar) or is_empty(old)):
            message = (
                f"'{place.field}' has no value, so this deletes it from"
                f" {place.resource.label}. Remove the key, or write null if that is meant"
            )
            yield Finding(place.span, message, (Related(old.span, "What is deleted"),))
