"""The schemas of the objects that a Kubernetes release serves, and of custom resources.

They are read from the data files of the kubernetes-validate package, which is slow to import.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kustomize_schemas import refinements
from kustomize_schemas.custom_schema import METADATA, CustomSchema, StructuralSchema
from kustomize_schemas.merge_schema import BUILTIN
from kustomize_schemas.resource_schema import Definition, Schema


class Release:
    """One minor version of Kubernetes, such as "1.33"."""

    def __init__(self, version: str, definitions: dict[str, Any]) -> None:
        self.version = version
        self.minor = int(version.partition(".")[2])
        self._definitions = definitions
        self._kinds: dict[tuple[str, str], Definition] = {}
        self._schemas: dict[tuple[str, str], Schema] = {}
        for name, definition in definitions.items():
            refinements.refine(name, definition)
            if "metadata" in definition.get("properties", ()):
                for found in definition.get("x-kubernetes-group-version-kind", ()):
                    api_version = f"{found['group']}/{found['version']}".lstrip("/")
                    self._kinds[api_version, found["kind"]] = definition
        metadata = {"$ref": METADATA, "x-kubernetes-preserve-unknown-fields": True}
        self.any_object = Schema(
            {"properties": {"metadata": metadata}, "additionalProperties": True}, definitions
        )
        """What holds for an object of unknown kind."""

    def kinds(self) -> list[tuple[str, str]]:
        """Each apiVersion and kind that can stand in a manifest."""
        return [found for found in self._kinds if not found[1].endswith("List")]

    def schema_for(self, api_version: str, kind: str) -> Schema | None:
        key = (api_version, kind)
        if key not in self._schemas and key in self._kinds:
            is_global = BUILTIN.is_cluster_scoped(api_version, kind)
            metadata = refinements.metadata_of(
                kind, self._definitions[METADATA], is_global=is_global
            )
            self._schemas[key] = self._object(self._kinds[key], metadata)
        return self._schemas.get(key)

    def custom_schema(self, crd: Definition, version: str) -> Schema | None:
        """The schema that a CustomResourceDefinition, as plain data, gives one of its versions."""
        listed = (entry for entry in _versions(crd) if entry.get("name") == version)
        entry = next(listed, None)
        definition = _at(entry, "schema", "openAPIV3Schema")
        definition = definition or _at(crd, "spec", "validation", "openAPIV3Schema")
        if not definition or _is_partial(crd):
            return None
        subresources = {**_at(crd, "spec", "subresources"), **_at(entry, "subresources")}
        definition = {**definition, "x-keeps-status": subresources.get("status") is None}
        if isinstance(replicas := _at(subresources, "scale").get("specReplicasPath"), str):
            definition = _as_count(definition, replicas.split(".")[1:])
        is_global = _at(crd, "spec").get("scope") == "Cluster"
        definition = self._custom_object(definition, "dns-subdomain", is_global)
        return StructuralSchema(definition, self._definitions)

    def object_schema(self, definition: Definition, name_format: str = "dns-subdomain") -> Schema:
        """That of a custom kind, from what a CRD would have as its `openAPIV3Schema`."""
        return CustomSchema(self._custom_object(definition, name_format), self._definitions)

    def _custom_object(
        self, definition: Definition, name_format: str, is_global: bool = False
    ) -> Definition:
        """A CRD can limit the name of its objects, and nothing else of their metadata."""
        if not _at(definition, "properties"):
            definition = {**definition, "x-kubernetes-preserve-unknown-fields": True}
        own = _at(definition, "properties", "metadata")
        fields = self._definitions[METADATA]["properties"]
        name = {**fields["name"], **_at(own, "properties", "name"), "format": name_format}
        metadata = {
            "$ref": METADATA,
            "properties": {**fields, "name": name},
            "x-kubernetes-validations": own.get("x-kubernetes-validations"),
            "x-only-decoded": self._unvalidated_metadata(is_global),
        }
        header = {"apiVersion": {"type": "string"}, "kind": {"type": "string"}}
        properties = {**header, **_at(definition, "properties"), "metadata": metadata}
        return {**definition, "properties": properties, "x-kubernetes-embedded-resource": False}

    def _unvalidated_metadata(self, is_global: bool) -> list[str]:
        """The API server drops the namespace of an object that can have none."""
        return [*self._definitions[METADATA]["x-only-decoded"], *["namespace"] * is_global]

    def _object(self, definition: Definition, metadata: Definition) -> Schema:
        properties = {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            **_at(definition, "properties"),
            "metadata": metadata,
        }
        return Schema({**definition, "properties": properties}, self._definitions)


def _at(data: object, *path: str) -> Definition:
    for key in path:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data if isinstance(data, Mapping) else {}


def _as_count(definition: Definition, path: list[str]) -> Definition:
    """The field that `kubectl scale` sets cannot be negative, whatever its schema says."""
    if not path:
        return {"minimum": 0, "maximum": 2**31 - 1, **definition}
    fields = _at(definition, "properties")
    if not (below := _at(fields, path[0])):
        return definition
    return {**definition, "properties": {**fields, path[0]: _as_count(below, path[1:])}}


def _is_partial(crd: Definition) -> bool:
    """Before v1, a CRD kept unknown fields by default, so its schema seldom listed them all."""
    is_old = crd.get("apiVersion") == "apiextensions.k8s.io/v1beta1"
    return is_old and _at(crd, "spec").get("preserveUnknownFields") is not False


def _versions(crd: Definition) -> list[Definition]:
    listed = _at(crd, "spec").get("versions")
    return [_at(entry) for entry in listed] if isinstance(listed, list) else []


@cache
def _directories() -> dict[str, Path]:
    package = find_spec("kubernetes_validate")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("The package kubernetes-validate is not installed")
    found = Path(package.origin).with_name("kubernetes-json-schema").glob("v1.*-local")
    by_minor = {int(path.name.split(".")[1]): path for path in found}
    return {f"1.{minor}": by_minor[minor] for minor in sorted(by_minor)}


def versions() -> list[str]:
    """The releases that have schemas, oldest first."""
    return list(_directories())


def resolve_version(version: str) -> str:
    """The minor version, or the newest for "". Raises ValueError for one without schemas."""
    known = versions()
    if not version:
        return known[-1]
    match = re.fullmatch(r"v?(\d+\.\d+)([-+.].*)?", version.strip())
    if match is None or match[1] not in known:
        raise ValueError(f"No schemas for Kubernetes '{version}': use {known[0]} to {known[-1]}")
    return match[1]


def release(version: str = "") -> Release:
    return _load(resolve_version(version))


@lru_cache(maxsize=4)
def _load(version: str) -> Release:
    return _read(version)


def _read(version: str) -> Release:
    document = json.loads((_directories()[version] / "_definitions.json").read_bytes())
    return Release(version, document["$defs"])


def oldest_supported() -> tuple[int, int]:
    """Kubernetes maintains its three latest releases."""
    return 1, int(versions()[-3].partition(".")[2])


def dropped_in(api_version: str, kind: str, until: Release) -> tuple[int, int] | None:
    """The release after the last one that has an API, among those before `until`."""
    for version in reversed(versions()[: versions().index(until.version)]):
        if (api_version, kind) in _kinds_of(version):
            return 1, int(version.partition(".")[2]) + 1
    return None


@cache
def _kinds_of(version: str) -> frozenset[tuple[str, str]]:
    """Past `_load`, whose few releases must stay the same objects."""
    return frozenset(_read(version).kinds())
