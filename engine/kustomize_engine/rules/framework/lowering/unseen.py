"""What fails wherever it is used, in a repository that is deployed all the same.

Either one mistake breaks it all, or the cluster has something that we cannot see, such as a
webhook. Both are one thing to look into, so the first place stays loud.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from kustomize_engine.model.facts import Substituted
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.flux.substitution import uses_in
from kustomize_engine.project.flux.variable_sources import variable_names
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, deployed_in, deployments_in
from kustomize_engine.rules.framework.report import project_report, report_of
from kustomize_engine.rules.framework.rule import Finding, Severity
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Node, find, text_at
from kustomize_engine.yaml.spans import Span


class _Mechanism(NamedTuple):
    """`is_set_up` tells whether a deployment has what findings of this `code` rely on.

    `kin` has the names that one unseen thing would supply together.
    """

    code: str
    is_set_up: Callable[[Workspace, Deployment, str], bool]
    claim: str
    kin: Callable[[Workspace, Project], frozenset[str]] = lambda *_: frozenset()


def _spec(workspace: Workspace, deployment: Deployment) -> Node | None:
    declaration = deployment.declaration(workspace)
    return find(declaration.node, "spec") if declaration else None


def _substitutes(workspace: Workspace, deployment: Deployment, name: str) -> bool:
    if not find(_spec(workspace, deployment), "postBuild"):
        return False
    facts = build_of(workspace, deployment).final.facts_of(Substituted)
    given = (each for f in facts if f.outside or name in f.variables for each in f.subjects)
    return any(use.reference.name == name for subject in given for use in uses_in(subject))


def _decrypts(workspace: Workspace, deployment: Deployment, _: str) -> bool:
    return find(_spec(workspace, deployment), "decryption") is not None


def _belongs_to(workspace: Workspace, deployment: Deployment, name: str) -> bool:
    """`name` is `PROJECT/LIST`."""
    return text_at(_spec(workspace, deployment), "project") == name.partition("/")[0]


_MECHANISMS = (
    _Mechanism(
        "unsubstituted-flux-variable",
        _substitutes,
        "Flux substitutes '{}' nowhere",
        variable_names,
    ),
    _Mechanism("missing-flux-decryption", _decrypts, "no Flux Kustomization decrypts"),
    _Mechanism("forbidden-by-project", _belongs_to, "no Application passes {}"),
)


def fails_everywhere(case: Case) -> Excuse | None:
    name = case.finding.relies_on
    mechanism = next((each for each in _MECHANISMS if case.code == each.code), None)
    if not name or mechanism is None:
        return None
    first = _first_failure(case.workspace, case.project, mechanism, name)
    if first is None or first.locate() == case.finding.span.locate():
        return None
    place = f"{case.shown(first.path)}:{first.locate().start.line + 1}"
    reason = f"{mechanism.claim.format(name)}: the cluster may differ, and {place} stands for all"
    return Excuse(reason)


@memoised
def _first_failure(
    workspace: Workspace, project: Project, mechanism: _Mechanism, name: str
) -> Span | None:
    """None if it works for some deployment, or fails for only one: that may just be broken."""
    if _works(workspace, project, mechanism, name):
        return None
    live, kin = deployed_in(workspace, project).live, mechanism.kin(workspace, project)
    names = kin if name in kin else {name}
    failing = [
        (deployment.directory, finding.span)
        for deployment in deployments_in(workspace, project)
        if deployment.id in live
        for finding in _failures(workspace, mechanism, deployment)
        if finding.relies_on in names and not finding.mitigation.reason
        if not _works(workspace, project, mechanism, finding.relies_on)
    ]
    is_general = len({directory for directory, _ in failing}) > 1
    return min((span for _, span in failing), key=Span.locate) if is_general else None


@memoised
def _works(workspace: Workspace, project: Project, mechanism: _Mechanism, name: str) -> bool:
    return any(
        all(finding.relies_on != name for finding in _failures(workspace, mechanism, deployment))
        for deployment in deployments_in(workspace, project)
        if mechanism.is_set_up(workspace, deployment, name)
    )


def _failures(workspace: Workspace, mechanism: _Mechanism, deployment: Deployment) -> list[Finding]:
    """In what it builds, and in an Application's declaration, which is judged with its holder."""
    project, holder = deployment.project, deployment.holder
    groups = [*report_of(workspace, project, deployment).findings.values()]
    if deployment.kind == "argocd":
        above = (
            report_of(workspace, project, holder)
            if isinstance(holder, EntryPoint)
            else project_report(workspace, project)
        )
        groups += (above.findings.get(path, []) for path in deployment.own_files(workspace))
    return [
        verdict.said
        for group in groups
        for verdict in group
        if verdict.code == mechanism.code and isinstance(verdict.said, Finding)
        if verdict.severity in (Severity.ERROR, Severity.WARNING)
    ]
