"""Keeps a file's marks steady while helm or a plugin runs for a build that uses it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kustomize_engine.analysis.changes.lines import hunks_between, line_now
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Location, Source


class HeldMarks:
    """A pending build cannot repeat all its findings. They stay until it can tell again."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shown: dict[str, tuple[Source, list[Diagnostic]]] = {}
        self._settled: set[EntryPoint] = set()

    def steady(
        self, path: str, entry_points: Iterable[EntryPoint], found: list[Diagnostic]
    ) -> list[Diagnostic]:
        builds = {each: build_of(self._workspace, each) for each in entry_points}
        pending = {each for each, build in builds.items() if build.pending}
        self._settled |= builds.keys() - pending
        if not pending and not found:
            self._shown.pop(path, None)
            return found
        source = plain_source(self._workspace, path)
        if pending:
            # Only the first run is noted at its entry. Later that would blink at each keystroke.
            notes = (note for each in pending & self._settled for note in builds[each].pending)
            hidden = {(note.code, note.span.locate()) for note in notes}
            marks = {(one.code, one.location): one for one in found}
            marks = {key: one for key, one in marks.items() if key not in hidden}
            marks |= {(one.code, one.location): one for one in self._held(source, pending)}
            found = sorted(marks.values(), key=lambda one: (one.location, one.code))
        self._shown[path] = source, found
        return found

    def _held(self, source: Source, pending: set[EntryPoint]) -> Iterator[Diagnostic]:
        earlier, shown = self._shown.get(source.path, (source, []))
        held = [
            one
            for one in shown
            if not (one.is_local or one.is_omission or one.code == "yaml-syntax")
            and not pending.isdisjoint(one.entry_points)
        ]
        return moved_along(held, earlier, source)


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
