"""What nothing deploys. Something new looks the same, so work in progress stays loud."""

from __future__ import annotations

import os

from kustomize_engine.kubernetes.conventions import (
    BASE_DIRECTORY,
    BLANK_DIRECTORY,
    BOOTSTRAP_DIRECTORY,
    OVERLAYS_DIRECTORY,
    TEST_SUITE_FILES,
)
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.roots import is_sync
from kustomize_engine.project.evidence.templates import template_folder
from kustomize_engine.project.evidence.use import (
    commented_out_in,
    entry_of,
    is_applied_by_hand,
    is_asked_for,
    is_given_as_path,
)
from kustomize_engine.project.gitops.aside import set_aside
from kustomize_engine.project.gitops.declarations import declaring_files
from kustomize_engine.project.gitops.deployments import Deployment, UndeployedFiles, declarations_in
from kustomize_engine.rules.framework.lowering.case import Case, Excuse, deployments_in
from kustomize_engine.workspace.committed import is_as_committed, is_committed
from kustomize_engine.workspace.files import listing
from kustomize_engine.workspace.kustomization import EMPTY, kustomization_in
from kustomize_engine.workspace.paths import is_within, way_down
from kustomize_engine.yaml.nodes import fields_at


def archived(case: Case) -> Excuse | None:
    folder = set_aside(case.project, case.home)
    if folder is None or case.is_being_edited:
        return None
    if case.entry_point is None and case.home in case.deployed.reach:
        return None
    if is_asked_for(case.workspace, case.project, case.home):
        return None
    return Excuse(f"nothing deploys what lies in {case.shown(folder)}")


def unused(case: Case) -> Excuse | None:
    """Without a commit, nothing tells a leftover from what is yet to be listed."""
    if case.is_being_edited:
        return None  # Asked first, so that a keystroke does not wait for the search for roots.
    is_old = is_committed(case.workspace, _start_of(case))
    reason = _why_unused(case, may_infer=is_old)
    if reason is None or _is_built(case) or _is_built_undeclared(case):
        return None
    # A typo may be why it seems unused, unless the repository shows another cause.
    if case.is_typo and not (is_old and (_switched_off(case) or _is_never_read(case))):
        return None
    return Excuse(reason, only_if_old=True)


def _start_of(case: Case) -> str:
    """A commit has no entry for its own top, so a file there stands for it."""
    if case.entry_point is None or case.home != case.project.root:
        return case.home
    return case.entry_point.name.file if isinstance(case.entry_point, Deployment) else case.path


def _is_never_read(case: Case) -> bool:
    """No root gets as far as the finding, which is not in what would deploy it."""
    if isinstance(case.entry_point, Deployment):
        is_own = case.path in case.entry_point.own_files(case.workspace)
        return not is_own or case.deployed.no_artifact_has(case.workspace, case.home)
    if case.entry_point is None:
        return False
    return case.home in case.deployed.declared or case.deployed.answers_for(case.home)


def is_parked(case: Case) -> bool:
    """Whether no cluster has the entry point's objects, however its files are being edited."""
    is_unused = _why_unused(case, may_infer=True) or set_aside(case.project, case.home)
    return bool(is_unused) and not _is_built(case)


def _is_built(case: Case) -> bool:
    """A build of a directory does not apply a file that its kustomization leaves out."""
    is_unlisted = case.entry_point is None or (
        isinstance(case.entry_point, Deployment)
        and isinstance(case.entry_point.holder, UndeployedFiles)
    )
    if is_unlisted and _switched_off(case):
        return False
    return is_asked_for(case.workspace, case.project, case.home)


def _is_built_undeclared(case: Case) -> bool:
    """A command may apply a directory whose declaration nothing does."""
    own = case.entry_point
    if not isinstance(own, Deployment) or case.path in own.own_files(case.workspace):
        return False
    return own.directory != case.home and is_asked_for(case.workspace, case.project, own.directory)


def _why_unused(case: Case, *, may_infer: bool) -> str | None:
    """Without `may_infer`, the repository must say so, as by a comment."""
    if case.entry_point is None:
        is_declaration = case.path in declaring_files(case.workspace, case.project)
        return _why_passed_over(case, may_infer=may_infer) if is_declaration else None
    if BOOTSTRAP_DIRECTORY.search(case.shown(case.home)):
        return _switched_off(case) or (_why_empty(case) if may_infer else None)
    if isinstance(case.entry_point, Deployment):
        return _why_unapplied(case, case.entry_point, may_infer=may_infer)
    return _why_unbuilt(case, may_infer=may_infer)


