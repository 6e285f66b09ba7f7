"""What Flux and Argo CD deploy of a repository, and so what they leave out."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.templates import template_of
from kustomize_engine.project.evidence.use import home_of
from kustomize_engine.project.flux.artifact import Artifact, Cause, exclusion_of
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import PLACEHOLDER, addresses_in, written_path
from kustomize_engine.project.gitops.aside import set_aside
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.project.gitops.declarations import file_of, way_up, written_declarations
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import join, way_down

# With less, the rest is likelier to be deployed from elsewhere than to be left over.
_SHARE_THAT_TELLS = 0.75
_ON_PURPOSE = (Cause.IGNORE_FILE, Cause.IGNORE_FIELD, Cause.SPARSE)


@dataclass
class _Tally:
    """For each folder, how many of some paths in it are deployed."""

    root: str
    total: Counter[str] = field(default_factory=Counter)
    deployed: Counter[str] = field(default_factory=Counter)

    def add(self, path: str, is_deployed: bool) -> None:
        self.total.update(way_up(path))
        if is_deployed:
            self.deployed.update(way_up(path))

    def is_mostly_deployed(self, folder: str) -> bool:
        return self.deployed[folder] >= _SHARE_THAT_TELLS * self.total[folder] > 0

    def is_exception(self, path: str) -> bool:
        """The root counts only for a path whose top folder has something deployed too."""
        folders = way_down(self.root, path)[:-1]
        is_among = len(folders) > 1 and self.deployed[folders[1]] > 0
        return is_among and any(map(self.is_mostly_deployed, folders))


@dataclass
class Deployed:
    """`reach` has what is built, and `holders` the roots that declare it. `parents` are the
    ids of the deployments that deploy others.

    `declared` has the directories that a declaration names which nothing deploys, with its file.
    `patterns` are the paths that could not be rendered, with `*` for each variable.
    `flux_tops` are the top folders that Flux builds from, by a Kustomization that it also applies.
    """

    root: str
    directories: _Tally
    applied_declarations: _Tally
    listed_declarations: _Tally
    reach: set[str] = field(default_factory=set)
    holders: set[str] = field(default_factory=set)
    parents: set[str] = field(default_factory=set)
    declared: dict[str, str] = field(default_factory=dict)
    patterns: set[str] = field(default_factory=set)
    artifacts: set[Artifact] = field(default_factory=set)
    flux_tops: set[str] = field(default_factory=set)

    def has(self, directory: str) -> bool:
        return directory in self.reach or directory in self.holders

    def may_have(self, directory: str) -> bool:
        relative = os.path.relpath(directory, self.root).replace(os.sep, "/")
        return any(globs.matches(each, relative, across_slashes=True) for each in self.patterns)

    def leaves_out(self, directory: str) -> bool:
        """Whether a directory that is not deployed lies among those that are."""
        is_flat = os.path.dirname(directory) == self.root
        is_flat = is_flat and any(os.path.dirname(other) == self.root for other in self.reach)
        if is_flat and self.directories.is_mostly_deployed(self.root):
            return True
        return self.directories.is_exception(directory)

    def has_part_of_top(self, directory: str) -> bool:
        return any(self.directories.deployed[top] for top in way_down(self.root, directory)[1:2])

    def flux_passes_over(self, directory: str) -> bool:
        """Where Flux applies its own Kustomizations, the repository has the whole list of them.

        Argo CD's Applications are also made in its web interface, so they never show that.
        """
        if os.path.dirname(directory) == self.root and self.flux_tops & self.reach:
            return True  # Each application has a top folder of its own.
        return not self.flux_tops.isdisjoint(way_down(self.root, directory)[1:2])

    def no_artifact_has(self, workspace: Workspace, directory: str) -> bool:
        """Whether every source of Flux is told to leave a directory out."""
        exclusions = [exclusion_of(workspace, each, directory) for each in self.artifacts]
        return bool(exclusions) and all(e and e.cause in _ON_PURPOSE for e in exclusions)

    def is_stray(self, deployment: Deployment) -> bool:
        """Whether nothing applies or lists a declaration, unlike those around it."""
        is_listed = isinstance(deployment.holder, EntryPoint)
        others = self.applied_declarations if is_listed else self.listed_declarations
        is_applied = deployment.holder.directory in self.reach
        return not is_applied and others.is_exception(deployment.name.file)


def deployed_by(workspace: Workspace, project: Project, every: tuple[EntryPoint, ...]) -> Deployed:
    found = Deployed(project.root, _Tally(project.root), _Tally(project.root), _Tally(project.root))
    rendered: set[str] = set()
    partly_rendered: set[str] = set()
    kept = [each for each in every if not set_aside(project, home_of(each))]
    for each in kept:
        if isinstance(each, Deployment) and not template_of(workspace, project, each.home):
            found.reach.update(each.reach(workspace), [each.directory])
            found.holders.update(holder.directory for holder in each.holders())
            found.applied_declarations.add(each.name.file, isinstance(each.holder, Deployment))
            found.listed_declarations.add(each.name.file, isinstance(each.holder, EntryPoint))
            if isinstance(each.holder, Deployment):
                found.parents.add(each.holder.id)
            if isinstance(each, FluxKustomization):
                found.artifacts.add(each.artifact)
                if isinstance(each.holder, FluxKustomization):
                    ways = (way_down(project.root, below) for below in each.reach(workspace))
                    found.flux_tops.update(top for way in ways for top in way[1:2])
            declaration = each.declaration(workspace)
            is_whole = declaration and not declaration.unknowns
            (rendered if is_whole else partly_rendered).update(each.own_files(workspace))
    for directory in {each.directory for each in kept} - {project.root}:
        found.directories.add(directory, found.has(directory))
    _add_unrendered(workspace, project, found, rendered - partly_rendered)
    return found


def _add_unrendered(
    workspace: Workspace, project: Project, found: Deployed, rendered: set[str]
) -> None:
    for resource in written_declarations(workspace, project):
        file = file_of(resource)
        if file in rendered or set_aside(project, os.path.dirname(file)):
            continue
        addresses = list(addresses_in(workspace, project, resource))
        paths = [address.path for address in addresses] or [written_path(resource)]
        patterns = (PLACEHOLDER.sub("*", path) for path in paths)
        found.patterns.update(pattern for pattern in patterns if "*" in pattern)
        for address in addresses:
            if checkout := checkout_of(workspace, project, address, file):
                found.declared[join(checkout, address.path)] = file
