"""A directory that nothing names, and that was left lying while the repository went on."""

from __future__ import annotations

from kustomize_engine.kubernetes.conventions import BOOTSTRAP_DIRECTORY
from kustomize_engine.model.build import Build
from kustomize_engine.project.evidence.use import is_asked_for, is_given_as_path
from kustomize_engine.project.gitops.aside import is_documentation, set_aside
from kustomize_engine.project.gitops.declarations import declaring_files
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.history import Age, commit_aged, is_untouched
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, deployments_in
from kustomize_engine.rules.framework.lowering.old_failures import was_there
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within


def forgotten(case: Case) -> Excuse | None:
    if (build := case.build) is None or not _is_unnamed(case, build):
        return None
    if case.problem:
        sign = "it has not built for a month" if _is_left_broken(case, build) else None
    else:
        sign = "nobody has touched it for a year" if _is_left_alone(case, build) else None
    return Excuse(f"nothing names {case.shown(case.home)}, and {sign}") if sign else None


@memoised
def _deploys_itself(workspace: Workspace, project: Project) -> bool:
    """In a library, nothing names what others use, and what is finished stays as it is."""
    homes = (each.home for each in deployments_in(workspace, project))
    return any(not set_aside(project, h) and not is_documentation(project, h) for h in homes)


def _is_unnamed(case: Case, build: Build) -> bool:
    """A list of declarations is where a deployment starts, so nothing needs to name it."""
    where, home = (case.workspace, case.project), case.home
    if case.is_deployment or not _deploys_itself(*where):
        return False
    if BOOTSTRAP_DIRECTORY.search(case.shown(home)):
        return False
    if home in case.deployed.reach or home in case.deployed.declared:
        return False
    if not build.files.isdisjoint(declaring_files(*where)):
        return False
    return not is_asked_for(*where, home) and not is_given_as_path(*where, home)


def _is_left_broken(case: Case, build: Build) -> bool:
    """kustomize tells this mistake to whoever builds it, so a month without a mend is enough."""
    workspace, problem = case.workspace, case.problem
    then = commit_aged(workspace, case.home, Age.MONTH)
    if not then or not problem or not was_there(workspace, then, problem, build):
        return False
    # An overlay may have taken up a broken base only since.
    above = (each for each in build.layers if Build(each, each).has_read(case.path))
    return all(is_untouched(workspace, then, each.kustomization.path) for each in above)


def _is_left_alone(case: Case, build: Build) -> bool:
    """What a change elsewhere broke in the last half year is a regression."""
    workspace, files = case.workspace, {case.path, *build.files}
    if case.deployed.may_name(case.home):
        return False
    lately = commit_aged(workspace, case.home, Age.HALF_YEAR)
    if not lately or not all(is_untouched(workspace, lately, path) for path in files):
        return False
    long_ago = commit_aged(workspace, case.home, Age.YEAR)
    own = (path for path in files if is_within(path, case.home))
    return long_ago is not None and all(is_untouched(workspace, long_ago, path) for path in own)
