"""A strategic-merge patch names an object that is not there.

Without a `target`, the patch's `apiVersion`, `kind`, name and namespace must all be the object's,
as it is now or as it was in a base. Patches run before their own kustomization's `namespace`,
`namePrefix` and `nameSuffix`.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import NoMatch
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.failure_examples import varied, with_pod
from kustomize_engine.rules.common.missing_objects import Search, explain_absence
from kustomize_engine.rules.common.scope import scope_at
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Mapping

_PROJECT = with_pod("""
namePrefix: prod-
patches:
  - patch: |-
      apiVersion: v1
      kind: Pod
      metadata: {name: %s}
      spec: {hostname: shop}
""")

RULE = Rule("patch-without-target", Severity.ERROR, *varied(_PROJECT, "prod-web", "web"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    miss = problem.detail
    if isinstance(miss, NoMatch) and isinstance(miss.node, Mapping):
        wanted = Resource(miss.node, openapi=layer.context.openapi).key._asdict()
        search = Search(miss.node, wanted, scope_at(layer, miss.moment))
        yield explain_absence(problem, search, layer, context.build)
