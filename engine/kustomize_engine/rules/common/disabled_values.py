"""References in a part of a chart's values that is switched off."""

from __future__ import annotations

from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.yaml.nodes import Path, find, text_at

_FLUX_VALUES, _ARGO_VALUES = ("spec", "values"), ("helm", "valuesObject")


def excused_if_disabled(finding: Finding, referrer: Resource, path: Path) -> Finding:
    """By custom, a chart renders nothing of a block with `enabled: false`."""
    values = _FLUX_VALUES if referrer.id.kind == "HelmRelease" else _ARGO_VALUES
    start = next((end for end in range(len(path)) if path[:end][-2:] == values), len(path))
    blocks = (find(referrer.node, *path[:end]) for end in range(start, len(path)))
    is_disabled = any(text_at(block, "enabled") == "false" for block in blocks)
    return finding.excused("it lies in values with `enabled: false`" if is_disabled else None)