def _why_passed_over(case: Case, *, may_infer: bool) -> str | None:
    """A declaration among files that a root deploys, such as one that `include` does not match."""
    if reason := _switched_off(case):
        return reason
    deployed = case.deployed
    is_answered_for = (
        deployed.is_under_live(case.home)
        or deployed.is_spare(case.home)
        or (deployed.live and template_folder(case.workspace, case.project, case.home))
        or _is_test_input(case)
    )
    if not may_infer or case.path in deployed.applied or not is_answered_for:
        return None
    if _may_be_applied(case, case.path):
        return None
    shown = case.shown(case.path)
    return None if BOOTSTRAP_DIRECTORY.search(shown) else f"nothing applies {shown}"


def _is_test_input(case: Case) -> bool:
    """A folder's name would not tell, as `test` is often an environment."""
    return not TEST_SUITE_FILES.isdisjoint(listing(case.workspace, case.home))


def _may_be_applied(case: Case, file: str) -> bool:
    """Whether there is a sign that a declaration gets to a cluster other than through a root."""
    if case.deployed.is_beside_root(case.home) or case.deployed.may_have(case.home):
        return True
    where = case.workspace, case.project
    return is_applied_by_hand(*where, file) or is_given_as_path(*where, case.home)


def _why_unbuilt(case: Case, *, may_infer: bool) -> str | None:
    deployed, home, shown = case.deployed, case.home, case.shown(case.home)
    if home in deployed.reach and not deployed.is_spare(home) and not _only_gathers(case):
        if may_infer and _is_unapplied_list(case):
            return f"nothing applies the declarations that {shown} lists"
        is_declaration = case.path in declaring_files(case.workspace, case.project)
        is_dropped = is_declaration and deployed.is_dropped_list(home)
        return _why_passed_over(case, may_infer=may_infer) if is_dropped else None
    if case.code == "missing-field" and os.path.dirname(case.path) in deployed.reach:
        return f"neither Flux nor Argo CD deploys {shown}"  # Where they do, a patch adds the field.
    if reason := _switched_off(case):
        return reason
    if deployed.may_name(home) or (deployed.may_have(home) and not deployed.is_spare(home)):
        return None
    if deployed.no_artifact_has(case.workspace, home):
        return f"Flux's artifact leaves {shown} out"
    if not may_infer or is_given_as_path(case.workspace, case.project, home):
        return None
    if deployed.answers_for(home):
        if path := deployed.declared.get(home):
            return f"nothing applies {case.shown(path)}, which would deploy it"
        return f"neither Flux nor Argo CD deploys {shown}"
    folder = template_folder(case.workspace, case.project, home)
    if folder and (deployed.live or _is_blank_among_copies(case, folder)):
        return f"{case.shown(folder)} holds templates, and neither Flux nor Argo CD deploys this"
    if _is_base_beside_overlays(case):
        return f"no overlay includes {shown}"
    own = kustomization_in(case.workspace, home)
    if own and own.is_component and deployed.top_of(home) in map(deployed.top_of, deployed.reach):
        return f"nothing includes {shown}, which is not built on its own"
    return _why_empty(case)


def _is_unapplied_list(case: Case) -> bool:
    """Whether a kustomization is reached only for having declarations, which no root applies.

    One that shares any with a root may be another cluster's. Applications are also applied by hand,
    so those count only if all their paths are gone.
    """
    deployed, home = case.deployed, case.home
    if home in deployed.live_reach | deployed.homes or not deployed.answers_for(home):
        return False
    listed = [each for each in deployments_in(case.workspace, case.project) if each.home == home]
    files = {each.name.file for each in listed}
    if not files or files & deployed.applied or any(_may_be_applied(case, f) for f in files):
        return False
    return home in deployed.barren or all(each.kind == "flux" for each in listed)


def _why_empty(case: Case) -> str | None:
    is_empty = case.problem and case.problem.message == EMPTY and not case.is_deployment
    return "nothing includes it" if is_empty and os.path.dirname(case.path) == case.home else None


def _only_gathers(case: Case) -> bool:
    """Whether it includes only folders of its own, whose declarations the roots apply without it.

    A cluster's directory would take them from elsewhere.
    """
    if case.build is None or case.home in case.deployed.live_reach | case.deployed.homes:
        return False
    files = case.build.files.intersection(declaring_files(case.workspace, case.project))
    return bool(files) and all(
        f in case.deployed.applied and is_within(f, case.home) for f in files
    )


