"""The order in which objects are printed."""

from __future__ import annotations

from collections.abc import Sequence

from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.blocks import Blocks
from kustomize_engine.workspace.decode import mapping_at, scalars_at
from kustomize_engine.workspace.problems import failure
from kustomize_engine.workspace.tracked import Tracked
from kustomize_engine.yaml.nodes import Mapping, text_at

_FIRST = (
    *("Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition", "ServiceAccount"),
    *("PodSecurityPolicy", "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"),
    *("ConfigMap", "Secret", "Endpoints", "Service", "LimitRange", "PriorityClass"),
    *("PersistentVolume", "PersistentVolumeClaim", "Deployment", "StatefulSet", "CronJob"),
    "PodDisruptionBudget",
)
_LAST = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")


def _ranks(first: Sequence[str], last: Sequence[str]) -> dict[str, int]:
    early = {kind: at - len(first) for at, kind in enumerate(first)}
    return early | {kind: at + 1 for at, kind in enumerate(last)}


_DEFAULT_RANKS = _ranks(_FIRST, _LAST)


def type_order(group: str, version: str, kind: str) -> tuple[int, str]:
    return _DEFAULT_RANKS.get(kind, 0), f"{group or '~G'}_{version or '~V'}_{kind or '~K'}"


def in_order(resources: Tracked[Resource], options: Mapping | None) -> Blocks[Resource]:
    """Sort by a kustomization's `sortOptions`."""
    ranks = _DEFAULT_RANKS
    if options:
        order, lists = text_at(options, "order"), mapping_at(options, "legacySortOptions")
        if order not in ("legacy", "fifo"):
            span = options.fields.get("order", options).span
            raise failure("invalid-entry", "'order' must be legacy or fifo", span)
        if order == "fifo" and lists:
            span = options.key_span("legacySortOptions")
            raise failure("invalid-entry", "'legacySortOptions' needs `order: legacy`", span)
        if order == "fifo":
            return resources.blocks
        if lists:
            first, last = (scalars_at(lists, key) for key in ("orderFirst", "orderLast"))
            ranks = _ranks([kind.text for kind in first], [kind.text for kind in last])
    return resources.sorted(_place, ranks)


def _place(resource: Resource, ranks: dict[str, int]) -> tuple[int, bool, list[int], str, str]:
    group, version, kind, name, namespace = resource.id
    # Where that kind has a rank, core Namespaces lead it, with their versions backwards.
    leads = kind == "Namespace" and kind in ranks and not group
    spelled = type_order(group, version, kind)[1]
    backwards = [-ord(letter) for letter in spelled] if leads else []
    return ranks.get(kind, 0), not leads, backwards, spelled, f"{namespace or '~X'}|{name or '~N'}"
