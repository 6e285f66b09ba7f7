"""A fix's edits, for a program that applies them itself."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kustomize_engine.analysis.masking import may_quote, redactor_of_file
from kustomize_engine.edits.plan import UnfitError
from kustomize_engine.edits.text import Edit
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.assessment import plan_of
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.tools.address import without_credentials
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Location, Position, Source


class PublishedEdit(NamedTuple):
    """`start` and `end` count the file's bytes, with its byte-order mark and line ends."""

    edit: Edit
    start: int
    end: int


def published_edits(
    workspace: Workspace, project: Project, found: Diagnostic
) -> list[PublishedEdit]:
    """By file, and then by place. Raises UnfitError where they cannot be applied, or be shown."""
    plan = plan_of(workspace, found)
    plan.texts(workspace, project)
    published: list[PublishedEdit] = []
    in_order = sorted(plan.edits, key=lambda edit: edit.location)
    for path, group in groupby(in_order, key=lambda edit: edit.location.path):
        edits = list(group)
        users = {*found.entry_points, *(user for user, _ in builds_using(workspace, project, path))}
        if _may_reveal(workspace, users, path, edits):
            raise UnfitError("they could show a Secret's value")
        if any(without_credentials(edit.text) != edit.text for edit in edits):
            raise UnfitError("they would show the credentials in a URL")
        published += _with_byte_ranges(plain_source(workspace, path), edits)
    return published


def _may_reveal(workspace: Workspace, users: set[EntryPoint], path: str, edits: list[Edit]) -> bool:
    """Text that a fix moves is known by the lines that it leaves, and a copy by its words."""
    secrets = [build_of(workspace, user).secrets for user in users]
    redactors = [one.redact for one in secrets] + [redactor_of_file(workspace, path).redact]
    if any(redact(text) != text for text in {edit.text for edit in edits} for redact in redactors):
        return True
    lines = {
        Position(line, 0)
        for _, start, end in (edit.location for edit in edits)
        if start != end
        for line in range(start.line, end.line + (end.column > 0))
    }
    return not all(may_quote(workspace, users, Location(path, at, at)) for at in lines)


def _with_byte_ranges(source: Source, edits: list[Edit]) -> Iterator[PublishedEdit]:
    """The edits are in order, so each part of the file is encoded once."""
    done = size = 0
    for edit in edits:
        ends = []
        for offset in map(source.offset, (edit.location.start, edit.location.end)):
            offset = len(source.text) if offset is None else offset
            size += len(source.text[done:offset].encode(errors="surrogateescape"))
            done = offset
            ends.append(size)
        yield PublishedEdit(edit, *ends)