def _is_blank_among_copies(case: Case, folder: str) -> bool:
    """Where it is all that there is, it is the product."""
    kustomizations = case.project.tree(case.workspace).kustomizations
    has_others = any(not is_within(directory, folder) for directory in kustomizations)
    return has_others and BLANK_DIRECTORY.fullmatch(os.path.basename(folder)) is not None


def _is_base_beside_overlays(case: Case) -> bool:
    """It is only built through them, and an entry point is what nothing includes."""
    parent, name = os.path.split(case.home)
    if name != BASE_DIRECTORY or case.home == case.project.root:
        return False
    overlays = os.path.join(parent, OVERLAYS_DIRECTORY)
    kustomizations = case.project.tree(case.workspace).kustomizations
    return any(is_within(directory, overlays) for directory in kustomizations)


def _why_unapplied(case: Case, deployment: Deployment, *, may_infer: bool) -> str | None:
    deployed, holder, file = case.deployed, deployment.holder, deployment.name.file
    if may_infer and (reason := _why_emptied(case, deployment)):
        return _switched_off(case) or reason
    if isinstance(holder, Deployment) or deployment.id in deployed.live:
        return None
    if reason := _switched_off(case):
        return reason
    if not may_infer or _may_be_applied(case, file):
        return None
    is_own = case.path in deployment.own_files(case.workspace)
    if case.home in deployed.skipped or (is_own and _is_test_input(case)):
        return f"nothing applies {case.shown(file)}"
    if is_own and _is_export(case, deployment):
        return f"{case.shown(file)} is an export from a cluster, which nothing applies"
    if isinstance(holder, EntryPoint) and deployed.is_dropped_list(holder.directory):
        is_unused = True
    elif deployed.answers_for(case.home):
        # An Application is also pasted into Argo CD's web interface, so what it names may run.
        is_unused = is_own or deployment.kind == "flux"
    else:
        is_dead = is_own and case.missing_path is not None
        is_unused = is_dead and (bool(deployed.live) or _is_off_the_list(case, deployment))
    return f"nothing applies {case.shown(file)}" if is_unused else None


def _is_export(case: Case, deployment: Deployment) -> bool:
    """Only a cluster writes a `status`. One alone may have been copied out to be applied."""
    if not isinstance(deployment.holder, UndeployedFiles):
        return False
    declared = declarations_in(case.workspace, case.project, deployment.holder)
    beside = {each.resource for name, each in declared.items() if name.file == deployment.name.file}
    return len(beside) > 1 and all(fields_at(each.node, "status") for each in beside)


def _why_emptied(case: Case, deployment: Deployment) -> str | None:
    """Flux gets nothing from a cluster's empty list. Its own sync runs without being listed."""
    top = deployment.top
    holder, file, where = top.holder, top.name.file, (case.workspace, case.project)
    if top.kind != "flux" or not isinstance(holder, UndeployedFiles):
        return None
    own = kustomization_in(case.workspace, holder.directory)
    if own is None or own.spec.fields.keys() - {"apiVersion", "kind"} != {"resources"}:
        return None
    if own.resources or own.problems or not is_as_committed(case.workspace, own.path):
        return None
    by_hand = (is_applied_by_hand(*where, path) for path in (file, holder.directory))
    if any(by_hand) or any(is_sync(case.workspace, each) for each in deployment.lineage):
        return None
    return f"the kustomization beside {case.shown(file)} lists nothing"


def _is_off_the_list(case: Case, deployment: Deployment) -> bool:
    """Its folder is part of a list of declarations, which leaves it out.

    One that lies beside the list itself may be the root, which is applied by hand.
    """
    if not isinstance(deployment.holder, UndeployedFiles):
        return False
    folder = deployment.holder.directory
    holders = {each.holder for each in deployments_in(case.workspace, case.project)}
    lists = (each for each in holders if isinstance(each, EntryPoint) and each.directory != folder)
    return any(
        folder in each.reach(case.workspace) for each in lists if not isinstance(each, Deployment)
    )


def _switched_off(case: Case) -> str | None:
    """Where the entry point, or else the finding's file, is listed only in a comment."""
    entry_point, path = case.entry_point, case.home if case.entry_point else case.path
    if isinstance(entry_point, Deployment):
        path = entry_of(entry_point)
    for entry in way_down(case.project.root, path)[1:]:
        if lister := commented_out_in(case.workspace, case.project, entry):
            return f"{case.shown(lister)} has {case.shown(entry)} commented out"
    return None
