"""`namePrefix` and `nameSuffix`, and their transformers."""

from __future__ import annotations

from kustomize_engine.evaluate.paths.field_specs import specs_for, visit, wrong_shape
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.field_config import Specs
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.model.ties import retied
from kustomize_engine.model.writes import UNTYPED, overwrite
from kustomize_engine.yaml.nodes import Node, Path, Scalar
from kustomize_engine.yaml.step_kinds import StepKind

_NEVER_RENAMED = (
    ("", "", "CustomResourceDefinition"),
    ("apiregistration.k8s.io", "", "APIService"),
    ("", "", "Namespace"),
)


def add_affix(run: Run, step: Instruction, affix: str, specs: Specs) -> None:
    """The step's kind says whether it is a prefix or a suffix."""

    def extend(node: Node, path: Path) -> Node:
        if not isinstance(node, Scalar):
            raise wrong_shape(node, path, "a single value", step)
        text = affix + node.text if step.kind is StepKind.PREFIX else node.text + affix
        return overwrite(node, text, UNTYPED, step.span, step)

    def rename(resource: Resource) -> Resource:
        node, marks = resource.node, resource.marks
        for spec in specs_for(resource.original_key, specs):
            if spec.path == "metadata/name" and affix:
                former = resource.as_former(id_of(node).name)
                marks = marks._replace(former=(*marks.former, *former))
                if step.kind is StepKind.PREFIX:
                    marks = marks._replace(prefixes=(*marks.prefixes, affix))
                else:
                    marks = marks._replace(suffixes=(*marks.suffixes, affix))
            if resource.id.is_a(*spec[:3]):
                node = retied(node, visit(node, spec, extend, step, Scalar))
        return resource.changed(step, node, marks)

    run.apply_to_all(step, rename, specs, where=_is_renamable).specs = specs


def _is_renamable(resource: Resource) -> bool:
    original = resource.original_key
    return not any(original.is_a(*skipped) for skipped in _NEVER_RENAMED)
