"""The `select` of a replacement's target matches no object, so nothing is copied there.

A replacement sees only the objects that its own kustomization has gathered: not those of an
overlay, nor, in a component, those of later components. An object without a namespace is not in
`default` here.

It is only an info where a patch has deleted the object, another part of the repository has it, or a
replacement writes such names. Once committed, it is also an info if a step has renamed the object,
if its entry is commented out, if the objects of that kind and name already have the value, or if
other builds may share the replacement and this one has no near miss.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kustomize_engine.model.facts import Targeted
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.selector_miss import Miss, conclude, judge
from kustomize_engine.rules.common.step_effects import in_whole_layers
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.rules.framework.rule import (
    Finding,
    Rule,
    RuleContext,
    Severity,
    Verdicts,
    Works,
)
from kustomize_engine.rules.replacements.idle_copy import would_copy_nothing_new
from kustomize_engine.workspace.decode import mapping_at

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
replacements:
  - sourceValue: back
    targets:
      - select: {kind: Pod, name: %s}
        fieldPaths: [metadata.labels.tier]
"""

RULE = Rule(
    "unmatched-replacement-target",
    Severity.WARNING,
    _PROJECT % "webb" + POD,
    _PROJECT % "web" + POD,
    excuse="it may be meant for other builds",
)


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    for verdict in in_whole_layers(context, _targets, Targeted):
        is_harmful = isinstance(verdict, Miss) and _is_for_this_build(verdict)
        for found in conclude(context, [verdict]):
            yield replace(found, is_harmful=is_harmful) if isinstance(found, Finding) else found


def _is_for_this_build(miss: Miss) -> bool:
    """Nothing else runs the replacement, or an object here is nearly the one that it names."""
    return miss.is_guess and (not miss.choice.is_reused or miss.finding.fix is not None)


def _targets(layer: Layer) -> Iterator[Works | Miss]:
    for targeted in layer.facts_of(Targeted):
        if select := mapping_at(targeted.step.entry, "select"):
            step = targeted.step
            choice = Choice(layer, select, step.span, targeted.moment, is_patch=False, step=step)
            for verdict in judge(choice, bool(targeted.selected) or not targeted.is_certain):
                yield _excused_if_idle(verdict) if isinstance(verdict, Miss) else verdict


def _excused_if_idle(miss: Miss) -> Miss:
    if miss.finding.severity or not would_copy_nothing_new(miss.choice):
        return miss
    return miss._replace(finding=miss.finding.excused("the object already has that value"))
