"""Which files of the work tree are in the artifact that Flux builds from."""

from __future__ import annotations

import os
import re
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.discovery import NEVER_WALKED
from kustomize_engine.workspace.files import Kind, Workspace, content, listing, resolve, summary
from kustomize_engine.workspace.ignores import GitRules, Patterns, rules_in
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import is_within, join, way_down
from kustomize_engine.yaml.nodes import find, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

IGNORE_FILE = ".sourceignore"

_GITS_OWN = (".git/", ".gitignore", ".gitmodules", ".gitattributes")
_DEFAULTS = (
    *("*.jpg", "*.jpeg", "*.gif", "*.png", "*.wmv", "*.flv", "*.tar.gz", "*.zip"),
    *(".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml"),
    *("cloudbuild.yaml", "codeship-services.yml", "codeship-steps.yml"),
    *(".goreleaser.yml", ".sops.yaml", ".flux.yaml"),
)
_SETS_IGNORE = re.compile(r"(?m)^[^#\n]*/spec/ignore\b|^ {4,}ignore: *[|>]")


class Cause(Enum):
    LINK = "link"
    GIT_IGNORED = "git-ignored"
    SPARSE = "sparse"
    DEFAULT = "default"
    IGNORE_FILE = "ignore file"
    IGNORE_FIELD = "ignore field"


class Exclusion(NamedTuple):
    """`path` is the link, or the file of patterns."""

    cause: Cause
    path: str = ""


class Artifact(NamedTuple):
    """What a source packs of the directory `root`.

    `ignore` and `sparse` are its `ignore` and `sparseCheckout`. Other repositories fill the
    directories in `included`. Without `is_from_git`, it is packed by a script that we do not see.
    """

    root: str
    ignore: tuple[str, ...] = ()
    sparse: tuple[str, ...] = ()
    included: tuple[str, ...] = ()
    is_from_git: bool = True

    def includes(self, path: str) -> bool:
        return any(is_within(path, directory) for directory in self.included)


def artifact_of(root: str, kind: str, source: Resource | None) -> Artifact:
    spec = find(source.node, "spec") if source else None
    places = (
        text_at(entry, "toPath") or text_at(entry, "repository", "name")
        for entry in records_at(spec, "include")
    )
    return Artifact(
        root,
        _pattern_lines(text_at(spec, "ignore")),
        tuple(join(root, entry.text.lstrip("/")) for entry in scalars_at(spec, "sparseCheckout")),
        tuple(join(root, place.lstrip("/")) for place in places if place),
        kind == "GitRepository",
    )


def exclusion_of(workspace: Workspace, artifact: Artifact, path: str) -> Exclusion | None:
    """Why the artifact lacks a file or directory that the work tree has. `path` may have links."""
    if path == artifact.root or not is_within(path, artifact.root) or artifact.includes(path):
        return None
    return _exclusion_of(workspace, artifact, path)


@memoised
def _exclusion_of(workspace: Workspace, artifact: Artifact, path: str) -> Exclusion | None:
    kind, real = resolve(workspace, path)
    if real != path:
        way = way_down(artifact.root, path)
        return Exclusion(Cause.LINK, next(s for s in way if resolve(workspace, s).path != s))
    directory, is_directory = os.path.dirname(path), kind is Kind.DIRECTORY
    rules = _git_rules(workspace, directory)
    if rules.top and rules.ignores(workspace, path, is_directory):
        return Exclusion(Cause.GIT_IGNORED)
    # The checkout compares text, so `apps` also takes `apps-old`.
    is_near = (path.startswith(kept) or is_within(kept, path) for kept in artifact.sparse)
    if artifact.sparse and not any(is_near):
        return Exclusion(Cause.SPARSE)
    for patterns, exclusion in reversed(_patterns_for(workspace, artifact, directory)):
        if (is_ignored := _ignores(patterns, path, is_directory)) is not None:
            return exclusion if is_ignored else None
    if _ignores(Patterns.of(artifact.root, _GITS_OWN), path, is_directory):
        return Exclusion(Cause.DEFAULT)
    if _ignores(Patterns.of(artifact.root, _DEFAULTS), path, is_directory):
        has_patterns = artifact.ignore or _has_ignore_file(workspace, artifact.root)
        return None if has_patterns else Exclusion(Cause.DEFAULT)
    return None


@memoised
def _git_rules(workspace: Workspace, directory: str) -> GitRules:
    return rules_in(workspace, directory)


@memoised
def _patterns_for(
    workspace: Workspace, artifact: Artifact, directory: str
) -> list[tuple[Patterns, Exclusion]]:
    """The later ones win."""
    found = [
        (Patterns.of(above, lines), Exclusion(Cause.IGNORE_FILE, os.path.join(above, IGNORE_FILE)))
        for above in way_down(artifact.root, directory)
        if (lines := _ignore_file_in(workspace, above))
    ]
    if artifact.ignore:
        found.append((Patterns.of(artifact.root, artifact.ignore), Exclusion(Cause.IGNORE_FIELD)))
    return found


def _ignores(patterns: Patterns, path: str, is_directory: bool) -> bool | None:
    """Unlike in git, a later pattern can bring back a file of an ignored directory."""
    way = way_down(patterns.directory, path)[1:]
    matches = [m for step in way if (m := patterns.last_match(step, is_directory or step != path))]
    return max(matches).ignores if matches else None


def _ignore_file_in(workspace: Workspace, directory: str) -> tuple[str, ...]:
    path = os.path.join(directory, IGNORE_FILE)
    text = content(workspace, path) if resolve(workspace, path) == (Kind.FILE, path) else ""
    return _pattern_lines(text) if isinstance(text, str) else ()


def _pattern_lines(text: str) -> tuple[str, ...]:
    return tuple(line for line in text.splitlines() if line.strip() and not line.startswith("#"))


@firewall
def _has_ignore_file(workspace: Workspace, root: str) -> bool:
    """One pattern anywhere turns the defaults off everywhere."""
    pending = [root]
    for directory in pending:
        below = _without_ignore_file(workspace, directory)
        if below is None:
            return True
        pending += below
    return False


@firewall
def _without_ignore_file(workspace: Workspace, directory: str) -> list[str] | None:
    """The directories in one that has none."""
    names = listing(workspace, directory)
    if IGNORE_FILE in names and _ignore_file_in(workspace, directory):
        return None
    rules = _git_rules(workspace, directory)
    below = (os.path.join(directory, n) for n in names if names[n] and n not in NEVER_WALKED)
    return [path for path in below if not rules.ignores(workspace, path, True)]


@memoised
def may_patch_ignore(workspace: Workspace, project: Project) -> bool:
    """Whether a patch sets a source's `ignore`, as one of a FluxInstance does out of our sight."""
    files = searched_files(workspace, project)
    return any(summary(workspace, path, _patches_ignore) for path in files)


def _patches_ignore(text: str) -> bool:
    is_near = "GitRepository" in text and "patch:" in text
    return is_near and _SETS_IGNORE.search(text) is not None
