"""The keys and values of Kubernetes objects: in resources, merge patches and JSON patches."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from kustomize_engine.analysis.pairing import reach
from kustomize_engine.analysis.validation.definitions import (
    CRD,
    defined_type,
    served_versions,
)
from kustomize_engine.analysis.validation.schemas.comments import schema_comment
from kustomize_engine.analysis.validation.schemas.kinds import GroupVersionKind
from kustomize_engine.analysis.validation.schemas.provider import every_schema
from kustomize_engine.ide.completion import named, selectors
from kustomize_engine.ide.completion.scope import Scope
from kustomize_engine.ide.completion.slot import MARK, Slot
from kustomize_engine.ide.completion.suggestion import Suggestion, values
from kustomize_engine.ide.contents import Content
from kustomize_engine.ide.cursor import document_at
from kustomize_engine.ide.object_types import known_types
from kustomize_engine.ide.written import pointed_path
from kustomize_engine.kubernetes.merge_keys import item_key
from kustomize_engine.model.resource import ResId, Resource, id_of
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.json_text import go_json
from kustomize_engine.yaml.nodes import (
    Node,
    Path,
    fields_at,
    find,
    items_at,
    mapping,
    sequence,
    text_at,
)
from kustomize_engine.yaml.spans import Position
from kustomize_schemas import kubernetes
from kustomize_schemas.resource_schema import Schema

_HEADER = ("apiVersion", "kind", "metadata")
_DIRECTIVE = "How this merges: `delete` removes it, and `replace` discards what the target has."
_QUANTITIES = (("resources", "limits"), ("resources", "requests"))
_RESOURCES = ("cpu", "memory", "ephemeral-storage", "storage")
_MOST_OBJECTS = 20
_NO_ID = ResId("", "", "", "", "")


class ObjectFields:
    """`path` is the cursor's within `root`, the object as far as the text tells it."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        slot, content = scope.slot, scope.slot.cursor.content
        self.is_merge = content is Content.PATCH
        self.is_patch = self.is_merge or content is Content.JSON_PATCH
        self.root, self.path = slot.root, slot.path
        if content is Content.JSON_PATCH:
            target = scope.targets[0].node if scope.targets else None
            above = pointed_path(target, text_at(slot.root, slot.path[0], "path"))
            self.root = _nested(above, find(slot.root, *slot.path[:2]))
            self.path = (*above, *slot.path[2:])
        elif text_at(slot.root, "kind").endswith("List") and slot.path[:1] == ("items",):
            self.root, self.path = find(slot.root, *slot.path[:2]), slot.path[2:]

    @cached_property
    def identity(self) -> ResId:
        """A patch with a target need not say what it is."""
        own = id_of(self.root) if self.root else _NO_ID
        if self.is_patch and not self.scope.targets:
            return own._replace(**self.scope.stated_type._asdict())
        if self.is_patch:
            same = (r.id for r in self.scope.targets if r.id.kind == own.kind)
            return next(same, self.scope.targets[0].id if self._has_one_kind else own)
        return own

    @property
    def _has_one_kind(self) -> bool:
        return len({resource.id.kind for resource in self.scope.targets}) == 1

    @cached_property
    def release(self) -> kubernetes.Release:
        return kubernetes.release(self.scope.project.settings.kubernetes_version)

    @property
    def _comment(self) -> str:
        """The schema that the object names, which for a patch is its target."""
        scope = self.scope
        targets = scope.targets if self.is_patch else []
        if target := next((r for r in targets if r.id == self.identity), None):
            return schema_comment(scope.workspace, target.first.node.source)
        document = document_at(documents(scope.workspace, scope.file), Position(scope.slot.line, 0))
        return schema_comment(scope.workspace, document.source)

    @cached_property
    def _schemas(self) -> list[Schema]:
        """The first decides. The others may have a description that it lacks."""
        scope, wanted = self.scope, GroupVersionKind(*self.identity[:3])
        found = every_schema(scope.workspace, scope.project, wanted, self._comment)
        return [one.schema for one in found] or [self.release.any_object]

    def suggestions(self) -> tuple[Slot, Iterator[Suggestion]]:
        """The slot comes back with a bare word's role decided."""
        slot, schema = self.scope.slot, self._schemas[0].at(*self.path)
        if slot.is_undecided and schema and schema.items and not slot.in_flow:
            slot, schema, self.path = slot.as_item(), schema.items, (*self.path, 0)
        if slot.is_undecided and schema and schema.types and "object" not in schema.types:
            slot = slot.as_value()
        return slot, self._keys(schema) if slot.is_key else self._values(schema)

    def _keys(self, schema: Schema | None) -> Iterator[Suggestion]:
        present = fields_at(self.root, *self.path)
        known = schema.field_names if schema else ()
        first = _HEADER if not self.path else schema.required if schema else ()
        for name in dict.fromkeys((*first, *known)):
            if name not in present and (self.path or name != "status"):
                fields = (whole.at(*self.path, name) for whole in self._schemas)
                about = next((one.description for one in fields if one and one.description), "")
                is_required = bool(self.path) and name in first
                yield _key(name, schema and schema.field(name), about, is_required)
        for resource, node in self._in_targets(self.path):
            yield from (
                Suggestion(k, "key", resource.label) for k in fields_at(node) if k not in present
            )
        if self.path[-2:] in _QUANTITIES:
            yield from (Suggestion(key, "key") for key in _RESOURCES if key not in present)
        if not known and self.path[:1] != ("metadata",) and not (schema and schema.values):
            yield from (found for found in self._keys_of_peers() if found.text not in present)
        if self.is_merge and "$patch" not in present:
            yield Suggestion(
                "$patch", "key", "directive", _DIRECTIVE, is_markdown=True, goes_on=True
            )

    def _keys_of_peers(self) -> Iterator[Suggestion]:
        """Without a CRD, other objects of the kind show which fields there are."""
        builds = self.scope.drafts if self.is_patch else self.scope.builds
        peers = (r for build in builds for r in build.resources if r.id.kind == self.identity.kind)
        for peer in islice(peers, _MOST_OBJECTS):
            nodes: list[Node | None] = [peer.node]
            for step in self.path:
                if isinstance(step, int):
                    nodes = [item for node in nodes for item in items_at(node)]
                else:
                    nodes = [find(node, step) for node in nodes]
            keys = (key for node in nodes for key in fields_at(node))
            yield from (Suggestion(key, "key", f"as in {peer.first.label}") for key in keys)

    def _values(self, schema: Schema | None) -> Iterator[Suggestion]:
        scope, path = self.scope, self.path
        if not path:
            return
        if "$(" in scope.slot.before:
            yield from named.var_suggestions(scope)
        elif path in (("apiVersion",), ("kind",)):
            yield from self._types()
        elif path == ("metadata", "name"):
            yield from selectors.names(scope, scope.targets if self.is_merge else [])
        elif path[-1] == "$patch":
            yield from values(("delete", "merge", "replace"))
        elif schema and (schema.enum or schema.types == ("boolean",)):
            for value in schema.enum or (True, False):
                is_text = isinstance(value, str)
                yield Suggestion(value if is_text else go_json(value), is_typed=not is_text)
        elif path[-1] == "image":
            yield from selectors.images(scope, with_tags=True)
        else:
            yield from self._item_names()
            yield from named.reference_suggestions(scope, self.identity, self.root, path)

    def _types(self) -> Iterator[Suggestion]:
        is_kind = self.path == ("kind",)
        other = text_at(self.root, "apiVersion" if is_kind else "kind")
        types = [(r.id.api_version, r.id.kind) for r in self.scope.targets] if self.is_merge else []
        if not types:
            builds = self.scope.drafts if self.is_patch else self.scope.builds or self.scope.drafts
            objects = [resource for build in builds for resource in build.resources]
            types = [(known.api_version, known.kind) for known in known_types(self.scope.project)]
            types += [(r.id.api_version, r.id.kind) for r in objects]
            for crd in (r.node for r in objects if r.id.kind == CRD):
                group, kind = defined_type(crd)
                types += [(f"{group}/{version}", kind) for version in served_versions(crd)]
        fitting = [pair for pair in types if pair[not is_kind] == other] or types
        return values((pair[is_kind] for pair in fitting), "kind" if is_kind else "value")

    def _item_names(self) -> Iterator[Suggestion]:
        """The items that a patch can merge with, and the volumes that a mount can name."""
        path, key = self.path, self.path[-1]
        if len(path) < 3 or not isinstance(path[-2], int):
            return
        taken = {text_at(item, key) for item in items_at(self.root, *path[:-2])}
        lists = [node for _, node in self._in_targets(path[:-2])]
        if path[-3] == "volumeMounts" and key == "name":
            volumes = (*path[:-5], "volumes")
            lists = [find(self.root, *volumes), *(node for _, node in self._in_targets(volumes))]
            taken = set()
        for item in (item for node in lists for item in items_at(node)):
            text = self.scope.shown(find(item, key)) if key in ("name", item_key(item)) else ""
            if text not in taken and MARK not in text:
                yield Suggestion(text, "object", is_typed=key != "name" and text.isdecimal())

    def _in_targets(self, path: Path) -> Iterator[tuple[Resource, Node | None]]:
        for resource in self.scope.targets[:_MOST_OBJECTS] if self.is_merge and self.root else ():
            assert self.root is not None
            reached = reach(self.root, resource.node, path)
            if len(reached) == len(path):
                yield resource, find(resource.node, *reached)


def _nested(path: Path, node: Node | None) -> Node | None:
    """A value as it would lie at a path of an otherwise empty object."""
    for step in reversed(path):
        if node and isinstance(step, int):
            node = sequence([node] * (min(step, 1000) + 1), node.span)
        elif node:
            node = mapping({str(step): node}, node.span)
    return node


def _key(name: str, schema: Schema | None, description: str, is_required: bool) -> Suggestion:
    types = schema.types if schema else ()
    snippet = {"object": "\n  $0", "array": "\n  - $0"}.get("".join(types), "")
    detail = " or ".join(types) + ", required" * is_required
    has_choices = name in _HEADER[:2] or bool(schema and schema.enum) or types == ("boolean",)
    return Suggestion(name, "key", detail, description, snippet=snippet, goes_on=has_choices)
