"""What a diff cannot show, because it could not be rendered, and whether its inputs changed."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from collections.abc import Sequence as Items
from typing import NamedTuple

from kustomize_engine.analysis.pairing import pair_up
from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.wording import file_label
from kustomize_engine.ide.preview import fails, line_label
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import EntryRole, Loaded
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import Inputs, Problem, Unknown
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.nodes import PLAIN, Node, Path, Scalar, text_at, walk
from kustomize_engine.yaml.spans import Span

MOST_NAMES = 8


class Note(NamedTuple):
    """With `hides_change`, something changed whose effect the diff does not show.

    `versions` are the old and the new one of a chart whose version changed.
    """

    text: str
    span: Span | None = None
    hides_change: bool = False
    versions: tuple[str, ...] = ()


class UnrenderedPart(NamedTuple):
    """A part that gave no objects. `files` has a digest of each file that it would read."""

    problem: Problem
    file: str
    place: str
    subject: str
    settings: frozenset[tuple[Path, str]]
    files: frozenset[tuple[str, str]]


class Gaps(NamedTuple):
    """Files go by their labels. `instructions` has a digest of each that may act on the `parts`.

    `failure` is the first reason why a build fails.
    """

    parts: Items[UnrenderedPart] = ()
    instructions: frozenset[tuple[str, str]] = frozenset()
    failure: Note | None = None
    notes: Items[Note] = ()


def gaps_in(workspace: Workspace, root: str, builds: Items[Build]) -> Gaps:
    problems = list(dict.fromkeys(problem for build in builds for problem in build.problems))
    if not problems:
        return Gaps()
    # A problem within a remote base is told again at the entry that names the base.
    own = [problem for problem in problems if not is_cached(problem.span.path)]
    parts = [
        _left_out(workspace, root, problem)
        for problem in own
        if isinstance(problem, Unknown) or isinstance(problem.detail, Inputs)
    ]
    errors = (problem for problem in own if not isinstance(problem, Unknown))
    failure = next((Note(f"{line_label(p, root)}: {p.message}", p.span) for p in errors), None)
    paths = {path for build in builds for path in _instructions(build) if not is_cached(path)}
    return Gaps(parts, _digests(workspace, root, paths), failure)


def _instructions(build: Build) -> Iterator[str]:
    if fails(build):
        yield from build.files
    for layer in build.layers:
        if not layer.is_complete:
            yield layer.kustomization.path
            yield from (
                f.path
                for f in layer.facts_of(Loaded)
                if f.path and f.role is not EntryRole.RESOURCE
            )
            yield from (path for resource in layer.borrowed for path in resource.files)


def _left_out(workspace: Workspace, root: str, problem: Problem) -> UnrenderedPart:
    inputs = problem.detail if isinstance(problem.detail, Inputs) else Inputs("", None)
    files = _files_under(workspace, git_top(workspace, root) or root, inputs.paths)
    return UnrenderedPart(
        problem,
        file_label(problem.span.path, root),
        line_label(problem, root),
        inputs.subject,
        frozenset(_settings(inputs.config)),
        _digests(workspace, root, files),
    )


def _settings(config: Node | None) -> Iterator[tuple[Path, str]]:
    for path, node in walk(config) if config else ():
        if isinstance(node, Scalar):
            yield path, node.text if node.style == PLAIN or not path else repr(node.text)
        else:
            yield path, type(node).__name__


@memoised
def _files_under(workspace: Workspace, repository: str, paths: tuple[str, ...]) -> set[str]:
    """With a chart come the local charts that it depends on."""
    files: set[str] = set()
    seen: set[str] = set()
    pending = list(paths)
    while pending:
        kind, path = resolve(workspace, pending.pop())
        if path in seen or not is_within(path, repository) or os.path.basename(path) == ".git":
            continue
        seen.add(path)
        if kind is Kind.DIRECTORY:
            pending += (os.path.join(path, name) for name in listing(workspace, path))
        elif kind is Kind.FILE:
            files.add(path)
            if os.path.basename(path) == "Chart.yaml":
                pending += _local_dependencies(workspace, path)
    return files


def _local_dependencies(workspace: Workspace, chart: str) -> Iterator[str]:
    for document in documents(workspace, chart):
        for dependency in records_at(document.root, "dependencies"):
            if (url := text_at(dependency, "repository")).startswith("file://"):
                yield join(os.path.dirname(chart), url.removeprefix("file://"))


def _digests(workspace: Workspace, root: str, paths: Iterable[str]) -> frozenset[tuple[str, str]]:
    return frozenset((file_label(p, root), summary(workspace, p, _digest)) for p in paths)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


_LIKENESSES: tuple[Callable[[UnrenderedPart], Hashable], ...] = (
    lambda part: (part.subject or part.problem.message, part.settings, part.files),
    lambda part: part.subject and (part.subject, part.file),
    lambda part: part.subject,
    lambda part: part.subject and (part.subject.partition("?")[0], part.file),
)


def gap_notes(left: Gaps, right: Gaps) -> list[Note]:
    """Those that hide a change come first."""
    earlier = pair_up(right.parts, left.parts, _LIKENESSES)
    paired = set(earlier.values())
    pairs: list[tuple[UnrenderedPart | None, UnrenderedPart | None]] = [
        (left.parts[earlier[at]] if at in earlier else None, part)
        for at, part in enumerate(right.parts)
    ]
    pairs += [(part, None) for at, part in enumerate(left.parts) if at not in paired]
    notes, named = [*left.notes], set()
    for old, new in pairs:
        notes.append(_note(old, new))
        if notes[-1].hides_change:
            for part in filter(None, (old, new)):
                named |= {part.file, *dict(part.files)}
    old_digests = dict(left.instructions)
    changed = sorted(
        file
        for file, digest in right.instructions
        if old_digests.get(file, digest) != digest and file not in named
    )
    if left.failure and right.failure:
        text = "This build fails on both sides, so only a part of it is compared"
        notes.append(Note(f"{text}: {right.failure.text}", right.failure.span, bool(changed)))
    if changed:
        text = "changed, and any effect on what could not be rendered is not shown"
        notes.append(Note(f"{listed(changed, MOST_NAMES)} {text}", None, True))
    return sorted(dict.fromkeys(notes), key=lambda note: not note.hides_change)


def _note(old: UnrenderedPart | None, new: UnrenderedPart | None) -> Note:
    part = new or old
    assert part is not None
    hides_change = True
    if not part.subject:
        opening, hides_change = "", not (old and new)
    elif old is None:
        opening = f"Added or changed: {part.subject}. "
    elif new is None:
        opening = f"Removed or changed: {part.subject}. "
    elif old.subject != new.subject:
        opening = f"{old.subject} changed to {new.subject}. "
    elif changes := _changes(old, new):
        opening = f"The inputs of {part.subject} changed: {listed(changes, MOST_NAMES)}. "
    else:
        opening, hides_change = f"The inputs of {part.subject} are the same. ", False
    text = f"{part.place}: {opening}{part.problem.message}"
    return Note(text, part.problem.span, hides_change, _versions(old, new) if old and new else ())


def _versions(old: UnrenderedPart, new: UnrenderedPart) -> tuple[str, ...]:
    if not isinstance(new.problem, Unknown) or new.problem.omission is not Omission.CHART:
        return ()
    was, now = (dict(part.settings).get(("version",), "").strip("'") for part in (old, new))
    return (was, now) if was and now and was != now else ()


def _changes(old: UnrenderedPart, new: UnrenderedPart) -> list[str]:
    """Keys and files, and never a value, which may be secret."""
    keys = {str(path[0]) if path else "its address" for path, _ in old.settings ^ new.settings}
    return [*sorted(keys), *sorted({file for file, _ in old.files ^ new.files})]
