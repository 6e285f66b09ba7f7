"""What the entries of a Flux Kustomization's `dependsOn` mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.declarations import (
    file_of,
    is_flux,
    may_share_namespace,
    written_declarations,
)
from kustomize_engine.project.gitops.deployments import UndeployedFiles, declarations_in
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Node, text_at


def named_by(entry: Node, namespace: str, candidates: Iterable[Resource]) -> Iterator[Resource]:
    """`namespace` is that of the Kustomization that depends."""
    name, wanted = text_at(entry, "name"), text_at(entry, "namespace") or namespace
    for found in candidates:
        if found.id.name == name and may_share_namespace(wanted, found.id.namespace):
            yield found


def neighbours(workspace: Workspace, flux: FluxKustomization, name: str) -> list[Resource]:
    """Those of a name that are declared beside this Kustomization, or beside one of its holders."""
    declared = (_declared_in(workspace, flux.project, holder) for holder in flux.holders())
    return [resource for by_name in declared for resource in by_name.get(name, ())]


@memoised
def _declared_in(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> dict[str, list[Resource]]:
    found: dict[str, list[Resource]] = {}
    for declaration in declarations_in(workspace, project, holder).values():
        if is_flux(resource := declaration.resource):
            found.setdefault(resource.id.name, []).append(resource)
    return found


def in_cluster(workspace: Workspace, flux: FluxKustomization) -> list[Resource]:
    """All that may be in this one's cluster. One with a namesake of this one is another cluster."""
    return _in_cluster(workspace, flux.project, flux.home, tuple(flux.holders()))


@memoised
def _in_cluster(
    workspace: Workspace,
    project: Project,
    home: str,
    holders: tuple[EntryPoint | UndeployedFiles, ...],
) -> list[Resource]:
    by_home: dict[str, list[Resource]] = {}
    others = (e for e in entry_points(workspace, project) if isinstance(e, FluxKustomization))
    for its_home, holder in dict.fromkeys((other.home, other.holder) for other in others):
        declared = declarations_in(workspace, project, holder).values()
        by_home.setdefault(its_home, []).extend(found.resource for found in declared)
    beside = (
        found for one in holders for found in declarations_in(workspace, project, one).values()
    )
    near = [found.resource for found in beside if is_flux(found.resource)]
    names = {(found.id.namespace, found.id.name) for found in near}
    found = near + by_home.pop(home, [])
    known: set[str] = set()
    for resources in by_home.values():
        known.update(map(file_of, resources))
        if not any((other.id.namespace, other.id.name) in names for other in resources):
            found += resources
    known.update(map(file_of, found))
    found += (r for r in written_declarations(workspace, project) if file_of(r) not in known)
    return list(dict.fromkeys(filter(is_flux, found)))


def may_have_more(
    workspace: Workspace, flux: FluxKustomization, namespace: str, known: list[Resource]
) -> bool:
    """Whether another repository sets this cluster up, or deploys to it."""
    rendered = _rendered(workspace, flux.project)
    is_foreign_namespace = namespace not in {found.id.namespace for found in known}
    return is_foreign_namespace or not rendered >= {found.id.name for found in known}


@memoised
def _rendered(workspace: Workspace, project: Project) -> set[str]:
    entries = entry_points(workspace, project)
    return {entry.name.name for entry in entries if isinstance(entry, FluxKustomization)}


def cycle_from(workspace: Workspace, first: Resource, flux: FluxKustomization) -> list[str]:
    """The names on a way that leads from one of its dependencies back to `flux`, if one does."""
    ways, pending = {first: [first.id.name]}, [first]
    for current in pending:
        if (current.id.namespace, current.id.name) == (flux.name.namespace, flux.name.name):
            return ways[current]
        for entry in records_at(current.node, "spec", "dependsOn"):
            namesakes = neighbours(workspace, flux, text_at(entry, "name"))
            for found in named_by(entry, current.id.namespace, namesakes):
                if found not in ways:
                    ways[found] = [*ways[current], found.id.name]
                    pending.append(found)
    return []
