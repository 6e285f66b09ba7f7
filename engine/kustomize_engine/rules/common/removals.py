"""Moves a finding from the entry that lists a patch to the line of it that removes something.

What is gone leaves no node behind, so tracing an object's versions gets no further than the entry.
"""

from __future__ import annotations

from dataclasses import replace

from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.model.build import Build
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.rules.common.step_effects import PATCH_KINDS, patches_in
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.yaml.nodes import Mapping, Node, text_at, walk
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import Span


def on_removal(finding: Finding, build: Build) -> Finding:
    """Only where the patch has one removal, which is then sure to be the cause."""
    patch = build.final.derived(_patches, _patches).get(finding.span.current)
    removals = _removals(patch) if patch else []
    return replace(finding, span=removals[0]) if len(removals) == 1 else finding


def _patches(final: Layer) -> dict[Span, Node | None]:
    found: dict[Span, Node | None] = {}
    for applied in from_each(final.tracked_layers(), patches_in, *PATCH_KINDS):
        is_only = found.get(applied.step.span, applied.patch) is applied.patch
        found[applied.step.span] = applied.patch if is_only else None
    return found


def _removals(patch: Node) -> list[Span]:
    found = []
    for _, node in walk(patch):
        if not isinstance(node, Mapping):
            continue
        if text_at(node, "op") == "remove" and "path" in node.fields:
            found.append(node.fields["path"].span)
        removing = (k for k, value in node.fields.items() if k == DIRECTIVE or is_null(value))
        found += map(node.key_span, removing)
    return found
