"""Copies the files of a git commit into a folder, straight from git's objects.

Only plumbing runs, which uses no filter, hook or pager that a repository could configure.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.external.program import ExternalError, NotInstalledError, run
from kustomize_engine.workspace.files import is_within
from kustomize_engine.yaml.limits import MAX_FILE_SIZE

_TIMEOUT = 120.0
_BATCH_SIZE = 32 * 2**20
_LINK, _SUBMODULE, _EXECUTABLE = "120000", "160000", "100755"
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks, by a command that its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    # Under a git hook, these would hide which repository a folder is in.
    "GIT_DIR": None,
    "GIT_WORK_TREE": None,
    "GIT_INDEX_FILE": None,
}


class _Blob(NamedTuple):
    mode: str
    name: str
    size: int
    path: str


class Commit(NamedTuple):
    """`work_tree` is the top folder of its repository."""

    work_tree: str
    name: str

    def copy_to(self, folder: str) -> None:
        """`folder` is empty, and has no links in its path."""
        links: list[tuple[str, bytes]] = []
        try:
            self._copy_files(folder, links)
            # Links come last, and never lie behind another, so that nothing is written elsewhere.
            for path, target in links:
                if os.path.realpath(path) == path:
                    os.makedirs(os.path.dirname(path), exist_ok=True)
                    with contextlib.suppress(OSError, ValueError):
                        os.symlink(os.fsdecode(target), path)
        except OSError as error:
            raise ExternalError(f"Cannot copy the files of {self.name[:12]}: {error}") from None

    def ignores(self, path: str) -> bool:
        """Whether git ignores a path of the work tree."""
        try:
            _git(self.work_tree, "check-ignore", "--quiet", "--no-index", "--", path)
        except ExternalError:
            return False
        return True

    def _copy_files(self, folder: str, links: list[tuple[str, bytes]]) -> None:
        blobs = []
        for entry in _git(self.work_tree, "ls-tree", "-r", "-l", "-z", self.name).split(b"\0")[:-1]:
            facts, _, relative = os.fsdecode(entry).partition("\t")
            mode, _, name, size = facts.split()
            path = os.path.normpath(os.path.join(folder, relative))
            if path == folder or not is_within(path, folder):
                continue
            inner = os.path.join(self.work_tree, relative)
            if mode == _SUBMODULE:
                if os.path.exists(os.path.join(inner, ".git")):
                    with contextlib.suppress(ExternalError):  # A build then misses its files.
                        Commit(inner, name)._copy_files(path, links)
            elif not size.isdecimal():
                raise ExternalError(f"This clone lacks {relative} as of {self.name[:12]}")
            elif int(size) > MAX_FILE_SIZE:
                _write(path, b"", mode, int(size))  # Only its size will be looked at.
            else:
                blobs.append(_Blob(mode, name, int(size), path))
        for blob, data in self._contents(blobs):
            if blob.mode == _LINK:
                links.append((blob.path, data))
            else:
                _write(blob.path, data, blob.mode, blob.size)

    def _contents(self, blobs: list[_Blob]) -> Iterator[tuple[_Blob, bytes]]:
        while blobs:
            batch, size = [], 0
            while blobs and size < _BATCH_SIZE:
                batch.append(blobs.pop())
                size += batch[-1].size
            names = "".join(f"{blob.name}\n" for blob in batch).encode()
            output, at = _git(self.work_tree, "cat-file", "--batch", stdin=names), 0
            for blob in batch:
                start = output.index(b"\n", at) + 1
                at = start + blob.size + 1
                yield blob, output[start : at - 1]


def find_commit(directory: str, revision: str) -> Commit:
    try:
        top = os.fsdecode(_git(directory, "rev-parse", "--show-toplevel")).removesuffix("\n")
    except NotInstalledError:
        raise
    except ExternalError as error:
        raise ExternalError(f"Cannot read a git repository at {directory}: {error}") from None
    if not is_within(directory, top := os.path.realpath(top)):
        raise ExternalError(f"{directory} is not in the work tree of its git repository")
    if revision and not revision.startswith("-"):
        with contextlib.suppress(ExternalError):
            name = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
            if name.strip().isalnum():
                return Commit(top, name.decode().strip())
    raise ExternalError(f"'{revision}' is not a commit of this git repository")


def _git(directory: str, *arguments: str, stdin: bytes = b"") -> bytes:
    command = ["git", "-C", directory, "-c", "core.fsmonitor=false", *arguments]
    return run(command, timeout=_TIMEOUT, environment=_ENVIRONMENT, stdin=stdin)


def _write(path: str, data: bytes, mode: str, size: int) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)
        file.truncate(size)
    if mode == _EXECUTABLE:
        os.chmod(path, 0o700)
