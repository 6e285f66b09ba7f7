"""Finds the edit that causes a change to an object, as a place in today's files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from kustomize_engine.analysis.changes.change_set import ChangeSet, ObjectChange
from kustomize_engine.analysis.changes.lines import Hunk, hunks_in
from kustomize_engine.analysis.changes.owners import Owner
from kustomize_engine.analysis.outcomes import dropped_in
from kustomize_engine.analysis.pairing import Difference, changes
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Instruction, Loaded
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.flux.artifact import IGNORE_FILE
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.files import Kind, resolve
from kustomize_engine.workspace.parsing import plain_source, start_of
from kustomize_engine.workspace.paths import Paths, is_within
from kustomize_engine.yaml.nodes import Node, Path, Scalar, find, walk
from kustomize_engine.yaml.parse.documents import EmbeddedSource
from kustomize_engine.yaml.spans import Source, Span
from kustomize_engine.yaml.step_kinds import StepKind

_IDENTIFYING = (("metadata", "name"), ("metadata", "namespace"))
# No entry asks for these.
_FINAL_PASSES = (StepKind.HASH, StepKind.NAME_REFERENCE, StepKind.VARIABLES, StepKind.CLEANUP)


def cause_of(found: ChangeSet, change: ObjectChange, path: Path = ()) -> Span:
    """The edit behind the differences at or under `path`, or behind a creation or deletion.

    It may be a label in an overlay, the entry that brings in a component, or what renames the
    object. Removed text is marked on the key that held it. Only where an entry point is gone with
    all that named it does the place lie in a file that is not there any more.
    """
    return next(_Edits(found).causes(change, path), None) or _fallback(found, change, path)


class _Edits:
    def __init__(self, found: ChangeSet) -> None:
        self._found = found
        self._workspace, self._past = found.workspace, found.past

    def causes(self, change: ObjectChange, path: Path) -> Iterator[Span]:
        """The likeliest first."""
        later = change.successor or change
        old, new = change.old, later.new
        old_owner, new_owner = change.old_owner, later.new_owner or self._found.owners.new
        before, after = (owner.build if owner else None for owner in (old_owner, new_owner))
        if old and new:
            wanted = _IDENTIFYING if change.successor else (path,)
            fields = [d for d in changes(old.node, new.node) if any(_meet(d, p) for p in wanted)]
            fields = [_narrowed(field, path) for field in fields]
            was = [span for field in fields for span in _writers(field.old)]
            now = [span for field in fields for span in _writers(field.new)]
            now += (span for field in fields for span in _named_objects(after, new, field.path))
        else:
            was, now = [old.span] if old else [], [new.span] if new else []
            now += _deleting_steps(after, old)
        yield from self._among(was, now)
        was, now = was + _steps(old), now + _steps(new)
        yield from self._among(_ways_to(before, was), _ways_to(after, now))
        yield from self._among(was, now)
        yield from self._among(_declaring(old_owner), _declaring(new_owner))
        files = [file for build in (after, before) if build for file in sorted(build.files)]
        if old and not new:
            above = sorted(Paths([os.path.dirname(old.span.path)]).with_parents(), reverse=True)
            top = self._past.commit.work_tree
            files += (os.path.join(one, IGNORE_FILE) for one in above if is_within(one, top))
        for file in files:
            if hunks := self._hunks(file):
                yield self._place_of(file, hunks[0], hunks[0].old.start)

    def _among(self, old: Iterable[Span], new: Iterable[Span]) -> Iterator[Span]:
        for span in new:
            hunks = self._hunks(span.path)
            lines = _lines(span) if hunks else range(0)
            for line in _overlaps(lines, (hunk.new for hunk in hunks)):
                yield span if len(lines) == 1 else self._line(span.path, line)
        for span in old:
            hunks = self._hunks(span.path)
            lines = self._old_lines(span) if hunks else range(0)
            for hunk in hunks:
                for line in _overlaps(lines, [hunk.old]):
                    yield self._place_of(span.path, hunk, line)

    def _hunks(self, path: str) -> list[Hunk]:
        """None in a file that nobody could open and edit."""
        is_there = path and not is_cached(path) and resolve(self._workspace, path).kind is Kind.FILE
        return hunks_in(self._workspace, self._past, path) if is_there else []

    def _old_lines(self, span: Span) -> range:
        """A document that both sides share has today's line, which an edit above it has moved."""
        source, whole = span.source, plain_source(self._past, span.path)
        while isinstance(source, EmbeddedSource):
            source = source.host.source
        at = whole.text.find(source.text)
        shift = whole.position(at).line - source.first_line if at >= 0 else 0
        lines = _lines(span)
        return range(lines.start + shift, lines.stop + shift)

    def _place_of(self, path: str, hunk: Hunk, old_line: int) -> Span:
        if hunk.new:
            return self._line(path, hunk.new[min(old_line - hunk.old.start, len(hunk.new) - 1)])
        source = plain_source(self._workspace, path)
        depth = _depth(plain_source(self._past, path).line(hunk.old.start))
        above = [at for at in reversed(range(hunk.new.start)) if _has_content(source, at)]
        below = (
            n for n in range(hunk.new.start, len(source.line_starts)) if _has_content(source, n)
        )
        holders = (at for at in above if _depth(source.line(at)) < depth)
        return self._line(path, next(chain(holders, below, above), 0))

    def _line(self, path: str, number: int) -> Span:
        source = plain_source(self._workspace, path)
        text, start = source.line(number), source.line_starts[number]
        return Span(source, start + len(text) - len(text.lstrip()), start + len(text))


