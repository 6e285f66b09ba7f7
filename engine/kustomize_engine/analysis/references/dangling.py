"""Finds the links that lead nowhere, although the object that they mean is in the cluster."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from kustomize_engine.analysis.references.cluster import ENOUGH, Cluster, Deployed
from kustomize_engine.analysis.references.inventory import provided_by
from kustomize_engine.analysis.references.links import Link, is_of_flux, links_of
from kustomize_engine.analysis.references.namespaces import is_in
from kustomize_engine.analysis.references.root_keys import is_root_key
from kustomize_engine.analysis.suggestions import is_one_slip
from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.conventions import (
    COPYING_KEY,
    KINDS_THAT_MAKE_NOTHING,
    PRESENT_EVERYWHERE,
)
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.workspace.problems import Unknown
from kustomize_engine.yaml.nodes import Scalar, text_at, walk

_FLUX_SOURCES = ("GitRepository", "OCIRepository", "HelmRepository", "HelmChart", "Bucket")
_FLUX_KINDS = (*_FLUX_SOURCES, "HelmRelease")
_OFTEN_MADE = ("Secret", "ConfigMap", "Service", "ServiceAccount", "PersistentVolumeClaim")
# Secrets of these types serve the cluster itself, and hold nothing that a ConfigMap would.
_CLUSTER_TOKENS = ("kubernetes.io/service-account-token", "bootstrap.kubernetes.io/token")
_MISTAKEN_FOR = {
    kind: [other for other in kinds if other != kind]
    for kinds in (
        _FLUX_SOURCES,
        ("ConfigMap", "Secret"),
        ("Role", "ClusterRole"),
        ("Issuer", "ClusterIssuer"),
        ("SecretStore", "ClusterSecretStore"),
        ("Deployment", "StatefulSet", "Rollout"),
    )
    for kind in kinds
} | {"HelmRelease": ["Kustomization"]}


class Miss(Enum):
    """What differs between a link and the object that it means."""

    NAME = auto()
    NAMESPACE = auto()
    KIND = auto()
    HASH = auto()


class Dangling(NamedTuple):
    """`right` is the name, the namespace or the kind that would lead to the object."""

    link: Link
    miss: Miss
    meant: Deployed
    right: str


def dangling_links(cluster: Cluster) -> Iterator[Dangling]:
    """Nothing where the build fails, as the named object may be what is missing."""
    if not all(isinstance(problem, Unknown) for problem in cluster.build.problems):
        return
    own = cluster.own

    def is_worth_a_look(target: tuple[str, str, str]) -> bool:
        return cluster.is_shared or own.resembles(*target[:2])

    links = own.unmet_links.having(t for t in own.unmet_links.places if is_worth_a_look(t))
    links += (k for k in cluster.declared_links if not own.meets(k) and is_worth_a_look(k.target))
    misses: dict[tuple[str, str, str], list[Dangling]] = {}
    for link in links:
        if link.target not in misses:
            misses[link.target] = _misses(cluster, link)
        if found := next((each for each in misses[link.target] if _suits(each, link)), None):
            yield found._replace(link=link)


def uses_of(cluster: Cluster, resource: Resource) -> set[str]:
    """The fields by which the cluster does reach an object, or what is made of it."""
    return {
        field
        for target in provided_by(resource)
        for inventory in cluster.inventories
        for namespace, fields in inventory.fields_by_target.get(target, {}).items()
        if is_in(resource, namespace)
        for field in fields
    }


def _suits(found: Dangling, link: Link) -> bool:
    return found.meant.resource.first is not link.referrer.first


def _misses(cluster: Cluster, link: Link) -> list[Dangling]:
    if cluster.own.once_named(*link.target):
        return []  # If it is a former name, the reference is stale.
    if (link.kind, link.name) in PRESENT_EVERYWHERE or any(cluster.named(*link.target)):
        return []
    if (source := cluster.generated_source) and source.resource.id[2:] == link.target:
        return []
    namesakes = list(islice(cluster.named(link.kind, link.name), ENOUGH))
    # One that each of many namespaces has is put there by something that serves them all.
    if len(namesakes) == ENOUGH or any(_is_copied(found.resource) for found in namesakes):
        return []
    if any(_is_alias_for(found.resource, link) for found in namesakes):
        return []
    misses = [
        *_with_hash(cluster, link),
        *(Dangling(link, Miss.NAMESPACE, each, each.resource.id.namespace) for each in namesakes),
        *_of_another_kind(cluster, link),
        *_for_generated_source(cluster, link),
        *(() if namesakes else _misspelt(cluster, link)),
    ]
    # The root's own name for its key may be the slip.
    if misses and misses[0].miss is not Miss.NAME and is_root_key(cluster, link):
        return []
    misses.sort(key=lambda found: found.meant.entry_point != cluster.entry_point)
    return [] if not misses or _may_come_from_elsewhere(cluster, link, misses[0]) else misses


def _misspelt(cluster: Cluster, link: Link) -> Iterator[Dangling]:
    for name in cluster.own.near(link.kind, link.name):
        for own in cluster.own.once_named(link.kind, name, link.namespace)[:ENOUGH]:
            yield Dangling(link, Miss.NAME, Deployed(own, cluster.entry_point), name)
    for name in cluster.written.near(link.kind, link.name) if cluster.is_shared else ():
        for found in islice(cluster.named(link.kind, name, link.namespace), ENOUGH):
            yield Dangling(link, Miss.NAME, found, name)


def _for_generated_source(cluster: Cluster, link: Link) -> Iterator[Dangling]:
    if link.namespace and (source := cluster.generated_source):
        kind, name, namespace = source.resource.id[2:]
        if (kind, name) == (link.kind, link.name):
            yield Dangling(link, Miss.NAMESPACE, source, namespace)
        elif (kind, namespace) == (link.kind, link.namespace) and is_one_slip(link.name, name):
            yield Dangling(link, Miss.NAME, source, name)


def _of_another_kind(cluster: Cluster, link: Link) -> Iterator[Dangling]:
    for kind in _MISTAKEN_FOR.get(link.kind, ()) if "values" not in link.mention.path else ():
        namespace = "" if kind == "Kustomization" else link.namespace
        for found in islice(cluster.named(kind, link.name, namespace), ENOUGH):
            if text_at(found.resource.node, "type") not in _CLUSTER_TOKENS:
                yield Dangling(link, Miss.KIND, found, kind)


def _with_hash(cluster: Cluster, link: Link) -> Iterator[Dangling]:
    """kustomize follows no name from one build into another."""
    for peer in cluster.defining(link.kind, link.name) if link.namespace else ():
        for found in cluster.inventory(peer).once_named(*link.target):
            if found.marks.needs_hash and found.id.namespace:
                yield Dangling(link, Miss.HASH, Deployed(found, peer), found.id.name)


def _is_alias_for(service: Resource, link: Link) -> bool:
    """An ExternalName Service that points where the link does says that the object is there."""
    host = text_at(service.node, "spec", "externalName")
    return host.split(".")[:2] == [link.name, link.namespace]


def _is_copied(resource: Resource) -> bool:
    """Also where a maker's template asks for it."""
    keys = (
        path[-1]
        for path, _ in walk(resource.node)
        if "metadata" in path or "secretTemplate" in path
    )
    return any(isinstance(key, str) and COPYING_KEY.search(key) for key in keys)


