"""Finds a kind's schema in a folder that the `schemas` setting names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.validation.schemas.files import schema_in
from kustomize_engine.analysis.validation.schemas.kinds import (
    GROUP,
    BrokenSchema,
    GroupVersionKind,
    KindSchema,
)
from kustomize_engine.analysis.validation.schemas.names import (
    ENDINGS,
    is_named_by_layout,
    is_named_for_another,
    stem_of,
    stems_for,
)
from kustomize_engine.workspace.discovery import NEVER_WALKED
from kustomize_engine.workspace.files import (
    Kind,
    Workspace,
    irregular_names,
    listing,
    resolve,
    summary,
)
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_in_work_tree
from kustomize_schemas.kubernetes import Release

_MOST_FOLDERS = 10_000
_NAMED_GROUP = re.compile(rf"""group["']?\s*:\s*["']?({GROUP})""")
_API_VERSION = re.compile(rf"""["'\s]({GROUP})/v\d""")
_DECLARES = ("CustomResourceDefinition", "x-kubernetes-group-version-kind")


class _Folder(NamedTuple):
    """`unnamed` are the files whose name does not tell their kind."""

    by_stem: dict[str, list[str]]
    unnamed: list[str]


def schemas_in_folder(
    workspace: Workspace, release: Release, folder: str, wanted: GroupVersionKind
) -> Iterator[KindSchema | BrokenSchema]:
    """By name where the layout allows, as a catalog has thousands of files."""
    by_stem = _walk(workspace, folder).by_stem
    stems = (*stems_for(wanted), wanted.kind.lower(), f"{wanted.kind.lower()}.schema")
    named = [path for stem in stems for path in by_stem.get(stem, ())]
    named.sort(key=lambda path: os.path.basename(os.path.dirname(path)) != wanted.group)
    for path in named:
        name = os.path.relpath(path, os.path.dirname(folder))
        found = schema_in(workspace, release, path, wanted, name)
        if isinstance(found, KindSchema) or (found and not is_named_for_another(name, wanted)):
            yield found
    for path in _files_by_group(workspace, folder).get(wanted.group, ()):
        found = None if path in named else schema_in(workspace, release, path, wanted, "")
        if isinstance(found, BrokenSchema) or (found and found.names_kind):
            yield found


@memoised
def _walk(workspace: Workspace, folder: str) -> _Folder:
    found, directories = _Folder({}, []), [folder]
    for directory in directories:
        irregular = irregular_names(workspace, directory)
        for name, is_directory in listing(workspace, directory).items():
            path = os.path.join(directory, name)
            if is_directory and name not in NEVER_WALKED and len(directories) < _MOST_FOLDERS:
                directories.append(path)
            elif not is_directory and name.lower().endswith(ENDINGS):
                if name in irregular and not _leads_to_file_in(workspace, path, folder):
                    continue
                found.by_stem.setdefault(stem_of(name), []).append(path)
                if not (name.endswith(".json") and is_named_by_layout(name)):
                    found.unnamed.append(path)
    return found


def _leads_to_file_in(workspace: Workspace, link: str, folder: str) -> bool:
    kind, path = resolve(workspace, link)
    return kind is Kind.FILE and is_in_work_tree(path, (folder,))


@memoised
def _files_by_group(workspace: Workspace, folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in _walk(workspace, folder).unnamed:
        for group in summary(workspace, path, _groups_in):
            found.setdefault(group, []).append(path)
    return found


def _groups_in(text: str) -> frozenset[str]:
    """By text, so that only the files that may have a kind are parsed."""
    if any(word in text for word in _DECLARES):
        return frozenset(_NAMED_GROUP.findall(text))
    is_schema = "properties" in text and ("enum" in text or "const" in text)
    return frozenset(_API_VERSION.findall(text) if is_schema else ())
