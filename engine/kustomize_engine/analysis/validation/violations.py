"""One walk of an object beside its schema."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from kustomize_engine.analysis.validation.plain import scalar_value, whole
from kustomize_engine.kubernetes.placeholders import is_placeholder, is_template
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, find, text_at, walk
from kustomize_engine.yaml.resolve import is_surely_text, resolve_plain
from kustomize_engine.yaml.scalars import is_null
from kustomize_schemas.formats import FORMATS, Format
from kustomize_schemas.resource_schema import Schema


class Fault(Enum):
    """What is wrong with an object, by its schema or by the API server's own checks."""

    UNKNOWN_FIELD = auto()
    MISSING_FIELD = auto()
    WRONG_TYPE = auto()
    BAD_VALUE = auto()
    BAD_NAME = auto()
    BAD_KEY = auto()
    REPEATED_ITEM = auto()
    CONFLICT = auto()
    EXCLUSIVE = auto()
    """Two fields of one map, of which one must go."""
    FAILED_RULE = auto()
    SKIPPED_RULE = auto()
    """A CEL rule that we cannot run, and that the object may well meet."""
    RESPELT = auto()
    """Unquoted text that is accepted, but renders as other text, as `1.10` does."""


class Violation(NamedTuple):
    """`path` is the field at fault, even a missing one. `detail` never quotes a value.

    `earlier` is the item that a repeated one repeats.
    """

    fault: Fault
    path: Path
    schema: Schema | None = None
    detail: str = ""
    choices: tuple[str, ...] = ()
    earlier: Path = ()


_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_NUMBER_STARTS = frozenset("+-.0123456789")
_LONGEST_WORD = 100


def json_type(node: Node) -> str:
    if isinstance(node, Scalar):
        return _TYPES.get(type(scalar_value(node)), "null")
    return "object" if isinstance(node, Mapping) else "array"


def unquoted_text(node: Scalar, otherwise: str = "") -> str:
    """The text in the file, if it has no quotes and gave this value. A step may have respelt it."""
    if node.end - node.start > _LONGEST_WORD:
        return otherwise
    written = node.span.text
    is_source = not node.style and written == node.text
    return written if is_source or resolve_plain(written)[1] == scalar_value(node) else otherwise


def as_received(root: Mapping, schema: Schema) -> Mapping:
    """Most kinds ignore the status in a manifest. `sops` goes when the object is decrypted."""
    if not _keeps_status(schema):
        root = root.without("status")
    return root.without("sops") if find(root, "sops", "mac") else root


def _keeps_status(schema: Schema) -> bool:
    return bool(schema.keyword("x-keeps-status", bool))


def is_unknown(text: str, schema: Schema | None) -> bool:
    """Where the choices are NAMES_LIKE_THIS, such a name is no placeholder."""
    if not is_placeholder(text):
        return False
    choices = [str(choice) for choice in schema.enum] if schema else []
    is_like_choice = text.isupper() and any(map(is_placeholder, choices))
    return text not in choices and (is_template(text) or not is_like_choice)


def may_be_filled_in(text: str, shape: Format) -> bool:
    """Where NAMES_LIKE_THIS are valid, as in a Secret's keys, one is not what spoils the text."""
    if shape.is_name and shape.accepts("LIKE_THIS"):
        return is_template(text) or is_placeholder(text.lower())
    return is_placeholder(text)


def violations(root: Mapping, schema: Schema) -> list[Violation]:
    found = violations_of_value(as_received(root, schema), schema)
    if "sops" in schema.required and find(root, "sops", "mac"):
        # An operator decrypts this kind, so the cluster does get `sops`.
        return [violation for violation in found if violation.path != ("sops",)]
    return found


def violations_of_value(node: Node, schema: Schema) -> list[Violation]:
    visitor = _Walk()
    visitor.visit(node, schema, (), False)
    return visitor.found


