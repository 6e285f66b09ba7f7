"""Routes in a part of a chart's values that is switched off."""

from __future__ import annotations

from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.yaml.nodes import Path, find, text_at

_FLUX_VALUES, _ARGO_VALUES = ("spec", "values"), ("helm", "valuesObject")
_ROUTE_KEYS = frozenset(("parentRefs", "backendRefs"))


def excused_if_disabled(finding: Finding, referrer: Resource, path: Path) -> Finding:
    """By custom, a chart renders no route for a block with `enabled: false`.

    It may well read a host or a Secret there, as that of a database which it does not install.
    """
    if _ROUTE_KEYS.isdisjoint(path):
        return finding
    values = _FLUX_VALUES if referrer.id.kind == "HelmRelease" else _ARGO_VALUES
    start = next((end for end in range(len(path)) if path[:end][-2:] == values), len(path))
    blocks = (find(referrer.node, *path[:end]) for end in range(start, len(path)))
    is_disabled = any(text_at(block, "enabled") == "false" for block in blocks)
    return finding.excused("it lies in values with `enabled: false`" if is_disabled else None)
