"""Reads a repository's trees and blobs. What a damaged or partial clone lacks is None."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.workspace.files import Workspace, git_file
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.workspace.repository import head_files

if TYPE_CHECKING:
    from dulwich.repo import Repo

_SUBMODULE = 0o160000


class Commit(NamedTuple):
    """`work_tree` is the top folder of its repository. `id` is empty before the first commit."""

    work_tree: str
    id: str


class TreeEntry(NamedTuple):
    mode: int
    id: str

    @property
    def is_submodule(self) -> bool:
        return stat.S_IFMT(self.mode) == _SUBMODULE

    @property
    def is_directory(self) -> bool:
        return stat.S_ISDIR(self.mode) or self.is_submodule


def tree_entries(repository: Repo, object_id: str) -> dict[str, TreeEntry] | None:
    """Of a tree or a commit."""
    from dulwich import objects

    # dulwich has no one exception for a damaged or partial repository.
    with suppress(Exception):
        found = repository[object_id.encode()]
        tree = repository[found.tree] if isinstance(found, objects.Commit) else found
        if isinstance(tree, objects.Tree):
            named = ((os.fsdecode(name), mode, sha) for name, mode, sha in tree.iteritems())
            return {
                name: TreeEntry(mode, sha.decode())
                for name, mode, sha in named
                # git itself refuses to check these out.
                if name.lower() not in ("", ".", "..", ".git") and os.path.basename(name) == name
            }
    return None


def blob_data(repository: Repo, blob_id: str) -> bytes | None:
    with suppress(Exception):
        return repository[blob_id.encode()].as_raw_string()
    return None


@memoised
def head_commit(workspace: Workspace, top: str) -> Commit | None:
    from dulwich.repo import Repo

    for path in head_files(workspace, top):
        git_file(workspace, path)  # So that a commit is noticed.
    with suppress(Exception), Repo(top) as repository:
        return Commit(top, repository.head().decode())
    return None


def id_at(workspace: Workspace, commit: Commit, path: str) -> str | None:
    """Empty if the commit lacks the path, and None if the clone cannot tell."""
    if path == commit.work_tree:
        return commit.id
    directory, name = os.path.split(path)
    ids = ids_at(workspace, commit, directory) if is_within(path, commit.work_tree) else None
    return None if ids is None else ids.get(name, "")


def ids_at(workspace: Workspace, commit: Commit, directory: str) -> dict[str, str] | None:
    """What a directory holds, by name."""
    tree_id = id_at(workspace, commit, directory)
    if tree_id is None:
        return None
    return _ids_in(workspace, commit.work_tree, tree_id) if tree_id else {}


@memoised
def _ids_in(workspace: Workspace, top: str, tree_id: str) -> dict[str, str] | None:
    from dulwich.repo import Repo

    with suppress(Exception), Repo(top) as repository:
        if (entries := tree_entries(repository, tree_id)) is not None:
            return {name: entry.id for name, entry in entries.items()}
        if tree_id.encode() in repository:
            return {}  # A file stood where the directory is.
    return None
