"""Merges a chart's `valuesInline` with its values file."""

from __future__ import annotations

from collections.abc import Callable

from kustomize_engine.evaluate.json_values import through_json
from kustomize_engine.evaluate.patch.strategic_merge import Merger
from kustomize_engine.evaluate.run import Run, raise_syntax_error
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.writes import type_of
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.workspace.problems import failure
from kustomize_engine.yaml.json_text import to_json
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.scalars import yaml11_value_of


def merged_values(run: Run, step: Instruction, inline: Node, file: str | None, mode: str) -> bytes:
    """kustomize reads the inline values as YAML 1.1, and the file as YAML 1.2."""
    values: Node | None = _mapped(through_json(inline, read=yaml11_value_of), _with_old_keys)
    if file:
        document = first_document(documents(run.workspace, file))
        if document is None:
            message = "kustomize cannot merge into an empty values file: use `valuesMerge: replace`"
            raise failure("invalid-generator", message, inline.span)
        raise_syntax_error(document.error)
        under, over = (values, document.root) if mode == "merge" else (document.root, values)
        under = under and _mapped(under, _unquoted)
        values = Merger(step, run.layer.context.openapi).merge(under, over, None)
    return to_json(values).encode(errors="surrogateescape") if values else b"{}"


def _mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    node = change(node)
    if isinstance(node, Mapping):
        return node.with_fields({key: _mapped(value, change) for key, value in node.fields.items()})
    if isinstance(node, Sequence):
        return node.with_items([_mapped(item, change) for item in node.items])
    return node


def _with_old_keys(node: Node) -> Node:
    """A key such as `on` is a boolean, and reaches helm as `true`."""
    if not isinstance(node, Mapping):
        return node
    node = merged(node)
    flags = {name: yaml11_value_of(key) for name, key in node.keys.items()}
    spelled = {name: str(flag).lower() for name, flag in flags.items() if isinstance(flag, bool)}
    return node.with_fields({spelled.get(k, k): value for k, value in node.fields.items()}, {})


def _unquoted(node: Node) -> Node:
    """Unlike in a patch, a value that overrides a quoted one keeps its own type."""
    if isinstance(node, Scalar) and node.style in ("'", '"') and "\n" not in node.text:
        return Scalar(node.text, PLAIN, type_of(node), *node.span)
    return node
