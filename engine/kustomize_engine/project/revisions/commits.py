"""Finds commits by git's names for them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.workspace.files import Workspace, git_file
from kustomize_engine.workspace.git_objects import Commit, TreeEntry
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import relative_path
from kustomize_engine.workspace.repository import git_top, ref_files

if TYPE_CHECKING:
    from dulwich.objects import ObjectID
    from dulwich.repo import Repo

_STEP = re.compile(r"\^\{(?:commit)?\}|([~^])(\d{0,9})")
_REVISION = re.compile(rf"([^~^:]+)((?:{_STEP.pattern})*)")
_UPSTREAM = re.compile(r"(.*)@\{(?:u|upstream)\}", re.I)
# A remote's HEAD names its default branch. Without one, git's usual names must do.
_DEFAULT_BRANCHES = (
    "refs/remotes/upstream/HEAD",
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/heads/main",
    "refs/remotes/origin/master",
    "refs/heads/master",
)
_DEEPEN = (
    "This clone is shallow: fetch more with `git fetch --unshallow`, or set `fetch-depth: 0` in"
    " GitHub Actions or `GIT_DEPTH: 0` in GitLab CI"
)
_RECENT_COMMITS = 1000  # A mistyped path must not cost a walk of all history.


class RevisionError(Exception):
    """Its text is for the user."""


class Base(NamedTuple):
    """What a change is compared with, and what messages call that."""

    commit: Commit
    name: str


def open_repository(top: str) -> Repo:
    from dulwich.repo import Repo

    try:
        return Repo(top)
    except Exception as error:  # dulwich has no one exception for a damaged repository.
        reason = str(error) or type(error).__name__
        raise RevisionError(f"Cannot read the git repository at {top}: {reason}") from None


@contextmanager
def _repository_around(directory: str) -> Iterator[tuple[str, Repo]]:
    top = git_top(Workspace(), directory)
    if top is None:
        raise RevisionError(f"{directory} is not in a git repository")
    with open_repository(top) as repository:
        yield top, repository


def find_commit(directory: str, revision: str) -> Commit:
    """`A...B` is the merge base of the two, and a side that is left out is HEAD."""
    with _repository_around(directory) as (top, repository):
        left, dots, right = revision.partition("...")
        if not dots:
            if revision in ("HEAD", "@") and _is_unborn(repository):
                return Commit(top, "")
            return Commit(top, _commit_id(repository, revision).decode())
        sides = left or "HEAD", right or "HEAD"
        if base := _merge_base(repository, *(_commit_id(repository, side) for side in sides)):
            return Commit(top, base.decode())
        message = f"'{sides[0]}' and '{sides[1]}' have no commit in common"
        raise RevisionError(_with_advice(repository, message))


@memoised
def followed_base(workspace: Workspace, top: str, revision: str) -> Base | str:
    """It follows commits, checkouts and fetches. Empty means the `default_base`.

    A text says why there is none.
    """
    names = [re.split(r"[~^]|@\{", side)[0] for side in revision.split("...")]
    for path in ref_files(workspace, top, [*names, *_DEFAULT_BRANCHES]):
        git_file(workspace, path)
    try:
        name = revision or default_base(top)
        return Base(find_commit(top, name), name)
    except RevisionError as error:
        return str(error)


def default_base(directory: str) -> str:
    """The revision that a branch's change starts from: where it left the default branch.

    On that branch itself, or where none can be told, it is HEAD.
    """
    from dulwich.refs import Ref

    with _repository_around(directory) as (_, repository), suppress(Exception):
        known = (ref for ref in _DEFAULT_BRANCHES if Ref(ref.encode()) in repository.refs)
        ref = _followed(repository, next(known))
        is_apart = ref != _followed(repository, "HEAD")
        if is_apart and _merge_base(repository, repository.head(), _id(repository, ref)):
            return f"{ref.split('/', 2)[2]}..."
    return "HEAD"


def _followed(repository: Repo, ref: str) -> str:
    from dulwich.refs import Ref

    return os.fsdecode(repository.refs.follow(Ref(os.fsencode(ref)))[0][-1])


def _is_unborn(repository: Repo) -> bool:
    with suppress(Exception):
        try:
            repository.head()
        except KeyError:
            return _followed(repository, "HEAD").startswith("refs/heads/")
    return False


def _merge_base(repository: Repo, one: ObjectID, other: ObjectID) -> ObjectID | None:
    from dulwich.graph import find_merge_base

    with suppress(KeyError):  # The history is cut short.
        return next(reversed(find_merge_base(repository, [one, other])), None)
    return None


def _commit_id(repository: Repo, revision: str) -> ObjectID:
    # dulwich has no one exception for a name that is unknown, ambiguous or malformed.
    with suppress(Exception):
        if parts := _REVISION.fullmatch(revision):
            found, parents = _id(repository, parts[1]), repository.parents_provider().get_parents
            for step in _STEP.finditer(parts[2]):
                number = int(step[2] or 1) if step[1] else 0
                for index in [number - 1] if step[1] == "^" and number else repeat(0, number):
                    found = parents(found)[index]
            return found
    message = f"'{revision}' is not a commit of this git repository"
    if ".." in revision:
        raise RevisionError(f"{message}. For the merge base, write three dots")
    raise RevisionError(_with_advice(repository, message))


def _id(repository: Repo, name: str) -> ObjectID:
    from dulwich.objectspec import parse_commit, parse_object

    if upstream := _UPSTREAM.fullmatch(name):
        branch = upstream[1] or _followed(repository, "HEAD").removeprefix("refs/heads/")
        section, config = (b"branch", os.fsencode(branch)), repository.get_config()
        remote, merge = (os.fsdecode(config.get(section, key)) for key in (b"remote", b"merge"))
        name = merge if remote == "." else f"{remote}/{merge.removeprefix('refs/heads/')}"
    elif "@{" in name:
        branch, _, rest = name.partition("@{")
        ref = branch if branch in ("", "HEAD") else f"refs/heads/{branch}"
        name = parse_object(repository, os.fsencode(f"{ref}@{{{rest}")).id.decode()
    return parse_commit(repository, os.fsencode("HEAD" if name == "@" else name)).id


def _with_advice(repository: Repo, message: str) -> str:
    return f"{message}. {_DEEPEN}" if repository.get_shallow() else message


def was_a_file(top: str, path: str) -> bool:
    """Whether the recent history of a work tree shows that a path which is gone was a file."""
    from dulwich.objects import Tree

    name = os.fsencode(relative_path(path, top))
    with suppress(Exception), open_repository(top) as repository:
        for step in repository.get_walker(max_entries=_RECENT_COMMITS):
            with suppress(KeyError):
                tree = repository[step.commit.tree]
                assert isinstance(tree, Tree)
                mode, sha = tree.lookup_path(repository.__getitem__, name)
                return not TreeEntry(mode, sha.decode()).is_directory
    return False
