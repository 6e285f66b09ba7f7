"""`replicas`, and the ReplicaCountTransformer."""

from __future__ import annotations

from kustomize_engine.evaluate.paths.field_specs import (
    is_fresh_node,
    specs_for,
    visit,
    wrong_shape,
)
from kustomize_engine.evaluate.run import Run
from kustomize_engine.evaluate.selector import wanted_id
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.field_config import Specs
from kustomize_engine.model.problem_details import NoMatch
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import overwrite
from kustomize_engine.workspace.decode import number_at
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Node, Path, Scalar, find, text_at


def set_replicas(run: Run, step: Instruction, specs: Specs) -> None:
    entry = step.entry
    name = text_at(entry, "name")

    def put(node: Node, path: Path) -> Node:
        if not isinstance(node, Scalar):
            raise wrong_shape(node, path, "a single value", step)
        old = None if is_fresh_node(node, step) else node
        span = (find(entry, "count") or entry).span
        return overwrite(old, str(number_at(entry, "count")), "!!int", span, step)

    def scale(resource: Resource) -> Resource:
        node = resource.node
        for spec in specs_for(resource.id, specs):
            node = visit(node, spec, put, step, Scalar)
        return resource.changed(step, node)

    def choose() -> list[Resource]:
        return [r for r in named if any(k.name == name and specs_for(k, specs) for k in r.keys)]

    named = run.objects.named(name)
    selected = run.reuse((set_replicas, step, specs, *named), choose)
    applied = run.apply(step, selected, scale, specs)
    applied.specs = specs
    if not selected:
        kinds = ", ".join(sorted({spec.kind or "object" for spec in specs})) or "object"
        node = find(entry, "name") or entry
        detail = NoMatch(step, applied.moment, wanted_id(entry), node, [])
        message = f"'replicas' finds nothing named '{name}' among these kinds: {kinds}"
        run.report_absent(Problem("replicas-without-target", message, node.span, (), detail))
