"""Strategic merge, with kustomize's side effects on the parts that a patch does not mention.

Those are: fields with no value vanish, lists with a merge key lose their duplicates, and values
that were written without a type become strings.
"""

from __future__ import annotations

from kustomize_engine.evaluate.load.manifests import is_empty
from kustomize_engine.evaluate.patch.comment_schemas import comment_schema
from kustomize_engine.evaluate.patch.keyed_lists import merge_keyed
from kustomize_engine.model.filled_nulls import without_pairs
from kustomize_engine.model.repeated_keys import hidden_value, is_repeated
from kustomize_engine.model.ties import Ties
from kustomize_engine.model.writes import (
    STRING,
    adopted,
    empty_key,
    held_type,
    in_place_of,
    is_blank,
    is_untyped,
    overwrite,
    type_of,
)
from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.nodes import (
    PLAIN,
    Mapping,
    Node,
    Scalar,
    Sequence,
    Step,
    Write,
    text_at,
    written,
)
from kustomize_engine.yaml.scalars import WrittenTag, is_null, is_yaml11_non_string
from kustomize_schemas.merge_schema import MergeSchema, OpenApi

DIRECTIVE = "$patch"
_DIRECTIVES = ("merge", "replace", "delete")
_OLD_BOOLS = frozenset(
    spelling
    for word in ("y", "n", "yes", "no", "on", "off")
    for spelling in (word, word.title(), word.upper())
)


def directive_of(patch: Node | None) -> str:
    """What a map asks for with `$patch`, or a list with an item that holds only that."""
    if isinstance(patch, Sequence):
        holder = _directive_item(patch)
        return directive_of(holder) if holder and len(holder.fields) == 1 else ""
    if not isinstance(patch, Mapping) or DIRECTIVE not in patch.fields:
        return ""
    directive = text_at(patch, DIRECTIVE)
    if directive not in _DIRECTIVES:
        message = "'$patch' must be merge, replace or delete"
        raise failure("invalid-patch", message, patch.fields[DIRECTIVE].span)
    return directive


def _directive_item(patch: Sequence) -> Mapping | None:
    maps = (item for item in patch.items if isinstance(item, Mapping))
    return next((item for item in maps if DIRECTIVE in item.fields), None)


