"""The source of a replacement, or the object of a var, is not there.

A source is named exactly, not by a regular expression, and must be among the objects of its own
kustomization. A var's `objref` needs the object's exact `apiVersion` too.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import NoMatch
from kustomize_engine.rules.common.failure_examples import varied, with_pod
from kustomize_engine.rules.common.missing_objects import Search, explain_absence
from kustomize_engine.rules.common.scope import final_scope, scope_at
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.decode import mapping_at
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = with_pod("""
replacements:
  - source: {kind: Pod, name: %s}
    targets:
      - select: {kind: Pod}
        fieldPaths: [spec.containers.0.name]
""")

RULE = Rule("missing-source", Severity.ERROR, *varied(_PROJECT, "Web", "web"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    miss = problem.detail
    if not isinstance(miss, NoMatch):
        return
    is_var = miss.step.kind is StepKind.VAR
    entry = mapping_at(miss.step.entry, "objref" if is_var else "source")
    parts = miss.wanted._asdict().items()
    wanted = {part: text for part, text in parts if text or (is_var and part != "namespace")}
    scope = scope_at(layer, miss.moment)
    if is_var:
        # A var is read at the end, but finds its object where it is declared.
        layers = context.build.layers[1:]
        layer = next(found for found in layers if found.runs(miss.step))
        scope = final_scope(layer)
    if entry:
        yield explain_absence(problem, Search(entry, wanted, scope), layer, context.build)
