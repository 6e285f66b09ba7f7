"""Reads a kustomization's `configurations` and `crds`."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.build.field_config import (
    NO_FIELDS,
    FieldConfig,
    SpecConflictError,
    config_of,
    default_config,
    field_config,
    merged,
)
from kustomize_engine.build.loader import read_configuration, read_node
from kustomize_engine.build.run import Run
from kustomize_engine.workspace.decode import scalar_at, scalars_at
from kustomize_engine.workspace.problems import Problem, Related, failure
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, fields_at, text_at
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import Span
from kustomize_schemas.field_specs import FieldSpec
from kustomize_schemas.kustomization import CONFIGURATION
from kustomize_schemas.name_references import NameReference

_CRD_SECTIONS = {
    "x-kubernetes-annotation": "commonAnnotations",
    "x-kubernetes-label-selector": "commonLabels",
    "x-kubernetes-identity": "namePrefix",
}


def merge_config(run: Run, present: FieldConfig, incoming: FieldConfig, span: Span) -> FieldConfig:
    try:
        return merged(present, incoming)
    except SpecConflictError as conflict:
        run.report(Problem("conflicting-field-spec", str(conflict), span, (), conflict.spec))
        return present


def load_configurations(run: Run) -> None:
    spec = run.kustomization.spec
    own = default_config()
    span = spec.key_span("configurations")
    if entries := scalars_at(spec, "configurations"):
        listed = NO_FIELDS
        for entry in entries:
            with run:
                listed = merge_config(run, listed, _read_configuration(run, entry), entry.span)
        own = merge_config(run, own, listed, span)
    config = merge_config(run, run.layer.config, own, span)
    from_crds = NO_FIELDS
    for entry in scalars_at(spec, "crds"):
        with run:
            for found in _crd_configs(read_node(run, entry, "crds"), entry):
                from_crds = merge_config(run, from_crds, found, entry.span)
    run.layer.config = merge_config(run, config, from_crds, spec.key_span("crds"))


def _read_configuration(run: Run, entry: Scalar) -> FieldConfig:
    document = read_configuration(run, entry, "configuration")
    if document is None or document.root is None:
        return NO_FIELDS
    for earlier, later in document.duplicates:
        related = (Related(earlier.span, "The first"),)
        run.report(Problem("duplicate-key", f"'{later.text}' is set twice", later.span, related))
    decoded = run.decode(document.root, CONFIGURATION, strict=True)
    return run.reuse((config_of, decoded), lambda: config_of(decoded))


def _crd_configs(root: Node | None, entry: Scalar) -> Iterator[FieldConfig]:
    definitions = fields_at(root)
    if not isinstance(root, Mapping) or not all(
        isinstance(definition, Mapping) or is_null(definition)
        for definition in definitions.values()
    ):
        message = (
            "'crds' takes OpenAPI definitions by type name, not CustomResourceDefinition objects"
        )
        raise failure("invalid-entry", message, entry.span)
    for name, definition in definitions.items():
        if {"kind", "apiVersion", "metadata"} <= _properties(definition).keys():
            yield from _type_configs(definitions, name.rpartition(".")[2], (name,), ())


def _properties(definition: Node | None) -> dict[str, Node]:
    schema = next((v for k, v in fields_at(definition).items() if k.lower() == "schema"), None)
    return fields_at(schema, "properties")


def _type_configs(
    definitions: dict[str, Node], kind: str, types: tuple[str, ...], path: tuple[str, ...]
) -> Iterator[FieldConfig]:
    for name, schema in _properties(definitions.get(types[-1])).items():
        marked = {key.lower(): node for key, node in fields_at(schema).items()}
        spec = FieldSpec("", "", kind, "/".join((*path, name)), False)
        for extension, section in _CRD_SECTIONS.items():
            if isinstance(marked.get(extension), Scalar):
                yield field_config({section: (spec,)})
        version, target, key = (
            marked.get(f"x-kubernetes-object-ref-{part}")
            for part in ("api-version", "kind", "name-key")
        )
        if version and target:
            referrer = spec._replace(path=f"{spec.path}/{text_at(key) if key else 'name'}")
            reference = NameReference("", text_at(version), text_at(target), (referrer,))
            yield field_config({}, [reference])
        if inner := scalar_at(schema, "$ref"):
            if inner.text in types:
                message = "kustomize cannot read a type that contains itself"
                raise failure("invalid-entry", message, inner.span)
            yield from _type_configs(definitions, kind, (*types, inner.text), (*path, name))
