"""An Ingress, a route, a webhook or a monitor asks for a port that its Service does not have.

An Ingress, a Gateway API route, Traefik's IngressRoute, Istio's VirtualService, a webhook and an
APIService name the Service's own `port`, not the container's. The last two ask for 443 by default.
OpenShift's Route is the reverse: its number is the container's, and its name is the Service's.
A route's `sectionName` and `port` under `parentRefs` are checked against the Gateway's listeners.
A ServiceMonitor's `port` is the name that a Service in its build gives the port.

It is an info where ingress-nginx or haproxy-ingress is given the `targetPort`, which they accept.
The class's name, its IngressClass or the values of their charts tell the controller. It is also one
where a monitor may mean a Service that a chart or an operator makes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kustomize_engine.analysis.references.cluster import Deployed
from kustomize_engine.analysis.references.ingress_classes import takes_target_port
from kustomize_engine.analysis.references.inventory import inventory_of
from kustomize_engine.analysis.references.links import GATEWAY_API, Link, is_destination, links_of
from kustomize_engine.analysis.references.referents import SERVICE_CALLERS
from kustomize_engine.analysis.references.selectors import pairs_at
from kustomize_engine.analysis.suggestions import is_one_slip, listed, nearest
from kustomize_engine.kubernetes.conventions import ANNOTATED_BACKEND_PORT
from kustomize_engine.kubernetes.placeholders import is_placeholder
from kustomize_engine.kubernetes.workloads import entries, text_set
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import is_as_written, place_of, respelling, rewriting
from kustomize_engine.rules.common.clusters import blamed, breaking_change, cluster_of, shows_all
from kustomize_engine.rules.common.disabled_values import excused_if_disabled
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.rules.references.pod_and_service import pod_and_service
from kustomize_engine.yaml.nodes import Node, Path, find, items_at, text_at

_PROJECT = (
    pod_and_service()
    + """\
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  defaultBackend:
    service:
      name: web
      port: {number: %d}
"""
)

RULE = Rule("unknown-service-port", Severity.WARNING, _PROJECT % 8080, _PROJECT % 80)

_PORTED = ("Service", "Gateway")
_CALLERS_PORT = "443"


class _Wanted(NamedTuple):
    """The `text` at `path` of the referrer must be the `field` of one of the referent's ports."""

    path: Path
    text: str
    field: str


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    cluster = cluster_of(context)
    for referrer in dict.fromkeys(link.referrer for link in cluster.links_to(*_PORTED)):
        for link, wanted in referrer.derived(_all_wanted, _all_wanted):
            found = cluster.referent(link)
            if found and _lacks(found.resource, wanted) and shows_all(found, context):
                yield _finding(referrer, wanted, found, context)


@RULE.on_build
def check_monitors(context: RuleContext) -> Iterator[Finding]:
    inventory = inventory_of(context.build)
    for monitor in inventory.of_kind("ServiceMonitor"):
        root = monitor.node
        namespace = "" if find(root, "spec", "namespaceSelector") else monitor.id.namespace
        selector = pairs_at(root, "spec", "selector", "matchLabels")
        services = inventory.services.fitting(selector, namespace)
        wanted = [
            _Wanted((*path, "port"), name, "name")
            for path, endpoint in entries(root, (), "spec", "endpoints")
            if (name := text_set(endpoint, "port")) and not is_placeholder(name)
        ]
        unmet = [each for each in wanted if all(_lacks(service, each) for service in services)]
        if services and shows_all(found := Deployed(services[0], context.entry_point), context):
            for each in unmet:
                finding = _finding(monitor, each, found, context)
                is_sure = unmet == wanted and _is_meant(found.resource, monitor, each.text)
                yield finding if is_sure else replace(finding, severity=Severity.INFO)


def _is_meant(service: Resource, monitor: Resource, port: str) -> bool:
    """A chart or an operator may make another Service with the same labels."""
    ports = [
        text for same in service.derived(_ports_by_field, _ports_by_field).values() for text in same
    ]
    is_near = any(port == text or is_one_slip(port, text) for text in ports)
    return is_near or monitor.id.name.startswith(service.id.name)


def _all_wanted(referrer: Resource) -> list[tuple[Link, _Wanted]]:
    links = (link for link in links_of(referrer) if link.kind in _PORTED)
    return [
        (link, each)
        for link in links
        if not link.mention.is_host or is_destination(referrer, link.mention)
        for each in _wanted(link)
    ]


