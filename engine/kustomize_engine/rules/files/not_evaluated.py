"""A chart, a plugin, a set's generator or provider, or a path outside the repository is left out.

Helm and exec functions run only where the user enables them, and only the user's own
`--load-restrictor LoadRestrictionsNone` or editor setting leads out of the repository. Container
functions, Go plugins and generators that ask a cluster never run. The rest is rendered and checked,
without the findings that the missing part could make false.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.rules.common.resource_sets import on_resource_set
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.expansion import Expansion

RULE = Rule(
    "not-evaluated",
    Severity.INFO,
    "=== kustomization.yaml\nhelmCharts: [{name: web}]\n",
    "=== kustomization.yaml\nconfigMapGenerator: [{name: web, literals: [MODE=live]}]\n",
    tells_omission=True,
)


@on_resource_set(RULE)
def in_resource_set(made: Expansion) -> Iterator[Finding]:
    return (Finding(span, message) for span, message in made.unknowns.items())
