"""A JSON patch removes items by rising index, and each removal shifts the items after it.

After `/env/0` is removed, `/env/1` is the item that was third. Remove from the highest index down.
"""

from __future__ import annotations

from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.step_effects import applied_in
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Scalar, items_at, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [zones.yaml]
patches:
  - target: {kind: Zones}
    patch: |
      - {op: remove, path: /spec/names/%d}
      - {op: remove, path: /spec/names/%d}
=== zones.yaml
apiVersion: example.com/v1
kind: Zones
metadata: {name: all}
spec:
  names: [east, west, north]
"""

RULE = Rule("shifted-list-index", Severity.INFO, _PROJECT % (0, 1), _PROJECT % (1, 0))


@RULE.on_facts(StepKind.JSON_PATCH)
def check(layer: Layer) -> Verdicts:
    for applied in applied_in(layer, StepKind.JSON_PATCH):
        removed: dict[str, tuple[int, Scalar]] = {}
        for operation in items_at(applied.patch) if applied.changes else ():
            path = scalar_at(operation, "path")
            holder, _, index = text_at(path).rpartition("/")
            if path is None or text_at(operation, "op") != "remove" or not index.isdecimal():
                removed.pop(holder, None)  # A test or an insertion shows that the author counted.
                continue
            lowest, first = removed.setdefault(holder, (int(index), path))
            if lowest < int(index):
                message = (
                    f"Item {lowest} is gone by now, so this is not the item that was at {index}."
                    " Remove from the highest index down"
                )
                yield Finding(path.span, message, (Related(first.span, "The earlier removal"),))