def _wanted(link: Link) -> Iterator[_Wanted]:
    root, (group, _, kind, _, _) = link.referrer.node, link.referrer.id
    holder, default = link.mention.path[:-1], ""
    places: dict[Path, str] = {}  # Each with the field, unless a number or a name will do.
    if link.kind == "Gateway":
        places = {(*holder, "sectionName"): "name", (*holder, "port"): "port"}
    elif kind == "Ingress":
        places = {(*holder, "port", "number"): "port", (*holder, "port", "name"): "name"}
        places[*holder, "servicePort"] = ""
    elif kind == "Route" and group in ("", "route.openshift.io"):
        places = {("spec", "port", "targetPort"): ""}
    elif kind == "VirtualService":
        places = {(*holder, "port", "number"): "port"}
    elif kind.endswith(SERVICE_CALLERS):
        places, default = {(*holder, "port"): "port"}, _CALLERS_PORT
    elif group == GATEWAY_API or kind == "IngressRoute":
        places = {(*holder, "port"): ""}
    for path, field in places.items():
        text = text_set(root, *path) or default
        if text not in ("", ANNOTATED_BACKEND_PORT) and not is_placeholder(text):
            numbered = "targetPort" if kind == "Route" else "port"
            yield _Wanted(path, text, field or (numbered if text.isdigit() else "name"))


def _ports_path(referent: Resource) -> Path:
    return "spec", "listeners" if referent.id.kind == "Gateway" else "ports"


def _value(port: Node, field: str) -> str:
    return text_set(port, field) or (text_set(port, "port") if field == "targetPort" else "")


def _offered(referent: Resource, field: str) -> list[str]:
    return referent.derived(_ports_by_field, _ports_by_field)[field]


def _ports_by_field(referent: Resource) -> dict[str, list[str]]:
    ports = items_at(referent.node, *_ports_path(referent))
    return {key: [_value(port, key) for port in ports] for key in ("name", "port", "targetPort")}


def _lacks(referent: Resource, wanted: _Wanted) -> bool:
    offered = _offered(referent, wanted.field)
    if not offered or wanted.text in offered or any(map(is_placeholder, offered)):
        return False
    if wanted.field == "targetPort" and not all(map(str.isdigit, offered)):
        return False  # The pods say which number a name stands for.
    return text_at(referent.node, "spec", "type") != "ExternalName"


def _finding(referrer: Resource, wanted: _Wanted, found: Deployed, context: RuleContext) -> Finding:
    referent, root, (path, text, field) = found.resource, referrer.node, wanted
    ports, node = items_at(referent.node, *_ports_path(referent)), find(root, *path)
    offered = list(dict.fromkeys(filter(None, _offered(referent, field))))
    noun = "listener" if referent.id.kind == "Gateway" else "port"
    what = {"name": f"{noun} named '{text}'", "targetPort": f"targetPort {text}"}
    message = f"{referent.label} has no {what.get(field, f'port {text}')}"
    message += "" if node else ", which is the default here"
    message += f". It has {listed(offered)}" if offered else f". Its {noun} has no name"
    other_end = "port" if field == "targetPort" else "targetPort"
    confused = [_value(port, field) for port in ports if _value(port, other_end) == text]
    meant = next(filter(None, confused), None) or (
        nearest(text, offered) if field == "name" else None
    )
    fix = _fix(node, meant or (offered[0] if offered and len(ports) == 1 else None))
    severity = None
    is_ingress = referrer.id.kind == "Ingress"
    if confused and is_ingress and takes_target_port(context.workspace, context.project, referrer):
        severity = Severity.INFO
        message += ". This controller also takes the targetPort, but others do not"
    finding = Finding(place_of(root, path), message, fix=fix, severity=severity)
    finding = excused_if_disabled(finding, referrer, path)
    if node and node.write:
        return blamed(finding, None, found, context)
    change = breaking_change(referent, lambda r: text in _offered(r, field), _ports_path(referent))
    return blamed(finding, change, found, context)


def _fix(node: Node | None, meant: str | None) -> Fix | None:
    if node and meant and meant.isdigit():
        return rewriting(node.span, meant) if is_as_written(node) else None
    return respelling(node, meant)
