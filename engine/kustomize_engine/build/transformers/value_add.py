"""The ValueAddTransformer, which writes one value, or adds it as a part of a file path."""

from __future__ import annotations

import os
import posixpath
from functools import partial

from kustomize_engine.build.facts import Instruction
from kustomize_engine.build.field_path import follow, split_escaped
from kustomize_engine.build.field_specs import is_placeholder, wrong_shape
from kustomize_engine.build.loader import read_node
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.run import Run
from kustomize_engine.build.selector import Selector
from kustomize_engine.build.target_path import DeadEndError, Matches
from kustomize_engine.build.transformers.namespace import Mover
from kustomize_engine.build.writes import UNTYPED, overwrite, retied
from kustomize_engine.workspace.decode import mapping_at, number_at, records_at, scalar_at
from kustomize_engine.workspace.problems import failure
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find, put, string, text_at
from kustomize_schemas.kustomization import BUILTIN_PLUGINS


def add_value(run: Run, config: Mapping) -> None:
    text = text_at(config, "value").strip() or os.path.basename(run.directory)
    value = string(text, config.key_span("value"))
    targets = records_at(config, "targets")
    if path := scalar_at(config, "targetFilePath"):
        root = read_node(run, path, "targets")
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
        step = run.step("value", target, target.fields["fieldPath"].span)
        run.apply(step, selected, partial(_with_value, step, value), text)


def _with_value(step: Instruction, value: Scalar, resource: Resource) -> Resource:
    field_path = text_at(step.entry, "fieldPath")
    if field_path == "metadata/namespace":
        return resource.changed(step, Mover(step, value).moved(resource))
    reached = follow(resource.node, split_escaped(field_path, "/"))
    matches = Matches(step, value)
    try:
        holder = matches.find(reached.node, reached.rest)
    except DeadEndError as error:
        message = f"This path does not resolve in {resource.label}: {error}"
        raise failure("invalid-plugin", message, step.span) from None
    if not matches.paths:
        return resource
    path = (*reached.path, *matches.paths[0])
    node: Node = put(resource.node, reached.path, holder)
    old = find(node, *path)
    assert old is not None
    if not isinstance(old, Scalar):
        raise wrong_shape(old, path, "a single value", step)
    position = number_at(step.entry, "filePathPosition")
    text = _inserted(old.text, position - 1, value.text) if position else value.text
    new = overwrite(old, text, UNTYPED, value.span, step)
    if is_placeholder(old, step):
        new = Scalar(text, "", UNTYPED, *value.span, old.write)
    node = put(node, path, new)
    assert isinstance(node, Mapping)
    return resource.changed(step, retied(resource.node, node))


def _inserted(path: str, position: int, part: str) -> str:
    parts = path.removeprefix("/").split("/")
    parts.insert(position, part)
    return posixpath.normpath("/" * path.startswith("/") + "/".join(filter(None, parts)))
