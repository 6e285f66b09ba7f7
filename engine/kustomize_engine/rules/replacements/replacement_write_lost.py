"""kustomize follows a replacement's path, and then drops the write without a word.

A path can go on inside JSON or YAML that a string holds, but only if each list item on the way to
that string is named exactly. After `*` or a regular expression, kustomize changes a parsed copy of
the string and throws it away. The same happens below a list item that is null.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.evaluate.paths.spelling import respelled
from kustomize_engine.model.facts import Copied
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import text_at

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
replacements:
  - sourceValue: debug
    targets:
      - select: {kind: Pod}
        fieldPaths:
          - spec.containers.%s.env.0.value.level
=== pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: web
      image: web:1
      env: [{name: LOGGING, value: '{"level": "info"}'}]
"""

RULE = Rule("replacement-write-lost", Severity.WARNING, _PROJECT % "*", _PROJECT % "[name=web]")


@RULE.on_facts(Copied)
def check(layer: Layer) -> Iterator[Finding]:
    for copy in layer.facts_of(Copied):
        if copy.is_lost and not respelled(text_at(copy.step.entry), copy.before.node, create=True):
            message = (
                f"kustomize silently drops this write to {copy.before.label}: the path goes on"
                " inside a string or a null. Name each list item on the way exactly, or copy the"
                " whole value"
            )
            yield Finding(copy.step.span, message, (Related(copy.before.span, "The object"),))
