"""A null that should remove a label or an annotation sets it to the text "null".

That happens in a patch with a `target`, and in `patchesStrategicMerge`. List the patch under
`patches` without a target, or use a JSON patch with `op: remove`.
"""

from __future__ import annotations

from kustomize_engine.edits.text import remove_key
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import id_of
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.rules.patches.merge_places import MergeSite, merge_places
from kustomize_engine.yaml.nodes import Mapping, text_at
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
patches:
  - patch: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        labels: {tier: null}
"""

RULE = Rule(
    "null-becomes-string",
    Severity.WARNING,
    _PROJECT + "    target: {kind: Pod}\n" + POD,
    _PROJECT + POD,
)

_HOLDERS = (("metadata", "labels"), ("metadata", "annotations"))


@RULE.on_facts(StepKind.PATCH)
def check(layer: Layer) -> Verdicts:
    for place in merge_places(layer):
        if place.path[:-1] in _HOLDERS and place.patch and is_null(place.patch) and place.new:
            if not place.old and not text_at(place.patch):
                continue  # An empty label is what was meant.
            message = (
                f"This does not remove '{place.field}', but sets it to the text"
                f" \"{text_at(place.new)}\". Use 'patches' without a target, or a JSON patch"
            )
            yield Finding(place.span, message, fix=_without_target(place))


def _without_target(place: MergeSite) -> Fix | None:
    entry, patch = place.applied.step.entry, place.applied.patch
    if not isinstance(entry, Mapping) or "target" not in entry.keys or patch is None:
        return None
    if [resource.id for resource in place.applied.selected] != [id_of(patch)]:
        return None
    return Fix("Remove the target", lambda: [remove_key(entry, "target")])
