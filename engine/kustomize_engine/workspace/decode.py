"""Reads configuration against its schema, into nodes that the evaluator can trust.

In the result, keys have their canonical letter case, nulls and wrong values are gone, and every
scalar's text is its value. Spans, and the keys as written, are kept.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass, field

from kustomize_engine.workspace.problems import Detail, Problem, syntax_problem
from kustomize_engine.yaml.emit.render import reread_from_json
from kustomize_engine.yaml.floats import float32_text
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, find, mapping
from kustomize_engine.yaml.scalars import UnprintableError, is_null, yaml11_value_of
from kustomize_engine.yaml.spans import LocatedError
from kustomize_schemas.fields import Field

_ID_KEYS = ("group", "version", "kind", "name", "namespace")
_EXPECTED = {
    "string": "a string",
    "bool": "true or false",
    "int": "a whole number",
    "object": "a map",
    "map": "a map",
    "list": "a list",
}


@dataclass(eq=False)
class UnknownKey(Detail):
    key: Scalar
    parent: Mapping
    schema: Field


@dataclass(eq=False)
class WrongType(Detail):
    """`parent` is the nearest map of known keys around the node."""

    node: Node
    schema: Field
    parent: Mapping | None


@dataclass
class Decoder:
    """A strict one refuses unknown keys and does not turn numbers into strings.

    Nor does a lenient one at or below the keys in `uncoerced`, or in the id of an object.
    With `known`, a node that had no problem is decoded once. It must be under one key only.
    """

    strict: bool
    value_of: Callable[[Scalar], object] = yaml11_value_of
    uncoerced: Container[str] = ()
    problems: list[Problem] = field(default_factory=list)
    ignored: list[UnknownKey] = field(default_factory=list)
    known: dict[Node, Node] | None = None
    _parent: Mapping | None = None
    _coerces: bool = True

    def record(self, node: Node, schema: Field, name: str) -> Mapping:
        decoded = self.decode(node, schema, name)
        return decoded if isinstance(decoded, Mapping) else mapping({}, node.span)

    def decode(self, node: Node, schema: Field, name: str) -> Node | None:
        if self.known is None:
            return self._decode(node, schema, name)
        if node not in self.known:
            count = len(self.problems)
            decoded = self._decode(node, schema, name)
            if decoded is None or len(self.problems) > count:
                return decoded
            self.known[node] = decoded
        return self.known[node]

    def _decode(self, node: Node, schema: Field, name: str) -> Node | None:
        if is_null(node):
            return None
        node = merged(node) if isinstance(node, Mapping) else node
        decoded: Node | None = None
        if schema.type == "any":
            decoded = node
        elif isinstance(node, Scalar):
            decoded = self._scalar(node, schema)
        elif isinstance(node, Sequence) and schema.type == "list":
            items = (self._element(item, schema, f"Each item of {name}") for item in node.items)
            decoded = node.with_items([item for item in items if item])
        elif isinstance(node, Mapping) and schema.type == "map":
            node = self._with_keys_read(node)
            values = ((k, self._element(v, schema, f"'{k}'")) for k, v in node.fields.items())
            decoded = node.with_fields({key: value for key, value in values if value})
        elif isinstance(node, Mapping) and schema.type == "object":
            outer, self._parent = self._parent, node
            decoded = self._object(node, schema)
            self._parent = outer
        if decoded is None:
            self._wrong_type(node, schema, name)
        return decoded

    def _with_keys_read(self, node: Mapping) -> Mapping:
        try:
            return with_yaml11_keys(node) if self.value_of is yaml11_value_of else node
        except LocatedError as error:
            self.problems.append(syntax_problem(error))
            return node

    def _element(self, node: Node, collection: Field, name: str) -> Node | None:
        schema = collection.item
        assert schema is not None
        if not is_null(node) or schema.type == "any":
            return self.decode(node, schema, name)
        if schema.type == "object":
            return mapping({}, node.span)
        return Scalar("", "", "!!str", *node.span)

    def _object(self, node: Mapping, schema: Field) -> Mapping:
        fields: dict[str, Node] = {}
        keys: dict[str, Scalar] = {}
        coerces = self._coerces
        for spelled in sorted(node.fields):
            key = node.keys.get(spelled) or Scalar(spelled, "", "", *node.fields[spelled].span)
            name = schema.canonical(spelled)
            if name is None:
                self._unknown(UnknownKey(key, node, schema))
                continue
            keys[name] = key
            is_id = name in _ID_KEYS and "group" in schema.fields
            self._coerces = coerces and not is_id and name not in self.uncoerced
            if value := self.decode(node.fields[spelled], schema.fields[name], f"'{name}'"):
                fields[name] = _over(fields.get(name), value)
            elif not isinstance(fields.get(name), Scalar):
                fields.pop(name, None)
        self._coerces = coerces
        return node.with_fields(fields, keys)

    def _unknown(self, unknown: UnknownKey) -> None:
        if self.strict:
            message = f"Unknown key '{unknown.key.text}'"
            self.problems.append(Problem("unknown-key", message, unknown.key.span, (), unknown))
        else:
            self.ignored.append(unknown)

    def _scalar(self, node: Scalar, schema: Field) -> Scalar | None:
        try:
            value = _passed_on(self.value_of(node), node)
        except LocatedError as error:
            self.problems.append(syntax_problem(error))
            return node
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
            value = int(value)
        found = {str: "string", bool: "bool", int: "int"}.get(type(value))
        if found != schema.type and (self.strict or not self._coerces or schema.type != "string"):
            return None
        text = _spelled(value)
        return node if text == node.text else Scalar(text, node.style, "", *node.span)

    def _wrong_type(self, node: Node, schema: Field, name: str) -> None:
        message = f"{name} must be {_EXPECTED[schema.type]}"
        if isinstance(node, Scalar) and schema.type == "string":
            message += ": put the value in quotes"
        detail = WrongType(node, schema, self._parent)
        self.problems.append(Problem("wrong-config-type", message, node.span, (), detail))


def _passed_on(value: object, node: Scalar) -> object:
    """kustomize prints configuration for its builtins, which not every character survives."""
    try:
        return reread_from_json(value) if isinstance(value, str) else value
    except UnprintableError as error:
        raise LocatedError(str(error), node.span) from None


def _over(earlier: Node | None, later: Node) -> Node:
    """Of two spellings of one key, kustomize reads the one that sorts last into the other."""
    if isinstance(earlier, Mapping) and isinstance(later, Mapping):
        fields = {key: _over(earlier.fields.get(key), v) for key, v in later.fields.items()}
        return later.with_fields(earlier.fields | fields, earlier.keys | later.keys)
    if isinstance(earlier, Sequence) and isinstance(later, Sequence):
        return later.with_items([_over(find(earlier, at), v) for at, v in enumerate(later.items)])
    return later


def with_yaml11_keys(node: Mapping) -> Mapping:
    """A key such as `on` or `010` is read as a bool or a number, and then spelled anew."""
    respelled = {
        name: Scalar(_spelled(value), '"', "", *key.span)
        for name, key in node.keys.items()
        if name and not is_null(key) and (value := yaml11_value_of(key)) != name
    }
    if not respelled:
        return node
    names = {name: key.text for name, key in respelled.items()}
    fields = {names.get(name, name): value for name, value in node.fields.items()}
    keys = {names.get(name, name): key for name, key in (node.keys | respelled).items()}
    return node.with_fields(fields, keys)


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return float32_text(value)
    return value if isinstance(value, str) else str(value).lower()


def scalar_at(node: Node | None, *path: str | int) -> Scalar | None:
    """The scalar at a path, unless it is empty, which kustomize takes for unset."""
    found = find(node, *path)
    return found if isinstance(found, Scalar) and found.text else None


def mapping_at(node: Node | None, *path: str | int) -> Mapping | None:
    found = find(node, *path)
    return found if isinstance(found, Mapping) else None


def scalars_at(node: Node | None, *path: str | int) -> list[Scalar]:
    found = find(node, *path)
    items = found.items if isinstance(found, Sequence) else ()
    return [item for item in items if isinstance(item, Scalar)]


def records_at(node: Node | None, *path: str | int) -> list[Mapping]:
    found = find(node, *path)
    items = found.items if isinstance(found, Sequence) else ()
    return [item for item in items if isinstance(item, Mapping)]


def strings_at(node: Node | None, *path: str | int) -> dict[str, Scalar]:
    found = mapping_at(node, *path)
    fields = found.fields.items() if found else ()
    return {key: value for key, value in fields if isinstance(value, Scalar)}


def flag_at(node: Node | None, *path: str | int) -> bool:
    found = find(node, *path)
    return isinstance(found, Scalar) and found.text == "true"


def number_at(node: Node | None, *path: str | int) -> int:
    found = scalar_at(node, *path)
    return int(found.text) if found and found.text.lstrip("-").isdecimal() else 0
