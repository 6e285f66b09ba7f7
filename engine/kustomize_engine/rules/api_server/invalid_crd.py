"""The API server would refuse the schema in a CustomResourceDefinition.

A schema must be structural: each field has a `type`, each array has `items`, and keywords of JSON
Schema such as `$ref` and `uniqueItems` are not allowed. List keys, patterns and defaults are
checked too. Its CEL rules are not, nor is a schema as controller-gen wrote it.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.validation.crd_schemas import SchemaFault, schema_faults
from kustomize_engine.analysis.validation.definitions import CRD
from kustomize_engine.kubernetes.conventions import GENERATED_CRD_ANNOTATION
from kustomize_engine.kubernetes.workloads import entries
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import Flaw, traced
from kustomize_engine.rules.common.removals import on_removal
from kustomize_engine.rules.common.validity import is_whole, validation
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.yaml.nodes import Mapping, find

_PROJECT = """
=== kustomization.yaml
resources: [crd.yaml]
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
            size: {type: %s}
"""

RULE = Rule("invalid-crd", Severity.ERROR, _PROJECT % "int", _PROJECT % "integer")

_VERSIONS = ("spec", "versions")


@RULE.on_validation
def schemas(context: RuleContext) -> Iterator[Finding]:
    for crd in validation(context).builtin.get(CRD, ()):
        for finding, is_missing in crd.derived(_schema_findings, _schema_findings):
            if not is_missing or is_whole(crd, context):
                yield on_removal(finding, context.build)


def _schema_findings(crd: Resource) -> list[tuple[Finding, bool]]:
    # A label makes a new version of every CRD, whose schemas need no second walk.
    is_as_loaded = find(crd.first.node, *_VERSIONS) is find(crd.node, *_VERSIONS)
    if is_as_loaded and find(crd.node, "metadata", "annotations", GENERATED_CRD_ANNOTATION):
        return []  # These are most CRDs, and the largest.
    holder = crd.first if is_as_loaded else crd
    faults = holder.derived(_schema_faults, lambda one: _schema_faults(one.node))
    if not faults:
        return []
    findings = traced(crd, map(_flaw, faults), lambda root: map(_flaw, _schema_faults(root)))
    return list(zip(findings, (fault.is_missing for fault in faults), strict=True))


def _schema_faults(root: Mapping) -> list[SchemaFault]:
    paths = ((*path, "schema", "openAPIV3Schema") for path, _ in entries(root, (), *_VERSIONS))
    found = ((find(root, *path), path) for path in paths)
    faults = (one for node, path in found if node for one in schema_faults(node, path))
    return list(dict.fromkeys(faults))


def _flaw(fault: SchemaFault) -> Flaw:
    return Flaw(fault.message, (fault.path,), identity=fault)
