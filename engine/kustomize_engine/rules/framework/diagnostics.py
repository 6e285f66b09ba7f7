"""Judges in context: merges what the entry points that use a file say about it."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.edits.computed_text import is_computed
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering import Claim, lowered
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.rules.framework.report import Report, Verdict, project_report, report_of
from kustomize_engine.rules.framework.rule import Finding, Fix, Severity
from kustomize_engine.rules.framework.settings_report import settings_verdicts
from kustomize_engine.rules.framework.suppression import is_suppressed
from kustomize_engine.tools.address import without_credentials
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.discovery import is_excluded
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.spans import Location


@dataclass(slots=True)
class Diagnostic:
    """Valid until the next edit. `problems` has, by entry point, the failure that it stands for.

    `if_new` has the severity and the message that it takes where a change under review brings it.
    """

    code: str
    severity: Severity
    location: Location
    message: str
    related: tuple[Related, ...]
    fix: Fix | None
    is_local: bool
    cause: Hashable = None
    entry_points: list[EntryPoint] = field(default_factory=list)
    problems: dict[EntryPoint, Problem] = field(default_factory=dict)
    if_new: tuple[Severity, str] | None = None

    @property
    def is_loud(self) -> bool:
        return self.severity in (Severity.ERROR, Severity.WARNING)

    @property
    def is_omission(self) -> bool:
        """It says only what the coverage counts anyway, and the settings have not raised it."""
        rule = all_rules().get(self.code)
        return rule is not None and rule.tells_omission and not self.is_loud

    def message_in(self, project: Project) -> str:
        """With the entry points in which it holds, unless that goes without saying."""
        directories = {entry_point.id for entry_point in self.entry_points}
        if self.is_local or directories <= {os.path.dirname(self.location.path)}:
            return self.message
        labels = listed(sorted(map(project.label, self.entry_points)))
        return f"{self.message} (in {'the root' if labels == '.' else labels})"


def diagnostics_for(workspace: Workspace, project: Project, path: str) -> list[Diagnostic]:
    near = entry_points_near(workspace, project, path)
    return merge_reports(
        workspace, project, path, [(e, report_of(workspace, project, e)) for e in near]
    )


def diagnostics_of(
    workspace: Workspace, project: Project, chosen: Iterable[EntryPoint]
) -> list[Diagnostic]:
    """All that some entry points find, and what is wrong with the project itself, by file."""
    by_path: dict[str, dict[EntryPoint, Report]] = {os.path.join(project.root, SETTINGS_FILE): {}}
    by_path |= {path: {} for path in project_report(workspace, project).paths}
    for entry_point in chosen:
        report = report_of(workspace, project, entry_point)
        for path in report.paths:
            by_path.setdefault(path, {})[entry_point] = report
    merged = (
        merge_reports(workspace, project, path, by_path[path].items()) for path in sorted(by_path)
    )
    return [diagnostic for found in merged for diagnostic in found]


def merge_reports(
    workspace: Workspace, project: Project, path: str, reports: Iterable[tuple[EntryPoint, Report]]
) -> list[Diagnostic]:
    """`reports` must cover the entry points that use the file. A rule marks a place once."""
    owner = project.owner_of(workspace, path)
    if any(is_excluded(path, one.root, one.settings.exclude) for one in (project, owner)):
        return []
    reports = list(reports)
    claims: dict[tuple[str, Location], list[Claim]] = {}

    def note(verdict: Verdict, entry_point: EntryPoint | None) -> None:
        place = (verdict.code, verdict.said.span.locate())
        claims.setdefault(place, []).append(Claim(verdict, entry_point))

    said = [(e, verdict) for e, report in reports for verdict in report.findings_in(path)]
    marked = {(verdict.code, verdict.said.span) for _, verdict in said}
    excused = {claim for _, report in reports if marked for claim in marked & report.works}
    for entry_point, verdict in said:
        if verdict.problem or (verdict.code, verdict.said.span) not in excused:
            note(verdict, entry_point)
    for verdict in project_report(workspace, project).findings_in(path):
        note(verdict, None)
    merged: dict[tuple[str, Location], Diagnostic] = {}
    for same in claims.values():
        for verdict, claimant, if_new in lowered(workspace, project, same):
            found = _add(merged, verdict, claimant)
            if if_new and isinstance(if_new.said, Finding):
                found.if_new = if_new.severity, without_credentials(if_new.said.message)
    if path == os.path.join(project.root, SETTINGS_FILE):
        for verdict in settings_verdicts(workspace, project.root):
            _add(merged, verdict, None)
    shown = (found for found in merged.values() if _is_shown(workspace, owner, found))
    return sorted(shown, key=lambda found: (found.location, found.code))


def merge_change_reports(
    workspace: Workspace, project: Project, path: str, reports: Iterable[tuple[EntryPoint, Report]]
) -> list[Diagnostic]:
    """One edit can harm several objects, so a rule may mark a place once for each `cause`.

    That is also the message where entry points have different names for an object.
    """
    owner = project.owner_of(workspace, path)
    if any(is_excluded(path, one.root, one.settings.exclude) for one in (project, owner)):
        return []
    by_cause: dict[Hashable, dict[tuple[str, Location], Diagnostic]] = {}
    for entry_point, report in reports:
        for verdict in report.findings_in(path):
            assert isinstance(verdict.said, Finding)
            said = verdict.said
            merged = by_cause.setdefault((verdict.severity, said.cause), {})
            found = _add(merged, verdict._replace(said=replace(said, cause=None)), entry_point)
            if found.message != without_credentials(said.message):
                found.message = without_credentials(str(said.cause))
    every = (found for merged in by_cause.values() for found in merged.values())
    shown = (found for found in every if _is_shown(workspace, owner, found))
    return sorted(shown, key=lambda found: (found.location, found.code))


def _add(
    merged: dict[tuple[str, Location], Diagnostic], verdict: Verdict, entry_point: EntryPoint | None
) -> Diagnostic:
    code, severity, said, problem, is_local = verdict
    assert isinstance(said, Finding)
    location = said.span.locate()
    found = merged.get((code, location))
    if found is None or (problem and not found.problems):
        message = without_credentials(said.message)
        related = tuple(Related(span, without_credentials(text)) for span, text in said.related)
        fix = None if said.fix and is_computed(said.span) else said.fix
        fix = fix and replace(fix, title=without_credentials(fix.title))
        found = Diagnostic(code, severity, location, message, related, fix, is_local, said.cause)
        merged[code, location] = found
    if entry_point and entry_point not in found.entry_points[-1:]:
        found.entry_points.append(entry_point)
    if entry_point and problem:
        found.problems.setdefault(entry_point, problem)
    return found


def _is_shown(workspace: Workspace, project: Project, found: Diagnostic) -> bool:
    """Also gives it the severity that the settings ask for."""
    levels = dict(project.settings.severities)
    level = levels.get(found.code, found.severity.value)
    if level == "off" or is_suppressed(workspace, found.code, found.location):
        return False
    found.severity = Severity(level)
    if found.code in levels:
        found.if_new = None
    return True


def broken_directories(workspace: Workspace, diagnostic: Diagnostic) -> list[str]:
    """Where this finding makes `kustomize build` fail: entry points, and bases that fail alone."""
    broken: set[str] = set()
    for entry_point, problem in diagnostic.problems.items():
        layers = build_of(workspace, entry_point).layers
        for directory in {layer.directory for layer in layers} - broken:
            alone = EntryPoint(directory, entry_point.options)
            if any(_is_same(problem, other) for other in build_of(workspace, alone).problems):
                broken.add(directory)
    return sorted(broken)


def _is_same(problem: Problem, other: Problem) -> bool:
    return problem.code == other.code and problem.span.locate() == other.span.locate()
