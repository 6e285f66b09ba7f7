"""Tells which of today's findings a revision had too, however their text has moved."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from kustomize_engine.analysis.changes.lines import hunks_in, line_now
from kustomize_engine.analysis.changes.owners import OwnerPair
from kustomize_engine.analysis.pairing import pair_up
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.parsing import documents, plain_source
from kustomize_engine.workspace.paths import Paths
from kustomize_engine.yaml.nodes import text_at

# What follows the first sentence is advice, which depends on what else is around.
_ADVICE = re.compile(r"(?<=[^.])\. .*|\.$", re.S)
_PLACE = re.compile(r"\S*\.(?:ya?ml|json)(?::\d+)*\b|\blines? \d+")
_WORD = re.compile(r"[\w.-]+")
_LOUDNESS = {Severity.ERROR: 2, Severity.WARNING: 1}


def new_among(
    past: Revision, pairs: Iterable[OwnerPair], now: list[Diagnostic], then: list[Diagnostic]
) -> list[Diagnostic]:
    """Each old finding stands for one of today's, so a second instance of a mistake is new.

    So is one that has grown louder, and an error in an entry point that did not have it.
    """
    today = {old.entry_point: new.entry_point for old, new in pairs if old and new}
    unreadable = Paths(past.files.unknown)
    new = [_Instance(past, past.original, found, found.entry_points) for found in now]
    old = [
        _Instance(past, past, found, [today.get(one, one) for one in found.entry_points])
        for found in then
        if not unreadable.hold(found.location.path)
    ]
    earlier = pair_up(new, old, _LIKENESSES)
    return [
        one.found
        for at, one in enumerate(new)
        if at not in earlier or one.is_worse_than(old[earlier[at]])
    ]


class _Instance:
    """A finding of one `side`. Its `entry_points` are today's."""

    def __init__(
        self, past: Revision, side: Workspace, found: Diagnostic, entry_points: list[EntryPoint]
    ) -> None:
        self._past, self._side = past, side
        self.found, self.entry_points = found, frozenset(entry_points)
        self.path = found.location.path

    def is_worse_than(self, old: _Instance) -> bool:
        now, then = (_LOUDNESS.get(one.found.severity, 0) for one in (self, old))
        has_spread = not self.entry_points <= old.entry_points
        return now > then or (self.found.severity is Severity.ERROR and has_spread)

    @cached_property
    def line(self) -> tuple[str, int] | None:
        """Where its line is today, if it is."""
        line: int | None = self.found.location.start.line
        if self._side is self._past and line is not None:
            line = line_now(hunks_in(self._past.original, self._past, self.path), line)
        return None if line is None else (self.path, line)

    @cached_property
    def mistake(self) -> Hashable:
        """The rule, the marked text and what it says, apart from where things lie."""
        _, start, end = self.found.location
        text = plain_source(self._side, self.path).line(start.line)
        marked = text[start.column : end.column if end.line == start.line else None]
        return self.found.code, marked.strip(" '\""), self._claim

    @cached_property
    def _claim(self) -> str:
        return _PLACE.sub("", _ADVICE.sub("", self.found.message))

    @cached_property
    def nameless_claim(self) -> Hashable:
        """Without what a prefix, a namespace or a hash changes."""
        builds = [build_of(self._side, one) for one in self.found.entry_points]
        names = {part for build in builds for r in build.resources for part in r.key[3:]}
        return self.found.code, _WORD.sub(lambda m: "" if m[0] in names else m[0], self._claim)

    @cached_property
    def subject(self) -> tuple[str, str]:
        """The kind and name of the document that it lies in, if that is an object."""
        line = self.found.location.start.line
        is_yaml = self.path.endswith((".yaml", ".yml", ".json"))
        found = documents(self._side, self.path) if is_yaml else ()
        root = next((d.root for d in reversed(found) if d.source.first_line <= line), None)
        name = text_at(root, "metadata", "name")
        return text_at(root, "kind") if name else "", name

    @cached_property
    def is_in_moved_file(self) -> bool:
        other = self._past.original if self._side is self._past else self._past
        return resolve(other, self.path).kind is not Kind.FILE


_LIKENESSES: tuple[Callable[[_Instance], Hashable], ...] = (
    lambda one: one.line and (one.line, one.found.location.start.column, one.mistake),
    lambda one: one.line and (one.line, one.found.location.start.column, one.nameless_claim),
    lambda one: (one.path, one.subject, one.mistake),
    lambda one: one.entry_points and (one.entry_points, one.subject, one.mistake),
    lambda one: one.is_in_moved_file and (os.path.basename(one.path), one.subject, one.mistake),
    lambda one: one.is_in_moved_file and (one.subject, one.mistake),
)
