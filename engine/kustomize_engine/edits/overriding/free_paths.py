"""Where a new file can lie without taking the place of another."""

from __future__ import annotations

import os
from itertools import chain

from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.workspace.files import Entry, Kind, Workspace, listing, resolve
from kustomize_engine.workspace.paths import join


def is_free(workspace: Workspace, path: str) -> bool:
    """Another letter case is the same file on macOS and Windows, and a broken link is there too."""
    directory, name = os.path.split(path)
    if resolve(workspace, directory).kind is Kind.MISSING:
        return is_free(workspace, directory)
    taken = {other.casefold() for other in listing(workspace, directory)}
    is_plain = resolve(workspace, directory) == Entry(Kind.DIRECTORY, directory)
    return is_plain and name.casefold() not in taken


def free_path(workspace: Workspace, directory: str, names: list[str]) -> str:
    """The first name that is free, or else the last with a number."""
    stem, extension = os.path.splitext(names[-1])
    numbered = (f"{stem}-{number}{extension}" for number in range(2, 1000))
    for path in (join(directory, name) for name in chain(names, numbered)):
        if is_free(workspace, path):
            return path
    raise RefusedError(f"'{names[0]}' would lie under a file or a link")
