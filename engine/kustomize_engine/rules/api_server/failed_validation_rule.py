"""A custom resource breaks one of the CEL rules in its CRD's `x-kubernetes-validations`.

The message is the rule's own. The finding is on the field without which the rule would hold, or on
the patch that made it fail. A rule that reads a placeholder, or that cannot be run, is counted as
[left out](validation.md#custom-kinds).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.cel.verdicts import FailedRule, on_create
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.model.secrets.values import Secrets
from kustomize_engine.rules.common.causes import Flaw, lasting_path, traced
from kustomize_engine.rules.common.removals import on_removal
from kustomize_engine.rules.common.validity import is_final, validation, with_source
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find

_PROJECT = """
=== kustomization.yaml
resources: [crd.yaml, pool.yaml]
=== crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {min: {type: integer}, max: {type: integer}}
              x-kubernetes-validations:
                - {rule: self.min <= self.max, message: min must not exceed max}
=== pool.yaml
apiVersion: example.com/v1
kind: Pool
metadata: {name: web}
spec: {min: 2, max: %s}
"""

RULE = Rule("failed-validation-rule", Severity.ERROR, _PROJECT % 1, _PROJECT % 4)

_LONGEST_MESSAGE = 400
_MOST_PLACES = 8


@RULE.on_validation
def failed_rules(context: RuleContext) -> Iterator[Finding]:
    secrets = context.build.secrets
    for invalid in validation(context).invalid:
        for failed, finding in invalid.derived(_findings):
            if failed.misses and not is_final(invalid.resource, context):
                continue
            # A rule can respell a value, so that redacting its message would not find it.
            if failed.computed and not any(_is_secret(one, secrets) for one in failed.quoted):
                finding = replace(finding, message=_message(invalid, failed.computed))
            yield on_removal(finding, context.build)


def _findings(invalid: InvalidObject) -> list[tuple[FailedRule, Finding]]:
    places = {found.path for found in invalid.violations if found.fault is Fault.FAILED_RULE}
    if not places:
        return []
    root, schema = invalid.resource.node, invalid.schema
    failures = on_create(root, schema, invalid.violations).failed
    flawed = ((_flaw(invalid, root, one), one) for one in failures if one.path in places)
    by_key = {flaw.key: (flaw, failed) for flaw, failed in flawed}

    def flaws_in(node: Mapping) -> list[Flaw]:
        return [_flaw(invalid, node, one) for one in on_create(node, schema).failed]

    findings = traced(invalid.resource, (flaw for flaw, _ in by_key.values()), flaws_in)
    return [
        (failed, with_source(_with_few_places(finding), invalid))
        for (_, failed), finding in zip(by_key.values(), findings, strict=True)
    ]


def _flaw(invalid: InvalidObject, root: Mapping, failed: FailedRule) -> Flaw:
    message = _message(invalid, failed.rule.message or failed.rule.rule)
    if failed.error:
        missing = failed.error.missing
        reason = f"reads '{missing}', which is not set" if missing else "ends in an error here"
        message = f"{message.rstrip('.')}. The rule {reason}"
    # A value says more than the map around it, which a patch also counts as having written.
    read = sorted(failed.read, key=lambda path: not isinstance(find(root, *path), Scalar))
    return Flaw(
        message, (failed.culprit, *read), identity=(failed.rule, lasting_path(root, failed.culprit))
    )


def _message(invalid: InvalidObject, text: str) -> str:
    line = " ".join(text.split())
    line = line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}..."
    return f"{invalid.resource.id.kind} breaks a rule of its CRD: {line}"


def _with_few_places(finding: Finding) -> Finding:
    return replace(finding, related=tuple(dict.fromkeys(finding.related))[:_MOST_PLACES])


def _is_secret(node: Node, secrets: Secrets) -> bool:
    has_secret_key = isinstance(node, Mapping) and any(
        secrets.hides_key(node, key) for key in node.fields
    )
    return has_secret_key or secrets.reveals(node)
