"""The directories and files of the repository that a set's patterns match."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.model.options import Context
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import argo_address
from kustomize_engine.project.gitops.application_sets.globbing import has_new_globbing
from kustomize_engine.project.gitops.branches import follows_work_tree
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import Node
from kustomize_engine.yaml.parse.documents import Document

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project


class Repository(NamedTuple):
    """As seen from the `file` that declares a set."""

    workspace: Workspace
    project: Project
    file: str

    def checkout(self, source: Node, path: str) -> str | None:
        """None if a source or a git generator names another repository."""
        return checkout_of(self.workspace, self.project, argo_address(source, path), self.file)

    def is_work_tree(self, source: Node, root: str) -> bool:
        """Whether a source or a git generator reads the revision that lies in `root`."""
        return follows_work_tree(self.workspace, argo_address(source), root)

    def directories(self, root: str, pattern: str) -> list[str]:
        """Here `*` stays within one name. Hidden directories are skipped."""
        found = [""]
        for segment in pattern.split("/"):
            found = [
                posixpath.join(parent, name)
                for parent in found
                for name in _subdirectories(self.workspace, join(root, parent))
                if not name.startswith(".") and globs.matches(segment, name)
            ]
        return [path for path in found if not is_ignored_by_git(self.workspace, join(root, path))]

    def files(self, root: str, pattern: str) -> list[str]:
        context = Context(self.project.entry_point(root).options)
        is_new = has_new_globbing(self.workspace, self.project)
        found = _matching_files(self.workspace, root, posixpath.normpath(pattern), is_new)
        return [path for path in found if may_read(self.workspace, context, join(root, path))]

    def document(self, root: str, path: str) -> Document | None:
        return first_document(documents(self.workspace, join(root, path)))


@firewall
def _subdirectories(workspace: Workspace, directory: str) -> list[str]:
    return [name for name, is_directory in listing(workspace, directory).items() if is_directory]


@firewall
def _matching_files(workspace: Workspace, root: str, pattern: str, is_new: bool) -> list[str]:
    """The old globbing is that of `git ls-files`, where `*` also matches a slash."""
    glob = pattern.replace("[!", "[^")

    def is_matched(path: str) -> bool:
        if is_new:
            return globs.matches_deeply(glob, path)
        is_named = path == pattern or path.startswith(f"{pattern}/")
        return is_named or globs.matches(glob, path, across_slashes=True)

    def below(directory: str, fixed: list[str]) -> Iterator[str]:
        for name, is_directory in listing(workspace, join(root, directory)).items():
            path = posixpath.join(directory, name)
            if name == ".git" or (fixed and name != fixed[0]):
                continue
            fits = is_directory or is_matched(path)
            if fits and not is_ignored_by_git(workspace, os.path.join(root, path)):
                yield from below(path, fixed[1:]) if is_directory else [path]

    segments = pattern.split("/")
    wild = (at for at, segment in enumerate(segments) if not set(segment).isdisjoint("*?[{\\"))
    return list(below("", segments[: next(wild, len(segments))]))
