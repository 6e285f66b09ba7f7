"""What a template is given: its data and its share of the work. It is quick to import."""

from __future__ import annotations

from typing import Any

from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar
from kustomize_engine.yaml.scalars import yaml11_value_of

MOST_STEPS = 1 << 14
_STEPS_OF_A_SET = 1 << 20


class StringMap(dict[str, str]):
    """Go's `map[string]string`, in which `index` finds an empty string for a missing key."""


def data_of(node: Node, whole: type[float] = float) -> Any:
    """As a controller reads YAML: by way of JSON, with its own type for `whole` numbers."""
    if isinstance(node, Scalar):
        value = yaml11_value_of(node)
        return whole(value) if type(value) is int and value.bit_length() < 1024 else value
    if isinstance(node, Mapping):
        return {key: data_of(child, whole) for key, child in merged(node).fields.items()}
    return [data_of(item, whole) for item in node.items]


def steps_for_each(rows: int) -> int:
    """The loops and calls of one run. The more rows a set has, the less work each may take."""
    return min(MOST_STEPS, _STEPS_OF_A_SET >> rows.bit_length())
