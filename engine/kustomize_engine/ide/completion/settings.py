"""The keys and values of the settings file."""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.ide.completion import own_fields
from kustomize_engine.ide.completion.slot import Slot
from kustomize_engine.ide.completion.suggestion import Suggestion
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.workspace.boundary import boundary_of
from kustomize_engine.workspace.discovery import NEVER_WALKED
from kustomize_engine.workspace.files import Workspace, listing, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import fields_at
from kustomize_schemas import kubernetes, releases
from kustomize_schemas.fields import Field


def suggestions(workspace: Workspace, slot: Slot, field: Field) -> Iterator[Suggestion]:
    setting = slot.cursor.canonical_path[0] if slot.path else None
    if slot.is_key:
        yield from _rule_codes(slot) if setting == "severities" else own_fields.keys(slot, field)
    elif field.values:  # The settings are read as text, so `off` needs no quotes.
        yield from (Suggestion(value, is_typed=True) for value in field.values)
    elif setting == "kubernetesVersion":
        yield from map(Suggestion, reversed(kubernetes.versions()))
    elif setting == "kustomizeVersion":
        yield from (Suggestion(str(version)) for version in releases.COMMON)
    elif field.type == "string" and (field.role == "directory" or setting == "exclude"):
        yield from _directories(workspace, slot, as_pattern=setting == "exclude")


def _rule_codes(slot: Slot) -> Iterator[Suggestion]:
    for code, rule in sorted(all_rules().items()):
        if code not in fields_at(slot.holder):
            summary = " ".join(rule.explanation.partition("\n\n")[0].split())
            yield Suggestion(
                code, "key", rule.severity.value, summary, is_markdown=True, goes_on=True
            )


def _directories(workspace: Workspace, slot: Slot, *, as_pattern: bool) -> Iterator[Suggestion]:
    root, start = os.path.dirname(slot.cursor.file), slot.before.rfind("/") + 1
    directory = resolve(workspace, join(root, slot.before[:start].lstrip("!/"))).path
    if not boundary_of(workspace, root).holds(directory):
        return
    for name, is_directory in listing(workspace, directory).items():
        if is_directory and name not in NEVER_WALKED:
            inside = listing(workspace, os.path.join(directory, name))
            if as_pattern or inside.keys().isdisjoint(FILE_NAMES):
                yield Suggestion(f"{name}/", "folder", start=start, goes_on=True)
            else:
                yield Suggestion(name, "folder", "kustomization", start=start)
