"""Absolute paths and sets of them, without a look at the disk."""

from __future__ import annotations

import os
from collections.abc import Container


class Paths(frozenset[str]):
    """Absolute paths, of which each stands for all that lies under it too."""

    def hold(self, path: str) -> bool:
        while path not in self:
            if path == (path := os.path.dirname(path)):
                return False
        return True

    def with_parents(self) -> set[str]:
        found: set[str] = set()
        for path in self:
            while path not in found:
                found.add(path)
                path = os.path.dirname(path)
        return found


def is_within(path: str, directory: str) -> bool:
    return path == directory or path.startswith(directory.rstrip(os.sep) + os.sep)


def is_in_work_tree(path: str, tops: Container[str]) -> bool:
    """Whether a path lies in one of some directories, and in no `.git`, which can hold tokens."""
    while path not in tops:
        path, name = os.path.split(path)
        if name.lower() in ("", ".git"):
            return False
    return True


def way_down(top: str, path: str) -> list[str]:
    """From a directory to a path in it, with both. Empty for a path elsewhere."""
    way = [path] if is_within(path, top) else []
    while way and way[-1] != top:
        way.append(os.path.dirname(way[-1]))
    return way[::-1]


def join(directory: str, relative: str) -> str:
    """As kustomize joins: `..` is dropped before links are followed."""
    return os.path.normpath(os.path.join(directory, relative))


def relative_path(path: str, directory: str) -> str:
    """With slashes on every platform, as kustomizations, git and labels spell it."""
    return os.path.relpath(path, directory).replace(os.sep, "/")
