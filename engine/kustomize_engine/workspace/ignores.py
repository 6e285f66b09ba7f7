"""Patterns as in .gitignore, and which paths of a work tree git ignores."""

from __future__ import annotations

import codecs
import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from kustomize_engine.workspace.files import Entry, Kind, Workspace, git_file, resolve
from kustomize_engine.workspace.paths import way_down
from kustomize_engine.workspace.repository import git_config, git_top, is_tracked

GITIGNORE = ".gitignore"
_MATCHER_MEMORY = 64 * 2**20


class Match(NamedTuple):
    """A later line wins over an earlier one."""

    line: int
    ignores: bool


class Patterns(NamedTuple):
    """The text of one file of patterns, and the directory that they start from."""

    directory: str
    text: bytes
    ignores_case: bool = False

    @classmethod
    def of(cls, directory: str, lines: tuple[str, ...]) -> Patterns:
        return cls(directory, "\n".join(lines).encode(errors="replace"))

    def last_match(self, path: str, is_directory: bool) -> Match | None:
        """Of the path itself, whatever holds for the directories above it."""
        if not self.text:
            return None
        name = os.fsencode(path[len(self.directory) :].lstrip(os.sep).replace(os.sep, "/"))
        return _matcher(self.text, self.ignores_case)(name + b"/" * is_directory)

    def ignores(self, path: str, is_directory: bool) -> bool:
        match = self.last_match(path, is_directory)
        return match is not None and match.ignores


@lru_cache(maxsize=4096)
def _matcher(text: bytes, ignores_case: bool) -> Callable[[bytes], Match | None]:
    """RE2 tries all of dulwich's translations in one pass, and cannot be made to backtrack."""
    import re2
    from dulwich.ignore import read_ignore_patterns
    from dulwich.wildmatch import MalformedPattern, translate

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.case_sensitive, options.dot_nl, options.log_errors = not ignores_case, True, False
    options.max_mem = _MATCHER_MEMORY
    expressions, ignoring = re2.Set.FullMatchSet(options), []
    for line in read_ignore_patterns(BytesIO(text.removeprefix(codecs.BOM_UTF8))):
        pattern = line.removeprefix(b"!").removesuffix(b"/")
        start = b"" if b"/" in pattern else b"(?:.*/)?"
        end = b"/" if line.endswith(b"/") else b"/?"
        # A directory's name ends in a slash, which `dir/**` must not take for something inside.
        pattern = pattern.removeprefix(b"/") + b"/*" * (b"/" + pattern).endswith(b"/**")
        with suppress(MalformedPattern, re2.error):  # For git, too, it matches nothing.
            if pattern:
                expressions.Add(start + translate(pattern) + end)
                ignoring.append(not line.startswith(b"!"))
    try:
        expressions.Compile()
    except re2.error:  # Megabytes of patterns. Ignoring nothing hides nothing.
        return lambda name: None

    def last_match(name: bytes) -> Match | None:
        lines = expressions.Match(name)
        return Match(max(lines), ignoring[max(lines)]) if lines else None

    return last_match


class GitRules(NamedTuple):
    """What decides about the names in one directory. `top` is None outside a work tree.

    Once a pattern has matched a directory, none can bring back what lies in it.
    """

    top: str | None = None
    files: tuple[Patterns, ...] = ()
    ignores_case: bool = False
    is_matched: bool = False

    def matches(self, path: str, is_directory: bool) -> bool:
        if self.is_matched:
            return True
        for patterns in reversed(self.files):
            if match := patterns.last_match(path, is_directory):
                return match.ignores
        return False

    def tracks(self, workspace: Workspace, path: str) -> bool:
        return self.top is not None and is_tracked(workspace, self.top, path)

    def ignores(self, workspace: Workspace, path: str, is_directory: bool) -> bool:
        return self.matches(path, is_directory) and not self.tracks(workspace, path)

    def with_gitignore(self, workspace: Workspace, directory: str) -> GitRules:
        """git follows no link here."""
        path = os.path.join(directory, GITIGNORE)
        if self.is_matched or resolve(workspace, path) != Entry(Kind.FILE, path):
            return self
        own = Patterns(directory, git_file(workspace, path), self.ignores_case)
        return self._replace(files=(*self.files, own))


def rules_in(workspace: Workspace, directory: str) -> GitRules:
    top = git_top(workspace, directory)
    if top is None:
        return GitRules().with_gitignore(workspace, directory)
    config = git_config(workspace, top)
    texts = (git_file(workspace, path) for path in config.exclude_files)
    files = tuple(Patterns(top, text, config.ignores_case) for text in texts if text)
    rules = GitRules(top, files, config.ignores_case).with_gitignore(workspace, top)
    for below in way_down(top, directory)[1:]:
        rules = rules._replace(is_matched=rules.matches(below, True))
        rules = rules.with_gitignore(workspace, below)
    return rules


def is_ignored_by_git(workspace: Workspace, path: str) -> bool:
    """As `git check-ignore` says: not what git tracks, nor anything outside a work tree."""
    parent = os.path.dirname(path)
    if parent == path or git_top(workspace, parent) is None:
        return False
    is_directory = resolve(workspace, path) == Entry(Kind.DIRECTORY, path)
    return rules_in(workspace, parent).ignores(workspace, path, is_directory)
