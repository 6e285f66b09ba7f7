"""What a repository held some time before HEAD. The clock plays no part, so a result lasts."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.project.revisions.commits import open_repository
from kustomize_engine.workspace.committed import committed_id, is_changed
from kustomize_engine.workspace.files import Workspace, git_file
from kustomize_engine.workspace.git_objects import Commit, blob_data, head_commit, id_at
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.repository import git_top, shallow_file

if TYPE_CHECKING:
    from dulwich import objects
    from dulwich.repo import Repo

_DAY = 24 * 60 * 60
_STRIDE = 250  # So many commits are read between two chances to interrupt.
_MOST_STRIDES = 80


class Age(IntEnum):
    """In seconds. The search for each goes on from where that for the one before it ended."""

    WEEK = 7 * _DAY
    MONTH = 30 * _DAY
    HALF_YEAR = 183 * _DAY
    YEAR = 2 * HALF_YEAR


class _Dated(NamedTuple):
    id: str
    time: int


def commit_aged(workspace: Workspace, directory: str, age: Age) -> Commit | None:
    """The last commit that is so much older than HEAD, along first parents.

    None if the clone does not reach so far back, or half a year went by without a commit. A
    repository that slept says nothing by leaving a file alone, and a clock that ran ahead looks
    the same.
    """
    top = git_top(workspace, directory)
    return _commit_aged(workspace, top, age) if top else None


def is_untouched(workspace: Workspace, since: Commit, path: str) -> bool:
    """Whether a file is as it was then, in HEAD and in the editor."""
    then = id_at(workspace, since, path)
    return bool(then) and then == committed_id(workspace, path) and not is_changed(workspace, path)


def was_missing(workspace: Workspace, commit: Commit, path: str) -> bool:
    return id_at(workspace, commit, path) == ""


def text_in(workspace: Workspace, commit: Commit, path: str) -> str:
    """Empty if the commit lacks the file, or the clone cannot tell."""
    if blob := id_at(workspace, commit, path):
        with suppress(Exception), open_repository(commit.work_tree) as repository:
            return (blob_data(repository, blob) or b"").decode(errors="surrogateescape")
    return ""


def commit_before(workspace: Workspace, start: Commit, path: str) -> Commit | None:
    """One that lacks a path of `start`, and whose child added it. None if the clone has none."""

    def lacks(commit: Commit) -> bool:
        return was_missing(workspace, commit, path)

    for _ in range(_MOST_STRIDES):
        if not (earlier := _ancestors(workspace, start)):
            break
        if lacks(start := earlier[-1]):
            return earlier[bisect_left(earlier, True, key=lacks)]
    return None


@memoised
def _ancestors(workspace: Workspace, start: Commit) -> list[Commit]:
    """One stride of them, the nearest first."""
    top = start.work_tree
    git_file(workspace, shallow_file(workspace, top))  # So that a deeper fetch is noticed.
    with suppress(Exception), open_repository(top) as repository:
        stride = islice(_first_parents(repository, start.id), 1, _STRIDE)
        return [Commit(top, each.id) for each in stride]
    return []


@memoised
def _commit_aged(workspace: Workspace, top: str, age: Age) -> Commit | None:
    commit = head_commit(workspace, top)
    head = at = commit and _dated(commit)
    if head is None:
        return None
    for mark in (each for each in Age if each <= age):
        at = at and _last_before(workspace, top, at, head.time - mark)
    return at and Commit(top, at.id)


def _last_before(workspace: Workspace, top: str, start: _Dated, until: int) -> _Dated | None:
    at: _Dated | None = start
    for _ in range(_MOST_STRIDES):
        if at is None or at.time <= until:
            return at
        at = _stride(workspace, top, at.id, until)
    return None


@memoised
def _stride(workspace: Workspace, top: str, start: str, until: int) -> _Dated | None:
    """None if the history ends first, or gets there by a leap of over half a year."""
    git_file(workspace, shallow_file(workspace, top))  # So that a deeper fetch is noticed.
    # dulwich has no one exception for a damaged or partial repository.
    with suppress(Exception), open_repository(top) as repository:
        for count, (child, at) in enumerate(pairwise(_first_parents(repository, start)), 1):
            if at.time <= until:
                return at if child.time - at.time <= Age.HALF_YEAR else None
            if count == _STRIDE:
                return at
    return None


def _first_parents(repository: Repo, start: str) -> Iterator[_Dated]:
    """A commit is no older than its parent, whatever a wrong clock wrote into it."""
    at = _commit(repository, start.encode())
    while at:
        parent = _commit(repository, at.parents[0]) if at.parents else None
        yield _Dated(at.id.decode(), max(at.commit_time, (parent or at).commit_time))
        at = parent


def _dated(commit: Commit) -> _Dated | None:
    with suppress(Exception), open_repository(commit.work_tree) as repository:
        if found := _commit(repository, commit.id.encode()):
            return _Dated(commit.id, found.commit_time)
    return None


def _commit(repository: Repo, name: bytes) -> objects.Commit | None:
    """None beyond the end of a shallow clone."""
    from dulwich import objects

    with suppress(KeyError):
        if isinstance(found := repository[name], objects.Commit):
            return found
    return None
