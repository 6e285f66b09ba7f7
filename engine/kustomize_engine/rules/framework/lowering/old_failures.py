"""Whether an earlier commit had a build's mistake, as far as that shows without building it."""

from __future__ import annotations

from kustomize_engine.model.build import Build
from kustomize_engine.project.revisions.history import is_untouched, was_missing
from kustomize_engine.rules.framework.lowering.case import missing_for
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.git_objects import Commit
from kustomize_engine.workspace.problems import Problem, Unknown


def was_there(workspace: Workspace, then: Commit, problem: Problem, build: Build) -> bool:
    if isinstance(problem, Unknown) or not is_untouched(workspace, then, problem.span.path):
        return False
    if missing := missing_for(problem, build):
        return was_missing(workspace, then, missing)
    return all(is_untouched(workspace, then, path) for path in build.files)
