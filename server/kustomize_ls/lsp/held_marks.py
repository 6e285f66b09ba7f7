"""Keeps a file's marks steady while helm or a plugin runs for a build that uses it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kustomize_engine.analysis.changes.lines import hunks_between, line_now
from kustomize_engine.model.build import Build
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.registry import codes_in
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Location, Source


class HeldMarks:
    """A pending build lacks objects, so it misses some findings and would make up others.

    `waiting` are the files whose marks are not final. No report need name them any more.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.waiting: set[str] = set()
        self._workspace = workspace
        self._shown: dict[str, tuple[Source, list[Diagnostic]]] = {}
        self._settled: set[EntryPoint] = set()

    def steady(
        self, path: str, entry_points: Iterable[EntryPoint], found: list[Diagnostic]
    ) -> list[Diagnostic]:
        builds = {each: build_of(self._workspace, each) for each in entry_points}
        pending = {each: build for each, build in builds.items() if build.pending}
        self._settled |= builds.keys() - pending
        if not pending:
            self.waiting.discard(path)
        if not pending and not found:
            self._shown.pop(path, None)
            return found
        source = plain_source(self._workspace, path)
        if pending:
            self.waiting.add(path)
            found = self._meanwhile(source, pending, found)
        self._shown[path] = source, found
        return found

    def _meanwhile(
        self, source: Source, pending: dict[EntryPoint, Build], found: list[Diagnostic]
    ) -> list[Diagnostic]:
        earlier, shown = self._shown.get(source.path, (source, []))
        if any(source.path in build.files for build in pending.values()):
            known = {(one.code, one.message) for one in shown}
            found = [one for one in found if _stands_alone(one) or (one.code, one.message) in known]
        marks = {(one.code, one.location): one for one in found}
        # Only the first run is noted at its entry. Later that would blink at each keystroke.
        for each in self._settled.intersection(pending):
            for note in pending[each].pending:
                marks.pop((note.code, note.span.locate()), None)
        held = [
            one
            for one in shown
            if not (one.is_local or one.is_omission or one.code == "yaml-syntax")
            and not pending.keys().isdisjoint(one.entry_points)
        ]
        marks |= {(one.code, one.location): one for one in moved_along(held, earlier, source)}
        return sorted(marks.values(), key=lambda one: (one.location, one.code))


def _stands_alone(found: Diagnostic) -> bool:
    """Whether it holds whatever other objects the build has."""
    is_certain = found.is_local or found.is_omission or bool(found.problems)
    return is_certain or found.code in codes_in("api_server")


def moved_along(found: list[Diagnostic], earlier: Source, now: Source) -> Iterator[Diagnostic]:
    """Those on lines that were not edited, where those lines are now."""
    hunks = hunks_between(earlier, now) if found else []
    for one in found:
        path, start, end = one.location
        if not hunks:
            yield one
        elif (line := line_now(hunks, start.line)) is not None:
            moved = (at._replace(line=at.line + line - start.line) for at in (start, end))
            yield replace(one, location=Location(path, *moved), fix=None)
