"""The keys and values of kustomize's own files."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.ide.completion import field_paths, selectors
from kustomize_engine.ide.completion.files import paths
from kustomize_engine.ide.completion.scope import Scope
from kustomize_engine.ide.completion.slot import Slot
from kustomize_engine.ide.completion.suggestion import Suggestion
from kustomize_engine.ide.paths import PATH_ROLES
from kustomize_engine.kubernetes.workloads import SCALABLE
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import Decoder, flag_at
from kustomize_engine.workspace.kustomization import API_VERSIONS
from kustomize_engine.yaml.nodes import Node, fields_at, find, items_at, text_at
from kustomize_schemas.fields import Field
from kustomize_schemas.kustomization import GENERATED_KINDS

_IDENTITY_ROLES = ("api-version", "group", "version", "kind", "name", "namespace")
_EXCLUDES = {"path": "patch", "patch": "path", "source": "sourceValue", "sourceValue": "source"}


def settled(slot: Slot, schema: Field) -> tuple[Slot, Field | None]:
    """Decides by the schema what a bare word is to become."""
    field = schema.at(*slot.path)
    if slot.is_undecided and field and field.type == "list" and not slot.in_flow:
        slot, field = slot.as_item(), field.item
    if slot.is_undecided and field and field.type not in ("object", "map", "any"):
        slot = slot.as_value()
    return slot, field


def keys(slot: Slot, field: Field) -> Iterator[Suggestion]:
    present = {field.canonical(key) for key in fields_at(slot.holder)}
    for name, child in sorted(field.fields.items(), key=lambda item: bool(item[1].deprecated)):
        if name not in present and _EXCLUDES.get(name, "?") not in present:
            note = f"\n\nDeprecated. {child.deprecated}" if child.deprecated else ""
            block = "\n  $0" if child.type in ("object", "map") else ""
            yield Suggestion(
                name,
                "key",
                child.type,
                child.doc + note,
                is_markdown=True,
                snippet=child.snippet or block,
                is_deprecated=bool(child.deprecated),
                goes_on=bool(child.values or child.role) and not child.snippet,
            )


def own_values(scope: Scope, field: Field) -> Iterator[Suggestion]:
    slot, role = scope.slot, field.role
    path = slot.cursor.canonical_path[: len(slot.path)]
    names = [step for step in path if isinstance(step, str)]
    if field.values:
        fitting = _fitting_values(scope, names)
        for value in [value for value in fitting if value in field.values] or field.values:
            yield Suggestion(value, is_typed=field.type == "bool")
    elif role in PATH_ROLES:
        yield from paths(scope, role, _key_of(slot))
    elif role in _IDENTITY_ROLES:
        yield from selectors.identities(scope, _candidates(scope, names), role)
    elif role in ("label-selector", "annotation-selector"):
        which = role.replace("-selector", "s")
        yield from selectors.labels(scope, scope.selected(slot.holder), which)
    elif role == "image":
        taken = {text_at(item, "name") for item in items_at(slot.root, *slot.path[:-2])}
        yield from (s for s in selectors.images(scope, with_tags=False) if s.text not in taken)
    elif role == "field-path":
        yield from _dotted(scope)
    elif role == "json-pointer":
        adds = text_at(slot.holder, "op") in ("add", "copy", "move", "") and slot.path[-1] == "path"
        yield from field_paths.pointers(scope, scope.targets, adds=adds)
    elif role == "field-spec-path":
        yield from field_paths.spec_paths(scope, scope.selected(slot.holder))
    elif role == "literal" and "=" not in slot.before:
        yield from _inherited_keys(scope, names)


def _fitting_values(scope: Scope, names: list[str]) -> list[str]:
    """Those that the rest of the file leaves for a field. Empty if it does not narrow them."""
    root = scope.slot.root
    if names == ["apiVersion"]:
        return [version for kind, version in API_VERSIONS.items() if kind == text_at(root, "kind")]
    if names == ["kind"]:
        stated = text_at(root, "apiVersion")
        return [kind for kind, version in API_VERSIONS.items() if version == stated]
    if names[1:] == ["behavior"] and names[0] in GENERATED_KINDS:
        name = text_at(_decoded(scope, 1), "name")
        bases = _candidates(scope, names)
        if any(name in ("", key.name) for base in bases for key in base.keys):
            return ["merge", "replace", "create"]
        return ["create"] if scope.sees_all_objects else []
    return []


def _key_of(slot: Slot) -> str:
    """The key that the value, or its list, stands under."""
    depth = max(at for at, step in enumerate(slot.path) if isinstance(step, str))
    return str(slot.cursor.canonical_path[depth])


def _decoded(scope: Scope, depth: int) -> Node | None:
    """The map that lies some steps above the value, with its keys in their usual case."""
    slot = scope.slot
    node = find(slot.root, *slot.path[:-depth])
    field = slot.cursor.schema and slot.cursor.schema.at(*slot.path[:-depth])
    return Decoder(strict=False).decode(node, field, "") if node and field else None


def _candidates(scope: Scope, names: list[str]) -> list[Resource]:
    if kind := GENERATED_KINDS.get(names[0]):
        return [r for r in scope.objects if r.id.kind == kind or names[-1] == "namespace"]
    if names[0] in ("replicas", "replica"):
        return [resource for resource in scope.objects if resource.id.kind in SCALABLE]
    if names[0] in ("namespace", "metadata", "helmCharts"):
        return scope.objects
    found = scope.selected(scope.slot.holder)
    if "reject" in names:
        chosen = set(scope.selected(find(_decoded(scope, 3), "select")))
        return [resource for resource in found if resource in chosen]
    return found


def _dotted(scope: Scope) -> Iterator[Suggestion]:
    is_target = isinstance(scope.slot.path[-1], int)
    entry = _decoded(scope, 2)
    is_var = find(entry, "fieldref") is not None
    selector = find(entry, "select" if is_target else "objref" if is_var else "source")
    creates = is_target and flag_at(entry, "options", "create")
    objects = scope.selected(selector)
    return field_paths.dotted_paths(
        scope, objects, is_target=is_target, creates=creates, is_var=is_var
    )


def _inherited_keys(scope: Scope, names: list[str]) -> Iterator[Suggestion]:
    """A generator that merges mostly overrides a key of its base."""
    name = text_at(_decoded(scope, 2), "name")
    for resource in _candidates(scope, names) if names[0] in GENERATED_KINDS else ():
        if name in (key.name for key in resource.keys):
            for key in fields_at(resource.node, "data"):
                yield Suggestion(f"{key}=", "key", resource.label)
