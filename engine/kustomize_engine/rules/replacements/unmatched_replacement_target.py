"""The `select` of a replacement's target matches no object, so nothing is copied there.

A replacement sees only the objects that its own kustomization has gathered: not those of an
overlay, nor, in a component, those of later components. An object without a namespace is not in
`default` here.

It is only an info where a patch has deleted the object, another part of the repository has it, or a
replacement writes such names.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kustomize_engine.evaluate.paths.field_path import follow, split_path
from kustomize_engine.evaluate.transformers.replacements import DEFAULT_PATH
from kustomize_engine.model.facts import Instruction, Read, Targeted
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.selector_miss import Miss, conclude, judge
from kustomize_engine.rules.common.step_effects import in_whole_layers
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.rules.framework.rule import Rule, RuleContext, Severity, Verdicts, Works
from kustomize_engine.workspace.decode import mapping_at, number_at, scalars_at
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find, text_at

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
)

_DONE = "the object already has the value that it would get"


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    return conclude(context, in_whole_layers(context, _targets, Targeted))


def _targets(layer: Layer) -> Iterator[Works | Miss]:
    for targeted in layer.facts_of(Targeted):
        if select := mapping_at(targeted.step.entry, "select"):
            choice = Choice(layer, select, targeted.step.span, targeted.moment, is_patch=False)
            for verdict in judge(choice, bool(targeted.selected) or not targeted.is_certain):
                if isinstance(verdict, Miss) and _is_done(choice, targeted.step):
                    finding = replace(verdict.finding, excuse=_DONE, fix=None)
                    yield verdict._replace(finding=finding)
                else:
                    yield verdict


def _is_done(choice: Choice, target: Instruction) -> bool:
    """Whether the objects that once had the selected name already hold what it would write."""
    if target.parent is None or "name" not in choice.parts():
        return False
    value = choice.layer.derived(_values, _values).get(target.parent)
    value = value or find(target.parent.entry, "sourceValue")
    fits = choice.test_of("name")
    meant = [
        r for r in choice.fitting(choice.ever_fitting(), "name") if any(map(fits, r.versions()))
    ]
    paths = [path.text for path in scalars_at(target.entry, "fieldPaths")] or [DEFAULT_PATH]
    options = mapping_at(target.entry, "options")
    present = {_part_at(resource, path, options) for resource in meant for path in paths}
    return isinstance(value, Scalar) and present == {value.text}


def _values(layer: Layer) -> dict[Instruction, Node]:
    return {read.step: read.value for read in layer.facts_of(Read)}


def _part_at(resource: Resource, path: str, options: Mapping | None) -> str | None:
    reached = follow(resource.node, split_path(path))
    if reached.rest or not isinstance(reached.node, Scalar):
        return None
    if options is None or not (delimiter := text_at(options, "delimiter")):
        return reached.node.text
    return dict(enumerate(reached.node.text.split(delimiter))).get(number_at(options, "index"))
