"""Visits the fields that a field spec names. Its path passes through lists on its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from kustomize_engine.evaluate.growth import check_depth
from kustomize_engine.evaluate.paths.field_path import spell, split_escaped
from kustomize_engine.model.filled_nulls import pairs_in
from kustomize_engine.model.problem_details import BadFieldSpec
from kustomize_engine.model.resource import ResId
from kustomize_engine.model.writes import is_blank
from kustomize_engine.workspace.problems import BuildError, Related, failure
from kustomize_engine.yaml.nodes import (
    PLAIN,
    Mapping,
    Node,
    Path,
    Scalar,
    Sequence,
    Step,
    Write,
    mapping,
    sequence,
    written,
)
from kustomize_schemas.field_specs import FieldSpec

Visitor = Callable[[Node, Path], Node]

_NOT_A_KEY = re.compile(r"[-+]?\d+|[-*]|\[.*\]|", re.DOTALL).fullmatch


class _Segment(NamedTuple):
    key: str
    is_list: bool
    is_key: bool


@lru_cache(maxsize=4096)
def segments_of(path: str) -> tuple[_Segment, ...]:
    keys = ((part.removesuffix("[]").strip(), part) for part in split_escaped(path, "/"))
    return tuple(_Segment(key, part.endswith("[]"), not _NOT_A_KEY(key)) for key, part in keys)


def specs_for(identity: ResId, specs: Iterable[FieldSpec]) -> list[FieldSpec]:
    kinds = ("", identity.kind)
    return [spec for spec in specs if spec.kind in kinds and identity.is_a(*spec[:3])]


def is_fresh_node(node: Node, step: Step) -> bool:
    """Whether `visit` has just made this node, for the visitor to fill."""
    return node.write is not None and node.write.step is step and node.write.replaced is None


def wrong_shape(node: Node, path: Path, expected: str, step: Step) -> BuildError:
    message = f"kustomize expects {expected} at '{spell(path)}', but finds {node.shape}"
    return failure("unexpected-shape", message, node.span, Related(step.span, "Needed by this"))


def visit(
    root: Mapping,
    spec: FieldSpec,
    visitor: Visitor,
    step: Step,
    creates: type[Mapping] | type[Scalar] | None = None,
) -> Mapping:
    """Replace each field at the spec's path by what the visitor makes of it.

    A missing field is made, as an empty `creates`, only if the spec allows that too.
    """
    segments = segments_of(spec.path)
    creates = creates if spec.create else None
    if creates:
        check_depth(len(segments), step.span)
    elif _is_absent(root, segments):
        return root

    # A closure that named itself would be a cycle, and left for the collector at each call.
    def descend(again: Callable[..., Node], node: Node, depth: int, path: Path) -> Node:
        if depth == len(segments):
            return visitor(node, path)
        if isinstance(node, Sequence):
            items = [again(again, item, depth, (*path, at)) for at, item in enumerate(node.items)]
            return node if items == list(node.items) else node.with_items(items)
        if isinstance(node, Scalar):
            if is_blank(node):
                return node
            raise wrong_shape(node, path, "a map or a list", step)
        key, is_list, is_key = segments[depth]
        if not is_key:
            message = f"'{spec.path}' is no field spec path: those hold only keys, split by '/'"
            raise failure("invalid-field-spec", message, step.span, detail=BadFieldSpec(spec))
        child = node.fields.get(key)
        if child is None and (is_list or creates is None):
            return node
        if child is None or ((is_list or creates) and is_blank(child)):
            is_scalar = creates is Scalar and depth == len(segments) - 1
            child = _blank(child, is_list, is_scalar, step)
        return node.set(key, again(again, child, depth + 1, (*path, key)))

    result = descend(descend, root, 0, ())
    assert isinstance(result, Mapping)
    return result


def _is_absent(node: Node | None, segments: tuple[_Segment, ...]) -> bool:
    """Most specs name a field that the object lacks, which this sees sooner than a visit."""
    for key, _, is_key in segments:
        if not (is_key and isinstance(node, Mapping)):
            return False
        if (node := node.fields.get(key)) is None:
            return True
    return False


def _blank(null: Node | None, is_list: bool, is_scalar: bool, step: Step) -> Node:
    span = null.span if null else step.span
    if is_list:
        return sequence((), span, Write(step, null))
    if is_scalar:
        return null or Scalar("", PLAIN, "!!str", *span, Write(step, None))
    return written(pairs_in(null) or mapping({}, span), Write(step, null))
