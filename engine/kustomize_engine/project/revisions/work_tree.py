"""What git knows of the files in a work tree: their index entries, attributes and filters."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.project.revisions.commits import open_repository
from kustomize_engine.project.revisions.conversions import Conversion
from kustomize_engine.workspace.files import Workspace, git_file
from kustomize_engine.workspace.git_objects import tree_entries
from kustomize_engine.workspace.ignores import Patterns
from kustomize_engine.workspace.paths import way_down
from kustomize_engine.workspace.repository import git_top, index_entries

if TYPE_CHECKING:
    from dulwich.config import Config

_SKIPS_WORK_TREE = 0x4000
_TRUE = ("true", "yes", "on", "1")
_STATES = {True: "set", False: "unset", None: ""}


class IndexEntry(NamedTuple):
    """`size` and `time` are those of the file when git last found it to match the blob."""

    id: str
    skips_work_tree: bool
    time: tuple[int, int] = (0, 0)
    size: int = 0


class WorkTree:
    """Paths are absolute. `disk` is a workspace without buffers, for git's own files."""

    def __init__(self, top: str, disk: Workspace) -> None:
        self.top = top
        self.repository = open_repository(top)
        self._disk = disk
        self._index_time = (0, 0)

    @cached_property
    def index(self) -> dict[str, IndexEntry]:
        found: dict[str, IndexEntry] = {}
        with suppress(OSError):
            # Taken first: a later index than the one that is read would vouch for too much.
            self._index_time = divmod(os.stat(self.repository.index_path()).st_mtime_ns, 10**9)
        for name, entry in index_entries(self._disk, self.top).items():
            path = os.path.normpath(os.path.join(self.top, os.fsdecode(name)))
            if stat.S_ISDIR(entry.mode):  # A sparse index has one entry for all that it leaves out.
                found.update(self._sparse_entries(path, entry.sha.decode()))
            else:
                is_skipped = bool(entry.extended_flags & _SKIPS_WORK_TREE)
                time = entry.mtime if isinstance(entry.mtime, tuple) else (int(entry.mtime), 0)
                found[path] = IndexEntry(entry.sha.decode(), is_skipped, time, entry.size)
        return found

    def _sparse_entries(self, directory: str, tree_id: str) -> Iterator[tuple[str, IndexEntry]]:
        for name, entry in (tree_entries(self.repository, tree_id) or {}).items():
            if stat.S_ISDIR(entry.mode):
                yield from self._sparse_entries(os.path.join(directory, name), entry.id)
            else:
                yield os.path.join(directory, name), IndexEntry(entry.id, True)

    @cached_property
    def sparse(self) -> set[str]:
        """The files that a sparse checkout leaves out."""
        skipped = (path for path, entry in self.index.items() if entry.skips_work_tree)
        return {path for path in skipped if not os.path.lexists(path)}

    def is_untouched(self, path: str, blob_id: str, *, surely: bool = True) -> bool:
        """Whether a file is known to match a blob without reading it, as `git status` knows it.

        One that is as young as the index may have been written again within the clock's tick.
        """
        entry = self.index.get(path)
        if entry is None or entry.id != blob_id or (surely and entry.time >= self._index_time):
            return False
        try:
            status = os.lstat(path)
        except OSError:
            return False
        seconds, nanoseconds = divmod(status.st_mtime_ns, 10**9)
        is_same = entry.size == status.st_size and entry.time in (
            (seconds, n) for n in (0, nanoseconds)
        )
        return is_same and stat.S_ISREG(status.st_mode)

    def read(self, path: str) -> bytes | None:
        """None unless it is a regular file that a build could read, with no link in its path."""
        data = self._disk.read_bytes(path) if os.path.realpath(path) == path else None
        return data if isinstance(data, bytes) else None

    def conversion(self, path: str, read: Callable[[str], bytes | None]) -> Conversion:
        """By the `.gitattributes` that `read` gives, which may be those of a commit."""
        own = os.path.join(self.repository.commondir(), "info", "attributes")
        files = [(self.top, git_file(self._disk, self._users_attributes))]
        for directory in way_down(self.top, os.path.dirname(path)):
            files.append((directory, read(os.path.join(directory, ".gitattributes")) or b""))
        files.append((self.top, git_file(self._disk, own)))
        return Conversion(_attributes(path, files), self._autocrlf)

    def filter_of(self, conversion: Conversion) -> str:
        """Only one that has a command. git passes over any other that an attribute names."""
        name = conversion.attributes.get("filter", "")
        commands = (self._setting(("filter", name), key) for key in ("clean", "smudge", "process"))
        return name if name and any(commands) else ""

    @cached_property
    def has_links(self) -> bool:
        """Without, git checks a link out as a file that has its target."""
        return (self._setting(("core",), "symlinks") or "true").lower() in _TRUE

    @cached_property
    def _autocrlf(self) -> str:
        value = self._setting(("core",), "autocrlf").lower()
        return "true" if value in _TRUE else value

    @cached_property
    def _users_attributes(self) -> str:
        home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        written = self._setting(("core",), "attributesfile") or f"{home}/git/attributes"
        return os.path.join(self.top, os.path.expanduser(written))

    def _setting(self, section: tuple[str, ...], key: str) -> str:
        with suppress(Exception):  # It is not set, or a file of settings is damaged.
            return os.fsdecode(self._config.get(tuple(map(os.fsencode, section)), key))
        return ""

    @cached_property
    def _config(self) -> Config:
        return self.repository.get_config_stack()


def is_filtered(workspace: Workspace, path: str) -> bool:
    """Whether a `.gitattributes` has git store a path through a filter, as git-crypt's does."""
    top = git_top(workspace, os.path.dirname(path))
    directories = way_down(top, os.path.dirname(path)) if top else ()
    files = [(d, git_file(workspace, os.path.join(d, ".gitattributes"))) for d in directories]
    return _attributes(path, files).get("filter", "unset") != "unset"


def is_blob(blob_id: str, data: bytes) -> bool:
    digest = hashlib.new("sha1" if len(blob_id) == 40 else "sha256", usedforsecurity=False)
    digest.update(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest() == blob_id


def _attributes(path: str, files: list[tuple[str, bytes]]) -> dict[str, str]:
    """`files` are the texts that bear on a path, each with its directory. The later one wins."""
    from dulwich.attrs import parse_git_attributes

    macros = {"binary": {"text": "unset"}}
    found: dict[str, str] = {}
    for directory, text in files:
        for pattern, written in parse_git_attributes(BytesIO(text)):
            values = {
                os.fsdecode(key): os.fsdecode(value) if isinstance(value, bytes) else _STATES[value]
                for key, value in written.items()
            }
            if pattern.startswith(b"[attr]"):
                macros[os.fsdecode(pattern).removeprefix("[attr]")] = values
            elif Patterns(directory, pattern).ignores(path, False):
                for key, value in values.items():
                    found |= {key: value, **(macros.get(key, {}) if value == "set" else {})}
    return {key: value for key, value in found.items() if value}
