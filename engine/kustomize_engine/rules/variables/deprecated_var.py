"""`vars` are deprecated in favour of `replacements`.

There is a fix where every use in this kustomization's objects is a whole value, or a whole part
between delimiters. A var is read after all overlays and a replacement before them, so `check --fix`
makes the change only where the output stays the same.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.text import (
    Edit,
    add_item,
    remove_item,
    remove_key,
    replace,
    spell_string,
)
from kustomize_engine.evaluate.finalize.variables import VARIABLE, var_name
from kustomize_engine.evaluate.paths.field_path import spell, split_var_path
from kustomize_engine.model.facts import Applied, Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.scope import final_scope
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Sequence, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_OBJECT = """
=== service.yaml
apiVersion: v1
kind: Service
metadata:
  name: shop
  annotations: {alias: $(NAME)}
spec: {type: ExternalName, externalName: shop.example.com}
"""
_BROKEN = """
=== kustomization.yaml
resources: [service.yaml]
vars:
  - name: NAME
    objref: {apiVersion: v1, kind: Service, name: shop}"""
_MENDED = """
=== kustomization.yaml
resources: [service.yaml]
replacements:
  - source: {kind: Service, name: shop}
    targets:
      - select: {kind: Service, name: shop}
        fieldPaths: [metadata.annotations.alias]"""

RULE = Rule("deprecated-var", Severity.HINT, _BROKEN + _OBJECT, _MENDED + _OBJECT)

_DELIMITERS = "./:=, -_"

Uses = dict[str, list[tuple[Path, str]]]


@RULE.on_facts(StepKind.VAR)
def check(layer: Layer) -> Iterator[Finding]:
    for applied in layer.facts_of(Applied):
        step = applied.step
        if step.kind is StepKind.VAR:
            text = _replacement(layer, step, applied.selected[0]) if applied.selected else None
            fix = (
                Fix(
                    "Make this a replacement",
                    partial(_edits, layer.kustomization.spec, step, text),
                    True,
                )
                if text
                else None
            )
            message = "'vars' are deprecated: use 'replacements'"
            why, related = ("", ()) if fix else _obstacle(layer, step)
            yield Finding(step.span, message + why, related, fix)


def _obstacle(layer: Layer, step: Instruction) -> tuple[str, tuple[Related, ...]]:
    """Why there is no fix."""
    name = var_name(step)
    uses = _uses_of(layer, name)
    for resource, path, text in uses:
        if not _target(resource, path, text, f"$({name})"):
            why = (
                f". In '{spell(path)}' of {resource.label}, no delimiter sets $({name}) apart, and"
                " a replacement writes only a whole value or one such part"
            )
            return why, (Related((find(resource.node, *path) or resource).span, "This use"),)
    if not uses:
        return f". No object here has $({name}), so the replacement belongs where it is used", ()
    return "", ()


def _uses_of(layer: Layer, name: str) -> list[tuple[Resource, Path, str]]:
    users = final_scope(layer).having(_used_names, name)
    return [(one, *use) for one in users for use in one.derived(_uses, _uses)[name]]


def _used_names(resource: Resource) -> list[str]:
    return list(resource.derived(_uses, _uses))


def _uses(resource: Resource) -> Uses:
    found: Uses = {}
    pending: list[tuple[Path, Node]] = [((), resource.node)]
    for path, node in pending:
        if isinstance(node, Mapping):
            pending += [((*path, k), v) for k, v in node.fields.items() if k != "openAPIV3Schema"]
        elif isinstance(node, Sequence):
            pending += [((*path, index), item) for index, item in enumerate(node.items)]
        elif "$(" in node.text:
            for name in set(VARIABLE.findall(node.text)):
                found.setdefault(name, []).append((path, node.text))
    return found


def _replacement(layer: Layer, step: Instruction, source: Resource) -> str | None:
    spec, name = layer.kustomization.spec, var_name(step)
    existing = spec.fields.get("replacements")
    if spec.flow or ("replacements" in spec.keys and getattr(existing, "flow", True)):
        return None
    targets = [_target(*use, f"$({name})") for use in _uses_of(layer, name)]
    if not targets or not all(targets):
        return None
    path = spell(split_var_path(text_at(step.entry, "fieldref", "fieldPath") or "metadata.name"))
    lines = ["source:", *_selector(source, "  "), f"  fieldPath: {spell_string(path)}", "targets:"]
    return "\n".join(lines + [line for target in targets for line in target])


def _selector(resource: Resource, margin: str) -> list[str]:
    fields = ((key, getattr(resource.id, key)) for key in ("kind", "name", "namespace"))
    return [f"{margin}{key}: {spell_string(value)}" for key, value in fields if value]


def _target(resource: Resource, path: Path, text: str, use: str) -> list[str]:
    """Nothing where no delimiter sets the var apart."""
    lines = ["  - select:", *_selector(resource, "      "), "    fieldPaths:"]
    lines.append(f"      - {spell_string(spell(path))}")
    if text == use:
        return lines
    delimiter = next(
        (d for d in _DELIMITERS if text.split(d).count(use) == text.count(use) == 1), ""
    )
    if not delimiter:
        return []
    index = text.split(delimiter).index(use)
    return [
        *lines,
        "    options:",
        f"      delimiter: {json.dumps(delimiter)}",
        f"      index: {index}",
    ]


def _edits(spec: Mapping, step: Instruction, text: str) -> list[Edit]:
    variables, replacements = spec.fields["vars"], spec.fields.get("replacements")
    assert isinstance(variables, Sequence)
    is_last = len(variables.items) == 1
    removal = remove_key(spec, "vars") if is_last else remove_item(variables, step.entry)
    if isinstance(replacements, Sequence):
        return [removal, add_item(replacements, text)]
    key = spec.key_span("vars")
    field = "replacements:\n  - " + text.replace("\n", "\n    ")
    if is_last:
        return [replace(key._replace(end=variables.end), field)]
    return [replace(key._replace(end=key.start), f"{field}\n"), removal]
