"""A file that holds schemas: CRDs, an OpenAPI document, or the JSON schema of one kind."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from kustomize_engine.analysis.validation.definitions import CRD
from kustomize_engine.analysis.validation.plain import plain_view
from kustomize_engine.analysis.validation.schemas.json_schema import CrdView, leads_in_circle
from kustomize_engine.analysis.validation.schemas.kinds import (
    BrokenSchema,
    GroupVersionKind,
    KindSchema,
    Origin,
)
from kustomize_engine.analysis.validation.schemas.names import is_named_for, is_named_for_another
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, from_utf16
from kustomize_engine.yaml.parse.documents import parse
from kustomize_schemas.kubernetes import Release
from kustomize_schemas.resource_schema import Definition

_DECLARED = "x-kubernetes-group-version-kind"
_MARKS = ("properties", "$ref", "$schema", "allOf", "anyOf", "oneOf", "type", "openapi", "swagger")
_KUBEBUILDER = re.compile(r"([A-Z]\w+) is the Schema for the ").match
_REFERENCE = re.compile(r"""\$ref["']?\s*:\s*["'](#[^"']*)""")
_IS_CLOSED = re.compile(r"""additionalProperties["']?\s*:\s*false|x-kubernetes-""").search


class SchemaFile(NamedTuple):
    """`error` says why it has no `documents`.

    Unless it `is_closed`, its JSON schema may be meant to list only some of the fields.
    """

    documents: tuple[Definition, ...] = ()
    error: str = ""
    is_closed: bool = False

    def find(
        self, release: Release, wanted: GroupVersionKind, name: str, fragment: str = ""
    ) -> KindSchema | None:
        """What the file says of itself counts for more than its `name`, a path or a URL's path."""
        for document in self.documents:
            if document.get("kind") == CRD:
                defined = _at(document, "spec", "group"), _at(document, "spec", "names", "kind")
                is_own = defined == (wanted.group, wanted.kind)
                if is_own and (schema := release.custom_schema(document, wanted.version)):
                    return KindSchema(schema, Origin.FILE)
                continue
            root = {"$ref": f"#{fragment}"} if fragment.startswith("/") else document
            for definition in _components(document) or [root]:
                view = CrdView(definition, document)
                if not view.get("properties"):  # Such as one that only refers to other files.
                    continue
                fits = _is_for(view, wanted)
                if fits is None and (definition is not root or is_named_for_another(name, wanted)):
                    continue
                is_named = fits or is_named_for(name, wanted)
                if fits is not False and (is_named or not _describes_another(view, wanted)):
                    is_crd = _is_from_crd(view, document, wanted)
                    return KindSchema(
                        release.object_schema(view, "dns-subdomain" if is_crd else "path-segment"),
                        Origin.FILE,
                        may_lag=not self.is_closed,
                        names_kind=is_named,
                        may_be_aggregated=not is_crd,
                    )
        return None


def read_schemas(text: str) -> SchemaFile:
    text = (from_utf16(text) or text).removeprefix(BYTE_ORDER_MARK)
    if text.lstrip().startswith("{"):
        try:
            roots = [json.loads(text)]
        except json.JSONDecodeError as error:
            return SchemaFile(error=f"it is not valid JSON (line {error.lineno}: {error.msg})")
        except (RecursionError, ValueError):
            return SchemaFile(error="its JSON is nested too deeply, or has too long a number")
    else:
        documents = parse("", text)
        if broken := next((document.error for document in documents if document.error), None):
            line = broken.span.locate().start.line + 1
            return SchemaFile(error=f"it is neither JSON nor valid YAML (line {line})")
        roots = [plain_view(document.root) for document in documents if document.root]
    found = tuple(schema for root in roots for schema in _schemas_among(root))
    if not found:
        return SchemaFile(error="it holds no JSON schema and no CustomResourceDefinition")
    references = set(_REFERENCE.findall(text))
    if any(leads_in_circle(reference, one) for one in found for reference in references):
        return SchemaFile(error="a `$ref` in it leads only back to itself")
    return SchemaFile(found, is_closed=_IS_CLOSED(text) is not None)


@memoised
def schema_file(workspace: Workspace, path: str) -> SchemaFile:
    text = content(workspace, path)
    return read_schemas(text) if isinstance(text, str) else SchemaFile(error=text.reason)


@memoised
def schema_in(
    workspace: Workspace,
    release: Release,
    path: str,
    wanted: GroupVersionKind,
    name: str,
    fragment: str = "",
) -> KindSchema | BrokenSchema | None:
    file = schema_file(workspace, path)
    if file.error:
        return BrokenSchema(path, file.error)
    found = file.find(release, wanted, name, fragment)
    return found and found._replace(path=path)


def _schemas_among(root: object) -> Iterator[Definition]:
    if not isinstance(root, Mapping):
        return
    if "apiVersion" not in root and any(mark in root for mark in _MARKS):
        yield root
    else:
        is_list = str(root.get("kind")).endswith("List") and isinstance(root.get("items"), list)
        yield from (
            one for one in (root["items"] if is_list else [root]) if _at(one, "kind") == CRD
        )


def _at(data: object, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data


def _named_schemas(document: Definition) -> Definition | None:
    """Those of an OpenAPI document."""
    listed = _at(document, "components", "schemas") or document.get("definitions")
    is_openapi = "openapi" in document or "swagger" in document
    return listed if is_openapi and isinstance(listed, Mapping) else None


def _components(document: Definition) -> list[object]:
    """The schemas of an OpenAPI document that are those of a kind."""
    if (listed := _named_schemas(document)) is None:
        return []
    return [one for one in listed.values() if _at(one, _DECLARED)] or [{}]


def _is_from_crd(definition: Definition, document: Definition, wanted: GroupVersionKind) -> bool:
    """The API server names a CRD's schema after its group, and a CRD lists no metadata."""
    if (listed := _named_schemas(document)) is not None:
        return ".".join([*reversed(wanted.group.split(".")), wanted.version, wanted.kind]) in listed
    return _at(definition, "properties", "metadata", "properties", "creationTimestamp") is None


def _is_for(definition: Definition, wanted: GroupVersionKind) -> bool | None:
    """None where the schema does not tell."""
    if isinstance(declared := definition.get(_DECLARED), list):
        return any(wanted == tuple(_at(one, key) for key in wanted._fields) for one in declared)
    fits = [
        value in choices
        for key, value in (("apiVersion", wanted.api_version), ("kind", wanted.kind))
        if isinstance(choices := _at(definition, "properties", key, "enum"), list)
    ]
    return all(fits) and (len(fits) == 2 or None)


def _describes_another(definition: Definition, wanted: GroupVersionKind) -> bool:
    described = _KUBEBUILDER(str(definition.get("description")))
    return described is not None and described[1] != wanted.kind
