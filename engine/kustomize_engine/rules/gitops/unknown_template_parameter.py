"""An ApplicationSet's template names a parameter that its generator does not give.

Argo CD leaves such a tag in the text, a Go template prints `<no value>`, and with
`missingkey=error` the set fails. That is an error in the Application's name, project, destination
and address. Elsewhere the tag may be meant for another tool, so only a likely typo is reported.
Where a git generator reads its files at another revision, a committed tag that is no typo is an
info.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import listed, nearest, slip_of
from kustomize_engine.edits.text import replace
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity
from kustomize_engine.rules.gitops.argo_example import set_example
from kustomize_engine.rules.gitops.argo_objects import ArgoObject, on_argo_object
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import Problem

RULE = Rule(
    "unknown-template-parameter", Severity.ERROR, set_example(path="apps/{{ap}}"), set_example()
)

_OTHER_REVISION = "the generator reads another revision, whose files may have it"


@on_argo_object(RULE)
def unknown(found: ArgoObject, workspace: Workspace, project: Project) -> Iterator[Finding]:
    for problem in found.problems:
        yield from _explained(problem)


def _explained(problem: Problem) -> Iterator[Finding]:
    from kustomize_engine.project.gitops.application_sets.templates import MissingParameter

    if not isinstance(missing := problem.detail, MissingParameter):
        return
    name, choices, span = missing.name, missing.choices, problem.span
    meant = slip_of(name, choices)
    if not missing.is_fatal and (not meant or meant == name.lstrip(".")):
        return
    fix = None
    if name.startswith(".") and choices and not choices[0].startswith("."):
        advice = "A leading dot needs `goTemplate: true`"
    elif meant := meant or nearest(name, choices):
        advice = f"Did you mean '{meant}'?"
        if span.text == name:
            fix = Fix(f"Change to {meant}", lambda: [replace(span, meant)])
    else:
        advice = f"It gives {listed(choices, 6) or 'none'}"
    severity = None if missing.is_fatal else Severity.WARNING
    excuse = _OTHER_REVISION if missing.may_be_elsewhere else ""
    message = f"{problem.message}. {advice}"
    yield Finding(span, message, problem.related, fix, severity).excused(excuse)
