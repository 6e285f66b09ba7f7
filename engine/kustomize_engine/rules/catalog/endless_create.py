"""A replacement with `create: true` makes kustomize run for ever.

In a target, `[name=^REGION$]` is a regular expression. Where no item matches, `create` appends one
whose name is the expression itself, and looks again. That name does not match the expression, so
it appends another, without end. Add the item with a patch or in the resource, and drop `create`.
"""

from __future__ import annotations

from kustomize_engine.rules.rule import Rule, Severity

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
replacements:
  - sourceValue: eu-west
    targets:
      - select: {kind: Pod}
        fieldPaths: ["spec.containers.0.env.[name=%s].value"]
        options: {create: true}
=== pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: web:1}]
"""

RULE = Rule("endless-create", Severity.ERROR, _PROJECT % "^REGION$", _PROJECT % "REGION")
