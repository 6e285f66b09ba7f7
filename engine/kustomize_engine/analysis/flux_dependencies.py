"""What the entries of `dependsOn` mean, in a Flux Kustomization or a HelmRelease."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from kustomize_engine.analysis.references.cluster import Cluster
from kustomize_engine.analysis.references.links import Link, links_of
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.scripts import scripts_of
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.addresses import is_unfilled
from kustomize_engine.project.gitops.declarations import (
    declaring_files,
    file_of,
    is_flux,
    may_share_namespace,
    written_declarations,
    written_resource_sets,
)
from kustomize_engine.project.gitops.deployments import UndeployedFiles, declarations_in
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import Node, text_at

# In the template of a policy or a chart's values.
_NESTED = re.compile(r"""(?m)^ +(- +)?apiVersion: *["']?kustomize\.toolkit\.fluxcd\.io/""")
_TOP_KIND = re.compile(r"(?m)^kind: *(\w+)")
# By the flux command, Azure's extension, or a manifest in Terraform or a script.
_SCRIPTED = re.compile(
    r"flux create (kustomization|ks)\b|kubernetes_flux_configuration|k8s-configuration flux"
    r"|kustomize\.toolkit\.fluxcd\.io/v"
)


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
    """Whether another repository, a template or a script sets this cluster up, or deploys to it."""
    if _makes_more(workspace, flux.project):
        return True
    rendered = _rendered(workspace, flux.project)
    is_foreign_namespace = namespace not in {found.id.namespace for found in known}
    return is_foreign_namespace or not rendered >= {found.id.name for found in known}


@memoised
def _makes_more(workspace: Workspace, project: Project) -> bool:
    def nests(path: str) -> bool:
        sets = written_resource_sets(workspace, project, path).values()
        if not sets:
            return summary(workspace, path, _nests_one)
        names = (found.id.name for each in sets for found in each.objects if is_flux(found))
        return any(each.unknowns for each in sets) or any(map(is_unfilled, names))

    nesting = map(nests, declaring_files(workspace, project))
    programs = scripts_of(workspace, project).programs
    return any(nesting) or any(summary(workspace, path, _creates_one) for path in programs)


def _nests_one(text: str) -> bool:
    """A patch and a health check also name the kind, but have no source."""
    return any(
        _NESTED.search(document)
        and "sourceRef:" in document
        and "Kustomization" not in _TOP_KIND.findall(document)
        for document in text.split("\n---")
    )


def _creates_one(text: str) -> bool:
    return "flux" in text and _SCRIPTED.search(text) is not None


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
            name = text_at(entry, "name")
            namesakes = neighbours(workspace, flux, name) if awaits_readiness(entry) else []
            for found in named_by(entry, current.id.namespace, namesakes):
                if found not in ways:
                    ways[found] = [*ways[current], found.id.name]
                    pending.append(found)
    return []


def awaits_readiness(entry: Node | None) -> bool:
    """A `readyExpr` takes the place of that, and may hold before the other is applied."""
    return not text_at(entry, "readyExpr")


def release_cycle(cluster: Cluster) -> list[Link]:
    """The entries of one cycle that the build's HelmReleases lie on or wait for, in their order."""
    needs: dict[Resource, dict[Resource, Link]] = {}
    pending = [link.referrer for link in cluster.links_to("HelmRelease") if _is_wait(link)]
    for release in pending:
        if release not in needs:
            found = ((cluster.referent(link), link) for link in filter(_is_wait, links_of(release)))
            needs[release] = {target.resource: link for target, link in found if target}
            pending += needs[release]
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return [needs[one][other] for one, other in pairwise(reversed(error.args[1]))]
    return []


def _is_wait(link: Link) -> bool:
    is_entry = (link.referrer.id.kind, link.field) == ("HelmRelease", "dependsOn")
    return is_entry and awaits_readiness(link.holder)