def _may_come_from_elsewhere(cluster: Cluster, link: Link, miss: Dangling) -> bool:
    """Whether anything else in the repository may make the object as the link names it."""
    if may_be_derived(cluster, link, miss.right if miss.miss is Miss.NAME else ""):
        return True
    defining = cluster.written.defining(link.kind, link.name)
    rendered = cluster.build.files.intersection(defining)
    # A name that is spelt so anywhere is no slip.
    wanted = link.kind, link.name, "" if miss.miss is Miss.NAME else link.namespace
    for other in cluster.others_using(defining):
        rendered |= build_of(cluster.workspace, other).files.intersection(defining)
        if cluster.inventory(other).named(*wanted):
            return True
    for path, kind in cluster.written.spelling(link.name):
        if kind in KINDS_THAT_MAKE_NOTHING and (path in rendered or path not in defining):
            continue
        if not kind and link.kind not in _FLUX_SOURCES and path not in cluster.build.files:
            return True  # Such as the values of a chart, or a playbook.
        for written in manifests_in(cluster.workspace, path).resources:
            if (link.kind, link.name) in provided_by(written):
                if path not in rendered and is_in(written, link.namespace):
                    return True
            elif may_make(written, link):
                return True
    return any(inventory.named(*wanted) for inventory in cluster.inventories)


def may_be_derived(cluster: Cluster, link: Link, lookalike: str = "") -> bool:
    """Operators and charts name what they make after their own object: `db-app` for `db`.

    That explains a difference from the `lookalike` only where it lies in that object's name.
    """
    if is_of_flux(link.referrer) or link.kind not in _OFTEN_MADE:
        return False
    stems = (link.name[:at] for at, letter in enumerate(link.name) if letter == "-")
    kinds = cluster.own.kinds.difference(KINDS_THAT_MAKE_NOTHING)
    return any(
        not is_of_flux(maker) or kind == "HelmRelease"
        for stem in stems
        if not lookalike.startswith(stem)
        for kind in kinds
        for maker in cluster.own.named(kind, stem, link.namespace)
    )


def may_make(maker: Resource, link: Link) -> bool:
    """An operator or a chart may make what its object spells out, other than in a link."""
    if maker.id.kind in KINDS_THAT_MAKE_NOTHING:
        return False
    if maker.id.kind == "FluxInstance" and not _may_reach(maker, link):
        return False
    if is_of_flux(maker) and (maker.id.kind != "HelmRelease" or link.kind in _FLUX_KINDS):
        return False
    looked_up = {each.mention.node for each in links_of(maker)}
    return any(
        isinstance(node, Scalar) and node.text == link.name and node not in looked_up
        for path, node in walk(maker.node)
        if "labels" not in path and (path != ("metadata", "name") or _may_reach(maker, link))
    )


def _may_reach(maker: Resource, link: Link) -> bool:
    return is_in(maker, link.namespace) or maker.id.kind in ("HelmRelease", "Application")
