"""kustomize silently ignores a key in a plugin's config, a file of replacements or a JSON patch.

In a kustomization, the same key would fail the build. Here the default applies instead: a target
with `fieldPath` for `fieldPaths` overwrites `metadata.name`. A `name` in a field spec is
only an info where no other object has that kind. So is any committed key that names that object,
and a committed `apiVersion` in a `select`, `source` or `target` whose objects all have it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from kustomize_engine.analysis.suggestions import slip_of
from kustomize_engine.kubernetes.workloads import is_set
from kustomize_engine.model.facts import Configured, Read, Targeted
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import respelling
from kustomize_engine.rules.common.failure_examples import varied, with_pod
from kustomize_engine.rules.common.step_effects import applied_in, patches_in
from kustomize_engine.rules.configuration.config_keys import explain_key, is_own_key
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity
from kustomize_engine.workspace.decode import UnknownKey
from kustomize_engine.yaml.nodes import Mapping, Node, find, items_at, text_at, walk
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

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


@RULE.on_facts(Configured)
def check(layer: Layer) -> Iterator[Finding]:
    selected = cache(lambda: _versions_selected(layer))
    for config in layer.facts_of(Configured):
        for unknown in config.ignored:
            message = f"kustomize ignores the key '{unknown.key.text}' here"
            is_idle = _narrows_nothing(unknown, layer)
            if is_idle and unknown.key.text == "name":
                message += ". A field spec is for every object of its kind, and there is no other"
                yield Finding(unknown.key.span, message, severity=Severity.INFO)
            elif not _is_deliberate(unknown, config):
                reason = "it names the only object of that kind" if is_idle else None
                if _is_version_of_all(unknown, layer, selected):
                    reason = "all that is selected has that apiVersion"
                yield explain_key(unknown, message).excused(reason, waits=True)


@RULE.on_facts(StepKind.JSON_PATCH)
def check_operations(layer: Layer) -> Iterator[Finding]:
    for applied in applied_in(layer, StepKind.JSON_PATCH):
        for operation in items_at(applied.patch):
            if isinstance(operation, Mapping) and text_at(operation, "op") in ("add", "replace"):
                yield from _in_place_of_value(operation)


def _in_place_of_value(operation: Mapping) -> Iterator[Finding]:
    others = [key for name, key in operation.keys.items() if name not in ("op", "path", "value")]
    if others and not is_set(operation, "value"):
        key = others[0]
        message = f"kustomize ignores the key '{key.text}' here, and writes null without a 'value'"
        is_slip = "value" not in operation.fields and slip_of(key.text, ["value"])
        yield Finding(key.span, message, fix=respelling(key, "value") if is_slip else None)


def _narrows_nothing(unknown: UnknownKey, layer: Layer) -> bool:
    """A key of a field spec, where the one object of its kind is the one that it names."""
    if not {"kind", "path"} <= unknown.schema.fields.keys():
        return False
    kind, value = text_at(unknown.parent, "kind"), find(unknown.parent, unknown.key.text)
    names = {text_at(part) for _, part in walk(value)} if value else set()
    alike = [resource for resource in layer.resources if resource.id.kind == kind]
    return len(alike) == 1 and any(version.id.name in names for version in alike[0].versions())


def _is_version_of_all(
    unknown: UnknownKey, layer: Layer, selected: Callable[[], dict[Span, set[str]]]
) -> bool:
    """An `apiVersion` in a selector that chooses no object of another one."""
    if unknown.key.text != "apiVersion" or not layer.is_complete:
        return False
    versions = selected().get(unknown.parent.span.current)
    return versions is not None and versions <= {text_at(unknown.parent, "apiVersion")}


def _versions_selected(layer: Layer) -> dict[Span, set[str]]:
    """By the selector's place."""
    found: dict[Span, set[str]] = {}
    for node, objects in _selections(layer):
        if node:
            found.setdefault(node.span.current, set()).update(r.id.api_version for r in objects)
    return found


def _selections(layer: Layer) -> Iterator[tuple[Node | None, Iterable[Resource]]]:
    yield from ((find(t.step.entry, "select"), t.selected) for t in layer.facts_of(Targeted))
    yield from ((find(r.step.entry, "source"), [r.resource]) for r in layer.facts_of(Read))
    yield from ((find(a.step.entry, "target"), a.selected) for a in patches_in(layer))


def _is_deliberate(unknown: UnknownKey, config: Configured) -> bool:
    """Any object may have metadata, and a key of one's own may hold an anchor."""
    return is_own_key(unknown.key) or unknown.parent is find(config.written, "metadata")
