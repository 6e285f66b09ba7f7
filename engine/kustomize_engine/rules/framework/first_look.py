"""What a file can be told from its neighbourhood, before the whole project has been read.

The rest of the project can cancel a finding, lower it, or make secret a value that it quotes. So
these are only the rules that no other entry point cancels and that quote no value, and each
finding is an info until the whole project gives it its severity.
"""

from __future__ import annotations

from kustomize_engine.analysis.validation.builds import builtin_kind, validation_of
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic, merge_reports
from kustomize_engine.rules.framework.new_lines import is_on_new_line
from kustomize_engine.rules.framework.report import Report, Verdict, report_of
from kustomize_engine.rules.framework.rule import Severity
from kustomize_engine.workspace.files import Workspace

# Wrong whoever builds the file.
IN_THE_TEXT = frozenset(("yaml-syntax", "duplicate-key", "unknown-key"))
# A distant overlay may remove the field, or Flux supply the path. That is likely for a line that
# was committed, and next to impossible for one that was just written.
ON_NEW_LINES = frozenset(
    (
        "unknown-field",
        "missing-file",
        "missing-kustomization",
        "wrong-include-kind",
        "duplicate-resource",
    )
)


def first_look(workspace: Workspace, near: Project, path: str) -> list[Diagnostic]:
    """`near` is from `neighbourhood_of`. One build is asked, as one is enough for a finding."""
    entry_point = next((user for user, _ in builds_using(workspace, near, path)), None)
    if entry_point is None:
        return []
    lasting = Report()
    lasting.add(
        verdict._replace(severity=Severity.INFO, is_local=True)
        for verdict in report_of(workspace, near, entry_point).findings_in(path)
        if verdict.code in IN_THE_TEXT or _is_new_mistake(workspace, near, entry_point, verdict)
    )
    merged = merge_reports(workspace, near, path, [(entry_point, lasting)])
    return [found for found in merged if found.entry_points]


def _is_new_mistake(
    workspace: Workspace, near: Project, entry_point: EntryPoint, verdict: Verdict
) -> bool:
    if verdict.code not in ON_NEW_LINES or verdict.severity is not Severity.ERROR:
        return False
    path = verdict.said.span.path
    if verdict.problem is None and not _has_sure_schema(workspace, near, entry_point, path):
        return False
    return is_on_new_line(workspace, verdict.said.span)


def _has_sure_schema(
    workspace: Workspace, near: Project, entry_point: EntryPoint, path: str
) -> bool:
    """A custom kind's schema may lie anywhere, and a build that fails may lack a patch."""
    validation = validation_of(workspace, near, entry_point)
    own = (one.resource for one in validation.invalid if path in one.resource.files)
    is_builtin = all(builtin_kind(resource, validation.release) for resource in own)
    return is_builtin and not build_of(workspace, entry_point).problems
