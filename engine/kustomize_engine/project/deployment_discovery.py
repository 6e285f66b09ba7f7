"""Finds every Flux and Argo CD entry point, following those that deploy further ones."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.argo.application import Application, applications
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.flux.kustomization import flux_kustomizations
from kustomize_engine.project.flux.syncs import syncs
from kustomize_engine.project.gitops.aside import set_aside
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    declaring_files,
    is_flux,
    way_up,
    written_declarations,
)
from kustomize_engine.project.gitops.deployments import (
    Deployment,
    Name,
    UndeployedFiles,
    declarations_in,
)
from kustomize_engine.project.gitops.restrictor import named_unrestricted, unrestricted
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.yaml.nodes import Scalar, walk

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_DEEPEST = 8
_MOST = 10_000
_INDEX_FIELDS = {"apiVersion", "kind", "metadata", "resources"}


@dataclass
class _Family:
    """A deployment that nothing is known to deploy, and all that it deploys in the end.

    `delivered` has the declarations in their output, as they were read from their files.
    `holding` has the directories of the members that deliver any.
    """

    head: Deployment
    members: list[Deployment] = field(default_factory=list)
    delivered: set[Resource] = field(default_factory=set)
    reach: set[str] = field(default_factory=set)
    holding: set[str] = field(default_factory=set)


def with_deployments(
    workspace: Workspace, project: Project, roots: Iterable[EntryPoint], kept: set[str]
) -> tuple[EntryPoint, ...]:
    """A root that Flux or Argo CD deploys gives way to them, unless its directory is `kept`."""
    search = _Search(workspace, project)
    roots = list(roots)
    lifted = named_unrestricted(workspace, project, {root.directory for root in roots})
    lifted.update(root.directory for root in roots if search.holds_flux(root))
    lifted -= kept
    roots = [unrestricted(root) if root.directory in lifted else root for root in roots]
    families = search.families(roots)
    reached = set().union(*(family.reach for family in families)) - kept
    found = {member.id: member for family in families for member in family.members}
    return (*(r for r in roots if r.directory not in reached), *_titled(project, [*found.values()]))


class _Search:
    def __init__(self, workspace: Workspace, project: Project) -> None:
        self._workspace = workspace
        self._project = project
        self._may_hold = partial(may_hold_declarations, workspace, project)
        self._children = partial(children_of, workspace, project)
        self._has_flux = any(map(is_flux, written_declarations(workspace, project)))
        self._count = 0

    def holds_flux(self, root: EntryPoint) -> bool:
        """Flux's Kustomizations are themselves applied by Flux."""
        if not self._has_flux or not self._may_hold(root):
            return False
        declared = declarations_in(self._workspace, self._project, unrestricted(root)).values()
        return any(is_flux(declaration.resource) for declaration in declared)

    def families(self, roots: list[EntryPoint]) -> list[_Family]:
        holders: list[EntryPoint | UndeployedFiles] = [
            *filter(self._may_hold, roots),
            *undeployed_files(self._workspace, self._project),
            *syncs(self._workspace, self._project),
        ]
        heads = [child for holder in holders for child in self._children(holder)]
        heads.sort(key=lambda head: (head.name.name != BOOTSTRAP, head.name.file.count(os.sep)))
        families: list[_Family] = []
        parents: list[_Family] = []
        for head in heads:
            if not any(self._covers(parent, head) for parent in parents):
                family = self._family(head)
                if family.delivered:
                    families = [old for old in families if not self._covers(family, old.head)]
                    parents = [old for old in (*families, family) if old.delivered]
                families.append(family)
        return families

    def _covers(self, family: _Family, head: Deployment) -> bool:
        """Whether a family deploys a declaration, or has it among its files and leaves it out."""
        if isinstance(head.holder, UndeployedFiles) and head.holder.is_sync:
            return False  # The operator applies it, wherever its instance lies.
        if set_aside(self._project, family.head.home) and not set_aside(self._project, head.home):
            return False  # An archived sync still names the path that it once deployed.
        declaration = head.declaration(self._workspace)
        is_delivered = declaration is not None and declaration.written in family.delivered
        if isinstance(head.holder, EntryPoint):
            is_reached = head.holder.directory in family.reach
            return is_delivered and (is_reached or self._is_index(head.holder, family))
        others = family.holding - {self._project.root, os.path.dirname(family.head.name.file)}
        return is_delivered or any(is_within(head.name.file, folder) for folder in others)

    def _is_index(self, root: EntryPoint, family: _Family) -> bool:
        """Whether a root only lists declarations in its folder, all of which a family deploys.

        A cluster's own directory would add or change something, or take them from elsewhere.
        """
        own = kustomization_in(self._workspace, root.directory)
        if own is None or not own.spec.fields.keys() <= _INDEX_FIELDS:
            return False
        return all(
            declaration.written in family.delivered and is_within(name.file, root.directory)
            for name, declaration in declarations_in(self._workspace, self._project, root).items()
        )

    def _family(self, head: Deployment) -> _Family:
        family = _Family(head, [head])
        for member in family.members:
            self._count += 1
            family.reach.update(member.reach(self._workspace))
            line = member.lineage
            if len(line) < _DEEPEST and self._count < _MOST and self._may_hold(member):
                declared = declarations_in(self._workspace, self._project, member).values()
                family.delivered.update(declaration.written for declaration in declared)
                if declared:
                    family.holding.add(member.directory)
                above = {_identity(up.name) for up in line}
                children = self._children(member)
                family.members += (c for c in children if _identity(c.name) not in above)
        return family


