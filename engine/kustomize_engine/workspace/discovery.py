"""Walks a project's folders, leaving out what git ignores or the settings exclude."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from kustomize_engine.workspace.boundary import MARKERS, boundary_of
from kustomize_engine.workspace.files import (
    Kind,
    Workspace,
    irregular_names,
    listing,
    resolve,
    why_unlistable,
)
from kustomize_engine.workspace.ignores import GITIGNORE, GitRules, Patterns, rules_in
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import way_down

NEVER_WALKED = frozenset((".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__"))
_IN_ANY_CASE = frozenset(name.lower() for name in FILE_NAMES)


class Reason(Enum):
    EXCLUDED = "excluded"
    IGNORED = "ignored"
    UNREADABLE = "unreadable"
    LINKED = "linked"
    MISNAMED = "misnamed"


class PassedOver(NamedTuple):
    """A directory that was not entered, or a kustomization file that does not count."""

    path: str
    reason: Reason


class FileTree(NamedTuple):
    """The directories that have a kustomization, and the other YAML files, in order.

    `nested` are the directories that start a project of their own, where the walk stops.
    """

    kustomizations: tuple[str, ...]
    yaml_files: tuple[str, ...]
    nested: tuple[str, ...]
    passed_over: tuple[PassedOver, ...]
    json_files: tuple[str, ...] = ()


@dataclass(slots=True)
class _Folder:
    """One directory's part of a `FileTree`. `below` are those to enter, each with its rules."""

    path: str
    has_kustomization: bool = False
    is_nested: bool = False
    yaml_files: list[str] = field(default_factory=list)
    json_files: list[str] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    below: list[tuple[str, GitRules | None]] = field(default_factory=list)


@firewall
def tree_of(workspace: Workspace, root: str, exclude: tuple[str, ...]) -> FileTree:
    return _walk(workspace, root, exclude, _rules_at(workspace, root))


@firewall
def kustomizations_in_few(
    workspace: Workspace, top: str, exclude: Patterns, most: int
) -> tuple[str, ...] | None:
    """Those under a directory, nested projects too. None if it has over `most` directories.

    It costs no more than those few, however large the tree is.
    """
    found: list[str] = []
    pending: list[tuple[str, GitRules | None, Patterns]]
    pending = [(top, _rules_at(workspace, top), exclude)]
    for directory, rules, patterns in pending:
        folder = _folder(workspace, patterns, directory, rules)
        if folder.is_nested:
            pending.append((directory, _rules_at(workspace, directory), Patterns.of(directory, ())))
        pending += ((path, inner, patterns) for path, inner in folder.below[:most])
        found += [directory] * folder.has_kustomization
        if len(pending) > most:
            return None
    return tuple(sorted(found))


def _rules_at(workspace: Workspace, root: str) -> GitRules:
    rules = rules_in(workspace, root)
    if rules.is_matched and not rules.tracks(workspace, root):
        # It was asked for although git ignores it.
        return GitRules().with_gitignore(workspace, root)
    return rules


@firewall
def whole_tree(workspace: Workspace, directory: str) -> FileTree:
    """Also with what is ignored or excluded, and with nested projects."""
    return _walk(workspace, directory, (), None)


def is_walked(workspace: Workspace, root: str, exclude: tuple[str, ...], directory: str) -> bool:
    way = set(way_down(root, directory)[1:])
    if not way or not NEVER_WALKED.isdisjoint(map(os.path.basename, way)):
        return not way
    return way.isdisjoint(path for path, _ in tree_of(workspace, root, exclude).passed_over)


def is_excluded(path: str, root: str, exclude: tuple[str, ...]) -> bool:
    if not exclude:
        return False
    patterns = Patterns.of(root, exclude)
    return any(patterns.ignores(step, step != path) for step in way_down(root, path)[1:])