def _fallback(found: ChangeSet, change: ObjectChange, path: Path) -> Span:
    if change.new and not is_cached(
        (span := (find(change.new.node, *path) or change.new).span).path
    ):
        return span
    owner = found.owners.latest
    entry_points = [owner.entry_point]
    if isinstance(owner.entry_point, Deployment):
        entry_points += (up for up in owner.entry_point.holders() if isinstance(up, EntryPoint))
    for entry_point in entry_points:
        span = entry_point.span(found.workspace)
        if resolve(found.workspace, span.path).kind is Kind.FILE:
            return span
    return start_of(owner.entry_point.span(owner.workspace).path)


def _meet(field: Difference, path: Path) -> bool:
    return field.path[: len(path)] == path[: len(field.path)]


def _narrowed(field: Difference, path: Path) -> Difference:
    """To the part at `path`, where a whole map around it is new or gone."""
    old, new = (find(side, *path[len(field.path) :]) for side in (field.old, field.new))
    return Difference(path, old, new) if len(path) > len(field.path) and (old or new) else field


def _writers(node: Node | None) -> Iterator[Span]:
    """The text of each value, and then that of the steps and earlier values behind it."""
    pending = [one for _, one in walk(node)] if node else []
    seen = set(pending)
    for one in pending:
        if isinstance(one, Scalar):
            yield one.span
        if one.write:
            if one.write.step.kind not in _FINAL_PASSES:
                yield one.write.step.span
            behind = [n for n in (one.write.copied, one.write.replaced) if n and n not in seen]
            seen.update(behind)
            pending += behind


def _named_objects(build: Build | None, resource: Resource, path: Path) -> Iterator[Span]:
    """A name with a hash changes with the content of its object."""
    for reference in build.references if build else ():
        is_own = reference.referrer.first is resource.first and reference.path == path
        if is_own and reference.chosen:
            yield from _writers(reference.chosen.node)


def _deleting_steps(build: Build | None, old: Resource | None) -> Iterator[Span]:
    for first, outcomes in dropped_in(build).items() if build and old else ():
        if old and first.key == old.first.key:
            for step in filter(None, (outcome.dropped_by for outcome in outcomes)):
                yield from (step.span, step.whole.entry.span)
            yield first.node.span


def _steps(resource: Resource | None) -> list[Span]:
    """The whole entries that acted on an object, with their targets and options."""
    steps = (version.step for version in resource.versions()) if resource else ()
    written = (step for step in steps if step and step.kind not in _FINAL_PASSES)
    return [step.whole.entry.span for step in written if isinstance(step, Instruction)]


def _ways_to(build: Build | None, spans: list[Span]) -> Iterator[Span]:
    """The entries through which a build comes to the files of some places, nearest first."""
    layers = build.layers if build else []
    pending = list(dict.fromkeys(span.path for span in spans))
    for path in pending:
        for layer in layers:
            entries = [fact.entry for fact in layer.facts_of(Loaded) if fact.path == path]
            included = (one for one in layer.inclusions if one.layer)
            entries += (i.entry for i in included if i.layer and i.layer.kustomization.path == path)
            yield from (entry.span for entry in entries)
            if entries and layer.kustomization.path not in pending:
                pending.append(layer.kustomization.path)


def _declaring(owner: Owner | None) -> Iterator[Span]:
    """What makes Flux or Argo CD deploy it, and then its holders."""
    entry_point: object = owner.entry_point if owner else None
    while owner and isinstance(entry_point, Deployment):
        holder = entry_point.holder
        if declaration := entry_point.declaration(owner.workspace):
            own = [declaration.resource.span, *_writers(find(declaration.node, "spec"))]
            yield from own
            if isinstance(holder, EntryPoint):
                yield from _ways_to(build_of(owner.workspace, holder), own)
        entry_point = holder


def _lines(span: Span) -> range:
    _, start, end = span.locate()
    return range(start.line, max(end.line + (end.column > 0), start.line + 1))


def _overlaps(lines: range, edited: Iterable[range]) -> Iterator[int]:
    for other in edited:
        if (first := max(lines.start, other.start)) < min(lines.stop, other.stop):
            yield first


def _depth(line: str) -> int:
    """A list's items may stand level with its key."""
    return len(line) - len(line.lstrip()) + line.lstrip().startswith("- ")


def _has_content(source: Source, line: int) -> bool:
    text = source.line(line).strip()
    return bool(text) and not text.startswith(("#", "---"))
