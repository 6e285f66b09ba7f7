"""The source and the Kustomization that flux-operator makes of a FluxInstance's `sync`."""

from __future__ import annotations

import re
from contextlib import suppress

from kustomize_engine.evaluate.patch.json_patch import apply_operation
from kustomize_engine.evaluate.selector import Selector
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.project.gitops.overrides import overlay
from kustomize_engine.workspace.decode import mapping_at, records_at, scalar_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.problems import BuildError
from kustomize_engine.yaml.nodes import Mapping, Node, Sequence, Step, mapping, string, text_at
from kustomize_engine.yaml.parse.documents import parse_embedded
from kustomize_engine.yaml.spans import LocatedError
from kustomize_engine.yaml.step_kinds import StepKind

_USUAL_NAMESPACE = "flux-system"
_SYNC = re.compile(r"(?m)(^|[ {,])sync: *[{\r\n#]")
_PATCH_OF_SYNC = re.compile(r"(spec|instance)[/.]sync\b")
# Where each kind has an instance's settings. A file of the chart's values has no kind.
_SETTINGS_AT = {
    "FluxInstance": ("spec",),
    "HelmRelease": ("spec", "values", "instance"),
    "": ("instance",),
}


def may_have_instance(text: str) -> bool:
    """A FluxInstance, or the values of the chart that makes one."""
    return "FluxInstance" in text or "instance:" in text


def may_have_sync(text: str) -> bool:
    return "sync:" in text and may_have_instance(text) and _SYNC.search(text) is not None


def may_patch_sync(text: str) -> bool:
    if may_have_sync(text):
        return "url:" not in text or "patch:" in text.partition("sync:")[0]
    return "sync" in text and "lux" in text and _PATCH_OF_SYNC.search(text) is not None


@memoised
def generated_from(workspace: Workspace, path: str) -> list[Resource]:
    """With the instance's own patches. What is not written has the place of the key `sync`."""
    found: list[Resource] = []
    for document in documents(workspace, path) if summary(workspace, path, may_have_sync) else ():
        keys = _SETTINGS_AT.get(text_at(document.root, "kind"))
        instance = mapping_at(document.root, *keys) if keys else None
        if instance and text_at(instance, "sync", "path"):
            namespace = text_at(document.root, "spec", "targetNamespace")
            namespace = namespace or text_at(document.root, "metadata", "namespace")
            nodes = _objects(instance, namespace or _USUAL_NAMESPACE)
            found += (Resource(_patched(node, instance)) for node in nodes)
    return found


def _objects(instance: Mapping, namespace: str) -> list[Mapping]:
    span = instance.key_span("sync")

    def record(**fields: Node | str) -> Mapping:
        nodes = {k: string(v, span) if isinstance(v, str) else v for k, v in fields.items()}
        return mapping(nodes, span)

    def setting(key: str, default: str = "") -> Node | str:
        node = scalar_at(instance, "sync", key)
        return node if node and node.text else default

    kind = text_at(instance, "sync", "kind") or "GitRepository"
    name = text_at(instance, "sync", "name") or namespace
    metadata = record(name=name, namespace=namespace)
    ref = record(**{"name" if kind == "GitRepository" else "tag": setting("ref")})
    reference = record(kind=kind, name=name)
    return [
        record(
            apiVersion="source.toolkit.fluxcd.io/v1",
            kind=kind,
            metadata=metadata,
            spec=record(url=setting("url"), ref=ref),
        ),
        record(
            apiVersion="kustomize.toolkit.fluxcd.io/v1",
            kind="Kustomization",
            metadata=metadata,
            spec=record(path=setting("path"), sourceRef=reference),
        ),
    ]


def _patched(node: Mapping, instance: Mapping) -> Mapping:
    """A patch that fails here may work on the fields that the operator adds."""
    for entry in records_at(instance, "kustomize", "patches"):
        text, target = scalar_at(entry, "patch"), mapping_at(entry, "target")
        with suppress(BuildError, LocatedError):
            if text and (target is None or _selects(target, node)):
                for document in parse_embedded(text):
                    node = _applied(node, document.root, is_selected=target is not None)
    return node


def _selects(target: Mapping, node: Mapping) -> bool:
    selector = Selector(target)
    return selector.has_id and selector.fits_patch_id(Resource(node))


def _applied(node: Mapping, patch: Node | None, *, is_selected: bool) -> Mapping:
    if isinstance(patch, Sequence) and is_selected:
        for operation in records_at(patch):
            node = apply_operation(node, operation, Step(StepKind.JSON_PATCH, patch.span))
    elif isinstance(patch, Mapping) and (spec := mapping_at(patch, "spec")):
        own, named = id_of(node), id_of(patch)
        if is_selected or (named.kind, named.name) == (own.kind, own.name):
            node = node.set("spec", overlay(node.fields.get("spec"), spec) or spec)
    return node
