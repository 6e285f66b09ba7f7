"""What a generator gives to the template, with marks for what only the cluster knows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kustomize_engine.kubernetes.label_selectors import Requirement
from kustomize_engine.yaml.floats import yaml_float
from kustomize_engine.yaml.nodes import Node, fields_at, items_at, text_at

Parameters = dict[str, Any]

UNKNOWN = re.compile(r"\{\{\?([^{}]*)\}\}")
_OPERATORS = {"In": "in", "NotIn": "notin", "Exists": "exists", "DoesNotExist": "absent"}


class Row(NamedTuple):
    """The parameters of one Application: nested for Go templates, else under dotted names.

    Names that start with one of `open` may exist too. With `is_guess`, the Application may not.
    `files` gave parameters. `bound` has what a matched path tells of values that were unknown.
    `origins` are the list elements and the maps in files that it was made from.
    `awaits_cluster` says that it exists only once a cluster that we do not know has some labels.
    `supposes` has the selectors for which a cluster was made up, as no known one fits them.
    `is_of_other_revision` says that Argo CD reads one of `files` as another revision has it.
    """

    parameters: Parameters
    open: tuple[str, ...] = ()
    is_guess: bool = False
    files: tuple[str, ...] = ()
    bound: tuple[tuple[str, str], ...] = ()
    origins: tuple[Node, ...] = ()
    awaits_cluster: bool = False
    supposes: frozenset[tuple[Requirement, ...]] = frozenset()
    is_of_other_revision: bool = False

    def may_have(self, name: str) -> bool:
        return name.startswith(self.open)

    def comes_with(self, other: Row) -> bool:
        """Whether both exist if either does, which a clash between them needs."""
        return not (self.is_guess or other.is_guess) and self.supposes == other.supposes


ANYTHING = Row({}, ("",), is_guess=True)


def placeholder(name: str) -> str:
    """Stands for a value that is not in the repository. No real template can spell it.

    It has no slash, so that it stays within its segment of a path.
    """
    return "{{?" + re.sub(r"[{}/]", "", name).strip() + "}}"


def has_unknown(value: Any) -> bool:
    return any(isinstance(leaf, str) and "{{?" in leaf for _, leaf in _leaves(value, ""))


def normalize(name: str) -> str:
    """Argo CD's way to make a DNS name."""
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


def printed(value: Any) -> str:
    """Go's `%v` of a single value."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return yaml_float(value) if value else "0"
    return "<nil>" if value is None else str(value)


def flattened(parameters: Parameters) -> dict[str, str]:
    return {name: printed(leaf) for name, leaf in _leaves(parameters, "")}


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict | list):
        yield name, value
        return
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _leaves(child, f"{name}.{key}" if name else str(key))


def overlaid(base: Parameters, top: Parameters) -> Parameters:
    """Maps are merged at any depth. A value that is known wins over one that is not."""
    result = type(base)(base)
    for key, value in top.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            result[key] = overlaid(base[key], value)
        elif key not in base or not (isinstance(value, str) and UNKNOWN.fullmatch(value)):
            result[key] = value
    return result


def requirements_of(selector: Node | None) -> list[Requirement]:
    found = [
        Requirement(key, "in", (text_at(value),), 0, 0)
        for key, value in fields_at(selector, "matchLabels").items()
    ]
    for expression in items_at(selector, "matchExpressions"):
        values = tuple(text_at(item) for item in items_at(expression, "values"))
        operator = _OPERATORS.get(text_at(expression, "operator"), "exists")
        found.append(Requirement(text_at(expression, "key"), operator, values, 0, 0))
    return found
