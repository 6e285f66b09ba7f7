"""Looks an object up in a build, and then in the other builds that go to the same cluster.

Only the entry points whose files spell the name are built for that.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from kustomize_engine.analysis.references.inventory import Inventory, inventory_of
from kustomize_engine.analysis.references.links import WITH_PODS, Link, links_of
from kustomize_engine.analysis.references.selectors import Pairs, selector_of
from kustomize_engine.analysis.references.written_names import WrittenNames
from kustomize_engine.kubernetes.workloads import LONG_RUNNING
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import entry_points, entry_points_near
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    is_argo,
    is_flux,
)
from kustomize_engine.project.gitops.deployments import Deployment, UndeployedFiles
from kustomize_engine.project.gitops.flux_instances import generated_from
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.nodes import find, text_at

_IN_CLUSTER = ("in-cluster", "https://kubernetes.default.svc")
# Further objects that fit one name or selector are copies, and tell nothing new.
ENOUGH = 20


class Deployed(NamedTuple):
    resource: Resource
    entry_point: EntryPoint


class Cluster:
    """As one entry point sees it. One that neither Flux nor Argo CD knows has it to itself."""

    def __init__(self, workspace: Workspace, project: Project, entry_point: EntryPoint) -> None:
        self.workspace, self.project, self.entry_point = workspace, project, entry_point
        self.build = build_of(workspace, entry_point)
        self.own = inventory_of(self.build)
        self._defining: dict[tuple[str, str], list[EntryPoint]] = {}

    @cached_property
    def is_shared(self) -> bool:
        declared = (*self.own.of_kind("Kustomization"), *self.own.of_kind("Application"))
        is_holder = any(is_flux(found) or is_argo(found) for found in declared)
        return is_holder or isinstance(self.entry_point, Deployment)

    @cached_property
    def written(self) -> WrittenNames:
        return WrittenNames(self.workspace, self.project)

    @cached_property
    def declared_links(self) -> list[Link]:
        """Those of its own declaration, where that is in no build."""
        entry = self.entry_point
        if isinstance(entry, Deployment) and not isinstance(entry.holder, EntryPoint):
            declaration = entry.declaration(self.workspace)
            if declaration and is_flux(declaration.resource) and not declaration.maker:
                return links_of(declaration.resource)
        return []

    def links_to(self, *kinds: str) -> list[Link]:
        declared = (link for link in self.declared_links if link.kind in kinds)
        return [*self.own.links.index(_kind_of).having(kinds), *declared]

    def referent(self, link: Link) -> Deployed | None:
        """None also where it could be one of several."""
        if own := self.own.named(link.kind, link.name, link.namespace):
            return None if len(own) > 1 else Deployed(own[0], self.entry_point)
        others = self.named(link.kind, link.name, link.namespace)
        found = {each.resource: each for each in islice(others, ENOUGH)}
        return next(iter(found.values())) if len(found) == 1 else None

    def named(self, kind: str, name: str, namespace: str = "") -> Iterator[Deployed]:
        """The build's own first. Another is built only when its turn comes."""
        for found in self.own.named(kind, name, namespace):
            yield Deployed(found, self.entry_point)
        for peer in self.defining(kind, name):
            for found in self.inventory(peer).named(kind, name, namespace):
                yield Deployed(found, peer)

    @cached_property
    def generated_source(self) -> Deployed | None:
        """The one that flux-operator makes for the cluster's sync, which is in no build."""
        entry = self.entry_point
        if not isinstance(entry, Deployment):
            return None
        holder = entry.top.holder
        if not isinstance(holder, UndeployedFiles) or not holder.is_sync:
            return None
        sources = [r for r in generated_from(self.workspace, holder.files[0]) if not is_flux(r)]
        return Deployed(sources[0], entry.top) if len(sources) == 1 else None

    def defining(self, kind: str, name: str) -> list[EntryPoint]:
        """The cluster's other entry points that may have such an object."""
        if (kind, name) not in self._defining:
            files = self.written.defining(kind, name) if self.is_shared else ()
            self._defining[kind, name] = list(self.peers_using(files))
        return self._defining[kind, name]

    def selected(self, service: Resource) -> list[Deployed]:
        return self.with_labels(selector_of(service), service.id.namespace)

    def with_labels(self, selector: Pairs, namespace: str) -> list[Deployed]:
        """The workloads whose pods a selector fits: those of the build, else those of another."""
        for entry_point in self._with_pods_like(selector) if selector else ():
            if fitting := self.inventory(entry_point).pods.fitting(selector, namespace):
                return [Deployed(found, entry_point) for found in fitting[:ENOUGH]]
        return []

    def pairs_near(self, key: str, value: str) -> list[tuple[str, str]]:
        """The labels that pods may have, one slip from this."""
        keys, values = self.own.pods.slips
        near = values.near(value)
        if self.is_shared:
            near = near + [each for kind in LONG_RUNNING for each in self.written.near(kind, value)]
        return [*((key, each) for each in near), *((each, value) for each in keys.near(key))]

    def _with_pods_like(self, selector: Pairs) -> Iterator[EntryPoint]:
        """This entry point, and then its peers that have a workload which spells a value."""
        yield self.entry_point
        if self.is_shared:
            places = (self.written.spelling(value) for _, value in sorted(selector))
            files = ([path for path, kind in each if kind in WITH_PODS] for each in places)
            if spelt := [each for each in files if each]:
                fewest = min(spelt, key=len)
                yield from self.peers_using(fewest)

    @cached_property
    def inventories(self) -> list[Inventory]:
        """Of all its builds, which is slow. A prefix or a variable can make a name that no file
        spells, so this has the last word before something is called missing."""
        others = entry_points(self.workspace, self.project) if self.is_shared else ()
        peers = (e for e in others if e != self.entry_point and self.is_peer(e))
        return [self.own, *map(self.inventory, peers)]

    def peers_using(self, files: Iterable[str]) -> Iterator[EntryPoint]:
        """The cluster's other entry points that may read one of some files."""
        return filter(self.is_peer, self.others_using(files))

    def others_using(self, files: Iterable[str]) -> list[EntryPoint]:
        """In any cluster."""
        near = (e for path in files for e in entry_points_near(self.workspace, self.project, path))
        return [other for other in dict.fromkeys(near) if other != self.entry_point]

    def inventory(self, entry_point: EntryPoint) -> Inventory:
        return inventory_of(build_of(self.workspace, entry_point))

    def is_peer(self, other: EntryPoint) -> bool:
        return destination_of(self.workspace, other) == destination_of(
            self.workspace, self.entry_point
        )


def _kind_of(link: Link) -> tuple[str]:
    return (link.kind,)


@memoised
def destination_of(workspace: Workspace, entry_point: EntryPoint) -> tuple[str, str]:
    """The directory that its deployer starts from, and the other cluster that it is sent to."""
    if not isinstance(entry_point, Deployment):
        return entry_point.directory.removesuffix(os.sep + BOOTSTRAP), ""
    declaration = entry_point.declaration(workspace)
    spec = find(declaration.node, "spec") if declaration else None
    target = (
        text_at(spec, "destination", "name")
        or text_at(spec, "destination", "server")
        or text_at(spec, "kubeConfig", "secretRef", "name")
        or text_at(spec, "kubeConfig", "configMapRef", "name")
    )
    if "{{" in target:  # An ApplicationSet's cluster that is not known may be any.
        return entry_point.home, entry_point.id
    return entry_point.home, "" if target.startswith(_IN_CLUSTER) else target
