"""What the API server refuses in the `openAPIV3Schema` of a CRD."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.analysis.validation.plain import PlainMapping
from kustomize_engine.analysis.validation.violations import Fault, json_type, violations_of_value
from kustomize_engine.kubernetes.placeholders import is_placeholder
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Sequence,
    fields_at,
    find,
    items_at,
    text_at,
)
from kustomize_engine.yaml.repeats import unrepeated
from kustomize_engine.yaml.scalars import is_null
from kustomize_schemas.constraints import compile_pattern
from kustomize_schemas.custom_schema import StructuralSchema
from kustomize_schemas.resource_schema import JSON_TYPES

_LIST_TYPE = "x-kubernetes-list-type"
_KEYS = "x-kubernetes-list-map-keys"
_PRESERVES = "x-kubernetes-preserve-unknown-fields"
_EMBEDDED = "x-kubernetes-embedded-resource"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_BRANCHES = ("allOf", "anyOf", "oneOf")
_NUMBER, _COUNT = ("number", "integer"), ("integer",)
_KEYWORDS = {
    **dict.fromkeys(("type", "description", "title", "format", "pattern"), ("string",)),
    **dict.fromkeys((_LIST_TYPE, "x-kubernetes-map-type", "$schema"), ("string",)),
    **dict.fromkeys(("properties", "items", "not", "externalDocs"), ("object",)),
    **dict.fromkeys(
        ("required", "enum", *_BRANCHES, _KEYS, "x-kubernetes-validations"), ("array",)
    ),
    **dict.fromkeys(("nullable", "uniqueItems", _PRESERVES, _EMBEDDED), ("boolean",)),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", _INT_OR_STRING), ("boolean",)),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), _NUMBER),
    **{end + what: _COUNT for end in ("min", "max") for what in ("Length", "Items", "Properties")},
    "additionalProperties": ("object", "boolean"),
    "default": JSON_TYPES,
    "example": JSON_TYPES,
}
_NOT_IN_BRANCHES = ("type", "description", "title", "default", "additionalProperties", "nullable")
_PERL_ONLY = re.compile(r"\(\?<?[=!]|\\[1-9u]").search
_SCALAR_TYPES = ("string", "integer", "boolean", "number")
_LEAF = frozenset({"type", "description", "format"})
_PLAINEST = _LEAF | {"properties", "items", "required"}


class SchemaFault(NamedTuple):
    """`is_missing` says that another step might still add what it lacks."""

    path: Path
    message: str
    is_missing: bool = False


_Faults = Iterator[SchemaFault]


def schema_faults(root: Node, path: Path) -> list[SchemaFault]:
    metadata = ("properties", "metadata")
    found = list(_metadata(find(root, *metadata), (*path, *metadata)))
    top, pending = path, [(root, path)]
    while pending:
        node, path = pending.pop()
        if not isinstance(node, Mapping):
            if not is_null(node) and not is_placeholder(text_at(node)):
                found.append(SchemaFault(path, "A schema must be a map, such as 'type: string'"))
            continue
        node = unrepeated(node)
        fields = node.fields
        if MERGE in fields:
            continue
        if fields.keys() <= _LEAF and text_at(node, "type") in _SCALAR_TYPES:
            continue
        if not _is_plain(fields):
            found += list(_keywords(node, path)) or _structure(node, path, is_root=path is top)
        for keyword in ("items", "additionalProperties"):
            if isinstance(below := fields.get(keyword), Mapping):
                pending.append((below, (*path, keyword)))
        if isinstance(listed := fields.get("properties"), Mapping):
            named = unrepeated(listed).fields.items()
            pending += [(one, (*path, "properties", name)) for name, one in named if name != MERGE]
    return found


def _is_plain(fields: dict[str, Node]) -> bool:
    """Most of a CRD's thousands of schemas need no closer look."""
    kind = fields.get("type")
    if not (isinstance(kind, Scalar) and kind.text in JSON_TYPES and fields.keys() <= _PLAINEST):
        return False
    if kind.text == "array" and "items" not in fields:
        return False
    return (
        not isinstance(fields.get("properties"), Scalar | Sequence)
        and not isinstance(fields.get("items"), Scalar | Sequence)
        and not isinstance(fields.get("required"), Scalar | Mapping)
    )


def _metadata(node: Node | None, path: Path) -> _Faults:
    for name in fields_at(node, "properties"):
        if name not in ("name", "generateName"):
            message = "Of 'metadata', a schema may list only 'name' and 'generateName'"
            yield SchemaFault((*path, "properties", name), message)