def _walk(
    workspace: Workspace, root: str, exclude: tuple[str, ...], rules: GitRules | None
) -> FileTree:
    """Without rules, it leaves nothing out."""
    patterns = Patterns.of(root, exclude)
    pending, folders = [(root, rules)], []
    for directory, rules_there in pending:
        folders.append(_folder(workspace, patterns, directory, rules_there))
        pending += folders[-1].below
    return FileTree(
        tuple(sorted(folder.path for folder in folders if folder.has_kustomization)),
        tuple(sorted(path for folder in folders for path in folder.yaml_files)),
        tuple(sorted(folder.path for folder in folders if folder.is_nested)),
        tuple(sorted((p for folder in folders for p in folder.passed_over), key=lambda p: p.path)),
        tuple(sorted(path for folder in folders for path in folder.json_files)),
    )


@firewall
def _folder(
    workspace: Workspace, exclude: Patterns, directory: str, rules: GitRules | None
) -> _Folder:
    """So a change costs one directory, and a walk that is interrupted loses nothing."""
    visit = _Visit(workspace, exclude, directory)
    visit.run(rules)
    return visit.found


class _Visit:
    """`exclude` starts from the root of the walk."""

    def __init__(self, workspace: Workspace, exclude: Patterns, directory: str) -> None:
        self.found = _Folder(directory)
        self._workspace = workspace
        self._root = exclude.directory
        self._exclude = exclude

    def run(self, rules: GitRules | None) -> None:
        found, directory = self.found, self.found.path
        names = listing(self._workspace, directory)
        if why_unlistable(self._workspace, directory):
            found.passed_over.append(PassedOver(directory, Reason.UNREADABLE))
        if rules and directory != self._root:
            found.is_nested = not names.keys().isdisjoint(MARKERS)
            if found.is_nested:
                return
            if GITIGNORE in names:
                rules = rules.with_gitignore(self._workspace, directory)
        irregular = irregular_names(self._workspace, directory)
        prefix = os.path.join(directory, "")
        for name, is_directory in names.items():
            is_wanted = name.endswith((".yaml", ".yml", ".json")) or name.lower() in _IN_ANY_CASE
            if name in NEVER_WALKED or not (is_directory or is_wanted or name in irregular):
                continue
            path = prefix + name
            if is_directory:
                if not self._leaves_out(path, rules, is_directory=True, is_told=True):
                    is_matched = rules and rules.matches(path, True)
                    inner = rules._replace(is_matched=True) if rules and is_matched else rules
                    found.below.append((path, inner))
            elif name in irregular and resolve(self._workspace, path).kind is Kind.DIRECTORY:
                if not self._leaves_out(path, rules, is_directory=False, is_told=True):
                    found.passed_over.append(PassedOver(path, Reason.LINKED))
            elif is_wanted:
                self._file(path, name, rules, is_regular=name not in irregular)

    def _file(self, path: str, name: str, rules: GitRules | None, *, is_regular: bool) -> None:
        if name in FILE_NAMES:
            # The root's own was asked for, whatever git thinks of it.
            own_rules = None if self.found.path == self._root else rules
            if not self._leaves_out(path, own_rules, is_directory=False, is_told=True):
                self.found.has_kustomization = True
        elif not self._leaves_out(path, rules, is_directory=False, is_told=False):
            if name.lower() in _IN_ANY_CASE:
                self.found.passed_over.append(PassedOver(path, Reason.MISNAMED))
            if name.endswith((".yaml", ".yml")) and (is_regular or self._leads_to_own_file(path)):
                self.found.yaml_files.append(path)
            elif name.endswith(".json") and is_regular:
                self.found.json_files.append(path)

    def _leads_to_own_file(self, link: str) -> bool:
        kind, path = resolve(self._workspace, link)
        return kind is Kind.FILE and boundary_of(self._workspace, self._root).holds(path)

    def _leaves_out(
        self, path: str, rules: GitRules | None, *, is_directory: bool, is_told: bool
    ) -> bool:
        if self._exclude.ignores(path, is_directory):
            reason = Reason.EXCLUDED
        elif rules and rules.ignores(self._workspace, path, is_directory):
            reason = Reason.IGNORED
        else:
            return False
        if is_told:
            self.found.passed_over.append(PassedOver(path, reason))
        return True
