"""Argo CD cannot make the Applications of an ApplicationSet.

Without `goTemplate: true`, each value of a `list` element must be a string. A `matrix` takes two
generators, which must agree on the parameters that they share. A `merge` needs `mergeKeys` that
tell the results of each generator apart. Templates must parse, and names must be valid and unique.
One such mistake stops the whole set from being updated.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity
from kustomize_engine.rules.gitops.argo_example import set_example
from kustomize_engine.rules.gitops.argo_objects import ArgoObject, on_argo_object
from kustomize_engine.workspace.files import Workspace

RULE = Rule(
    "invalid-application-set",
    Severity.ERROR,
    set_example("{app: web, replicas: 3}"),
    set_example('{app: web, replicas: "3"}'),
)

_SEVERAL = "the cluster Secrets are not deployed together, so one Argo CD may not have them all"


@on_argo_object(RULE)
def refused(found: ArgoObject, workspace: Workspace, project: Project) -> Iterator[Finding]:
    from kustomize_engine.project.gitops.application_sets.expansion import AcrossInstances

    for problem in found.problems:
        if problem.code == RULE.code:
            excuse = _SEVERAL if isinstance(problem.detail, AcrossInstances) else ""
            yield Finding(problem.span, problem.message).excused(excuse)
