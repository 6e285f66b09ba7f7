"""How many committed files of a build have one and the same finding."""

from __future__ import annotations

from collections import Counter

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case
from kustomize_engine.rules.framework.report import report_of
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised

HABIT = 3  # Twice may be one mistake that was copied.


def files_with_same_finding(case: Case) -> int:
    """None count for a finding in a file that is not committed."""
    if case.entry_point is None or not is_committed(case.workspace, case.path):
        return 0
    counts = _files_by_message(case.workspace, case.project, case.entry_point, case.code)
    return counts[case.finding.message]


@memoised
def _files_by_message(
    workspace: Workspace, project: Project, entry_point: EntryPoint, code: str
) -> Counter[str]:
    found = {
        (path, verdict.said.message)
        for path, verdicts in report_of(workspace, project, entry_point).findings.items()
        for verdict in verdicts
        if verdict.code == code and isinstance(verdict.said, Finding)
        if is_committed(workspace, path)
    }
    return Counter(message for _, message in found)
