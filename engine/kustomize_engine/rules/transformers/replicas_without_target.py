"""A `replicas` entry names no workload.

It finds Deployments, StatefulSets, ReplicaSets and ReplicationControllers, by their present name
or an earlier one. For another kind, add a `replicas` field spec under `configurations`, or patch.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.kubernetes.workloads import looks_like_workload
from kustomize_engine.model.facts import Applied, Instruction
from kustomize_engine.model.field_config import Specs
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.objects import names_of
from kustomize_engine.model.problem_details import NoMatch
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.failure_examples import varied
from kustomize_engine.rules.common.missing_objects import Search, explain_absence
from kustomize_engine.rules.common.scope import scope_at
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.nodes import Mapping

_PROJECT = """
=== kustomization.yaml
resources: [web.yaml]
replicas: [{name: %s, count: 3}]
=== web.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: storefront}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web:1}]}
"""

RULE = Rule("replicas-without-target", Severity.ERROR, *varied(_PROJECT, "storfront", "storefront"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    miss = problem.detail
    if not isinstance(miss, NoMatch) or not isinstance(miss.step.entry, Mapping):
        return
    specs = layer.derived(_specs_by_step, _specs_by_step)[miss.step]
    scope = scope_at(layer, miss.moment)
    namesakes = scope.having(names_of, miss.wanted.name)

    def is_scalable(resource: Resource) -> bool:
        return any(resource.id.is_a(*spec[:3]) for spec in specs)

    if workloads := [r for r in namesakes if looks_like_workload(r.node)]:
        advice = f"For {workloads[0].label}, use a patch, or a field spec in 'configurations'"
        related = (Related(workloads[0].span, workloads[0].label),)
        yield Finding(problem.span, f"{problem.message}. {advice}", related)
    else:
        search = Search(miss.step.entry, {"name": miss.wanted.name}, scope, is_scalable)
        yield explain_absence(problem, search, layer, context.build)


def _specs_by_step(layer: Layer) -> dict[Instruction, Specs]:
    return {applied.step: applied.specs for applied in layer.facts_of(Applied)}
