"""Applies JSON patches to objects."""

from __future__ import annotations

from kustomize_engine.evaluate.json_values import through_json
from kustomize_engine.evaluate.patch.json_patch import PointerError, apply_operation
from kustomize_engine.evaluate.printable import raise_if_not_json
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.marks import spelled_out, taken_out
from kustomize_engine.model.problem_details import UnresolvedPath
from kustomize_engine.model.resource import Resource, StepInput
from kustomize_engine.model.writes import as_strings
from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.nodes import Mapping, Node, Sequence, text_at
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.step_kinds import StepKind


def _operations_of(patch: Sequence, *, is_applied: bool) -> list[Mapping]:
    for item in patch.items:
        if not isinstance(item, Mapping) and (is_applied or not is_null(item)):
            message = "Each item of a JSON patch must be a map with 'op' and 'path'"
            raise failure("invalid-patch", message, item.span)
    return [item for item in patch.items if isinstance(item, Mapping)]


def apply_json_patch(
    run: Run, step: Instruction, patch: Sequence, targets: list[Resource], *, is_legacy: bool
) -> None:
    """`patches` records each target's identity, so that references follow a rename."""
    operations = [
        (operation, run.step(StepKind.JSON_OPERATION, operation, parent=step))
        for operation in _operations_of(patch, is_applied=bool(targets))
    ]

    def change(resource: Resource) -> Resource | None:
        marks = resource.marks if is_legacy else resource.marks_with_present_id()
        raise_if_not_json(resource, marks, step)
        plain = _as_mapping(through_json(resource.node))
        node = spelled_out(plain, marks)
        for operation, part in operations:
            try:
                node = apply_operation(node, operation, part)
            except PointerError as error:
                name = text_at(operation, "op")
                message = f"Cannot {name} at this path in {resource.label}: {error}"
                detail = UnresolvedPath(part, error.pointer, resource, taken_out(node)[0])
                related = Related(resource.span, "The object")
                span = error.pointer.span
                raise failure("unresolved-pointer", message, span, related, detail=detail) from None
        # The marks from before are put back over whatever the patch did to them.
        marked = spelled_out(as_strings(node, "annotations"), marks)
        return resource.changed(step, *taken_out(marked, plain), StepInput(node))

    earlier = len(run.layer.problems)
    run.apply(step, targets, change, patch).patch = patch
    if len(run.layer.problems) > earlier and any(map(_changes_identity, patch.items)):
        run.layer.is_complete = False  # Later steps look for an object that it did not make.


def _changes_identity(operation: Node) -> bool:
    return text_at(operation, "path") in ("/kind", "/metadata/name", "/metadata/namespace")


def _as_mapping(node: Node) -> Mapping:
    assert isinstance(node, Mapping)
    return node
