"""The files on disk, with unsaved buffers laid over them.

Paths are absolute strings. Everything that the engine reads passes through here, so that a change
invalidates exactly what depended on it.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Collection, Hashable, Iterator
from enum import Enum
from typing import NamedTuple, TypeVar

from kustomize_engine.workspace.layout import Layout
from kustomize_engine.workspace.memo import Key, Memos, memoised
from kustomize_engine.workspace.paths import is_in_work_tree
from kustomize_engine.yaml.limits import MAX_FILE_SIZE

T = TypeVar("T")

_MAX_PATH_DEPTH = 256


class Kind(Enum):
    FILE = "file"
    DIRECTORY = "directory"
    MISSING = "missing"
    LOOP = "loop"
    SPECIAL = "special"


class Entry(NamedTuple):
    """What a path leads to, and that thing's path without symbolic links."""

    kind: Kind
    path: str


class Unreadable(NamedTuple):
    reason: str


TOO_LARGE = Unreadable(f"it is larger than the limit of {MAX_FILE_SIZE // 2**20} MiB")
_OUTSIDE = Unreadable("it lies outside the repository")


class Listing(NamedTuple):
    """`names` says of each whether it is a directory. `irregular` are no plain files either."""

    names: dict[str, bool]
    irregular: frozenset[str]


