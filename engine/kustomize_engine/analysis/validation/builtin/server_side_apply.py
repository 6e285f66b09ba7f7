"""What a server-side apply refuses beyond a create, and who applies that way."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.validation.builtin.values import Refusal
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.kubernetes.deployer_marks import is_ignored_by_flux, sync_option
from kustomize_engine.kubernetes.workloads import text_set
from kustomize_engine.project.argo.application import Application
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence
from kustomize_schemas.resource_schema import Schema

_KEY_DEFAULTS = {"protocol": "TCP"}


def is_applied_server_side(workspace: Workspace, entry_point: EntryPoint, root: Mapping) -> bool:
    if isinstance(entry_point, FluxKustomization):
        return not is_ignored_by_flux(root)
    if not isinstance(entry_point, Application):
        return False
    declaration = entry_point.declaration(workspace)
    application = declaration.node if declaration else None
    is_replaced = sync_option(root, "Replace", application) == "true"
    return sync_option(root, "ServerSideApply", application) == "true" and not is_replaced


def repeated_keys(node: Node, schema: Schema, path: Path = ()) -> Iterator[Refusal]:
    """It merges the items of some lists by a key, so that no two may have the same."""
    if isinstance(node, Mapping) and not schema.is_opaque:
        for name, child in node.fields.items():
            is_sent = path or name != "status"
            if is_sent and not isinstance(child, Scalar) and (field := schema.field(name)):
                yield from repeated_keys(child, field, (*path, name))
    elif isinstance(node, Sequence) and schema.items:
        if (names := schema.keyword("x-apply-keys", list)) is not None:
            yield from _repeats(node, names, path)
        for index, item in enumerate(node.items):
            yield from repeated_keys(item, schema.items, (*path, index))


def _repeats(listed: Sequence, names: list[str], path: Path) -> Iterator[Refusal]:
    """Without `names`, each item is its own key."""
    seen: dict[tuple[str, ...], int] = {}
    for index, item in enumerate(listed.items):
        key = [text_set(item, name) or _KEY_DEFAULTS.get(name, "") for name in names]
        key = key or [text_set(item)]
        if (first := seen.setdefault(tuple(key), index)) != index and (all(key) or not names):
            what = f"the {names[0]} {{value}}" if names else "the value {value}"
            message = f"Two items of '{path[-1]}' have {what}, which a server-side apply refuses"
            paths = tuple((*path, at, *names[:1]) for at in (index, first))
            yield Refusal(Fault.REPEATED_ITEM, message, paths)