class _Walk:
    def __init__(self) -> None:
        self.found: list[Violation] = []

    def visit(self, node: Node, schema: Schema | None, path: Path, flow: bool) -> None:
        if isinstance(node, Scalar):
            self._scalar(node, schema, path, flow)
            return
        if schema is not None:
            if schema.is_opaque:
                return
            if schema.types and json_type(node) not in schema.types:
                self.found.append(Violation(Fault.WRONG_TYPE, path, schema))
                return
        before = len(self.found)
        if isinstance(node, Mapping):
            self._mapping(node, schema, path, flow or node.flow)
        else:
            self._sequence(node, schema, path, flow or node.flow)
        # A fault within would be reported again, and less clearly.
        if schema and schema.constraints and all(map(_is_harmless, self.found[before:])):
            self._constrain(node, schema, path)

    def _scalar(self, node: Scalar, schema: Schema | None, path: Path, flow: bool) -> None:
        value = scalar_value(node, flow)
        if value is None:
            return
        found = _TYPES[type(value)]
        types = schema.types if schema else ()
        if types and found not in types and not (found == "integer" and "number" in types):
            if not is_placeholder(node.text):
                self.found.append(Violation(Fault.WRONG_TYPE, path, schema))
            return
        if node.text[:1] in _NUMBER_STARTS and str(value) != unquoted_text(node, str(value)):
            self.found.append(Violation(Fault.RESPELT, path, schema))
        if schema is None:
            return
        shape = schema.shape
        if shape and not shape.accepts(value) and not may_be_filled_in(node.text, shape):
            fault = Fault.BAD_NAME if shape.is_name else Fault.BAD_VALUE
            self.found.append(Violation(fault, path, schema, f"is not {shape.noun}: {shape.rule}"))
        elif schema.constraints:
            self._constrain(node, schema, path)

    def _mapping(self, node: Mapping, schema: Schema | None, path: Path, flow: bool) -> None:
        if schema is None:
            for name, child in node.fields.items():
                self.visit(child, None, (*path, name), flow)
            return
        if MERGE in node.fields:
            # kustomize expands a merge key within a merged map only when it prints.
            node = node.without(MERGE)
        key_shape = FORMATS.get(schema.key_format)
        for name, child in node.fields.items():
            field = schema.field(name)
            if field and field.is_any_text and not key_shape and _is_bare_text(child):
                continue
            below = (*path, name)
            if field is None and not schema.allows(name):
                if not is_template(name):
                    self.found.append(Violation(Fault.UNKNOWN_FIELD, below, schema))
                continue
            if key_shape and not key_shape.accepts(name) and not is_template(name):
                detail = f"is not {key_shape.noun}: {key_shape.rule}"
                self.found.append(Violation(Fault.BAD_KEY, below, schema, detail))
            self.visit(child, field, below, flow)
        for name in schema.required:
            given = node.fields.get(name)
            is_missing = given is None or (is_null(given) and not schema.keeps_null(name))
            if is_missing and (path or name != "status" or _keeps_status(schema)):
                self.found.append(Violation(Fault.MISSING_FIELD, (*path, name), schema))

    def _sequence(self, node: Sequence, schema: Schema | None, path: Path, flow: bool) -> None:
        items = schema.items if schema else None
        for index, item in enumerate(node.items):
            if not (items and items.is_any_text and _is_bare_text(item)):
                self.visit(item, items, (*path, index), flow)
            if items and is_null(item) and _refuses_null(items):
                self.found.append(Violation(Fault.WRONG_TYPE, (*path, index), items))
        if schema and items and schema.unique_keys:
            seen: dict[tuple[str, ...], Path] = {}
            for index, item in enumerate(node.items):
                key, here = _key(item, items, schema.unique_keys), (*path, index)
                first = seen.setdefault(key, here)
                if first != here and (all(key) or _is_whole_key(item, items, schema.unique_keys)):
                    self.found.append(Violation(Fault.REPEATED_ITEM, here, schema, earlier=first))

    def _constrain(self, node: Node, schema: Schema, path: Path) -> None:
        if schema.constraints is None:
            return
        for unmet in schema.constraints.unmet(schema.with_defaults(whole(node))):
            culprit = find(node, *unmet.path)
            if isinstance(culprit, Scalar):
                is_known = not is_unknown(culprit.text, schema.at(*unmet.path))
            else:
                is_known = culprit is not None and (
                    unmet.is_count or not _holds_unknown(culprit, schema.at(*unmet.path))
                )
            if is_known:
                where = (*path, *unmet.path)
                self.found.append(
                    Violation(Fault.BAD_VALUE, where, schema, unmet.requirement, unmet.choices)
                )


def _is_bare_text(node: Node) -> bool:
    return isinstance(node, Scalar) and not (node.tag or node.style) and is_surely_text(node.text)


def _is_harmless(violation: Violation) -> bool:
    return violation.fault is Fault.RESPELT


def _holds_unknown(node: Node, schema: Schema | None) -> bool:
    scalars = ((path, part) for path, part in walk(node) if isinstance(part, Scalar))
    return any(is_unknown(part.text, schema and schema.at(*path)) for path, part in scalars)


def _refuses_null(items: Schema) -> bool:
    """A null field is dropped, but a null item stays."""
    is_typed = items.is_structural and bool(items.types)
    return is_typed and not items.is_nullable and items.default is None


def _is_whole_key(item: Node, schema: Schema, names: tuple[str, ...]) -> bool:
    """Empty text is a value too, as in `group: ""`."""
    return all(find(item, name) is not None or name in schema.defaults for name in names)


def _key(item: Node, schema: Schema, names: tuple[str, ...]) -> tuple[str, ...]:
    defaults = ((name, field.default if (field := schema.field(name)) else "") for name in names)
    return tuple(text_at(item, name) or str(default or "") for name, default in defaults)
