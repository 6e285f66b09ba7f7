"""A generator with `behavior: merge` drops a field of the object that it merges with.

It keeps only `data`, `binaryData`, labels and annotations. A Secret's `type` goes back to Opaque
unless the generator repeats it, and `stringData` is lost: write the base's values under `data`, or
generate them too.
"""

from __future__ import annotations

from kustomize_engine.edits.text import add_key, spell_string
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.step_effects import applied_in
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, fields_at, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== prod/kustomization.yaml
resources: [../base]
secretGenerator:
  - name: login
    behavior: merge
    literals: [username=prod]
%s=== base/kustomization.yaml
secretGenerator:
  - name: login
    type: kubernetes.io/basic-auth
    literals: [username=dev]
"""

RULE = Rule(
    "merge-drops-field",
    Severity.WARNING,
    _PROJECT % "",
    _PROJECT % "    type: kubernetes.io/basic-auth\n",
)


@RULE.on_facts(StepKind.GENERATOR)
def check(layer: Layer) -> Verdicts:
    for applied in applied_in(layer, StepKind.GENERATOR):
        for before, after in applied.changes:
            if before and after and text_at(applied.step.entry, "behavior") == "merge":
                yield from _judge(applied.step, before, after)


def _judge(step: Instruction, before: Resource, after: Resource) -> Verdicts:
    entry, old = step.entry, before.node
    if not isinstance(entry, Mapping):
        return
    span, kind = entry.fields["behavior"].span, text_at(old, "type")
    if fields_at(old, "stringData").keys() - fields_at(after.node, "data").keys():
        message = f"A merge keeps only 'data', so {before.label} loses its 'stringData'"
        yield Finding(span, message, (Related(old.key_span("stringData"), "This is lost"),))
    elif kind not in ("", "Opaque", text_at(after.node, "type")) and not find(entry, "type"):
        message = f"A merge does not keep the type {kind}, so {before.label} becomes Opaque"
        fix = Fix("Repeat the type", lambda: [add_key(entry, f"type: {spell_string(kind)}")])
        yield Finding(span, message, (Related(old.fields["type"].span, "This is lost"),), fix)
