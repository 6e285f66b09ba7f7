"""The API server would refuse a value.

This covers the choices, ranges and patterns of a schema, and [what Kubernetes checks beyond
that](validation.md), such as quantities, ports, paths, addresses, schedules and the 1 MiB that a
ConfigMap can hold. Placeholders such as `${NAME}` and values encrypted by SOPS pass.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.rules.api_server.refusals import tell_refusals
from kustomize_engine.rules.common.causes import (
    Flaw,
    is_as_written,
    lasting_path,
    may_show,
    path_tail,
    place_of,
    quoted,
    respelling,
    rewriting,
    source_of,
)
from kustomize_engine.rules.common.validity import on_violations, pod_example, traced_violations
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, fields_at, find, items_at, text_at

RULE = Rule(
    "invalid-value",
    Severity.ERROR,
    pod_example("resources: {limits: {memory: 512MiB}}"),
    pod_example("resources: {limits: {memory: 512Mi}}"),
)

_MOST_PLACES = 8


@on_violations(RULE, Fault.BAD_VALUE)
def invalid_values(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    root = invalid.resource.node
    of_collections = []
    for violation in found:
        path = violation.path
        if not isinstance(node := find(root, *path), Scalar):
            of_collections.append(violation)
            continue
        message = _message(violation)
        if violation.choices and (value := quoted(root, path, "")):
            message += f", not {value}"
        fix = _mended(node, violation) if may_show(root, path) else None
        yield Finding(place_of(root, path), message, source_of(node), fix)
    yield from traced_violations(invalid, of_collections, _flaw) if of_collections else ()


def _message(violation: Violation) -> str:
    subject = f"'{path_tail(violation.path)}'" if violation.path else "The object"
    return f"{subject} {violation.detail}"


def _flaw(root: Mapping, violation: Violation) -> Flaw:
    """A step that adds to a map or a list leaves its key in the base."""
    path = violation.path
    parts: list[tuple[str | int, Node]] = [*fields_at(root, *path).items()]
    parts += enumerate(items_at(root, *path))
    added = [(*path, key) for key, part in reversed(parts) if part.write][:_MOST_PLACES]
    identity = (violation.detail, lasting_path(root, path))
    return Flaw(_message(violation), (*added, path), identity=identity)


def _mended(node: Node, violation: Violation) -> Fix | None:
    text, shape = text_at(node), violation.schema.format if violation.schema else ""
    if not is_as_written(node):
        return None
    if shape == "quantity" and (unit := re.fullmatch(r"([\d.]+) ?([KMGT])(i?)B?", text, re.I)):
        suffix = unit[2].upper() + unit[3].lower()
        return respelling(node, unit[1] + ("k" if suffix == "K" else suffix))
    if shape == "file-mode" and re.fullmatch("[0-7]{3}", text):
        return rewriting(node.span, f"0{text}")
    if shape in ("port-or-name", "count-or-percent") and text != node.span.text:
        return rewriting(node.span, text) if re.fullmatch(r"[1-9]\d*|0", text) else None
    return respelling(node, nearest(text, violation.choices))


tell_refusals(RULE, Fault.BAD_VALUE)