def children_of(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> list[Deployment]:
    where = workspace, project, holder
    found: list[Deployment] = [*flux_kustomizations(*where), *applications(*where)]
    return [child for child in found if "{{" not in child.name.name]


def may_hold_declarations(workspace: Workspace, project: Project, entry_point: EntryPoint) -> bool:
    """Told without building it."""
    near, reach = _near_declarations(workspace, project), entry_point.reach(workspace)
    if isinstance(entry_point, Application) and entry_point.has_plain_manifests(workspace):
        return not near.isdisjoint(reach)
    listed = ((directory, _resource_files(workspace, directory)) for directory in reach)
    return any(not near.isdisjoint([each] if files is None else files) for each, files in listed)


@memoised
def _near_declarations(workspace: Workspace, project: Project) -> set[str]:
    return {above for file in declaring_files(workspace, project) for above in way_up(file)}


def undeployed_files(workspace: Workspace, project: Project) -> Iterator[UndeployedFiles]:
    by_directory: dict[str, list[str]] = {}
    named = _named_by_kustomizations(workspace, project)
    for file in declaring_files(workspace, project):
        if file not in named and not _is_template(workspace, file):
            by_directory.setdefault(os.path.dirname(file), []).append(file)
    return (UndeployedFiles(directory, tuple(files)) for directory, files in by_directory.items())


def _is_template(workspace: Workspace, file: str) -> bool:
    chart, found, _ = file.rpartition(f"{os.sep}templates{os.sep}")
    return bool(found) and "Chart.yaml" in listing(workspace, chart)


def _identity(name: Name) -> tuple[str, str]:
    return name.kind, f"{name.namespace}/{name.name}"


@memoised
def _named_by_kustomizations(workspace: Workspace, project: Project) -> set[str]:
    """Resources, patches and the like: their kustomization says what becomes of them."""
    directories = project.tree(workspace).kustomizations
    return set().union(*(_named_by(workspace, directory) for directory in directories))


@firewall
def _named_by(workspace: Workspace, directory: str) -> set[str]:
    kustomization = kustomization_in(workspace, directory)
    nodes = (node for _, node in walk(kustomization.spec)) if kustomization else ()
    texts = (node.text.rpartition("=")[2] for node in nodes if isinstance(node, Scalar))
    return {join(directory, text) for text in texts if text.endswith((".yaml", ".yml", ".json"))}


@firewall
def _resource_files(workspace: Workspace, directory: str) -> tuple[str, ...] | None:
    """None where any file in the directory may yield objects."""
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None or "helmCharts" in kustomization.spec.fields:
        return None
    found = (resolve(workspace, join(directory, entry.text)) for entry in kustomization.resources)
    return tuple(path for kind, path in found if kind is Kind.FILE)


def _titled(project: Project, deployments: list[Deployment]) -> list[Deployment]:
    """`PLACE:NAME`, with as much more as it takes to tell two apart."""
    choices = [_titles(project, deployment) for deployment in deployments]
    uses = Counter(title for titles in choices for title in set(titles))
    titled = [
        replace(deployment, title=next((t for t in titles if uses[t] == 1), f"{titles[-1]}~{at}"))
        for at, (deployment, titles) in enumerate(zip(deployments, choices, strict=True))
    ]
    return sorted(titled, key=lambda deployment: deployment.title)


def _titles(project: Project, deployment: Deployment) -> list[str]:
    def relative(path: str) -> str:
        return relative_path(path, project.root)

    (namespace, name), file = deployment.name.shown, deployment.name.file
    home = relative(deployment.home)
    place = relative(file) if home == "." else home
    through = [up.name.shown[1] for up in deployment.lineage[1:]]
    return [
        f"{place}:{name}",
        f"{place}:{namespace}/{name}",
        f"{relative(file)}:{name}",
        f"{place}:{'/'.join([*reversed(through), namespace, name])}",
    ]
