"""Folders and files whose names say that nothing in them is deployed."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from kustomize_engine.kubernetes.conventions import (
    ARCHIVE_DIRECTORY,
    DOCUMENTATION_DIRECTORIES,
    EXAMPLE_FILE_NAME,
    FIXTURE_DIRECTORIES,
)
from kustomize_engine.workspace.paths import way_down

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project


def set_aside(project: Project, directory: str) -> str | None:
    """The folder at or above a directory whose name says that it is not deployed."""
    for folder in way_down(project.root, directory)[1:]:
        name = os.path.basename(folder)
        if name in FIXTURE_DIRECTORIES or ARCHIVE_DIRECTORY.fullmatch(name):
            return folder
    return None


def is_example(project: Project, path: str) -> bool:
    """Whether a file is set aside, or only shows what to make outside git."""
    directory, name = os.path.split(path)
    return bool(EXAMPLE_FILE_NAME.search(name) or set_aside(project, directory))


def is_archived(project: Project, directory: str) -> bool:
    """Unlike what is vendored, it no longer says anything about a cluster."""
    return any(map(ARCHIVE_DIRECTORY.fullmatch, _names(project, directory)))


def is_documentation(project: Project, directory: str) -> bool:
    return not DOCUMENTATION_DIRECTORIES.isdisjoint(_names(project, directory))


def _names(project: Project, directory: str) -> list[str]:
    return [os.path.basename(folder) for folder in way_down(project.root, directory)[1:]]
