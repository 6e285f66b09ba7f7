"""Copies whose original is what gets deployed."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.conventions import BOOTSTRAP_DIRECTORY, SCRUBBED_TEXT
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.argo.application import Application
from kustomize_engine.project.deployment_discovery import may_hold_declarations, undeployed_files
from kustomize_engine.project.evidence.scripts import commands, is_manifest, scripts_of
from kustomize_engine.project.evidence.use import is_applied_by_hand, is_given_as_path
from kustomize_engine.project.gitops.addresses import argo_sources
from kustomize_engine.project.gitops.aside import is_documentation
from kustomize_engine.project.gitops.checkouts import is_copy
from kustomize_engine.project.gitops.declarations import declaring_files, file_of, is_argo, way_up
from kustomize_engine.project.gitops.deployments import Deployment, UndeployedFiles, declarations_in
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, deployed_in, deployments_in
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import find, scalar_texts

_REPLACES = "--replace-text"  # Of git-filter-repo and BFG alike.
_PUSH = re.compile(r"\bgit\s+push\b")


def stale_declaration(case: Case) -> Excuse | None:
    """A loose copy of an Application or an ApplicationSet, whose original a root applies."""
    path = _declaring_file(case)
    if path is None:
        return None
    original = _originals(case.workspace, case.project).get(path)
    if original is None or _may_be_applied(case, path, original):
        return None
    copy = "this copy" if path == case.path else f"{case.shown(path)}, a copy"
    return Excuse(f"nothing applies {copy} of {case.shown(original)}")


def scrubbed_text(case: Case) -> Excuse | None:
    """The finding is on the scrubber's mark. Flux and Argo CD would get just that."""
    if case.is_deployment or case.entry_point is None:
        return None
    span = case.finding.span
    if case.code == "yaml-syntax":  # Its place is where the parser stopped.
        is_on_mark = span.locate().start.line in summary(case.workspace, case.path, _marked_lines)
    else:
        is_on_mark = _is_marked(span.text)
    reason = "a scrubber of git's history has replaced this text"
    return Excuse(reason, keeps_fix=False) if is_on_mark else None


def scrubbed_mirror(case: Case) -> Excuse | None:
    """A public copy whose text was scrubbed.

    The job that scrubs lies in the original too, and a history is also scrubbed in place. So the
    declarations must show that this is a copy.
    """
    workspace = case.workspace
    if not is_copy(workspace, case.project):
        return None
    files = sorted({case.path, *(case.build.files if case.build else ())})
    marked = (path for path in files if summary(workspace, path, _is_marked))
    sign = next(marked, None) or _scrubbing_job(workspace, case.project)
    if sign is None:
        return None
    shown = f"{case.shown(sign)} shows that this copy is scrubbed"
    return Excuse(f"another repository is deployed, and {shown}", keeps_fix=False)


def _declaring_file(case: Case) -> str | None:
    """The finding's own, or that of the Application whose unedited build has it."""
    if case.path in declaring_files(case.workspace, case.project):
        return case.path
    if isinstance(case.entry_point, Application) and not case.is_being_edited and case.is_settled:
        return case.entry_point.name.file
    return None


def _may_be_applied(case: Case, path: str, original: str) -> bool:
    """A copy may start a cluster, or be that of a second one whose root lies elsewhere."""
    where, folder = (case.workspace, case.project), os.path.dirname(path)
    if BOOTSTRAP_DIRECTORY.search(case.shown(path)) or case.deployed.may_name(folder):
        return True
    if _are_alternatives(case.shown(folder), case.shown(os.path.dirname(original))):
        return True
    by_hand = (is_applied_by_hand(*where, each) for each in (path, folder))
    return any(by_hand) or is_given_as_path(*where, folder)


def _are_alternatives(one: str, other: str) -> bool:
    """Such as `clusters/prod/apps` and `clusters/staging/apps`, which differ in one name."""
    ones, others = one.split("/"), other.split("/")
    return len(ones) == len(others) and sum(map(str.__ne__, ones, others)) == 1


@memoised
def _originals(workspace: Workspace, project: Project) -> dict[str, str]:
    """For each file that holds only copies, and lies outside all that is deployed."""
    live = deployed_in(workspace, project).live
    deployments = deployments_in(workspace, project)
    applied = {
        _aim(one.resource.first): file_of(one.resource)
        for each in deployments
        if each.id in live and not is_documentation(project, each.home)
        if may_hold_declarations(workspace, project, each)
        for one in declarations_in(workspace, project, each).values()
        if is_argo(one.resource)
    }
    # Not by what the builds hold, as the mistake may keep the file out of one.
    reach = {directory for each in deployments for directory in each.reach(workspace)}
    found = _superseded(workspace, project, [each for each in deployments if each.id in live])
    for holder in undeployed_files(workspace, project) if applied else ():
        for path in holder.files if reach.isdisjoint(way_up(holder.directory)) else ():
            aims = [_aim(one) for one in manifests_in(workspace, path).resources if is_argo(one)]
            if aims and all(aim in applied for aim in aims):
                found[path] = applied[aims[0]]
    return found


def _superseded(workspace: Workspace, project: Project, live: list[Deployment]) -> dict[str, str]:
    """ApplicationSets that the kustomization beside them leaves out, while a namesake is listed.

    One Argo CD holds only one of a name, so they need not be alike.
    """
    listed = [
        (each.name.file, declaration.resource.id)
        for each in live
        if not isinstance(each.holder, UndeployedFiles) and not is_documentation(project, each.home)
        if (declaration := each.declaration(workspace))
    ]
    sets = {id.name: file for file, id in sorted(listed) if id.kind == "ApplicationSet"}
    left_out = {
        path
        for holder in (undeployed_files(workspace, project) if sets else ())
        if kustomization_in(workspace, holder.directory)
        for path in holder.files
    }
    found = {}
    for path in left_out - {file for file, _ in listed}:
        ids = [one.id for one in manifests_in(workspace, path).resources if is_argo(one)]
        if ids and all(id.kind == "ApplicationSet" and id.name in sets for id in ids):
            found[path] = sets[ids[0].name]
    return found


def _aim(resource: Resource) -> Hashable:
    """Its name, and what it deploys to where. A namesake for another cluster differs in those."""
    application = find(resource.node, "spec", "template") or resource.node
    parts = (
        find(resource.node, "spec", "generators"),
        find(application, "spec", "destination"),
        *argo_sources(application),
    )
    return resource.id, tuple(scalar_texts(part) for part in parts if part)


def _is_marked(text: str) -> bool:
    return SCRUBBED_TEXT in text


def _marked_lines(text: str) -> frozenset[int]:
    lines = text.split("\n") if _is_marked(text) else ()
    return frozenset(number for number, line in enumerate(lines) if _is_marked(line))


@memoised
def _scrubbing_job(workspace: Workspace, project: Project) -> str | None:
    scripts = scripts_of(workspace, project)
    return next(
        (p for p in scripts.programs + scripts.yaml if summary(workspace, p, _scrubs)), None
    )


def _scrubs(text: str) -> bool:
    if _REPLACES not in text or is_manifest(text):
        return False
    run = "\n".join(command for _, command in commands(text))
    return _REPLACES in run and _PUSH.search(run) is not None
