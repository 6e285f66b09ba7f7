"""kustomize silently ignores a key in a plugin's config or in a file of replacements.

In a kustomization, the same key would fail the build. Here the default applies instead: a target
with `fieldPath` for `fieldPaths` overwrites `metadata.name`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.build.facts import Configured
from kustomize_engine.build.layer import Layer
from kustomize_engine.rules.config_keys import explain_key
from kustomize_engine.rules.failure_examples import varied, with_pod
from kustomize_engine.rules.rule import Finding, Rule, Severity
from kustomize_engine.workspace.decode import UnknownKey
from kustomize_engine.yaml.nodes import find

_PROJECT = with_pod(
    "replacements: [{path: image.yaml}]",
    """
=== image.yaml
sourceValue: web-2
targets:
  - select: {kind: Pod}
    %s: [spec.containers.0.image]
""",
)

RULE = Rule("ignored-key", Severity.WARNING, *varied(_PROJECT, "fieldPath", "fieldPaths"))


@RULE.on_layer
def check(layer: Layer) -> Iterator[Finding]:
    for config in layer.facts_of(Configured):
        for unknown in config.ignored:
            if not _is_deliberate(unknown, config):
                yield explain_key(unknown, f"kustomize ignores the key '{unknown.key.text}' here")


def _is_deliberate(unknown: UnknownKey, config: Configured) -> bool:
    """Any object may have metadata, and a key of one's own may hold an anchor."""
    key, parent, _ = unknown
    has_anchor = re.compile(r"\s*:\s*&").match(key.source.text, key.end)
    is_own = key.text.startswith(("x-", ".", "_")) or has_anchor
    return bool(is_own) or parent is find(config.written, "metadata")
