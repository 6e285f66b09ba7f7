"""`crds`: field specs from the extensions in OpenAPI definitions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from kustomize_engine.evaluate.load.loader import locate_file, read_documents
from kustomize_engine.evaluate.load.schema_files import data_in
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.model.field_config import FieldConfig, field_config
from kustomize_engine.workspace.parsing import first_document, plain_source
from kustomize_engine.workspace.problems import BuildError, Problem, failure
from kustomize_engine.yaml.nodes import Scalar, fields_at, find
from kustomize_schemas.builtin_openapi import Definition
from kustomize_schemas.field_specs import FieldSpec
from kustomize_schemas.merge_schema import check_schema
from kustomize_schemas.name_references import NameReference

_SECTIONS = {
    "x-kubernetes-annotation": "commonAnnotations",
    "x-kubernetes-label-selector": "commonLabels",
    "x-kubernetes-identity": "namePrefix",
}


class _CycleError(Exception):
    """The arguments are the type and the property that lead back."""


def crd_configs(run: Run, entry: Scalar) -> list[FieldConfig]:
    document = first_document(read_documents(run, entry, EntryRole.CRDS))
    path = locate_file(run, entry)
    data = data_in(run.workspace, path)
    if isinstance(data, Problem):
        raise BuildError(data)
    is_by_name = isinstance(data, dict) and all(isinstance(v, dict | None) for v in data.values())
    if not is_by_name or not plain_source(run.workspace, path).text:
        message = (
            "'crds' takes OpenAPI definitions by type name, not CustomResourceDefinition objects"
        )
        raise failure("invalid-entry", message, entry.span)
    try:
        return list(_configs(data))
    except ValueError as error:
        raise failure("invalid-entry", f"This is no OpenAPI schema: {error}", entry.span) from None
    except _CycleError as cycle:
        schemas = fields_at(document.root if document else None, cycle.args[0]).values()
        references = (find(schema, "properties", cycle.args[1], "$ref") for schema in schemas)
        span = next(filter(None, references), entry).span
        raise failure(
            "invalid-entry", "kustomize cannot read a type that contains itself", span
        ) from None


def _configs(data: dict[str, Any]) -> Iterator[FieldConfig]:
    types: dict[str, Definition] = {}
    for name, definition in data.items():
        schema = next((v for key, v in (definition or {}).items() if key.lower() == "schema"), None)
        check_schema(schema, name)
        types[name] = (schema or {}).get("properties") or {}
    for name, properties in types.items():
        if {"kind", "apiVersion", "metadata"} <= properties.keys():
            yield from _type_configs(types, name.rpartition(".")[2], (name,), ())


def _type_configs(
    types: dict[str, Definition], kind: str, within: tuple[str, ...], path: tuple[str, ...]
) -> Iterator[FieldConfig]:
    for name, schema in types.get(within[-1], {}).items():
        marked = {
            key.lower(): text for key, text in (schema or {}).items() if isinstance(text, str)
        }
        spec = FieldSpec("", "", kind, "/".join((*path, name)), False)
        for extension, section in _SECTIONS.items():
            if extension in marked:
                yield field_config({section: (spec,)})
        version, target = (
            marked.get(f"x-kubernetes-object-ref-{k}") for k in ("api-version", "kind")
        )
        if version is not None and target is not None:
            key = marked.get("x-kubernetes-object-ref-name-key", "name")
            referrer = spec._replace(path=f"{spec.path}/{key}")
            yield field_config({}, [NameReference("", version, target, (referrer,))])
        if inner := marked.get("$ref"):
            if inner in within:
                raise _CycleError(within[-1], name)
            yield from _type_configs(types, kind, (*within, inner), (*path, name))