def _keywords(node: Mapping, path: Path) -> _Faults:
    for keyword, value in node.fields.items():
        types = _KEYWORDS.get(keyword)
        if types is None:
            meant = nearest(keyword, _KEYWORDS)
            advice = f". Did you mean '{meant}'?" if meant else ""
            yield SchemaFault((*path, keyword), f"A CRD's schema cannot have '{keyword}'{advice}")
        elif keyword in ("description", "default", "example") or is_null(value):
            continue
        elif json_type(value) not in types and not is_placeholder(text_at(value)):
            yield SchemaFault((*path, keyword), f"'{keyword}' must be of type {types[0]}")


def _structure(node: Mapping, path: Path, *, is_root: bool) -> _Faults:
    def fault(keyword: str, message: str) -> SchemaFault:
        return SchemaFault((*path, keyword), message, keyword not in node.fields)

    given = PlainMapping(node)
    # The type at the top is checked with the rest of the CRD.
    kind = "object" if is_root else given.get("type") or ""
    if not kind and not (given.get(_PRESERVES) or given.get(_INT_OR_STRING)):
        yield fault("type", f"A schema needs a 'type', or '{_PRESERVES}: true'")
    elif kind and kind not in JSON_TYPES and not is_placeholder(kind):
        yield fault("type", f"'type' must be one of {', '.join(JSON_TYPES)}")
    elif kind == "array" and given.get("items") is None:
        yield fault("items", "The schema of an array needs 'items'")
    if given.get("uniqueItems") is True:
        yield fault("uniqueItems", f"A CRD cannot have 'uniqueItems'. Use '{_LIST_TYPE}: set'")
    if given.get(_PRESERVES) is False:
        yield fault(_PRESERVES, f"'{_PRESERVES}' must be true, or left out")
    if given.get("properties") and given.get("additionalProperties") not in (None, True):
        message = "A schema cannot have both 'properties' and 'additionalProperties'"
        yield fault("additionalProperties", message)
    if given.get(_EMBEDDED) is True and kind != "object":
        yield fault(_EMBEDDED, "An embedded resource needs 'type: object'")
    if given.get("x-kubernetes-map-type") not in (None, "atomic", "granular"):
        yield fault("x-kubernetes-map-type", "A map's type must be 'atomic' or 'granular'")
    # RE2 and Go agree on these, but not on the size of a pattern or on every class of characters.
    pattern = text_at(node, "pattern")
    if _PERL_ONLY(pattern) and compile_pattern(pattern) is None:
        yield fault("pattern", "Go's patterns have no lookaround, backreference or '\\u' escape")
    if _LIST_TYPE in given or _KEYS in given:
        yield from _list_type(node, path)
    for keyword in _BRANCHES if not given.get(_INT_OR_STRING) else ():
        for index, branch in enumerate(items_at(node, keyword)):
            for name in _NOT_IN_BRANCHES:
                if text_at(branch, name) not in ("", "false"):
                    message = f"'{name}' must stand beside '{keyword}', not within it"
                    yield SchemaFault((*path, keyword, index, name), message)
    if (default := find(node, "default")) and not given.get(_EMBEDDED):
        found = violations_of_value(default, StructuralSchema(given, {}))
        if any(one.fault is not Fault.RESPELT for one in found):
            yield fault("default", "The default does not fit its own schema")


def _list_type(node: Mapping, path: Path) -> _Faults:
    kind, keys = text_at(node, _LIST_TYPE), items_at(node, _KEYS)
    at = (*path, _LIST_TYPE)
    if kind and text_at(node, "type") != "array":
        yield SchemaFault(at, f"Only an array can have '{_LIST_TYPE}'")
    elif kind not in ("", "atomic", "set", "map"):
        yield SchemaFault(at, "A list's type must be 'atomic', 'set' or 'map'")
    elif bool(keys) != (kind == "map"):
        yield SchemaFault(at, f"'{_LIST_TYPE}: map' and '{_KEYS}' need each other", True)
    elif kind == "set" and text_at(node, "items", "type") == "object":
        if text_at(node, "items", "x-kubernetes-map-type") != "atomic":
            yield SchemaFault(at, "A set's objects need 'x-kubernetes-map-type: atomic'", True)
    else:
        required = [text_at(name) for name in items_at(node, "items", "required")]
        for index, key in enumerate(map(text_at, keys)):
            field = find(node, "items", "properties", key)
            if text_at(field, "type") in ("object", "array") or field is None:
                message = "A list's key must be a scalar field of its items"
            elif key not in required and find(field, "default") is None:
                message = "A list's key must be required, or have a default"
            else:
                continue
            yield SchemaFault((*path, _KEYS, index), message, True)
