"""Whether a deployer drops an unknown field or is refused, and whether a setting is then lost."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builtin.server_side_apply import is_applied_server_side
from kustomize_engine.analysis.validation.certainty import proper_place
from kustomize_engine.kubernetes.workloads import WORKLOADS, containers, in_pod, pod_path
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    find,
    items_at,
    scalar_texts,
    text_at,
)
from kustomize_schemas.kubernetes import Release
from kustomize_schemas.resource_schema import Schema

# Flux passes objects through client-go's types, which lack the first two. It spares the roles.
_SENT_AS_WRITTEN = ("CustomResourceDefinition", "APIService", "Role", "ClusterRole")
# The same in each built-in kind that has such a field.
_DEFAULTS = {
    "allowPrivilegeEscalation": "true",
    "concurrencyPolicy": "Allow",
    "dnsPolicy": "ClusterFirst",
    "hostIPC": "false",
    "hostNetwork": "false",
    "hostPID": "false",
    "immutable": "false",
    "optional": "false",
    "privileged": "false",
    "protocol": "TCP",
    "readOnly": "false",
    "readOnlyRootFilesystem": "false",
    "reclaimPolicy": "Delete",
    "scheme": "HTTP",
    "sessionAffinity": "None",
    "suspend": "false",
    "terminationGracePeriodSeconds": "30",
    "type": "ClusterIP",
    "volumeMode": "Filesystem",
}
_READ_ONLY_VOLUMES = ("configMap", "downwardAPI", "projected", "secret")
_ONLY_DEFAULT = "it only states the default"


def drops_unknown_fields(
    workspace: Workspace, entry_point: EntryPoint, resource: Resource, release: Release
) -> bool:
    """kubectl and a server-side apply refuse them. Argo CD's other ways do not ask to be strict."""
    if entry_point.kind == "flux":
        is_builtin = release.schema_for(resource.id.api_version, resource.id.kind) is not None
        return is_builtin and resource.id.kind not in _SENT_AS_WRITTEN
    is_argo = entry_point.kind == "argocd"
    return is_argo and not is_applied_server_side(workspace, entry_point, resource.node)


def why_nothing_is_lost(root: Mapping, schema: Schema, path: Path, is_builtin: bool) -> str | None:
    """Of an unknown field that is no misspelling. The reason follows "as"."""
    holder, name, value = path[:-1], str(path[-1]), find(root, *path)
    if value is None:
        return None
    if not holder and name.startswith(("x-", ".")):
        return "such a key only holds anchors or notes"
    homes = _homes(root, schema, holder, name)
    if homes and all(_is_same(value, find(root, *home, name)) for home in homes):
        return "it is also set where it belongs"
    is_unset = not any(find(root, *home, name) for home in homes)
    if not is_builtin:
        is_default = homes and all(_is_stated_default(schema.at(*h, name), value) for h in homes)
        return _ONLY_DEFAULT if is_unset and is_default else None
    if is_unset and _is_default(root, holder, name, value):
        return _ONLY_DEFAULT
    if name == "readOnly" and text_at(value) == "true":
        volume = _volume_around(root, holder)
        if any(find(volume, source) for source in _READ_ONLY_VOLUMES):
            return "such a volume is always read-only"
    if name in ("fsGroup", "fsGroupChangePolicy") and is_unset:
        return _why_no_group_is_needed(root, holder)
    return None


def security_contexts(root: Mapping, schema: Schema, holder: Path, name: str) -> list[Path]:
    """A container's has other fields than the pod's. Those of the other sort, if they take it."""
    if text_at(root, "kind") not in WORKLOADS or holder[-1:] != ("securityContext",):
        return []
    pod = pod_path(root)
    owners = [path for path, _ in in_pod(root, "containers")] if holder[:-1] == pod else [pod]
    others = ((*owner, "securityContext") for owner in owners)
    return [at for at in others if (known := schema.at(*at)) and name in known.field_names]


def _homes(root: Mapping, schema: Schema, holder: Path, name: str) -> list[Path]:
    """All maps that would need the field for it to do what it says."""
    if name == "readOnly" and (volume := _volume_around(root, holder)):
        return _mounts_of(root, text_at(volume, "name"))
    if others := security_contexts(root, schema, holder, name):
        return others
    home = proper_place(root, schema, holder, name)
    if home is not None:
        return [home]
    # Too far up for a slip of indentation, but the object shows that it goes there.
    above = (holder[:length] for length in range(len(holder)))
    return [at for at in above if find(root, *at, name) and schema.at(*at, name)]


def _volume_around(root: Mapping, path: Path) -> Node | None:
    volumes = (*pod_path(root), "volumes")
    return find(root, *path[: len(volumes) + 1]) if path[: len(volumes)] == volumes else None


def _mounts_of(root: Mapping, volume: str) -> list[Path]:
    return [
        (*path, "volumeMounts", at)
        for path, container in containers(root)
        for at, mount in enumerate(items_at(container, "volumeMounts"))
        if text_at(mount, "name") == volume
    ]


def _is_same(one: Node, other: Node | None) -> bool:
    return other is not None and scalar_texts(one) == scalar_texts(other)


def _is_default(root: Mapping, holder: Path, name: str, value: Node) -> bool:
    """A reference without a namespace means the object's own, and a port leads to itself."""
    implied = {"namespace": ("metadata", name), "targetPort": (*holder, "port")}.get(name)
    default = text_at(root, *implied) if implied else _DEFAULTS.get(name)
    if name == "type" and text_at(root, "kind") == "Secret":
        default = "Opaque"
    return bool(default) and text_at(value) == default


def _is_stated_default(field: Schema | None, value: Node) -> bool:
    default = field.default if field else None
    text = str(default).lower() if isinstance(default, bool) else str(default)
    return default is not None and text_at(value) == text


def _why_no_group_is_needed(root: Mapping, holder: Path) -> str | None:
    if not any(in_pod(root, "volumes")) and not items_at(root, "spec", "volumeClaimTemplates"):
        return "the pod has no volume to give a group"
    is_root = all(text_at(root, *holder, key) == "0" for key in ("runAsUser", "fsGroup"))
    return "the container runs as root, and it names root's group" if is_root else None
