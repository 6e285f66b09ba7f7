"""The pods and containers within Kubernetes' own workloads."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.yaml.nodes import Mapping, Node, Path, find, items_at, text_at
from kustomize_engine.yaml.scalars import is_null
from kustomize_schemas.field_specs import pod_spec_path

LONG_RUNNING = ("DaemonSet", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet")
JOBS = ("CronJob", "Job")
WORKLOADS = (*LONG_RUNNING, *JOBS, "Pod", "PodTemplate")


def pod_path(root: Mapping) -> Path:
    return tuple(pod_spec_path(text_at(root, "kind")).split("/"))


def entries(node: Node, path: Path, *below: str) -> Iterator[tuple[Path, Mapping]]:
    """The maps in the list at `below` in a node that lies at `path`, with their own paths."""
    for index, item in enumerate(items_at(node, *below)):
        if isinstance(item, Mapping):
            yield (*path, *below, index), item


def in_pod(root: Mapping, field: str) -> Iterator[tuple[Path, Mapping]]:
    path = pod_path(root)
    return entries(find(root, *path) or root.with_fields({}), path, field)


def containers(root: Mapping) -> Iterator[tuple[Path, Mapping]]:
    yield from in_pod(root, "initContainers")
    yield from in_pod(root, "containers")


def is_set(node: Node | None, *path: str | int) -> bool:
    found = find(node, *path)
    return found is not None and not is_null(found)


def text_set(node: Node | None, *path: str | int) -> str:
    """Like `text_at`, but empty for a null."""
    return text_at(node, *path) if is_set(node, *path) else ""
