"""Which files differ between a revision and the work tree with its unsaved buffers."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.workspace.files import Kind, Listing, Workspace, content
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.paths import is_within

_NOTHING = Listing({}, frozenset())


def changed_files(past: Revision) -> set[str]:
    """Edited, new and deleted files and links, and those whose old version cannot be read.

    It looks at every file of the repository, as `git status` does, and is not memoised.
    """
    present, top = past.original, past.commit.work_tree
    found = set(_changed_under(past, top))
    for path in present.buffers:
        if is_within(path, top) and not is_ignored_by_git(present, path):
            is_same = content(present, path) == content(past, path)
            found = found - {path} if is_same else found | {path}
    for tree in past.files.work_trees:
        for path in tree.sparse:
            past.files.absent.setdefault(path, True)
    return found | past.files.unknown.keys()


def _changed_under(past: Revision, directory: str) -> Iterator[str]:
    past.checkpoint()
    present, stored = past.original, past.files.within(directory)
    now = _scan(present, directory)
    for name in (stored.keys() | now.names.keys()) - {".git"}:
        path, old = os.path.join(directory, name), stored.get(name)
        if old is None:
            is_repository = os.path.lexists(os.path.join(path, ".git"))
            if is_repository or is_ignored_by_git(present, path):
                continue
        was_directory, is_directory = old and old.entry.is_directory, now.names.get(name)
        if was_directory or is_directory:
            yield from _changed_under(past, path)
        if old is None or was_directory:
            is_changed = is_directory is False
        elif is_directory is not False or old.is_link != (name in now.irregular):
            is_changed = True
        elif old.is_link:
            target = os.readlink(path) if os.path.islink(path) else None
            is_changed = past.files.link_target(path, old) != target
        elif past.is_as_on_disk(path):
            is_changed = False
        else:
            is_changed = past.read_bytes(path) != present.read_bytes(path)
        if is_changed:
            yield path


def _scan(present: Workspace, directory: str) -> Listing:
    with suppress(OSError):
        if present.entry_at(directory) == (Kind.DIRECTORY, directory):
            return present.scan(directory)
    return _NOTHING
