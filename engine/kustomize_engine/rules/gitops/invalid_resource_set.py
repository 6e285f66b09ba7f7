"""flux-operator cannot make the objects of a ResourceSet.

Each template must parse, and must give YAML for each input. A key that an input lacks is an error
even before `default`: write `get inputs "key" | default "x"` for an optional one. One such mistake
stops the whole set from being applied. Where a patch or a provider that is not known may add the
key, only a slip of another key is reported.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.analysis.suggestions import slip_of
from kustomize_engine.rules.common.causes import did_you_mean
from kustomize_engine.rules.common.resource_sets import on_resource_set
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.expansion import Expansion

_PROJECT = """
=== kustomization.yaml
resources: [teams.yaml]
=== teams.yaml
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: teams, namespace: flux-system}
spec:
  inputs: [{team: shop}]
  resources:
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: << inputs.%s >>
"""

RULE = Rule("invalid-resource-set", Severity.ERROR, _PROJECT % "teams", _PROJECT % "team")


@on_resource_set(RULE)
def refused(made: Expansion) -> Iterator[Finding]:
    from kustomize_engine.project.gitops.resource_sets.expansion import MissingInput

    for problem in made.problems.values():
        missing, advice = problem.detail, ""
        if isinstance(missing, MissingInput):
            if meant := slip_of(missing.key, missing.choices):
                advice = did_you_mean(meant)
            elif not missing.is_certain:
                continue
        yield Finding(problem.span, problem.message + advice, problem.related)
