"""What declarations name that cannot be rendered, and so may be deployed out of our sight."""

from __future__ import annotations

import os
import re

from kustomize_engine.kubernetes.placeholders import has_build_variable
from kustomize_engine.project.deployment_discovery import may_hold_declarations
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.deployed import Deployed
from kustomize_engine.project.evidence.scripts import has_manifest
from kustomize_engine.project.evidence.use import (
    commented_out_in,
    is_applied_by_hand,
    passes_path_on,
    path_patterns,
    paths_in_values,
)
from kustomize_engine.project.gitops.addresses import PLACEHOLDER, addresses_in, written_path
from kustomize_engine.project.gitops.aside import set_aside
from kustomize_engine.project.gitops.declarations import (
    declaring_files,
    file_of,
    is_flux,
    written_declarations,
    written_resource_sets,
)
from kustomize_engine.project.gitops.deployments import (
    Deployment,
    Name,
    UndeployedFiles,
    declarations_in,
    resource_sets_in,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.paths import is_within, join

_GENERATED_DIRECTORY = re.compile(r"\{\{-? *(path|\.path\.path) *-?\}\}")
_OUTER_ENTRY = re.compile(r"""(?m)^ *+- ++["']?(?:\.\./)++([\w./-]*\w)""")


def add_unrendered(
    workspace: Workspace, project: Project, found: Deployed, deployments: list[Deployment]
) -> None:
    """What a declaration names that we could not follow: it has a variable, or another source."""
    rendered, partly_rendered, applied = set[str](), set[str](), set[str]()
    for each in deployments:
        declaration = each.declaration(workspace)
        is_whole = declaration and not declaration.unknowns
        is_whole = is_whole and not has_build_variable(each.directory.removeprefix(project.root))
        (rendered if is_whole else partly_rendered).update(each.own_files(workspace))
    followed = {(each.holder, each.name) for each in deployments}
    for each in deployments:
        if each.id in found.live:
            may_hold = may_hold_declarations(workspace, project, each)
            names = declarations_in(workspace, project, each) if may_hold else {}
            found.live_reach.update(each.reach(workspace))
            found.applied.update(each.own_files(workspace), (name.file for name in names))
            applied.update(name.file for name in names if (each, name) not in followed)
    rendered -= partly_rendered | _partly_made(workspace, project, followed)
    named: dict[str, set[str]] = {}
    files = declaring_files(workspace, project)
    sets = (
        each for file in files for each in written_resource_sets(workspace, project, file).values()
    )
    made = {resource for each in sets for resource in each.objects}
    for resource in written_declarations(workspace, project):
        if resource in made:
            continue  # The text of its set tells more, as a parent may add inputs.
        paths = [address.path for address in addresses_in(workspace, project, resource)]
        paths = paths or [written_path(resource)] * is_flux(resource)
        named.setdefault(file_of(resource), set()).update(_with_generated([*filter(None, paths)]))
    for file in files:
        if file not in rendered and not set_aside(project, os.path.dirname(file)):
            written = named.get(file) or _paths_in_template(workspace, project, file)
            for path in (PLACEHOLDER.sub("*", path) for path in written):
                if "*" not in path and file in named:
                    found.declared[join(project.root, path)] = file
                elif file in applied or not is_left_out(workspace, project, found, file):
                    found.patterns.add(path)
    pending = [file for file in named if file in applied]
    for file in pending:
        for directory in {join(project.root, path) for path in named[file]} - found.reach:
            if any(is_within(home, directory) for home in found.homes):
                continue  # It holds a root, so it is another repository's path.
            below = {directory, *reachable(workspace, directory)} - found.unfollowed
            found.unfollowed |= below
            pending += (f for f in named if any(is_within(f, each) for each in below))


def _partly_made(
    workspace: Workspace, project: Project, followed: set[tuple[EntryPoint | UndeployedFiles, Name]]
) -> set[str]:
    """The files of ResourceSets that make more than what we render."""
    files = set()
    for holder in {holder for holder, _ in followed}:
        sets = resource_sets_in(workspace, project, holder)
        files |= {file_of(each) for each, made in sets.items() if made.unknowns}
        for name, declaration in (
            declarations_in(workspace, project, holder).items() if sets else ()
        ):
            if declaration.maker and (holder, name) not in followed:
                files.add(name.file)
    return files


def is_left_out(workspace: Workspace, project: Project, found: Deployed, file: str) -> bool:
    if commented_out_in(workspace, project, file):
        return True
    if file in found.applied or os.path.dirname(file) in found.live_reach:
        return False
    return found.is_skipped(file) and not is_applied_by_hand(workspace, project, file)


def _with_generated(paths: list[str]) -> list[str]:
    """An ApplicationSet's `{{path}}` is not any directory, but one that its git generator names.

    Nor is a path that the generator's files give whole, as those lie with what they deploy.
    """
    generated = [
        path
        for path in paths
        if not _GENERATED_DIRECTORY.match(path) and not PLACEHOLDER.fullmatch(path)
    ]
    tails = [path[found.end() :] for path in paths if (found := _GENERATED_DIRECTORY.match(path))]
    return [each + tail for each in generated for tail in {"", *tails}] or paths


def _paths_in_template(workspace: Workspace, project: Project, file: str) -> frozenset[str]:
    """Where a chart only passes on a `path` of its values, those say what it deploys."""
    paths = summary(workspace, file, _paths_in_text)
    if "*" in paths and summary(workspace, file, passes_path_on):
        return paths - {"*"} | (paths_in_values(workspace, project) or {"*"})
    return paths


def _paths_in_text(text: str) -> frozenset[str]:
    """A chart's template, or a ResourceSet with unknown inputs, has declarations only as text.

    Any other file may just quote one, which is too little to say that all may be deployed.
    """
    components = _OUTER_ENTRY.findall(text) if "components:" in text else ()
    paths = path_patterns(text).union(f"*{tail}" for tail in components)
    return paths if has_manifest(text) else paths - {"*"}
