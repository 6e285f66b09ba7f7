"""What differs from the commit that is checked out. No program runs."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress

from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.workspace.git_objects import blob_data, head_commit, ids_at
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.repository import git_config, git_top


def is_committed(workspace: Workspace, path: str) -> bool:
    """Whether HEAD has a file or a directory at this path."""
    return committed_id(workspace, path) is not None


def committed_id(workspace: Workspace, path: str) -> str | None:
    directory, name = os.path.split(path)
    return (_entries(workspace, directory) or {}).get(name)


@memoised
def is_changed(workspace: Workspace, path: str) -> bool:
    """Whether a file is new or edited, saved or not. False where no commit can tell."""
    directory, name = os.path.split(path)
    entries, top = _entries(workspace, directory), git_top(workspace, directory)
    text = content(workspace, path)
    if entries is None or top is None or not isinstance(text, str):
        return False
    algorithm = "sha256" if git_config(workspace, top).object_format == "sha256" else "sha1"
    data = text.encode(errors="surrogateescape")
    # git may have changed the line ends when it wrote the file.
    blobs = (b"blob %d\0%s" % (len(form), form) for form in (data, data.replace(b"\r\n", b"\n")))
    ids = (hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest() for blob in blobs)
    return entries.get(name, "") not in ids


@memoised
def committed_text(workspace: Workspace, path: str) -> str:
    """Empty where HEAD lacks the file, or no commit can tell."""
    object_id, top = committed_id(workspace, path), git_top(workspace, os.path.dirname(path))
    if object_id is None or top is None:
        return ""
    from dulwich.repo import Repo

    with suppress(Exception), Repo(top) as repository:
        return (blob_data(repository, object_id) or b"").decode(errors="surrogateescape")
    return ""


def is_as_committed(workspace: Workspace, path: str) -> bool:
    return is_committed(workspace, path) and not is_changed(workspace, path)


def is_left_on_server(workspace: Workspace, path: str) -> bool:
    """Whether HEAD has a path whose content this clone never got, as in a sparse, blobless one."""
    object_id, top = committed_id(workspace, path), git_top(workspace, os.path.dirname(path))
    return bool(object_id and top and _lacks_content(workspace, top, object_id))


@memoised
def _lacks_content(workspace: Workspace, top: str, object_id: str) -> bool:
    from dulwich.object_store import iter_tree_contents
    from dulwich.objects import S_ISGITLINK, Tree
    from dulwich.repo import Repo

    with suppress(Exception), Repo(top) as repository:
        if object_id.encode() not in repository:
            return True
        if isinstance(tree := repository[object_id.encode()], Tree):
            entries = iter_tree_contents(repository.object_store, tree.id)
            return all(e.sha not in repository for e in entries if not S_ISGITLINK(e.mode))
    return False


@memoised
def _entries(workspace: Workspace, directory: str) -> dict[str, str] | None:
    """The ids in HEAD's tree of a directory, by name. None without a commit that can be read."""
    top = git_top(workspace, directory)
    head = head_commit(workspace, top) if top else None
    return ids_at(workspace, head, directory) if head else None
