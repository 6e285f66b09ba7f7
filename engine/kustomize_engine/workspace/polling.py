"""Looks for changes on disk again and again, at the cost of one `stat` a path."""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.workspace.files import Entry, Kind, Workspace, _look
from kustomize_engine.workspace.memo import Key

_FULL_EVERY = 20  # FAT and some network file systems keep no time for a directory.


class Poller:
    """`Workspace.poll` without what an unchanged file or directory vouches for.

    One vouches once two polls have seen it so, as a second change within a tick of the clock
    leaves its time as it was.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._count = 0
        self._versions: dict[str, object] = {}
        self._settled: set[str] = set()

    def poll(self) -> Iterator[bool]:
        workspace, earlier = self._workspace, self._versions
        self._count += 1
        settled = self._settled if self._count % _FULL_EVERY else set()
        versions: dict[str, object] = {}
        same: set[str] = set()
        for key, value in workspace._looks():
            path = _witness(key, value)
            if path and path not in versions:
                versions[path] = version = workspace.version_of(path)
                if version is not None and version == earlier.get(path):
                    same.add(path)
            yield not (path in same and path in settled) and workspace._probe(key)
        self._versions, self._settled = versions, same


def _witness(key: Key, value: object) -> str:
    """The path whose version changes whenever an input does. A link has none."""
    path: str = key[1]
    if key[0] is not _look:
        return path
    is_link = isinstance(value, Entry) and (value.path != path or value.kind is Kind.LOOP)
    return "" if is_link else os.path.dirname(path)
