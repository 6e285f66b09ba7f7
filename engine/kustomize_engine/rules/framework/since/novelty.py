"""Checks what a change reaches on both sides, and keeps the findings that the change brings."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from kustomize_engine.analysis.changes.lines import hunks_in, line_now
from kustomize_engine.analysis.changes.owners import Owner, OwnerPair, owner_pairs
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.rules.framework.diagnostics import Diagnostic, merge_reports
from kustomize_engine.rules.framework.report import Report, project_report, report_of
from kustomize_engine.rules.framework.since.matching import new_among
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.files import Workspace

_Reports = dict[EntryPoint, Report]


class Novelty(NamedTuple):
    """`old` are today's findings that the revision has too."""

    new: list[Diagnostic]
    old: list[Diagnostic]


def novelty_of(past: Revision, project: Project, reached: Iterable[OwnerPair]) -> Novelty:
    """Of the findings in some entry points, and of those that hold for the whole project.

    A file with a new or loud finding is judged through all its users, as a check of everything
    would judge it. Old infos and hints are not worth building those.
    """
    present, earlier, pairs = past.original, past.earlier(project), []
    now: _Reports = {}
    for pair in reached:
        pairs.append(pair)
        now |= _reports([pair.new])
    then = _reports(pair.old for pair in pairs)
    exposed = _exposed_files(past, then, now)

    def judged(wholly: set[str]) -> Novelty:
        today = [
            found
            for found in _diagnostics(present, project, now, wholly)
            if found.location.path in exposed
            or not found.entry_points
            or not now.keys().isdisjoint(found.entry_points)
        ]
        before = _diagnostics(past, earlier, then, wholly) if today else []
        new = new_among(past, owner_pairs(present, past, project), today, before)
        ids = set(map(id, new))
        for found in new:
            found.severity, found.message = found.if_new or (found.severity, found.message)
        return Novelty(new, [found for found in today if id(found) not in ids])

    new, old = first = judged(exposed)
    doubted = {found.location.path for found in (*new, *(one for one in old if one.is_loud))}
    return first if doubted <= exposed else judged(doubted | exposed)


def _reports(owners: Iterable[Owner | None]) -> _Reports:
    return {owner.entry_point: report_of(*owner) for owner in owners if owner}


def _exposed_files(past: Revision, then: _Reports, now: _Reports) -> set[str]:
    """Those with text that no longer does its job here, which hid what other entry points say."""
    working = set().union(*(report.works for report in now.values()))
    lost = set().union(*(report.works for report in then.values())) - working
    files = {span.path for _, span in lost}
    lines = {(c, span.path, span.locate().start.line) for c, span in working if span.path in files}
    exposed = set()
    for code, span in lost:
        line = line_now(hunks_in(past.original, past, span.path), span.locate().start.line)
        if line is not None and (code, span.path, line) not in lines:
            exposed.add(span.path)
    return exposed


def _diagnostics(
    workspace: Workspace, project: Project, known: _Reports, wholly: set[str]
) -> list[Diagnostic]:
    """Of the `known` reports, and of all users of some files."""
    own = (os.path.join(project.root, SETTINGS_FILE), *project_report(workspace, project).findings)
    users: dict[str, _Reports] = {path: {} for path in own}
    for path in wholly:
        near = entry_points_near(workspace, project, path)
        users[path] = {one: report_of(workspace, project, one) for one in near}
    for entry_point, report in known.items():
        for path in report.paths:
            users.setdefault(path, {})[entry_point] = report
    merged = (merge_reports(workspace, project, p, users[p].items()) for p in sorted(users))
    return [found for some in merged for found in some]
