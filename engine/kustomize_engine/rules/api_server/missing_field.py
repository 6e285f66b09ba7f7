"""An object lacks a field that the API server requires.

Where a patch removed the field, or added an item without it, the finding is on the patch. Nothing
is said about objects that only update one in the cluster, as Argo CD's `Validate=false` and Flux's
`ssa: merge` declare, nor about custom resources that a mutating webhook for their kind may
complete.
"""

from __future__ import annotations

from dataclasses import replace

from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.builtin.rbac import SUBJECT_WITHOUT_NAMESPACE
from kustomize_engine.analysis.validation.builtin.values import Refusal
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.evidence.applying import applied_directories
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.rules.api_server.refusals import tell_refusals
from kustomize_engine.rules.api_server.scaffolds import is_scaffold_field
from kustomize_engine.rules.common.causes import Flaw, lasting_path, path_tail
from kustomize_engine.rules.common.validity import (
    is_final,
    meant_field,
    on_violations,
    pod_example,
    traced_violations,
    validation,
)
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.yaml.nodes import Mapping, text_at

RULE = Rule(
    "missing-field",
    Severity.ERROR,
    pod_example("ports: [{name: http}]"),
    pod_example("ports: [{name: http, containerPort: 80}]"),
)


@on_violations(RULE, Fault.MISSING_FIELD, when=is_final)
def required_by_schema(invalid: InvalidObject, found: list[Violation]) -> list[Finding]:
    root = invalid.resource.node
    misspelt = {
        (*unknown.path[:-1], meant_field(root, unknown))
        for unknown in invalid.violations
        if unknown.fault is Fault.UNKNOWN_FIELD
    }

    found = [missing for missing in found if missing.path not in misspelt]
    paths = [missing.path for missing in found]
    if invalid.crd and paths == [("spec",)] and "spec" in root.fields:
        # Scaffolding tools write samples like this, for the user to fill in.
        message = "An empty 'spec' counts as missing, and the CRD requires one"
        return [Finding(root.key_span("spec"), message, severity=Severity.INFO)]
    findings = traced_violations(invalid, found, _flaw)
    if all(is_scaffold_field(invalid, path) for path in paths):
        return [replace(finding, severity=Severity.INFO) for finding in findings]
    return findings


def _flaw(root: Mapping, missing: Violation) -> Flaw:
    path = missing.path
    where = f" in '{path_tail(path[:-1])}'" if path[:-1] else ""
    message = f"{text_at(root, 'kind')} needs '{path[-1]}'{where}"
    return Flaw(message, (path,), identity=lasting_path(root, path))


def _awaits_a_namespace(resource: Resource, refusal: Refusal, context: RuleContext) -> bool:
    """An overlay elsewhere gives a subject its `namespace` along with the ServiceAccount's."""
    if refusal.message != SUBJECT_WITHOUT_NAMESPACE or isinstance(context.entry_point, Deployment):
        return False
    accounts = validation(context).builtin.get("ServiceAccount", ())
    waiting = {account.id.name for account in accounts if not account.id.namespace}
    name = text_at(resource.node, *refusal.paths[0][:-1], "name")
    if name not in waiting and (name != "default" or len(waiting) < len(accounts)):
        return False
    applied = applied_directories(context.workspace, context.project)
    return context.entry_point.directory not in applied


tell_refusals(RULE, Fault.MISSING_FIELD, spares=_awaits_a_namespace)
