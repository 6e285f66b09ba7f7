"""Where a project starts, and how far its files may lead the reader."""

from __future__ import annotations

import os
from typing import NamedTuple

from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_in_work_tree, way_down
from kustomize_engine.workspace.repository import git_top

SETTINGS_FILE = ".kustomize-ls.yaml"
MARKERS = (SETTINGS_FILE, ".git")


class Boundary(NamedTuple):
    """Without `is_marked`, nothing shows where the repository ends: bases may lie beside it."""

    directory: str
    is_marked: bool = True

    def holds(self, path: str) -> bool:
        """`path` has no links in it."""
        return is_in_work_tree(path, (self.directory,))


@memoised
def marked_root(workspace: Workspace, directory: str) -> str | None:
    """The nearest directory at or above this one with a settings file or a git repository."""
    for name in MARKERS:
        if resolve(workspace, os.path.join(directory, name)).kind is not Kind.MISSING:
            return directory
    parent = os.path.dirname(directory)
    return marked_root(workspace, parent) if parent != directory else None


@memoised
def boundary_of(workspace: Workspace, root: str) -> Boundary:
    """The git work tree around a project. Without one, the outermost settings file marks it.

    A project that git ignores, such as an unpacked download, is no part of the work tree.
    """
    marked = marked_root(workspace, root)
    if marked is None:
        return Boundary(root, is_marked=False)
    if top := git_top(workspace, marked):
        return Boundary(marked if top != marked and is_ignored_by_git(workspace, marked) else top)
    parent = os.path.dirname(marked)
    is_nested = parent != marked and marked_root(workspace, parent)
    return boundary_of(workspace, parent) if is_nested else Boundary(marked)


def leaves_by_link(workspace: Workspace, path: str) -> bool:
    """Whether a path passes through a link of a repository that leads out of it.

    One that git ignores is the user's own.
    """
    for step in way_down(os.path.splitdrive(path)[0] + os.sep, path)[1:]:
        parent = resolve(workspace, os.path.dirname(step)).path
        link, target = os.path.join(parent, os.path.basename(step)), resolve(workspace, step).path
        if link != target and (boundary := boundary_of(workspace, parent)).is_marked:
            is_inside = boundary.holds(target)
            if not is_inside and not is_ignored_by_git(workspace, link):
                return True
    return False
