"""A kustomization includes itself, or a directory that contains it.

kustomize takes an overlay that lies inside its base for a cycle too, even where the base does not
include it. Keep overlays beside their base.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import IncludeCycle
from kustomize_engine.rules.common.failure_examples import POD, varied
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import resolve
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Problem, Related

_PROJECT = f"""
=== base/kustomization.yaml
resources: [pod.yaml]
=== base/pod.yaml
{POD}=== %s
"""
_INSIDE = "base/prod/kustomization.yaml\nresources: [..]"
_BESIDE = "prod/kustomization.yaml\nresources: [../base]"

RULE = Rule("include-cycle", Severity.ERROR, *varied(_PROJECT, _INSIDE, _BESIDE))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    chain = problem.detail.chain if isinstance(problem.detail, IncludeCycle) else []
    links = (
        Related(entry.span, f"Goes on to {entry.text}")
        for parent, child in pairwise(chain)
        if (kustomization := kustomization_in(context.workspace, parent))
        for entry in kustomization.resources + scalars_at(kustomization.spec, "components")
        if resolve(context.workspace, join(parent, entry.text)).path == child
    )
    yield Finding(problem.span, problem.message, tuple(links))
