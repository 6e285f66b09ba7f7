"""Says what was meant by a key that kustomize does not know."""

from __future__ import annotations

import re

from kustomize_engine.analysis.suggestions import listed, nearest
from kustomize_engine.edits.entries import as_list
from kustomize_engine.edits.text import Edit, add_key, replace, replace_scalar, spell_string
from kustomize_engine.kubernetes.conventions import EXTENSION_KEY_PREFIXES
from kustomize_engine.rules.framework.rule import Finding, Fix
from kustomize_engine.workspace.decode import UnknownKey
from kustomize_engine.yaml.nodes import Scalar, text_at
from kustomize_schemas.fields import Field
from kustomize_schemas.kustomization import KUSTOMIZATION

# Words of neighbouring tools and entries, too unlike the right one for a spelling check.
_SYNONYMS = {
    "tag": ("newTag",),
    "image": ("newName",),
    "newimage": ("newName",),
    "file": ("path", "files"),
    "prefix": ("namePrefix",),
    "suffix": ("nameSuffix",),
    "annotations": ("commonAnnotations", "annotationSelector"),
    "labels": ("labelSelector", "pairs"),
    "matchlabels": ("labelSelector",),
    "replicas": ("count", "replica"),
    "envfile": ("envs",),
    "envfiles": ("envs",),
    "exclude": ("reject",),
    "target": ("targets", "select"),
    "select": ("target",),
    "selector": ("select", "labelSelector", "target"),
}


def explain_key(unknown: UnknownKey, message: str) -> Finding:
    key, parent, schema = unknown.key, unknown.parent, unknown.schema
    if _has_group_and_version(unknown):
        return Finding(
            key.span, f"{message}. Give 'group' and 'version' apart", fix=_split(unknown)
        )
    meant = _meant(key.text, schema)
    if meant is None:
        return Finding(key.span, f"{message}. {_where_it_belongs(unknown)}")
    is_free = all(schema.canonical(other) != meant for other in parent.fields)
    fix = Fix(f"Write {meant}", lambda: _renamed(unknown, meant)) if is_free else None
    return Finding(key.span, f"{message}. Did you mean '{meant}'?", fix=fix)


def is_own_key(key: Scalar) -> bool:
    """One that holds an anchor or a note, and is not meant for kustomize."""
    has_anchor = re.compile(r"\s*:\s*&").match(key.source.text, key.end)
    return key.text.startswith(EXTENSION_KEY_PREFIXES) or has_anchor is not None


def _has_group_and_version(unknown: UnknownKey) -> bool:
    key = unknown.key.text
    is_apart = {"group", "version"} <= unknown.schema.fields.keys()
    return is_apart and key.lower() == "apiversion" and "/" in text_at(unknown.parent, key)


def _split(unknown: UnknownKey) -> Fix | None:
    key, parent = unknown.key, unknown.parent
    value = parent.fields[key.text]
    group, _, version = text_at(value).partition("/")
    is_taken = any(unknown.schema.canonical(name) in ("group", "version") for name in parent.fields)
    if is_taken or not isinstance(value, Scalar):
        return None

    def edits() -> list[Edit]:
        line = f"version: {spell_string(version, in_flow=parent.flow)}"
        return [replace(key.span, "group"), replace_scalar(value, group), add_key(parent, line)]

    return Fix("Write group and version", edits)


def _meant(key: str, schema: Field) -> str | None:
    if _children_with(key, schema) and key.lower() not in ("fieldpath", "annotations"):
        return nearest(key, (name for name in schema.fields if abs(len(name) - len(key)) < 2))
    synonyms = (name for name in _SYNONYMS.get(key.lower(), ()) if name in schema.fields)
    return next(synonyms, None) or nearest(key, schema.fields)


def _children_with(key: str, schema: Field) -> list[str]:
    children = ((name, field.item or field) for name, field in schema.fields.items())
    return [name for name, child in children if child.canonical(key)]


def _where_it_belongs(unknown: UnknownKey) -> str:
    key, parent, schema = unknown.key, unknown.parent, unknown.schema
    if "fluxcd.io" in text_at(parent, "apiVersion"):
        return "This is a Flux Kustomization, which needs another file name"
    if children := _children_with(key.text, schema):
        return "It belongs under " + " or ".join(f"'{name}'" for name in children[:3])
    if schema is not KUSTOMIZATION and KUSTOMIZATION.canonical(key.text):
        return "It belongs at the top level of a kustomization"
    if schema is KUSTOMIZATION:
        return "A kustomization takes no keys of your own, not even for anchors"
    return f"The keys here are {listed(schema.fields, 10)}"


def _renamed(unknown: UnknownKey, meant: str) -> list[Edit]:
    key, parent, schema = unknown.key, unknown.parent, unknown.schema
    edits = [replace(key.span, meant)]
    value = parent.fields[key.text]
    if schema.fields[meant].type == "list" and isinstance(value, Scalar) and value.text:
        edits.append(as_list(value))
    return edits