class Workspace(Memos):
    """A subclass that shows other files than the disk's replaces the methods that read it."""

    may_move_documents = True

    def __init__(self) -> None:
        super().__init__()
        self.buffers: dict[str, str] = {}
        self.layout = Layout()
        self.include_depth = 0
        self.summarisers: set[Callable[[str], object]] = set()
        self.is_exempt: Callable[[str], bool] = lambda path: False
        self._confines: set[str] | None = None
        self._refused: set[str] = set()
        self._texts: dict[str, tuple[object, str]] = {}
        self._room = 0

    def keep_texts(self, characters: int) -> None:
        """For a run that soon ends: read a file once, though a dozen searches pass over it."""
        self._room = characters

    def version_of(self, path: str) -> object:
        """It changes whenever the file does."""
        try:
            status = os.stat(self.layout.on_disk(path))
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def entry_at(self, path: str) -> Entry:
        try:
            mode = os.lstat(self.layout.on_disk(path)).st_mode
            if stat.S_ISLNK(mode):
                path = self.layout.real_path(path)
                mode = os.lstat(self.layout.on_disk(path)).st_mode
        except (OSError, ValueError):
            return Entry(Kind.MISSING, path)
        kinds = {stat.S_IFREG: Kind.FILE, stat.S_IFDIR: Kind.DIRECTORY, stat.S_IFLNK: Kind.LOOP}
        return Entry(kinds.get(stat.S_IFMT(mode), Kind.SPECIAL), path)

    def real_path(self, path: str) -> str:
        """Within one computation, the links on the way to a directory are followed once."""
        directory, name = os.path.split(path)
        is_plain = self._running and not self.layout.moves and name not in ("", ".", "..")
        if not is_plain or os.path.islink(path):
            return self.layout.real_path(path)
        real = self.for_this_request()
        if directory not in real:
            # `islink` misses Windows' junctions, so there the whole way is followed.
            by_steps = os.name == "posix" and directory.count(os.sep) < _MAX_PATH_DEPTH
            real[directory] = (self if by_steps else self.layout).real_path(directory)
        return os.path.join(real[directory], name)

    def scan(self, directory: str) -> Listing:
        """In any order. Raises OSError if it is there and cannot be listed."""
        try:
            # The dot asks for the right to enter too, without which no file in it can be opened.
            with os.scandir(os.path.join(self.layout.on_disk(directory), ".")) as scan:
                entries = list(scan)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            entries = []
        names = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        files = {entry.name for entry in entries if entry.is_file(follow_symlinks=False)}
        self.layout.rearrange(directory, names)
        return Listing(names, frozenset(name for name in names.keys() - files if not names[name]))

    def read_bytes(self, path: str) -> bytes | Unreadable:
        try:
            path = self.layout.on_disk(path)
            status = os.stat(path)
            if status.st_size > MAX_FILE_SIZE:
                return TOO_LARGE
            if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
                return Unreadable("it is not a regular file")  # A pipe or a device may never end.
            with open(path, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            return _unreadable(error)

    def for_programs(self, directory: str) -> str:
        """Where a program finds what this workspace shows in a directory."""
        return directory

    def tracks(self, path: str) -> bool | None:
        """Whether git has a path, or None to leave the answer to its index."""
        return None

    def set_buffer(self, path: str, text: str | None) -> None:
        """Cover a file with unsaved text, or uncover it with None. `path` has no links in it."""
        is_typed = text is not None and path in self.buffers
        if text is None:
            self.buffers.pop(path, None)
        else:
            self.buffers[path] = text
        known, before = self.peek((_content, path))
        if known and before == _read(self, path):
            # Opening a file, or closing a saved one, changes nothing that was computed.
            self.restate((_version, path), _version(self, path))
        if is_typed:
            self._refresh_text(path)
        else:
            self.refresh(path)

    def set_layout(self, layout: Layout) -> None:
        """See the disk as it would be after some moves. Buffers stay at their paths."""
        if layout != self.layout:
            self.layout = layout
            list(self.poll())

    def confine(self, directory: str) -> None:
        """From now on, read and list only in the directories given here, and what `is_exempt`.

        This holds for every feature, whichever way a repository's text leads it elsewhere.
        """
        if self._confines is None:
            self._confines = {directory}
            self._texts.clear()
            read = {key[1] for key, _ in self.fresh_values() if key[0] in _READS}
            self._read_again([path for path in read if self.refuses(path)])
        elif directory not in self._confines:
            self._confines.add(directory)
            self._read_again([path for path in list(self._refused) if not self.refuses(path)])

    def unconfine(self) -> None:
        self._confines = None
        self._read_again(list(self._refused))
        self._refused.clear()

    def refuses(self, path: str) -> bool:
        if self._confines is None or "\0" in path:
            return False
        real = self.real_path(path)
        if self.is_exempt(real) or is_in_work_tree(real, self._confines):
            self._refused.discard(path)
            return False
        self._refused.add(path)
        return True

    def _read_again(self, paths: list[str]) -> None:
        for path in paths:
            self.invalidate((_content, path))
            self.invalidate((_list, path))
            for summarise in self.summarisers:
                self.invalidate((_summary, path, summarise))

    def refresh(self, path: str) -> bool:
        """Look at a path on disk again. True if something that was read has changed."""
        parent = os.path.dirname(path)
        keys: list[Key] = [(_look, path), (_list, path), (_list, parent)]
        if parent != path and not self._is_known_directory(parent):
            self.refresh(parent)
        return any([self._refresh_text(path), *map(self._probe, keys)])

    def refresh_trees(self, paths: Collection[str]) -> None:
        """For paths that came or went. An editor reports a directory without what is in it."""
        tops = tuple(os.path.join(path, "") for path in filter(self._may_have_read_under, paths))
        for path in paths:
            self.refresh(path)
        for key, _ in self._looks() if tops else ():
            if key[1].startswith(tops):
                self._probe(key)

    def _may_have_read_under(self, path: str) -> bool:
        is_known, entry = self.peek((_look, path))
        was_directory = self.peek((_list, path))[0] or (is_known and entry.kind is Kind.DIRECTORY)
        return was_directory or (is_known and os.path.isdir(path))

    def _refresh_text(self, path: str) -> bool:
        summaries = [(_summary, path, summarise) for summarise in self.summarisers]
        return any([self._probe((_version, path)), *map(self._probe, summaries)])

    def poll(self) -> Iterator[bool]:
        """Look at everything that was read again, one path a step, and say if it has changed."""
        return (self._probe(key) for key, _ in self._looks())

    def _looks(self) -> Iterator[tuple[Key, object]]:
        """The inputs that came from the disk, with their values."""
        looks = (_version, _look, _list, _summary)
        return (pair for pair in self.fresh_values() if pair[0][0] in looks)

    def _is_known_directory(self, path: str) -> bool:
        fresh, entry = self.peek((_look, path))
        return fresh and entry.kind is Kind.DIRECTORY and os.path.isdir(path)

    def _probe(self, key: Key) -> bool:
        fresh, value = self.peek(key)
        if fresh and key[0] is _summary:
            now = value if _version(self, key[1]) == value[0] else _summary(self, *key[1:])
            self.restate(key, now)
            changed = now[1] != value[1]
        else:
            changed = fresh and key[0](self, key[1]) != value
        if changed:
            self.invalidate(key)
        return bool(changed)


def _version(workspace: Workspace, path: str) -> object:
    return workspace.buffers[path] if path in workspace.buffers else workspace.version_of(path)


def _look(workspace: Workspace, path: str) -> Entry:
    if path in workspace.buffers:
        return Entry(Kind.FILE, path)
    if path in workspace.layout.new_directories:
        return Entry(Kind.DIRECTORY, path)
    return workspace.entry_at(path)


def _list(workspace: Workspace, directory: str) -> Listing | Unreadable:
    if workspace.refuses(directory):
        return _OUTSIDE
    try:
        names, irregular = workspace.scan(directory)
    except OSError as error:
        return _unreadable(error)
    unsaved = [os.path.basename(p) for p in workspace.buffers if os.path.dirname(p) == directory]
    names = names | dict.fromkeys(unsaved, False)
    return Listing(dict(sorted(names.items())), irregular.difference(unsaved))


def _content(workspace: Workspace, path: str) -> str | Unreadable:
    return _read_once(workspace, path, workspace.value((_version, path)))


def _summary(workspace: Workspace, path: str, summarise: Callable[[str], T]) -> tuple[object, T]:
    version = _version(workspace, path)
    is_read, text = workspace.peek((_content, path))
    if not (is_read and workspace.peek((_version, path)) == (True, version)):
        text = _read_once(workspace, path, version)
    return version, summarise(text if isinstance(text, str) else "")


_READS = (_content, _list, _summary)


def _read_once(workspace: Workspace, path: str, version: object) -> str | Unreadable:
    if (kept := workspace._texts.get(path)) and kept[0] == version:
        return kept[1]
    text = _read(workspace, path)
    if isinstance(text, str) and len(text) < workspace._room:
        workspace._texts[path] = version, text
        workspace._room -= len(text)
    return text


def _read(workspace: Workspace, path: str) -> str | Unreadable:
    if path in workspace.buffers:
        text = workspace.buffers[path]
        return TOO_LARGE if len(text) > MAX_FILE_SIZE else text
    if workspace.refuses(path):
        return _OUTSIDE
    data = workspace.read_bytes(path)
    return data.decode(errors="surrogateescape") if isinstance(data, bytes) else data


def _unreadable(error: OSError) -> Unreadable:
    return Unreadable((error.strerror or "it cannot be read").lower())


@memoised
def resolve(workspace: Workspace, path: str) -> Entry:
    """Follow a normalised path through its links."""
    if path.count(os.sep) > _MAX_PATH_DEPTH:
        return Entry(Kind.MISSING, path)
    parent, name = os.path.split(path)
    if name:
        above = resolve(workspace, parent)
        path = os.path.join(above.path, name)
        if above.kind is Kind.LOOP:
            return Entry(Kind.LOOP, path)
    entry: Entry = workspace.value((_look, path))
    return entry


def listing(workspace: Workspace, directory: str) -> dict[str, bool]:
    """The names in a directory, sorted, and whether each is a directory (links are not)."""
    found = workspace.value((_list, directory))
    return found.names if isinstance(found, Listing) else {}


def irregular_names(workspace: Workspace, directory: str) -> frozenset[str]:
    """Those of a `listing` that may be symbolic links, pipes or devices."""
    found = workspace.value((_list, directory))
    return found.irregular if isinstance(found, Listing) else frozenset()


def why_unlistable(workspace: Workspace, directory: str) -> Unreadable | None:
    """Tells a directory that cannot be listed from an empty one."""
    names = workspace.value((_list, directory))
    return names if isinstance(names, Unreadable) else None


def content(workspace: Workspace, path: str) -> str | Unreadable:
    """A file's exact text. Bytes that are not UTF-8 are kept as surrogate escapes."""
    text: str | Unreadable = workspace.value((_content, path))
    return text


@memoised
def git_file(workspace: Workspace, path: str) -> bytes:
    """One of git's own files, wherever it lies, and so never to be quoted. Empty if unreadable."""
    workspace.value((_version, path))
    if path in workspace.buffers:
        return workspace.buffers[path].encode(errors="replace")
    data = b"" if "\0" in path else workspace.read_bytes(path)
    return data if isinstance(data, bytes) else b""


@memoised
def program_directory(workspace: Workspace, directory: str) -> str:
    """Where to start a program that reads a directory's files by itself."""
    return workspace.for_programs(directory)


def awaited(workspace: Workspace, result: Hashable) -> object:
    """An input for a result that has not arrived. It equals no other, so no twin shares it."""
    return object()


def summary(workspace: Workspace, path: str, summarise: Callable[[str], T]) -> T:
    """For a search of many files: the text is not kept, and only another result is a change."""
    workspace.summarisers.add(summarise)
    result: T = workspace.value((_summary, path, summarise))[1]
    return result