class Merger:
    """Each method returns the merged node, or None to delete it.

    Where a patch brings something new, `old` and `patch` are the same node.
    """

    def __init__(self, step: Step, openapi: OpenApi, *, reads_comments: bool = False) -> None:
        self._reads_comments = reads_comments
        self._step = step
        self.ties = Ties()
        self._openapi = openapi

    def merge(
        self, old: Node | None, patch: Node | None, schema: MergeSchema | None
    ) -> Node | None:
        if old is None or is_blank(old):
            if patch is None:
                return without_pairs(old) if text_at(old) else None
            return None if is_null(patch) else self._added(patch, old, schema)
        if patch is not None and patch is not old:
            if is_null(patch):
                return None
            self._check_shapes(old, patch)
        if isinstance(old, Mapping):
            assert patch is None or isinstance(patch, Mapping)
            return self._merge_map(old, patch, schema)
        if isinstance(old, Sequence):
            assert patch is None or isinstance(patch, Sequence)
            return self._merge_list(old, patch, schema)
        if isinstance(patch, Scalar) and patch is not old:
            new = overwrite(old, patch.text, held_type(patch), patch.span, self._step)
            return self.ties.note(new)
        return old

    def _check_shapes(self, old: Node, patch: Node) -> None:
        if old.shape != patch.shape:
            message = f"The patch has {patch.shape} here, but the object has {old.shape}"
            raise failure(
                "unexpected-shape", message, patch.span, Related(old.span, "In the object")
            )

    def _added(self, patch: Node, replaced: Node | None, schema: MergeSchema | None) -> Node | None:
        if isinstance(patch, Mapping) and text_at(patch, DIRECTIVE) in _DIRECTIVES:
            if text_at(patch, DIRECTIVE) == "delete":
                return None
            patch = patch.without(DIRECTIVE)
        new = adopted(patch, self._step, replaced)
        if isinstance(new, Mapping):
            return self._merge_fields(new, new, schema)
        if isinstance(new, Sequence) and is_keyed(schema):
            assert schema is not None
            if new.items:  # kustomize makes the list anew, without brackets.
                new = Sequence(new.items, False, *new.span, new.write)
            return merge_keyed(new, new, schema, self.merge)
        return new

    def _merge_map(
        self, old: Mapping, patch: Mapping | None, schema: MergeSchema | None
    ) -> Node | None:
        directive = directive_of(patch)
        if patch is None or not directive:
            return self._merge_fields(old, patch, schema)
        if directive == "merge" and patch is not old:
            return self._merge_fields(old, patch.without(DIRECTIVE), schema)
        return self._added(patch, None if patch is old else old, schema)

    def _merge_fields(
        self, old: Mapping, patch: Mapping | None, schema: MergeSchema | None
    ) -> Node:
        schema = schema or self._schema_of(old) or (self._schema_of(patch) if patch else None)
        changes = patch.fields if patch else {}
        fields, keys = dict(old.fields), old.keys
        for holder in filter(None, (old, patch)):
            if "" in holder.fields:
                raise empty_key(holder, "merge a patch into")
        for key in sorted(old.fields):  # The order decides between values that are tied.
            value, change = old.fields[key], changes.get(key)
            merged: Node | None = value
            if change or type(value) is not Scalar or not value.text:
                merged = self.merge(value, change, self._field_schema(schema, key, old, patch))
            if change and merged and patch is not old:
                fields[key] = _in_style_of(value, change, merged)
            elif merged:
                fields[key] = requoted(merged) if isinstance(merged, Scalar) else merged
            elif later := hidden_value(old, key):
                fields[key] = later
                keys = {name: node for name, node in keys.items() if name != key}
            else:
                del fields[key]
        for key, change in changes.items():
            if patch and key not in old.fields:
                merged = self.merge(None, change, self._field_schema(schema, key, old, patch))
                if merged:
                    fields[key] = requoted(merged) if isinstance(merged, Scalar) else merged
                    # A key that the patch sets twice is written once.
                    if key in patch.keys and not is_repeated(patch, key):
                        keys = {**keys, key: patch.keys[key]}
        return old if fields == old.fields else old.with_fields(fields, keys)

    def _field_schema(
        self, schema: MergeSchema | None, key: str, old: Mapping, patch: Mapping | None
    ) -> MergeSchema | None:
        if self._reads_comments and (own := comment_schema(old, key) or comment_schema(patch, key)):
            return own
        return schema.field(key) if schema else None

    def _schema_of(self, node: Mapping) -> MergeSchema | None:
        if "kind" not in node.fields or "apiVersion" not in node.fields:
            return None
        return self._openapi.schema_for(text_at(node, "apiVersion"), text_at(node, "kind"))

    def _merge_list(
        self, old: Sequence, patch: Sequence | None, schema: MergeSchema | None
    ) -> Node | None:
        if not is_keyed(schema):
            return old if patch is None or patch is old else adopted(patch, self._step, old)
        assert schema is not None
        directive = directive_of(patch)
        if patch is None or not directive:
            return merge_keyed(old, patch, schema, self.merge)
        if directive == "delete":
            return None
        rest = patch.with_items([i for i in patch.items if text_at(i, DIRECTIVE) != directive])
        if patch is old:
            return merge_keyed(rest, rest, schema, self.merge)
        if directive == "replace":
            replacement = self._added(rest, old, schema)
            return replacement and written(replacement, Write(self._step, old))
        return merge_keyed(old, rest, schema, self.merge)


def _in_style_of(old: Node, patch: Node, merged: Node) -> Node:
    """A field keeps its quotes or brackets, but an empty map or list takes those of the patch."""
    if isinstance(merged, Scalar):
        if is_blank(old) and merged.style:
            return Scalar(merged.text, PLAIN, merged.tag, *merged.span, merged.write)
        return merged
    styled = patch if is_empty(old) and not isinstance(old, Scalar) else old
    flow = not isinstance(styled, Scalar) and styled.flow
    if merged.flow == flow:
        return merged
    if isinstance(merged, Mapping):
        return Mapping(merged.fields, merged.keys, flow, *merged.span, merged.write)
    return Sequence(merged.items, flow, *merged.span, merged.write)


def is_keyed(schema: MergeSchema | None) -> bool:
    return schema is not None and "merge" in schema.strategy.split(",")


def requoted(node: Scalar) -> Scalar:
    """A string that YAML 1.1 would read as something else gets quotes."""
    if node.style != PLAIN or isinstance(node.tag, WrittenTag):
        return node
    if node.write is None and not node.tag and node.text not in _OLD_BOOLS:
        return node
    if (is_untyped(node) or type_of(node) == STRING) and is_yaml11_non_string(node.text):
        return in_place_of(node, Scalar(node.text, '"', STRING, *node.span, node.write))
    return node
