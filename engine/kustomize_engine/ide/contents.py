"""What a file or an inline text is to kustomize, and which of our schemas describes it."""

from __future__ import annotations

import os
from enum import Enum

from kustomize_engine.model.facts import Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.gitops.declarations import ARGO, FLUX
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.settings import SETTINGS
from kustomize_engine.yaml.nodes import Node, Path, Sequence, fields_at, find, text_at
from kustomize_schemas.fields import Field
from kustomize_schemas.kustomization import (
    CONFIGURATION,
    JSON_PATCH,
    KUSTOMIZATION,
    REPLACEMENT,
)
from kustomize_schemas.plugins import BUILTIN_PLUGINS

_DEPLOYERS = (".toolkit.fluxcd.io", "fluxcd.controlplane.io", ARGO)
_REPLACEMENT_LIST = Field("list", item=REPLACEMENT)
_PLUGIN_HEADER = BUILTIN_PLUGINS["HashTransformer"]
_PLUGIN_TARGETS = Field(
    "object", fields={"targets": BUILTIN_PLUGINS["ValueAddTransformer"].fields["targets"]}
)


class Content(Enum):
    """The values are the roles of `Loaded` facts, where there is one."""

    KUSTOMIZATION = "kustomization"
    RESOURCE = "resource"
    PATCH = "patch"
    JSON_PATCH = "json-patch"
    PLUGIN = "plugin"
    REPLACEMENTS = "replacements"
    CONFIGURATION = "configuration"
    TARGETS = "targets"
    SETTINGS = "settings"
    ENV = "env"
    DATA = "data"
    OTHER = "other"


GENERATOR_INPUTS = (Content.ENV, Content.DATA)
NOT_OURS = (*GENERATOR_INPUTS, Content.OTHER)
OBJECTS = (Content.RESOURCE, Content.PATCH)


def loads_of(layer: Layer, path: str) -> list[Loaded]:
    """Each time that a layer read a file."""
    return layer.derived(_loads_by_path, _loads_by_path).get(path, [])


def _loads_by_path(layer: Layer) -> dict[str | None, list[Loaded]]:
    found: dict[str | None, list[Loaded]] = {}
    for loaded in layer.facts_of(Loaded):
        found.setdefault(loaded.path, []).append(loaded)
    return found


def use_of(workspace: Workspace, project: Project, path: str) -> Content | None:
    """What a file is by its name or by who reads it. None where only its text can tell."""
    name = os.path.basename(path)
    if name in FILE_NAMES:
        return Content.KUSTOMIZATION
    if name == SETTINGS_FILE:
        return Content.SETTINGS
    for _, build in builds_using(workspace, project, path):
        if roles := {
            loaded.role.value for layer in build.layers for loaded in loads_of(layer, path)
        }:
            return next((content for content in Content if content.value in roles), Content.OTHER)
        owners = (layer.kustomization for layer in build.layers)
        if any(owner.document and owner.path == path for owner in owners):
            return Content.KUSTOMIZATION
    if name.endswith((".env", ".properties")):
        return Content.ENV
    return None if name.endswith((".yaml", ".yml", ".json")) else Content.OTHER


def content_of(root: Node | None, use: Content | None) -> Content:
    """What one document is, given the use of its file."""
    if use is Content.PATCH and isinstance(root, Sequence):
        return Content.JSON_PATCH
    if use is Content.RESOURCE and text_at(root, "apiVersion") == "builtin":
        return Content.PLUGIN
    return use or _guess(root)


def _guess(root: Node | None) -> Content:
    keys = fields_at(find(root, 0) if isinstance(root, Sequence) else root).keys()
    if "op" in keys and isinstance(root, Sequence):
        return Content.JSON_PATCH
    if text_at(root, "apiVersion") == "builtin":
        return Content.PLUGIN
    if text_at(root, "apiVersion").startswith("kustomize.config.k8s.io/"):
        return Content.KUSTOMIZATION
    if "apiVersion" in keys or "kind" in keys:
        return Content.OTHER if isinstance(root, Sequence) else Content.RESOURCE
    if "targets" in keys and ("source" in keys or "sourceValue" in keys):
        return Content.REPLACEMENTS
    if "nameReference" in keys or "varReference" in keys:
        return Content.CONFIGURATION
    return Content.OTHER


def schema_of(root: Node | None, content: Content) -> Field | None:
    """None for Kubernetes objects, and for the configs of plugins that are not built in."""
    if content is Content.PLUGIN:
        is_builtin = text_at(root, "apiVersion") in ("builtin", "")
        return BUILTIN_PLUGINS.get(text_at(root, "kind"), _PLUGIN_HEADER) if is_builtin else None
    if content is Content.REPLACEMENTS:
        return _REPLACEMENT_LIST if isinstance(root, Sequence) else REPLACEMENT
    return {
        Content.KUSTOMIZATION: KUSTOMIZATION,
        Content.JSON_PATCH: JSON_PATCH,
        Content.CONFIGURATION: CONFIGURATION,
        Content.TARGETS: _PLUGIN_TARGETS,
        Content.SETTINGS: SETTINGS,
    }.get(content)


def deployer_patch_keys(root: Node | None, path: Path) -> Path:
    """The rest of a path within an entry of `patches`, in an object of Flux or Argo CD."""
    group = text_at(root, "apiVersion").partition("/")[0]
    if path[:1] != ("spec",) or "patches" not in path or not group.endswith(_DEPLOYERS):
        return ()
    at = path.index("patches")
    is_own = (at == 1 and group == FLUX) or path[at - 1] == "kustomize"
    return path[at + 2 :] if is_own and "values" not in path[:at] else ()


def inline_use(field: Field | None, key: str, text: str) -> Content | None:
    """What a string under the top-level `key` holds, if that is YAML and not a path."""
    if field is None or field.role not in ("inline-patch", "path-or-inline"):
        return None
    if field.role == "inline-patch":
        return Content.PATCH
    if not ("\n" in text or ": " in text or text.lstrip().startswith("{")):
        return None
    return Content.PLUGIN if key in ("generators", "transformers", "validators") else Content.PATCH
