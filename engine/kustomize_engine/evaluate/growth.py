"""Stops steps that would blow an object up, as copying a part into itself soon does."""

from __future__ import annotations

from kustomize_engine.model.options import MAX_OBJECTS
from kustomize_engine.workspace.problems import BuildError, failure
from kustomize_engine.yaml.limits import MAX_NESTING, NODE_SIZE
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Step
from kustomize_engine.yaml.spans import Span

# Kubernetes stores no object above 1.5 MiB.
MAX_GROWN_SIZE = 4 * 1024 * 1024
TOO_LARGE = "limit-exceeded"

_TOO_SMALL_TO_MATTER = 4096


def measure(node: Node) -> tuple[int, int]:
    """Its size, counted as that of aliases is, and its height."""
    if isinstance(node, Scalar):
        return NODE_SIZE + len(node.text), 0
    size, height = NODE_SIZE, 0
    for child in node.fields.values() if isinstance(node, Mapping) else node.items:
        child_size, child_height = measure(child)
        size, height = size + child_size, max(height, child_height)
    return size, height + 1


def too_many_objects(span: Span) -> BuildError:
    return failure(TOO_LARGE, f"A build may have {MAX_OBJECTS:,} objects", span)


def check_depth(depth: int, span: Span) -> None:
    if depth > MAX_NESTING:
        message = f"This nests a value deeper than the limit of {MAX_NESTING} levels"
        raise failure(TOO_LARGE, message, span)


def check_size(size: int, span: Span) -> None:
    if size > MAX_GROWN_SIZE:
        message = f"Copying here grows an object past the limit of {MAX_GROWN_SIZE >> 20} MiB"
        raise failure(TOO_LARGE, message, span)


def check_growth(root: Node, paths: list[Path], value: Node, step: Step) -> None:
    size, height = measure(value)
    check_depth(max(map(len, paths), default=0) + height, step.span)
    if size * len(paths) > _TOO_SMALL_TO_MATTER:
        check_size(measure(root)[0] + size * len(paths), step.span)
