"""Converts between the client's URIs and the engine's paths, which have no links in them."""

from __future__ import annotations

import os

from pygls.uris import from_fs_path, to_fs_path

from kustomize_engine.workspace.paths import is_within


class Uris:
    """Gives each file back under the name by which the client knows it."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._opened: dict[str, str] = {}
        self._linked_folders: dict[str, str] = {}

    def path_of(self, uri: str) -> str | None:
        """None for what is not a file, such as an untitled buffer."""
        try:
            path = to_fs_path(uri)
            return os.path.realpath(path) if path and "\0" not in path else None
        except ValueError:
            return None

    def remember(self, uri: str, path: str) -> None:
        self._known[path] = uri
        self._opened[uri] = path

    def path_of_open(self, uri: str) -> str | None:
        """Where it led when it was opened, which spares a keystroke the look at the disk."""
        return self._opened.get(uri) or self.path_of(uri)

    def close(self, uri: str) -> None:
        self._opened.pop(uri, None)

    def remember_folder(self, uri: str, path: str) -> None:
        if (spelled := to_fs_path(uri)) and os.path.normpath(spelled) != path:
            self._linked_folders[path] = os.path.normpath(spelled)

    def uri_of(self, path: str) -> str:
        if path in self._known:
            return self._known[path]
        folders = [real for real in self._linked_folders if is_within(path, real)]
        if real := max(folders, key=len, default=None):
            inside = os.path.relpath(path, real)
            path = os.path.normpath(os.path.join(self._linked_folders[real], inside))
        return from_fs_path(path.encode(errors="replace").decode()) or ""
