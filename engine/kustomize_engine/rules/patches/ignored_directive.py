"""`$patch: replace` stands where kustomize ignores it, and the patch with it.

At the top of a patch, or in an item of a list, it leaves the object or the item as it was. Put it
in the map that is to be replaced, or make `- $patch: replace` an item of its own to replace a list.
"""

from __future__ import annotations

from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import patched_pod
from kustomize_engine.rules.common.step_effects import comparable
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.rules.patches.merge_places import merge_places
from kustomize_engine.yaml.nodes import Mapping, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_PATCH = """
spec:
  containers:
    - name: web
      image: example.com/web:2
    %s $patch: replace
"""

RULE = Rule(
    "ignored-directive", Severity.WARNING, patched_pod(_PATCH % " "), patched_pod(_PATCH % "-")
)


@RULE.on_facts(StepKind.PATCH)
def check(layer: Layer) -> Verdicts:
    for place in merge_places(layer):
        patch = place.patch
        if not isinstance(patch, Mapping) or text_at(patch, DIRECTIVE) != "replace":
            continue
        if not place.path:
            where = f"at the top of a patch, and leaves {place.resource.label} as it was"
            advice = "Move it into 'spec' or 'data'"
        elif isinstance(place.path[-1], int) and comparable(place.new) != comparable(
            patch.without(DIRECTIVE)
        ):
            where = f"in an item of '{place.field}', and leaves the item as it was"
            advice = "Remove it and set unwanted fields to null, or replace the whole list"
        else:
            continue
        message = f"kustomize ignores '$patch: replace' {where}. {advice}"
        yield Finding(patch.key_span(DIRECTIVE), message)
