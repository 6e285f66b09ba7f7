"""Paths that a kustomization does not list yet."""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.ide.completion.scope import Scope
from kustomize_engine.ide.completion.slot import MARK
from kustomize_engine.ide.completion.suggestion import Suggestion
from kustomize_engine.ide.paths import entries_of
from kustomize_engine.model.options import Context
from kustomize_engine.workspace.files import Kind, listing, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES, kustomization_in
from kustomize_engine.workspace.paths import is_within, join
from kustomize_schemas.fields import FieldRole

_YAML = (".yaml", ".yml", ".json")
_ANY_FILE = ("files", "envs", "env")
_REUSABLE = (*_ANY_FILE, "valuesFile", "additionalValuesFiles")


def paths(scope: Scope, role: FieldRole, key: str) -> Iterator[Suggestion]:
    """`key` is the field that holds the path."""
    if not scope.sites:
        return
    workspace, own, typed = scope.workspace, scope.sites[0].directory, scope.slot.before
    first = typed.find("=") + 1 if role == "keyed-path" else 0
    start = max(first, typed.rfind("/") + 1)
    kind, directory = resolve(workspace, join(own, typed[first:start]))
    context = Context(scope.project.entry_point(own).options)
    if kind is not Kind.DIRECTORY or not may_read(workspace, context, directory, directory):
        return
    listed = _listed(scope, own, key)
    root_only = context.options.root_only
    takes_files = role not in ("component", "directory") and (
        is_within(directory, own) or not root_only
    )
    for name in listing(workspace, directory):
        kind, path = resolve(workspace, os.path.join(directory, name))
        if name.startswith(".") and not typed[start:].startswith(".") and name != ".env":
            continue
        if kind is Kind.DIRECTORY and path != own:
            yield from _directory(
                scope, name, path, role, key, is_listed=path in listed, start=start
            )
        elif kind is Kind.FILE and takes_files and path not in listed and _is_wanted(name, key):
            yield Suggestion(name, "file", start=start)
    may_leave = role in ("resource", "component", "directory", "path-or-inline") or not root_only
    if may_leave and not typed[first:start].strip("./"):
        yield Suggestion("../", "folder", start=start, goes_on=True)


def _is_wanted(name: str, key: str) -> bool:
    return name not in FILE_NAMES and (key in _ANY_FILE or name.endswith(_YAML))


def _directory(
    scope: Scope, name: str, path: str, role: FieldRole, key: str, *, is_listed: bool, start: int
) -> Iterator[Suggestion]:
    found = kustomization_in(scope.workspace, path)
    includes = (
        role in ("resource", "component", "path-or-inline") and key != "patchesStrategicMerge"
    )
    if role == "directory":
        yield Suggestion(name, "folder", start=start)
    elif not (found and includes) or is_within(scope.sites[0].directory, path):
        yield Suggestion(f"{name}/", "folder", start=start, goes_on=True)
    elif not is_listed and found.is_component == (role == "component"):
        yield Suggestion(
            name, "folder", "component" if found.is_component else "kustomization", start=start
        )


def _listed(scope: Scope, directory: str, key: str) -> set[str]:
    """Two generators may well read one file, but nothing else is listed twice."""
    cursor = scope.slot.cursor
    here = cursor.canonical_path[: len(scope.slot.path) - 1]
    return {
        entry.target(scope.workspace).path
        for entry in entries_of(cursor.root, cursor.schema, directory)
        if MARK not in entry.text and (key not in _REUSABLE or entry.keys[:-1] == here)
    }
