"""Guesses the file or directory that a path was meant to name."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import Choices
from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.model.options import Context
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join, relative_path

_MOST_LEVELS_UP = 6


class NearFile(NamedTuple):
    """`is_sure` where only the spelling differs."""

    text: str
    is_sure: bool


def near_files(
    workspace: Workspace, project: Project, directory: str, text: str
) -> Iterator[NearFile]:
    """Paths from `directory` that exist, the likeliest first."""
    tidy = text.strip().replace("\\", "/")
    context = Context(project.entry_point(directory).options)
    if respelt := _respelt(workspace, context, directory, tidy):
        yield NearFile(respelt, _plain(respelt) == _plain(tidy))
    tail = "/".join(part for part in tidy.split("/") if part not in ("", ".", ".."))
    for levels in range(_MOST_LEVELS_UP if tail else 0):
        kind, path = resolve(workspace, join(directory, "../" * levels + tail))
        is_around = is_within(directory, path)
        if kind is not Kind.MISSING and is_within(path, project.root) and not is_around:
            yield NearFile("../" * levels + tail, False)
    namesakes = _files_by_name(workspace, project).get(posixpath.basename(tail), ())
    moved = [path for path in namesakes if is_within(path, directory)]
    if len(moved) == 1:
        yield NearFile(relative_path(moved[0], directory), False)


@memoised
def _files_by_name(workspace: Workspace, project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in project.tree(workspace).yaml_files:
        found.setdefault(os.path.basename(path), []).append(path)
    return found


@memoised
def _stems_in(
    workspace: Workspace, directory: str, with_files: bool
) -> tuple[dict[str, str], Choices]:
    stems = {
        _plain(name): name
        for name, is_directory in listing(workspace, directory).items()
        if name not in FILE_NAMES and (with_files or is_directory)
    }
    return stems, Choices(stems)


def _plain(path: str) -> str:
    return path.lower().removesuffix(".yaml").removesuffix(".yml")


def _respelt(workspace: Workspace, context: Context, directory: str, text: str) -> str | None:
    parts = text.split("/")
    for at, part in enumerate(parts):
        is_open = may_read(workspace, context, directory, directory)
        names = listing(workspace, directory) if is_open else {}
        if is_open and part not in ("", ".", "..") and part not in names:
            stems, choices = _stems_in(workspace, directory, at == len(parts) - 1)
            stem = _plain(part) if _plain(part) in stems else choices.nearest(_plain(part))
            if stem is None:
                return None
            parts[at] = stems[stem]
        directory = resolve(workspace, join(directory, parts[at])).path
    is_open = may_read(workspace, context, directory, directory)
    return "/".join(parts) if is_open and not text.startswith("/") else None
