"""Nodes as read-only plain data, converted only as far as they are read."""

from __future__ import annotations

from collections import abc
from contextlib import suppress
from typing import Any

from kustomize_engine.yaml.merges import MERGE, merged
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar
from kustomize_engine.yaml.repeats import unrepeated
from kustomize_engine.yaml.resolve import Value
from kustomize_engine.yaml.scalars import value_of
from kustomize_engine.yaml.spans import LocatedError


def scalar_value(scalar: Scalar, flow: bool = False) -> Value:
    """None also for a value that cannot be rendered, which the build reports."""
    try:
        value = value_of(scalar, flow=flow)
    except LocatedError:
        return None
    # JSON has one kind of number, and kustomize prints 2.0 as 2.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def plain_view(node: Node) -> Any:
    if isinstance(node, Scalar):
        return scalar_value(node)
    return PlainMapping(node) if isinstance(node, Mapping) else [*map(plain_view, node.items)]


class PlainMapping(abc.Mapping[str, Any]):
    """Of a CRD of some megabytes, a custom resource needs a few dozen fields."""

    def __init__(self, node: Mapping) -> None:
        self._fields = unrepeated(node).fields
        if MERGE in self._fields:
            with suppress(LocatedError):
                self._fields = merged(node).fields

    def __getitem__(self, key: str) -> Any:
        return plain_view(self._fields[key])

    def get(self, key: str, default: Any = None) -> Any:
        """The inherited one raises and catches an exception for each absent key."""
        node = self._fields.get(key)
        return default if node is None else plain_view(node)

    def __contains__(self, key: object) -> bool:
        return key in self._fields

    def __iter__(self) -> abc.Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)


def whole(node: Node) -> Any:
    """Real dictionaries throughout, as jsonschema needs them."""
    if isinstance(node, Scalar):
        return scalar_value(node)
    if isinstance(node, Mapping):
        return {name: whole(child) for name, child in node.fields.items()}
    return [*map(whole, node.items)]
