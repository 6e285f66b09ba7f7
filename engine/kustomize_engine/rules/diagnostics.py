"""Judges in context: merges what the entry points that use a file say about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from kustomize_engine.build.entry_points import EntryPoint, build_of
from kustomize_engine.build.project import Project, entry_points_near
from kustomize_engine.rules.report import Report, Verdict, report_of
from kustomize_engine.rules.rule import Finding, Fix, Severity
from kustomize_engine.workspace.discovery import is_excluded
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.spans import Location


@dataclass(slots=True)
class Diagnostic:
    """Valid until the next edit. `problems` has, by entry point, the failure that it stands for."""

    code: str
    severity: Severity
    location: Location
    message: str
    related: tuple[Related, ...]
    fix: Fix | None
    entry_points: list[EntryPoint]
    problems: dict[EntryPoint, Problem]


def diagnostics_for(workspace: Workspace, project: Project, path: str) -> list[Diagnostic]:
    near = entry_points_near(workspace, project, path)
    return merge(workspace, project, path, [(e, report_of(workspace, project, e)) for e in near])


def merge(
    workspace: Workspace, project: Project, path: str, reports: Iterable[tuple[EntryPoint, Report]]
) -> list[Diagnostic]:
    """`reports` must cover the entry points that use the file. A rule marks a place once."""
    if is_excluded(path, project.root, project.settings.exclude):
        return []
    reports = list(reports)
    merged: dict[tuple[str, Location], Diagnostic] = {}
    for entry_point, report in reports:
        for verdict in report.findings.get(path, ()):
            finding = verdict.said
            assert isinstance(finding, Finding)
            excuse = (verdict.code, finding.span)
            if not verdict.problem and any(excuse in other.works for _, other in reports):
                continue
            location = finding.span.locate()
            key = (verdict.code, location)
            if key not in merged or (verdict.problem and not merged[key].problems):
                merged[key] = _diagnostic(verdict, finding, location)
            if entry_point not in merged[key].entry_points[-1:]:
                merged[key].entry_points.append(entry_point)
            if verdict.problem:
                merged[key].problems.setdefault(entry_point, verdict.problem)
    return sorted(merged.values(), key=lambda found: (found.location, found.code))


def _diagnostic(verdict: Verdict, finding: Finding, location: Location) -> Diagnostic:
    return Diagnostic(
        verdict.code,
        verdict.severity,
        location,
        finding.message,
        finding.related,
        finding.fix,
        [],
        {},
    )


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
