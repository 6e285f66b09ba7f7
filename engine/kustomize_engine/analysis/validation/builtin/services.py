"""Services and their endpoints."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    IP,
    LABEL_VALUE,
    LETTER_LABEL,
    PORT,
    QUALIFIED_NAME,
    SUBDOMAIN,
    Check,
    all_of,
    at_least_one,
    at_most,
    between,
    by,
    each,
    even_blank,
    no_repeats,
    required,
    shaped,
    since,
    struct,
    text_that,
    unique,
    until,
    without,
)
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_schemas.formats import FORMATS, ip_address

_SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
_CIDR = FORMATS["cidr"]


def _routable(value: Value) -> None:
    IP(value)
    found = ip_address(value.text)
    if found and (found.is_unspecified or found.is_loopback or found.is_link_local):
        value.is_invalid("cannot be an unspecified, loopback or link-local address")


def _named_if_several(ports: Value) -> None:
    listed = ports.items
    for port in listed if len(listed) > 1 else ():
        if not port["name"]:
            others = (other for other in listed[:2] if other is not port)
            port.refuse(Fault.MISSING_FIELD, "Several ports need a 'name' for each", *others)


def _node_ports(ports: Value) -> None:
    opened = [port for port in ports.items if port["nodePort"].written != "0"]
    no_repeats(opened, "Two ports have the node port {value}", "nodePort", "protocol")


def _is_headless(spec: Value) -> bool:
    return spec["clusterIP"].text == "None" or spec["clusterIPs"].texts[:1] == ["None"]


def _has_ports(spec: Value) -> None:
    if not spec["ports"] and not _is_headless(spec):
        spec["ports"].refuse(Fault.MISSING_FIELD, "A Service needs 'ports', unless it is headless")


def _not_headless(spec: Value) -> None:
    if _is_headless(spec):
        message = f"A {spec['type'].text} Service cannot be headless"
        spec["clusterIP"].refuse(Fault.CONFLICT, message)


def _no_node_port(port: Value) -> None:
    if port.number:
        message = "Only a NodePort or LoadBalancer Service can have a 'nodePort'"
        port.refuse(Fault.CONFLICT, message)


def _reached_from_outside(spec: Value) -> None:
    if (policy := spec["externalTrafficPolicy"]) and not spec["externalIPs"]:
        policy.conflicts("needs the type NodePort or LoadBalancer, or 'externalIPs'")


def _health_check(spec: Value) -> None:
    port, kind, policy = spec["healthCheckNodePort"], spec["type"], spec["externalTrafficPolicy"]
    if port.number and (kind.text, policy.text) != ("LoadBalancer", "Local"):
        port.conflicts("needs a LoadBalancer with 'externalTrafficPolicy: Local'", kind, policy)


def _cluster_ip(address: Value) -> None:
    if address.text != "None":
        IP(address)


def _addresses(spec: Value) -> None:
    first, addresses, families = spec["clusterIP"], spec["clusterIPs"], spec["ipFamilies"]
    if addresses and addresses.items[0].text != first.text:
        addresses.conflicts("must start with the value of 'clusterIP'", first)
    parsed = [ip_address(text) for text in addresses.texts or [first.text]]
    if len(parsed) > 1 and {found and found.version for found in parsed} != {4, 6}:
        addresses.is_invalid("can have one IPv4 and one IPv6 address")
    for found, family in zip(parsed, families.items, strict=False):
        if found and family.text != f"IPv{found.version}":
            family.conflicts("is not the family of the cluster IP", first)
    policy = spec["ipFamilyPolicy"]
    is_single = policy.text == "SingleStack" or not (
        policy or (_is_headless(spec) and not spec["selector"].fields)
    )
    for several in (addresses, families) if is_single else ():
        if len(several.items) > 1:
            several.conflicts("can have two items only with a dual-stack 'ipFamilyPolicy'", policy)


def _ranges(value: Value) -> None:
    if not all(_CIDR.accepts(part.strip()) for part in value.text.split(",")):
        value.is_invalid(f"is not {_CIDR.noun}: {_CIDR.rule}")


def _annotated_ranges(spec: Value) -> None:
    ranges = spec.root["metadata"]["annotations"][_SOURCE_RANGES]
    if ranges.exists and spec["type"].text != "LoadBalancer":
        ranges.conflicts("cannot be set unless the type is LoadBalancer", spec["type"])
    elif ranges.text.strip() and not spec["loadBalancerSourceRanges"]:
        _ranges(ranges)


def _external_name(name: Value) -> None:
    if not FORMATS["dns-subdomain"].accepts(name.text.removesuffix(".")):
        name.is_invalid("must be a lower-case DNS name, without scheme, port or path")


_NOT_BALANCED = without(
    "loadBalancerSourceRanges loadBalancerClass allocateLoadBalancerNodePorts",
    "unless the type is LoadBalancer",
)
_WITH_ADDRESS = struct(
    _has_ports,
    _addresses,
    clusterIP=_cluster_ip,
    clusterIPs=each(_cluster_ip),
    ipFamilies=unique(),
)
# Only a real create allocates a node port, so a dry run takes any number.
_OPEN_ON_NODES = struct(
    _WITH_ADDRESS, _not_headless, ports=each(struct(nodePort=shaped("optional-port")))
)
_BY_TYPE = {
    "ClusterIP": struct(
        _WITH_ADDRESS,
        _NOT_BALANCED,
        _reached_from_outside,
        ports=each(struct(nodePort=_no_node_port)),
    ),
    "NodePort": all_of(_OPEN_ON_NODES, _NOT_BALANCED),
    "LoadBalancer": struct(
        _OPEN_ON_NODES,
        healthCheckNodePort=shaped("optional-port"),
        loadBalancerSourceRanges=each(_ranges),
        loadBalancerClass=even_blank(QUALIFIED_NAME),
    ),
    "ExternalName": struct(
        _NOT_BALANCED,
        without(
            "clusterIP clusterIPs ipFamilies ipFamilyPolicy externalTrafficPolicy",
            "for the type ExternalName",
        ),
        externalName=required(_external_name),
    ),
}
_PROTOCOL_NAME = struct(appProtocol=even_blank(QUALIFIED_NAME))
_AFFINITY = struct(sessionAffinityConfig=struct(clientIP=struct(timeoutSeconds=between(1, 86400))))

SERVICE_NAME = all_of(until(35, LETTER_LABEL), since(36, DNS_LABEL))
SERVICE = struct(
    metadata=struct(name=SERVICE_NAME),
    spec=struct(
        by("type", _BY_TYPE),
        by("sessionAffinity", {"ClientIP": _AFFINITY}),
        _health_check,
        _annotated_ranges,
        externalIPs=each(_routable),
        ports=all_of(
            each(_PROTOCOL_NAME),
            _named_if_several,
            _node_ports,
            unique("Two ports are named {value}", "name"),
            unique("Two ports with one protocol have the number {value}", "port", "protocol"),
        ),
    ),
)

_NAMES = struct(hostname=DNS_LABEL, nodeName=even_blank(SUBDOMAIN))
_ADDRESSES = each(struct(_NAMES, ip=required(_routable)))
ENDPOINTS = struct(
    subsets=each(
        struct(
            at_least_one("A subset", "addresses notReadyAddresses"),
            addresses=_ADDRESSES,
            notReadyAddresses=_ADDRESSES,
            ports=all_of(
                each(struct(_PROTOCOL_NAME, name=DNS_LABEL, port=PORT)), _named_if_several
            ),
        )
    )
)


def _addresses_that(*checks: Check) -> Check:
    return struct(endpoints=each(struct(addresses=each(*checks))))


def _family(version: int) -> Check:
    return text_that(
        lambda text: not (found := ip_address(text)) or found.version == version,
        f"must be an IPv{version} address",
    )


def _slice_port_names(ports: Value) -> None:
    unnamed = [port for port in ports.items if not port["name"]]
    if len(unnamed) > 1:
        unnamed[1].refuse(Fault.MISSING_FIELD, "Only one port can lack a 'name'", unnamed[0])


_DOMAIN = text_that(lambda text: "." in text.rstrip("."), "must be a DNS name with a '.' in it")
_HINTS = struct(
    forZones=all_of(
        at_most(8), each(struct(name=LABEL_VALUE)), unique("{value} is repeated", "name")
    ),
    forNodes=all_of(
        at_most(8), each(struct(name=required(SUBDOMAIN))), unique("{value} is repeated", "name")
    ),
)
ENDPOINT_SLICE = struct(
    by(
        "addressType",
        {
            "IPv4": _addresses_that(_routable, _family(4)),
            "IPv6": _addresses_that(_routable, _family(6)),
            "FQDN": _addresses_that(_external_name, _DOMAIN),
        },
    ),
    addressType=required(),
    endpoints=all_of(
        at_most(1000), each(struct(_NAMES, addresses=required(at_most(100)), hints=_HINTS))
    ),
    ports=all_of(
        each(struct(_PROTOCOL_NAME, name=DNS_LABEL)),
        unique("Two ports are named {value}", "name"),
        _slice_port_names,
    ),
)
