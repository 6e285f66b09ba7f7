"""With `create: true`, a misspelt field path makes other fields than it names.

Without `create`, such a path fails the build. With it, kustomize makes what it reads:
`labels.example.com/team` becomes a map `example` with the key `com/team`, and `containers[0]`
becomes a key with brackets in its name. Write `labels.[example.com/team]` and `containers.0`.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.evaluate.paths.field_path import follow, split_path
from kustomize_engine.evaluate.paths.spelling import respelled
from kustomize_engine.model.facts import Copied
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity
from kustomize_engine.workspace.decode import flag_at
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Scalar

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
replacements:
  - sourceValue: north-2a
    targets:
      - select: {kind: Pod}
        fieldPaths:
          - spec.nodeSelector.%s
        options: {create: true}
=== pod.yaml
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: web:1}]
"""
_KEY = "topology.kubernetes.io/zone"

RULE = Rule("misread-field-path", Severity.WARNING, _PROJECT % _KEY, _PROJECT % f"[{_KEY}]")


@RULE.on_facts(Copied)
def check(layer: Layer) -> Iterator[Finding]:
    for copy in layer.facts_of(Copied):
        path, target = copy.step.entry, copy.step.parent
        if not (target and isinstance(path, Scalar) and flag_at(target.entry, "options", "create")):
            continue
        if meant := respelled(path.text, copy.before.node, create=True):
            yield _finding(copy, path, meant)


def _finding(copy: Copied, path: Scalar, meant: str) -> Finding:
    made = follow(copy.before.node, split_path(path.text)).rest
    keys = " → ".join(f"'{key}'" for key in made)
    effect = f"creates the {'nested keys' if len(made) > 1 else 'key'} {keys} in"
    if copy.is_lost:
        effect = "silently writes nothing to"
    message = f"As kustomize splits this path, it {effect} {copy.before.label}. Write {meant}"
    fix = Fix(f"Write {meant}", lambda: [replace_scalar(path, meant)])
    return Finding(path.span, message, (Related(copy.before.span, "The object"),), fix)
