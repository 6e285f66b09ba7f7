"""Remote bases and files: from the cache, or fetched first where the options say so."""

from __future__ import annotations

import os
from collections.abc import Callable

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.options import Clone, Context
from kustomize_engine.tools.address import git_address, is_http, without_credentials
from kustomize_engine.tools.cache import CacheEntry, is_cached
from kustomize_engine.tools.download import download, file_entry, file_name
from kustomize_engine.tools.git import clone, repository_entry
from kustomize_engine.tools.program import ExternalError
from kustomize_engine.workspace.files import Kind, Workspace, content, resolve
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import (
    BuildError,
    Inputs,
    Problem,
    Related,
    Unknown,
    failure,
)
from kustomize_engine.yaml.nodes import Scalar

FETCH_FAILED = "fetch-failed"
_MANIFEST_ENDINGS = (".yaml", ".yml", ".json")


def snapshot_of(
    run: Run, entry: CacheEntry, place: Scalar, fetch: Callable[..., str], *arguments: object
) -> str:
    """The directory in the cache. `fetch(*arguments)` fills it."""
    if run.options.fetches and (reason := _fetched(run.workspace, fetch, *arguments)):
        raise failure(FETCH_FAILED, f"Cannot fetch this. {reason}", place.span)
    snapshot = cached(run.workspace, entry)
    if snapshot is None:
        flag = " --enable-helm" if entry.kind == "helm" else ""
        message = f"This is not fetched yet, so it is left out. Run `kustomize-ls fetch{flag}`"
        inputs = Inputs(f"'{without_credentials(place.text)}'", place)
        kind = Omission.CHART if entry.kind == "helm" else Omission.REMOTE
        raise BuildError(Unknown("not-fetched", message, place.span, detail=inputs, omission=kind))
    return snapshot


def cached(workspace: Workspace, entry: CacheEntry) -> str | None:
    content(workspace, entry.pointer)  # Read so that a later fetch counts as a change.
    return entry.snapshot()


@memoised
def _fetched(workspace: Workspace, fetch: Callable[..., str], *arguments: object) -> str:
    """Why it failed, if it did. Each thing is fetched once, however many roots use it."""
    try:
        fetch(*arguments)
    except ExternalError as error:
        return str(error)
    return ""


def remote_file(run: Run, entry: Scalar) -> str:
    snapshot = snapshot_of(run, file_entry(entry.text), entry, download, entry.text)
    return os.path.join(snapshot, file_name(entry.text))


def remote_manifest(run: Run, entry: Scalar) -> str | None:
    """The file that a `resources` entry gives, or None for a repository.

    kustomize tries the URL as a file first, and clones if that gives no objects, as a web page.
    """
    if not is_http(entry.text):
        return None
    if not git_address(entry.text) or entry.text.partition("?")[0].endswith(_MANIFEST_ENDINGS):
        return remote_file(run, entry)
    try:
        path = remote_file(run, entry)
    except BuildError:
        return None
    return None if manifests_in(run.workspace, path).problems else path


def remote_base(run: Run, entry: Scalar) -> tuple[str, Context]:
    """The directory, and the context that keeps what lies there from reading outside the clone."""
    context, address = run.layer.context, git_address(entry.text)
    if address is None:
        raise failure("invalid-entry", "This URL names no git repository", entry.span)
    above = context.clone.entries if context.clone else ()
    if any(earlier.startswith(entry.text) for earlier in above):
        raise failure("include-cycle", "This remote base includes itself", entry.span)
    repository = address._replace(directory="")
    root = snapshot_of(run, repository_entry(repository), entry, clone, repository)
    kind, directory = resolve(run.workspace, join(root, address.directory.lstrip("/")))
    if kind is not Kind.DIRECTORY or not is_within(directory, root):
        message = f"The repository has no directory '{address.directory}'"
        raise failure("invalid-entry", message, entry.span)
    options = context.options._replace(root_only=True)
    return directory, context._replace(options=options, clone=Clone(root, (*above, entry.text)))


def echoes(base: Layer, entry: Scalar) -> list[Problem]:
    """Nobody has the cache's files open, so their worst problem is told at the entry as well."""
    problems = [p for layer in base.layers() for p in layer.problems if is_cached(p.span.path)]
    problems.sort(key=lambda problem: isinstance(problem, Unknown))
    return [echo_of(problem, entry) for problem in problems[:1]]


def echo_of(problem: Problem, entry: Scalar) -> Problem:
    message = f"In the remote {os.path.basename(problem.span.path)}: {problem.message}"
    related = (Related(problem.span, "In the cache"),)
    if isinstance(problem, Unknown):
        inputs = Inputs(f"'{without_credentials(entry.text)}'", entry)
        return Unknown(
            problem.code, message, entry.span, related, inputs, omission=problem.omission
        )
    code = FETCH_FAILED if problem.code == FETCH_FAILED else "external-failure"
    return Problem(code, message, entry.span, related)


def cached_path(workspace: Workspace, entry: str) -> str | None:
    """The directory or file that a remote entry gave when it was last fetched."""
    address = git_address(entry)
    if address and (root := cached(workspace, repository_entry(address))):
        return join(root, address.directory.lstrip("/"))
    snapshot = cached(workspace, file_entry(entry))
    return snapshot and os.path.join(snapshot, file_name(entry))
