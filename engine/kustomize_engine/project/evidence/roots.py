"""Finds a repository's roots, and follows them.

A root is a list of what a cluster runs: Flux's own sync, a declaration that deploys others, an
ApplicationSet, or a directory of declarations that a command, Helm values or Terraform name. The
roots answer for the whole repository, except for a top folder that shows a life of its own.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator

from kustomize_engine.project.deployment_discovery import may_hold_declarations
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.evidence.apart import spare_tops
from kustomize_engine.project.evidence.deployed import Deployed
from kustomize_engine.project.evidence.templates import template_of
from kustomize_engine.project.evidence.unrendered import add_unrendered, is_left_out
from kustomize_engine.project.evidence.use import (
    commented_out_in,
    entry_of,
    is_applied_by_hand,
    is_asked_for,
    is_given_as_path,
)
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.addresses import addresses_in
from kustomize_engine.project.gitops.aside import is_documentation, set_aside
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    file_of,
    source_named,
    written_declarations,
    written_sources,
)
from kustomize_engine.project.gitops.deployments import (
    Deployment,
    UndeployedFiles,
    declarations_in,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import find

_GLOB_IN = re.compile(r"([^*]+)/[^/*]*\*.*")


def deployed_by(workspace: Workspace, project: Project, every: tuple[EntryPoint, ...]) -> Deployed:
    found = Deployed(project.root, skipped=_skipped_by_flux(workspace, project, every))
    lists: dict[EntryPoint | UndeployedFiles, list[Deployment]] = {}
    deployments = [
        each
        for each in every
        if isinstance(each, Deployment) and not set_aside(project, each.home)
        if not template_of(workspace, project, each.home)
        if each.kind == "flux"
        or each.home not in found.skipped
        or is_applied_by_hand(workspace, project, each.name.file)
    ]
    for each in deployments:
        found.reach.update(each.reach(workspace), (up.directory for up in (each, *each.holders())))
        if isinstance(each, FluxKustomization):
            found.artifacts.add(each.artifact)
        lists.setdefault(each.holder, []).append(each)
    for holder, members in lists.items():
        if isinstance(holder, Deployment) and _is_switched_off(workspace, found, holder):
            continue
        for each in _listed_by_root(workspace, project, holder, members):
            found.live.update(up.id for up in each.lineage)
            found.homes.add(each.home)
            found.tops.update(map(found.top_of, each.reach(workspace)))
    add_unrendered(workspace, project, found, deployments)
    _add_unrendered_sets(workspace, project, found, every)
    found.tops.discard(project.root)
    whole = [d for d in deployments if resolve(workspace, d.directory).kind is not Kind.MISSING]
    found.barren = {each.home for each in deployments} - {each.home for each in whole}
    # A list in use has few dead paths, as each of them is an error in the cluster.
    named, there = (Counter(found.top_of(d.home) for d in some) for some in (deployments, whole))
    kept_up = [d for d in whole if 2 * there[top := found.top_of(d.home)] >= named[top]]
    found.spare = spare_tops(workspace, project, found, kept_up)
    return found


def is_sync(workspace: Workspace, deployment: Deployment) -> bool:
    """Flux's own, under any name: it applies itself and the source that it reads."""
    holder, project = deployment.holder, deployment.project
    if deployment.name.name == BOOTSTRAP or (
        isinstance(holder, UndeployedFiles) and holder.is_sync
    ):
        return True
    if deployment.kind != "flux" or not may_hold_declarations(workspace, project, deployment):
        return False
    if not (own := declarations_in(workspace, project, deployment).get(deployment.name)):
        return False
    reference = find(own.node, "spec", "sourceRef")
    source = source_named(written_sources(workspace, project), reference, deployment.name.file)
    return source is not None and build_of(workspace, deployment).has_read(file_of(source))


def _skipped_by_flux(
    workspace: Workspace, project: Project, every: tuple[EntryPoint, ...]
) -> set[str]:
    """Flux would install Argo CD from there. Under Argo CD's own lists, that is done by hand."""
    built = {
        directory
        for each in every
        if isinstance(each, FluxKustomization) and isinstance(each.holder, Deployment)
        if not set_aside(project, each.home)
        for directory in each.reach(workspace)
    }
    parents = built - {project.root}
    return {
        each.directory
        for each in every
        if not isinstance(each, Deployment) and each.directory not in built
        if os.path.dirname(each.directory) in parents
        if not _is_named(workspace, project, each.directory)
    }


def _is_named(workspace: Workspace, project: Project, directory: str) -> bool:
    where = workspace, project, directory
    return is_asked_for(*where) or _is_named_whole(*where)


def _is_named_whole(workspace: Workspace, project: Project, directory: str) -> bool:
    where = workspace, project, directory
    return is_applied_by_hand(*where) or is_given_as_path(*where)


def _is_switched_off(workspace: Workspace, found: Deployed, deployment: Deployment) -> bool:
    """An application that was taken off the list is no root, though it deploys further ones."""
    top = deployment.top
    entry = entry_of(top)
    is_off = entry in found.skipped or commented_out_in(workspace, top.project, entry)
    return bool(is_off) and not is_sync(workspace, top)


def _listed_by_root(
    workspace: Workspace,
    project: Project,
    holder: EntryPoint | UndeployedFiles,
    members: list[Deployment],
) -> Iterator[Deployment]:
    # A build of a directory does not apply the files that its kustomization leaves out.
    is_named = _is_named if isinstance(holder, EntryPoint) else _is_named_whole
    is_applied = len(members) > 1 and is_named(workspace, project, holder.directory)
    for each in members:
        declaration = each.declaration(workspace)
        is_generated = declaration and declaration.resource.id.kind == "ApplicationSet"
        is_listed = is_applied or (is_generated and not is_documentation(project, each.home))
        is_listed = is_listed and not commented_out_in(workspace, project, entry_of(each))
        if is_listed or isinstance(holder, Deployment) or is_sync(workspace, each):
            yield each


def _add_unrendered_sets(
    workspace: Workspace, project: Project, found: Deployed, every: tuple[EntryPoint, ...]
) -> None:
    """An ApplicationSet is a root even where its directories are a plugin's or another branch's."""
    rendered = {
        each.name.file
        for each in every
        if isinstance(each, Deployment) and each.directory != project.root
    }
    for resource in written_declarations(workspace, project):
        file, home = file_of(resource), os.path.dirname(file_of(resource))
        if resource.id.kind != "ApplicationSet" or file in rendered or set_aside(project, home):
            continue
        if is_documentation(project, home) or is_left_out(workspace, project, found, file):
            continue
        paths = (address.path for address in addresses_in(workspace, project, resource))
        folders = (join(project.root, m[1]) for path in paths if (m := _GLOB_IN.fullmatch(path)))
        if own := [each for each in folders if resolve(workspace, each).kind is Kind.DIRECTORY]:
            found.tops.update(map(found.top_of, own))
            found.homes.add(home)
            found.reach.update(each.directory for each in every if _lists(workspace, each, file))


def _lists(workspace: Workspace, entry_point: EntryPoint, file: str) -> bool:
    is_near = os.path.dirname(file) in entry_point.reach(workspace)
    return is_near and build_of(workspace, entry_point).has_read(file)
