"""The schema of one place in a Kubernetes object, for validation, hover and completion."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

from kustomize_schemas.constraints import Constraints

Definition: TypeAlias = Mapping[str, Any]

_JSON_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_OBJECT_HEADER = ("apiVersion", "kind", "metadata")


class Schema:
    """A view of an OpenAPI schema that reads no deeper than it is asked to.

    A definition can come from a half-typed CRD, so a keyword of the wrong type counts as absent.
    """

    def __init__(self, definition: Definition, definitions: Definition) -> None:
        self._definitions = definitions
        reference = definition.get("$ref")
        if isinstance(reference, str):
            definition = {**definitions.get(reference.rpartition("/")[2], {}), **definition}
        self._definition = definition
        self._fields: dict[str, Schema] = {}
        self._properties: Definition = self._get("properties", Mapping) or {}

    def _get(self, keyword: str, expected: type) -> Any:
        value = self._definition.get(keyword)
        return value if isinstance(value, expected) else None

    def _strings(self, keyword: str) -> tuple[str, ...]:
        return tuple(item for item in self._get(keyword, list) or () if isinstance(item, str))

    def _child(self, keyword: str) -> Schema | None:
        definition = self._get(keyword, Mapping)
        return None if definition is None else Schema(definition, self._definitions)

    @property
    def description(self) -> str:
        """Plain text. That of a CRD is whatever its author wrote."""
        return self._get("description", str) or ""

    @cached_property
    def types(self) -> tuple[str, ...]:
        """The JSON types allowed beside null; none where any is."""
        if self._get("x-kubernetes-int-or-string", bool):
            return ("integer", "string")
        stated = self._strings("type") or (self._get("type", str),)
        return tuple(name for name in _JSON_TYPES if name in stated)

    @cached_property
    def format(self) -> str:
        """A key of `formats.FORMATS`, or one that is not checked."""
        return self._get("format", str) or ""

    @cached_property
    def key_format(self) -> str:
        return self._get("x-key-format", str) or ""

    @property
    def enum(self) -> tuple[Any, ...]:
        return tuple(value for value in self._get("enum", list) or () if value not in ("", None))

    @property
    def default(self) -> Any:
        return self._definition.get("default")

    @property
    def field_names(self) -> tuple[str, ...]:
        return tuple(self._properties)

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The fields that must be written, which those with a default need not be."""
        return tuple(
            name
            for name in self._strings("required")
            if (field := self.field(name)) is None or field.default is None
        )

    @cached_property
    def items(self) -> Schema | None:
        return self._child("items")

    @cached_property
    def values(self) -> Schema | None:
        """The schema of a map's values."""
        return self._child("additionalProperties")

    def field(self, name: str) -> Schema | None:
        if (known := self._fields.get(name)) is not None:
            return known
        definition = self._properties.get(name)
        if not isinstance(definition, Mapping):
            return self.values
        self._fields[name] = Schema(definition, self._definitions)
        return self._fields[name]

    def at(self, *path: str | int) -> Schema | None:
        found: Schema | None = self
        for segment in path:
            if found is not None:
                found = found.items if isinstance(segment, int) else found.field(segment)
        return found

    def allows(self, name: str) -> bool:
        """Whether the API server keeps a field of this name."""
        return (
            not self._properties
            or name in self._properties
            or self._definition.get("additionalProperties") not in (None, False)
            or bool(self._get("x-kubernetes-preserve-unknown-fields", bool))
            or (name in _OBJECT_HEADER and bool(self._get("x-kubernetes-embedded-resource", bool)))
        )

    def keeps_null(self, name: str) -> bool:
        """Elsewhere the API server drops a null field, and so misses it if it is required."""
        field = self.field(name)
        return field is not None and bool(field._get("nullable", bool))

    @cached_property
    def is_opaque(self) -> bool:
        """Whether validation stops here, though hover and completion go on."""
        return bool(self._get("x-opaque", bool))

    @cached_property
    def unique_keys(self) -> tuple[str, ...]:
        """For a list of objects, the fields that no two items may have all alike."""
        return self._strings("x-kubernetes-list-map-keys")

    @cached_property
    def constraints(self) -> Constraints | None:
        """What the value must meet beside its type, format and fields."""
        return Constraints.of(self._definition)

    def with_defaults(self, value: Any) -> Any:
        """Plain data as the API server validates it: nulls dropped, and defaults filled in."""
        if isinstance(value, list) and self.items:
            return [self.items.with_defaults(item) for item in value]
        if not isinstance(value, Mapping):
            return value
        fields = {name: self.field(name) for name in (*self._properties, *value)}
        given = {name: item for name, item in value.items() if item is not None}
        return {
            name: field.with_defaults(given.get(name, field.default)) if field else given[name]
            for name, field in fields.items()
            if name in given or (field and field.default is not None)
        }
