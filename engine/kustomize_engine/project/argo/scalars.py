"""Argo CD reads plain manifests as YAML 1.1: `yes` is a boolean, and a date stays as written."""

from __future__ import annotations

import os
import re

from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Scalar, mapping, put, walk
from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_engine.yaml.step_kinds import StepKind

_MAY_DIFFER = re.compile(
    r"(?m)[-:,\[] *(&\S+ +)?(\d{4}-\d\d?-\d|(?i:y|n|yes|no|on|off)[ \t\r]*([,\]}#]|$))"
)


def as_argo_reads(resource: Resource) -> Resource:
    return resource.derived(_read, _read) if resource.node.source.has(_MAY_DIFFER) else resource


def _read(resource: Resource) -> Resource:
    root: Node = resource.node
    for path, node in walk(resource.node):
        if isinstance(node, Scalar) and (other := _in_yaml11(node)):
            root = put(root, path, other)
    assert isinstance(root, Mapping)
    span = resource.span
    stand_in = Kustomization(os.path.dirname(span.path), span.path, mapping({}, span))
    return resource.changed(Instruction(StepKind.CONVERSION, span, root, stand_in), root)


def _in_yaml11(node: Scalar) -> Scalar | None:
    """None where kustomize reads the same."""
    if node.style or node.tag:
        return None
    tag, value = resolve_plain(node.text, yaml11=True)
    if tag == "!!timestamp":
        return Scalar(node.text, '"', "", *node.span)
    if tag == "!!bool" and resolve_plain(node.text)[0] != tag:
        return Scalar(str(value).lower(), PLAIN, "", *node.span)
    return None
