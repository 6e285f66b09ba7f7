"""What a strategic merge and the namespace transformer learn from an OpenAPI document."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from kustomize_schemas import builtin_openapi
from kustomize_schemas.builtin_openapi import Definition

BUILTIN_VERSIONS = ("v1.21.2",)

BuiltinRole = Literal["dropped", "loses", "wins"]

_GVK = "x-kubernetes-group-version-kind"


class MergeSchema:
    """How one field merges. A list merges where `strategy`, split at commas, has "merge"."""

    __slots__ = ("_definition", "_definitions", "_fields", "merge_keys", "strategy")

    def __init__(self, definition: Definition, definitions: dict[str, Definition]) -> None:
        self._definition = definition
        self._definitions = definitions
        self._fields: dict[str, MergeSchema | None] = {}
        self.strategy = str(definition.get("x-kubernetes-patch-strategy", ""))
        self.merge_keys = _merge_keys(definition)

    def field(self, name: str) -> MergeSchema | None:
        properties = self._definition.get("properties") or {}
        if name not in properties:
            return self._resolve(self._definition.get("additionalProperties"))
        if name not in self._fields:
            self._fields[name] = self._resolve(properties[name] or {})
        return self._fields[name]

    def elements(self) -> MergeSchema | None:
        if self._definition.get("type") not in ("array", ["array"]):
            return None
        return self._resolve(self._definition.get("items"))

    def _resolve(self, definition: object) -> MergeSchema | None:
        """A reference hides whatever stands beside it, a patch strategy included."""
        seen = set()
        while isinstance(definition, dict) and (reference := definition.get("$ref")):
            if not isinstance(reference, str) or reference in seen:
                return None
            seen.add(reference)
            definition = {"definitions": self._definitions}
            for part in reference.partition("#/")[2].split("/"):
                key = part.replace("~1", "/").replace("~0", "~")
                definition = definition.get(key) if isinstance(definition, dict) else None
        return MergeSchema(definition, self._definitions) if isinstance(definition, dict) else None


def _merge_keys(definition: Definition) -> tuple[str, ...]:
    if "x-kubernetes-patch-strategy" not in definition:
        return ()
    if isinstance(keys := definition.get("x-kubernetes-list-map-keys"), list):
        return tuple(map(str, keys))
    key = definition.get("x-kubernetes-patch-merge-key")
    return () if key is None else (str(key),)


class OpenApi:
    __slots__ = ("_cluster_scoped", "_definitions", "_kinds", "_schemas")

    def __init__(
        self,
        kinds: dict[tuple[str, str], Definition],
        definitions: dict[str, Definition],
        cluster_scoped: dict[tuple[str, str], bool],
    ) -> None:
        self._kinds = kinds | builtin_openapi.KUSTOMIZE_KINDS
        self._definitions = definitions
        self._cluster_scoped = cluster_scoped | builtin_openapi.IS_CLUSTER_SCOPED
        self._schemas: dict[tuple[str, str], MergeSchema] = {}

    def schema_for(self, api_version: str, kind: str) -> MergeSchema | None:
        key = (api_version, kind)
        if key not in self._schemas and key in self._kinds:
            self._schemas[key] = MergeSchema(self._kinds[key], self._definitions)
        return self._schemas.get(key)

    def is_cluster_scoped(self, api_version: str, kind: str) -> bool:
        """An unknown kind counts as namespaced."""
        return self._cluster_scoped.get((api_version, kind), False)


BUILTIN = OpenApi(builtin_openapi.KINDS, {}, {})


def custom(document: dict[str, Any], builtin: BuiltinRole = "dropped") -> OpenApi:
    """The schema of a kustomization with `openapi: {path: ...}`. Raises ValueError for a bad one.

    The scopes of built-in kinds always hold. Their merge keys are dropped, unless the build had
    needed the built-in schema before it met this one. Then both hold, and where they overlap the
    built-in one loses if an earlier patch had loaded it, and wins if kustomize had only asked for
    the scope of an unknown kind.
    """
    _expect(document, dict, "the document")
    _expect(document.get("swagger"), str, "`swagger`")
    _expect(_expect(document.get("info"), dict, "`info`").get("version"), str, "`info.version`")
    definitions = _expect(document.get("definitions"), dict, "`definitions`")
    kinds = {}
    for name, definition in definitions.items():
        check_schema(definition, name)
        listed = (definition or {}).get(_GVK)
        for entry in listed if isinstance(listed, list) else ():
            if isinstance(entry, dict):
                kinds[_type_of(entry)] = definition
    if builtin == "loses":
        kinds = builtin_openapi.KINDS | kinds
        definitions = builtin_openapi.DEFINITIONS | definitions
    elif builtin == "wins":
        kinds = kinds | builtin_openapi.KINDS
        definitions = definitions | builtin_openapi.DEFINITIONS
    return OpenApi(kinds, definitions, _scopes(_expect(document.get("paths"), dict, "`paths`")))


def _scopes(paths: dict[str, Any]) -> dict[tuple[str, str], bool]:
    """A kind is cluster-scoped if none of the paths that fetch it holds a namespace."""
    scopes: dict[tuple[str, str], bool] = {}
    for path, operations in paths.items():
        if not str(path).startswith("/"):
            continue
        fetch = _expect(_expect(operations, dict, path).get("get"), dict, f"`get` of {path}")
        if isinstance(entry := fetch.get(_GVK), dict):
            found = _type_of(entry)
            scopes[found] = scopes.get(found, True) and "namespaces/{namespace}" not in path
    return scopes


def _type_of(entry: dict[str, Any]) -> tuple[str, str]:
    group, version, kind = (entry.get(key) for key in ("group", "version", "kind"))
    if not isinstance(version, str) or not isinstance(kind, str):
        raise ValueError(f"each {_GVK} needs a version and a kind")
    return (f"{group}/{version}" if isinstance(group, str) and group else version, kind)


_KEYWORD_TYPES: dict[str, type] = {
    **dict.fromkeys(("description", "discriminator", "format", "pattern", "title"), str),
    **dict.fromkeys(("allOf", "anyOf", "enum", "oneOf", "required"), list),
    **dict.fromkeys(("exclusiveMaximum", "exclusiveMinimum", "nullable", "uniqueItems"), bool),
    "properties": dict,
}


def check_schema(definition: object, name: str) -> None:
    pending = [definition]
    while pending:
        schema = _expect(pending.pop(), dict, f"each schema in {name}")
        for keyword, value in schema.items():
            if keyword in _KEYWORD_TYPES:
                _expect(value, _KEYWORD_TYPES[keyword], f"`{keyword}` in {name}")
        pending += _children(schema)


def _children(schema: Definition) -> Iterator[object]:
    yield from (schema.get("properties") or {}).values()
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            yield schema[keyword]


def _expect(value: object, expected: type, what: str) -> Any:
    if value is None:
        return expected()
    if not isinstance(value, expected):
        noun = {dict: "a mapping", list: "a list", str: "a string", bool: "true or false"}[expected]
        raise ValueError(f"{what} must be {noun}")
    return value
