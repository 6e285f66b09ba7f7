"""The files of a commit, by their paths in the work tree and in the form that they have there.

So a file that git takes for unchanged is the same on both sides, however git stores it. Each
directory is read when it is first asked for.
"""

from __future__ import annotations

import hashlib
import os
import re
import stat
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.project.revisions.commits import RevisionError, find_commit
from kustomize_engine.project.revisions.work_tree import WorkTree, is_blob
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.git_objects import Commit, TreeEntry, blob_data, tree_entries
from kustomize_engine.workspace.paths import is_within

_LFS_OID = re.compile(rb"version https://git-lfs\S+\noid sha256:(\w+)\n")


class Stored(NamedTuple):
    """A file, link or directory of the commit, with the repository or submodule that has it."""

    tree: WorkTree
    entry: TreeEntry

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.entry.mode) and self.tree.has_links


class StoredFiles:
    """Paths have no links in them.

    Of what was asked for so far, `unknown` says of a file or directory why its old version cannot
    be read: the present one stands in for it. `absent` has what is not checked out, and so is left
    out here too, with whether it changed.
    """

    def __init__(self, commit: Commit, disk: Workspace) -> None:
        self.top = commit.work_tree
        self.unknown: dict[str, str] = {}
        self.absent: dict[str, bool] = {}
        self.work_trees = [WorkTree(self.top, disk)]
        self._disk = disk
        self._root = Stored(self.work_trees[0], TreeEntry(stat.S_IFDIR, commit.id))
        self._directories: dict[str, dict[str, Stored]] = {}
        self._passing: dict[tuple[WorkTree, str], bool] = {}

    def close(self) -> None:
        for tree in self.work_trees:
            tree.repository.close()

    def at(self, path: str) -> Stored | None:
        if path == self.top:
            return self._root
        parent, name = os.path.split(path)
        return self.within(parent).get(name) if is_within(path, self.top) else None

    def within(self, directory: str) -> dict[str, Stored]:
        if directory not in self._directories:
            own = self.at(directory)
            is_directory = own is not None and own.entry.is_directory
            self._directories[directory] = (
                self._list(directory, own) if own and is_directory else {}
            )
        return self._directories[directory]

    def walk(self, directory: str) -> Iterator[tuple[str, Stored]]:
        """All but the directories."""
        for name, stored in self.within(directory).items():
            path = os.path.join(directory, name)
            yield from self.walk(path) if stored.entry.is_directory else [(path, stored)]

    def _list(self, directory: str, own: Stored) -> dict[str, Stored]:
        tree, (_, object_id) = own
        if own.entry.is_submodule:
            if not (inner := self._submodule(directory, own)):
                return {}
            tree, object_id = inner
        entries = tree_entries(tree.repository, object_id) if object_id else {}
        if entries is None:
            self.unknown[directory] = "this clone lacks it"
        found = {}
        for name, entry in (entries or {}).items():
            path, stored = os.path.join(directory, name), Stored(tree, entry)
            if not (tree.sparse and self._is_sparse(path, stored)):
                found[name] = stored
        return found

    def _is_sparse(self, path: str, stored: Stored) -> bool:
        if path in stored.tree.sparse:
            self.absent[path] = stored.tree.index[path].id != stored.entry.id
            return True
        is_missing = stat.S_ISDIR(stored.entry.mode) and not os.path.lexists(path)
        return is_missing and not self._list(path, stored)

    def _submodule(self, directory: str, own: Stored) -> tuple[WorkTree, str] | None:
        try:
            is_plain = os.path.realpath(directory) == directory
            tree = WorkTree(directory, self._disk) if is_plain else None
        except RevisionError:
            tree = None
        if tree is None:
            recorded = own.tree.index.get(directory)
            self.absent[directory] = recorded is None or recorded.id != own.entry.id
            return None
        self.work_trees.append(tree)
        if tree_entries(tree.repository, own.entry.id) is not None:
            return tree, own.entry.id
        self.unknown[directory] = f"this submodule lacks the commit {own.entry.id[:12]}"
        return tree, find_commit(directory, "HEAD").id

    def link_target(self, path: str, stored: Stored) -> str:
        target = blob_data(stored.tree.repository, stored.entry.id)
        if target is None:
            self.unknown[path] = "this clone lacks it"
            return os.readlink(path)
        return os.fsdecode(target)

    def data(self, path: str, stored: Stored) -> bytes:
        """Of a file."""
        tree, (_, blob_id) = stored
        present = tree.read(path)
        if present is not None and (is_blob(blob_id, present) or tree.is_untouched(path, blob_id)):
            return present
        blob = blob_data(tree.repository, blob_id)
        if blob is None:
            return self._stand_in(path, stored, present, "this clone lacks it")
        if present is not None and _is_lfs_pointer_to(blob, present):
            return present
        conversion = tree.conversion(path, tree.read)
        driver = tree.filter_of(conversion) or tree.filter_of(tree.conversion(path, self._blob_at))
        staged = tree.index.get(path)
        # A filter that leaves other files as they are, and this one's size, left it too.
        is_as_long = staged is not None and (staged.id, staged.size) == (blob_id, len(blob))
        if driver and not (is_as_long and self._passes_files(tree, driver)):
            reason = f"git stores it through the filter '{driver}', which is never run"
            return self._stand_in(path, stored, present, reason)
        try:
            return conversion.checked_out(blob_id, blob, present)
        except (LookupError, UnicodeError):
            reason = "it cannot be converted to its working-tree-encoding"
            return self._stand_in(path, stored, present, reason)

    def _stand_in(self, path: str, stored: Stored, present: bytes | None, reason: str) -> bytes:
        if present is None or not stored.tree.is_untouched(path, stored.entry.id, surely=False):
            self.unknown[path] = reason
        return present or b""

    def _blob_at(self, path: str) -> bytes | None:
        stored = self.at(path)
        return blob_data(stored.tree.repository, stored.entry.id) if stored else None

    def _passes_files(self, tree: WorkTree, driver: str) -> bool:
        if (tree, driver) not in self._passing:
            self._passing[tree, driver] = any(
                tree.filter_of(tree.conversion(path, tree.read)) == driver
                and (data := tree.read(path))
                and is_blob(stored.entry.id, data)
                for path, stored in self.walk(tree.top)
                if stored.tree is tree
            )
        return self._passing[tree, driver]


def _is_lfs_pointer_to(blob: bytes, data: bytes) -> bool:
    pointer = _LFS_OID.match(blob)
    return pointer is not None and pointer[1].decode() == hashlib.sha256(data).hexdigest()
