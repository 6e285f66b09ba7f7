"""Has a second core validate a large project, while this one runs the other rules.

Most entry points are valid, and only that comes back. Any other is validated again here, so no
finding crosses between processes, and a worker that fails costs only time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.coverage import LeftOut, unvalidated
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.rules.framework.report import other_answers, validation_answers
from kustomize_engine.tools.forked import can_fork, forked_map
from kustomize_engine.workspace.files import Workspace

_WORTH_A_FORK = 300  # Objects.

Progress = Callable[[list[EntryPoint], str], Iterable[EntryPoint]]


def check_ahead(
    workspace: Workspace, project: Project, chosen: list[EntryPoint], progress: Progress
) -> None:
    """Does most of the work of their reports. Afterwards a report may miss a change of a file."""
    if not can_fork():
        return
    builds = [build_of(workspace, entry_point) for entry_point in progress(chosen, "Building")]
    if sum(len(build.resources) for build in builds) < _WORTH_A_FORK:
        return
    all_rules()  # Imported once, for both.

    def left_out_if_valid(entry_point: EntryPoint) -> frozenset[LeftOut] | None:
        if validation_answers(workspace, project, entry_point):
            return None
        return unvalidated(workspace, project, entry_point)

    with forked_map(left_out_if_valid, chosen) as results:
        for entry_point in progress(chosen, "Checking"):
            other_answers(workspace, project, entry_point)
        for entry_point in progress(chosen, "Validating"):
            if (left_out := next(results, None)) is None:
                validation_answers(workspace, project, entry_point)
            else:
                workspace.assume([], validation_answers, project, entry_point)
                workspace.assume(left_out, unvalidated, project, entry_point)
