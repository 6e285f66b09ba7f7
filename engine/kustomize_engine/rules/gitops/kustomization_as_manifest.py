"""An Argo CD Application reads a kustomization file as a plain manifest.

`directory` in a source, as with `recurse: true`, turns kustomize off, and so does a path whose
kustomizations all lie further down. Argo CD then tries to apply the file as an object, which no
cluster knows, and the sync fails. If the file has no `kind` it is skipped, and with it all that it
would have done. That is a warning, or an info for a committed one that only lists those files.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.argo_example import application_example
from kustomize_engine.workspace.problems import Problem

RULE = Rule(
    "kustomization-as-manifest",
    Severity.ERROR,
    application_example("directory: {recurse: true}"),
    application_example(),
)


@RULE.on_problem
def by_effect(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    from kustomize_engine.project.argo.directory import SkippedKustomization

    if isinstance(problem.detail, SkippedKustomization):
        finding = Finding(problem.span, problem.message, problem.related, severity=Severity.WARNING)
        reason = "it only lists files that Argo CD applies anyway"
        yield finding.excused(reason if problem.detail.is_index else None)
