"""When a route loses nothing by missing the TLS Secret that is nearby."""

from __future__ import annotations

from dataclasses import replace

from kustomize_engine.analysis.references.cluster import Cluster
from kustomize_engine.analysis.references.dangling import Dangling, Miss
from kustomize_engine.kubernetes.placeholders import is_template
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.framework.rule import Finding
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Node, find, items_at, text_at

_CONTROLLER = ("spec", "values", "controller")
_DEFAULT = (*_CONTROLLER, "extraArgs", "default-ssl-certificate")


def with_certificate_excuse(finding: Finding, found: Dangling, cluster: Cluster) -> Finding:
    link, kind = found.link, found.link.referrer.id.kind
    if link.field != "secretName":
        return finding
    if kind == "Ingress" and found.miss is Miss.NAME and _is_for_other_hosts(found):
        message = f"There is no Secret '{link.name}', and '{found.right}' is issued for other hosts"
        finding = replace(finding, message=message, fix=None)
        return finding.excused("it may be made in the cluster", waits=True)
    if found.miss is not Miss.NAMESPACE:
        return finding
    if kind == "IngressRoute":
        # Another build may have just moved the Secret away.
        if stated := find(found.meant.resource.node, "metadata", "namespace"):
            finding = replace(finding, related=(Related(stated.span, "The Secret's namespace"),))
        reason = "Traefik falls back to another route's certificate, or its default one"
        return finding.excused(reason, waits=True)
    if kind == "Ingress" and (default := _as_default(found, cluster)):
        finding = replace(finding, related=(Related(default.span, "The default certificate"),))
        return finding.excused("ingress-nginx falls back to that very certificate")
    return finding


def _is_for_other_hosts(found: Dangling) -> bool:
    wanted = [text_at(host) for host in items_at(found.link.holder, "hosts")]
    issued = [text_at(host) for host in _issued_for(found.meant.resource, found.right)]
    if not wanted or not issued or any(map(is_template, (*wanted, *issued))):
        return False
    wildcards = ("*." + host.partition(".")[2] for host in wanted)
    return {host.lower() for host in (*wanted, *wildcards)}.isdisjoint(map(str.lower, issued))


def _issued_for(maker: Resource, secret: str) -> list[Node]:
    """The hosts of a Certificate, or of an Ingress that asks for one."""
    spec = find(maker.node, "spec")
    entries = (tls for tls in items_at(spec, "tls") if text_at(tls, "secretName") == secret)
    hosts = [host for tls in entries for host in items_at(tls, "hosts")]
    return [*hosts, *items_at(spec, "dnsNames"), *filter(None, [find(spec, "commonName")])]


def _as_default(found: Dangling, cluster: Cluster) -> Node | None:
    """The setting by which the Ingress's own controller has that Secret as its default."""
    secret = f"{found.right}/{found.link.name}"
    for inventory in cluster.inventories:
        for release in inventory.resources.index(_default_of).at(secret):
            if _serves(release, found.link.referrer):
                return find(release.node, *_DEFAULT)
    return None


def _default_of(resource: Resource) -> list[str]:
    is_release = resource.id.kind == "HelmRelease"
    return [text_at(resource.node, *_DEFAULT).strip()] if is_release else []


def _serves(release: Resource, ingress: Resource) -> bool:
    offered = find(release.node, *_CONTROLLER, "ingressClassResource")
    asked = text_at(ingress.node, "spec", "ingressClassName")
    asked = asked or ingress.metadata_texts("annotations").get("kubernetes.io/ingress.class", "")
    if not asked:
        return text_at(offered, "default") == "true"
    return asked == (text_at(offered, "name") or "nginx")
