"""Whether a file was changed after another was added. No program runs."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from kustomize_engine.workspace.files import Workspace, git_file
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import relative_path
from kustomize_engine.workspace.repository import git_top, head_files

_MOST_COMMITS = 5_000  # About a second of reading.


class History(NamedTuple):
    """`text` is HEAD's. `was_changed` is None where the commits that would tell are not read."""

    text: str = ""
    was_changed: bool | None = False


@memoised
def history_since(workspace: Workspace, path: str, added: str) -> History:
    """That of a file along first parents, for as long as the path `added` has been there."""
    top = git_top(workspace, os.path.dirname(path))
    if top is None:
        return History()
    for head in head_files(workspace, top):
        git_file(workspace, head)  # So that a commit is noticed.
    return _read(top, *(os.fsencode(relative_path(p, top)) for p in (path, added)))


def _read(top: str, path: bytes, added: bytes) -> History:
    from dulwich.objects import Blob, Commit, ObjectID, Tree
    from dulwich.repo import Repo

    found = History()
    # dulwich has no one exception for a damaged, shallow or empty repository.
    with suppress(Exception), Repo(top) as repository:

        @lru_cache(maxsize=64)
        def look_up(tree_id: ObjectID, name: bytes) -> ObjectID | None:
            first, _, rest = name.partition(b"/")
            tree = repository[tree_id]
            found = tree[first][1] if isinstance(tree, Tree) and first in tree else None
            return look_up(found, rest) if found and rest else found

        commit = repository[repository.head()]
        assert isinstance(commit, Commit)
        own = look_up(commit.tree, path)
        blob = repository[own] if own else None
        found = History(blob.data.decode(errors="replace") if isinstance(blob, Blob) else "", None)
        for _ in range(_MOST_COMMITS):
            assert isinstance(commit, Commit)
            if not look_up(commit.tree, added):
                return found._replace(was_changed=False)
            if look_up(commit.tree, path) != own:
                return found._replace(was_changed=True)
            if not commit.parents:
                return found._replace(was_changed=False)
            commit = repository[commit.parents[0]]
    return found
