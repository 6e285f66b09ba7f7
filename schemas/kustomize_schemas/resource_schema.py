"""The schema of one place in a Kubernetes object, for validation, hover and completion."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

from kustomize_schemas.constraints import Constraints
from kustomize_schemas.formats import FORMATS, Format
from kustomize_schemas.validation_rules import ValidationRule, rules_in

Definition: TypeAlias = Mapping[str, Any]

JSON_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_DECODED_FORMATS = ("byte", "date-time", "int32", "quantity")


class Schema:
    """A view of an OpenAPI schema that reads no deeper than it is asked to.

    A definition can come from a half-typed CRD, so a keyword of the wrong type counts as absent.
    """

    is_structural = False
    """Whether the API server validates by exactly this schema, as it does by a CRD's."""

    def __init__(self, definition: Definition, definitions: Definition) -> None:
        self._definitions = definitions
        reference = definition.get("$ref")
        if isinstance(reference, str):
            definition = {**definitions.get(reference.rpartition("/")[2], {}), **definition}
        self._definition = definition
        self._fields: dict[str, Schema] = {}
        self._properties: Definition = self.keyword("properties", Mapping) or {}

    def keyword(self, keyword: str, expected: type) -> Any:
        value = self._definition.get(keyword)
        return value if isinstance(value, expected) else None

    def _strings(self, keyword: str) -> tuple[str, ...]:
        return tuple(item for item in self.keyword(keyword, list) or () if isinstance(item, str))

    def _child(self, keyword: str) -> Schema | None:
        definition = self.keyword(keyword, Mapping)
        return None if definition is None else self._below(definition)

    def _below(self, definition: Definition) -> Schema:
        return Schema(definition, self._definitions)

    @property
    def description(self) -> str:
        """Plain text. That of a CRD is whatever its author wrote."""
        return self.keyword("description", str) or ""

    @cached_property
    def types(self) -> tuple[str, ...]:
        """The JSON types allowed beside null; none where any is."""
        if self.keyword("x-kubernetes-int-or-string", bool):
            return ("integer", "string")
        stated = self._strings("type") or (self.keyword("type", str),)
        return tuple(name for name in JSON_TYPES if name in stated)

    @cached_property
    def format(self) -> str:
        """A key of `formats.FORMATS`, or one that is not checked."""
        return self.keyword("format", str) or ""

    @cached_property
    def shape(self) -> Format | None:
        """What `format` demands."""
        return FORMATS.get(self.format)

    @cached_property
    def key_format(self) -> str:
        return self.keyword("x-key-format", str) or ""

    @property
    def enum(self) -> tuple[Any, ...]:
        return tuple(value for value in self.keyword("enum", list) or () if value not in ("", None))

    @cached_property
    def default(self) -> Any:
        return self._definition.get("default")

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """What the API server gives the fields that are not written."""
        fields = ((name, self._properties[name]) for name in self._properties)
        found = ((name, one.get("default")) for name, one in fields if isinstance(one, Mapping))
        return {name: default for name, default in found if default is not None}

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
        if name in self._strings("x-only-decoded"):
            self._fields[name] = _OnlyDecoded(definition, self._definitions)
        else:
            self._fields[name] = self._below(definition)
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
            or bool(self.keyword("x-kubernetes-preserve-unknown-fields", bool))
        )

    def keeps_null(self, name: str) -> bool:
        """Elsewhere the API server drops a null field, and so misses it if it is required."""
        field = self.field(name)
        return field is not None and field.is_nullable

    @cached_property
    def is_any_text(self) -> bool:
        """Whether every string fits, as in most fields."""
        return "string" in self.types and not (self.shape or self.constraints)

    @cached_property
    def is_nullable(self) -> bool:
        return bool(self.keyword("nullable", bool))

    @cached_property
    def is_opaque(self) -> bool:
        """Whether validation stops here, though hover and completion go on."""
        return bool(self.keyword("x-opaque", bool))

    @cached_property
    def unique_keys(self) -> tuple[str, ...]:
        """For a list of objects, the fields that no two items may have all alike."""
        return self._strings("x-kubernetes-list-map-keys")

    @cached_property
    def constraints(self) -> Constraints | None:
        """What the value must meet beside its type, format and fields."""
        return Constraints.of(self._definition)

    @cached_property
    def rules(self) -> tuple[ValidationRule, ...]:
        return rules_in(self._definition)

    def with_defaults(self, value: Any) -> Any:
        """Plain data as the API server validates it: nulls dropped, and defaults filled in."""
        if value is None and not self.is_nullable:
            value = self.default
        if isinstance(value, list) and self.items:
            return [self.items.with_defaults(item) for item in value]
        if not isinstance(value, Mapping):
            return value
        result = {}
        for name, given in {**self.defaults, **value}.items():
            field = self.field(name)
            item = field.with_defaults(given) if field else given
            if item is not None or self.keeps_null(name):
                result[name] = item
        return result


class _OnlyDecoded(Schema):
    """Part of a built-in kind that the API server reads into its types, but does not validate."""

    required = ()
    constraints = None
    key_format = ""

    def _below(self, definition: Definition) -> Schema:
        return _OnlyDecoded(definition, self._definitions)

    @cached_property
    def shape(self) -> Format | None:
        return FORMATS[self.format] if self.format in _DECODED_FORMATS else None
