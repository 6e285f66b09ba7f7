"""The ValueAddTransformer, which writes one value, or adds it as a part of a file path."""

from __future__ import annotations

import os
import posixpath
from functools import partial

from kustomize_engine.evaluate.growth import check_depth
from kustomize_engine.evaluate.load.loader import read_node
from kustomize_engine.evaluate.paths.field_path import (
    Reached,
    describe_dead_end,
    follow,
    index_of,
    is_item_selector,
    is_key,
    split_escaped,
)
from kustomize_engine.evaluate.paths.field_specs import is_fresh_node, wrong_shape
from kustomize_engine.evaluate.paths.target_path import blank_before, new_item
from kustomize_engine.evaluate.run import Run
from kustomize_engine.evaluate.selector import Selector
from kustomize_engine.evaluate.transformers.namespace import Mover
from kustomize_engine.model.facts import EntryRole, Instruction
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.ties import retied
from kustomize_engine.model.writes import UNTYPED, is_blank, overwrite, with_bare_keys
from kustomize_engine.workspace.decode import mapping_at, number_at, records_at, scalar_at
from kustomize_engine.workspace.problems import failure
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, put, string, text_at
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.plugins import BUILTIN_PLUGINS


def add_value(run: Run, config: Mapping) -> None:
    text = text_at(config, "value").strip() or os.path.basename(run.directory)
    value = string(text, config.key_span("value"))
    targets = records_at(config, "targets")
    if path := scalar_at(config, "targetFilePath"):
        root = read_node(run, path, EntryRole.TARGETS)
        schema = BUILTIN_PLUGINS["ValueAddTransformer"]
        targets += records_at(root and run.decode(root, schema, strict=False), "targets")
    if not targets:
        raise failure("invalid-plugin", "This needs at least one target", config.key_span("kind"))
    for target in targets:
        if not text_at(target, "fieldPath") or number_at(target, "filePathPosition") < 0:
            message = "A target needs a 'fieldPath', and its 'filePathPosition' cannot be negative"
            raise failure("invalid-plugin", message, target.span)
        selector = mapping_at(target, "selector")
        selected = Selector(selector).patch_targets(run.objects) if selector else run.objects
        step = run.step(StepKind.VALUE, target, target.fields["fieldPath"].span)
        run.apply(step, selected, partial(_with_value, step, value), text)


def _with_value(step: Instruction, value: Scalar, resource: Resource) -> Resource:
    field_path = text_at(step.entry, "fieldPath")
    if field_path == "metadata/namespace":
        return resource.changed(step, Mover(step, value).moved(resource))
    position = number_at(step.entry, "filePathPosition")

    def added(old: Node, path: Path) -> Node:
        if not isinstance(old, Scalar):
            raise wrong_shape(old, path, "a single value", step)
        text = _inserted(old.text, position - 1, value.text) if position else value.text
        if is_fresh_node(old, step):
            return Scalar(text, "", UNTYPED, *value.span, old.write)
        return overwrite(old, text, UNTYPED, value.span, step)

    def descend(node: Node, rest: tuple[str, ...], path: Path) -> Node:
        """Makes the fields and the `[key=value]` items that are missing, but no item by index."""
        if not rest:
            return added(node, path)
        if not (reached := follow(node, rest[:1])).rest:
            return put(node, reached.path, descend(reached.node, rest[1:], (*path, *reached.path)))
        segment, index = rest[0], index_of(rest[0])
        is_index = index is not None and index >= 0
        if is_index and not position and (isinstance(node, Sequence) or is_blank(node)):
            return node
        if not is_index and segment != "*" and is_blank(node):
            return node
        if isinstance(node, Sequence) and is_item_selector(segment) and "=" in segment:
            item = new_item(segment, step)
            return descend(node.with_items([*node.items, item]), rest, path)
        if isinstance(node, Mapping) and is_key(segment):
            made = node.set(segment, blank_before(rest[1:], value, step))
            return descend(with_bare_keys(made, [segment]), rest, path)
        why = describe_dead_end(Reached(node, path, rest))
        message = f"This path does not resolve in {resource.label}: {why}"
        raise failure("invalid-plugin", message, step.span)

    segments = tuple(filter(None, map(str.strip, split_escaped(field_path, "/"))))
    check_depth(len(segments), step.span)
    node = descend(resource.node, segments, ())
    assert isinstance(node, Mapping)
    return resource.changed(step, retied(resource.node, node), new_keys=segments)


def _inserted(path: str, position: int, part: str) -> str:
    parts = path.lstrip("/").split("/")
    parts.insert(position, part)
    return posixpath.normpath("/" * path.startswith("/") + "/".join(filter(None, parts)))
