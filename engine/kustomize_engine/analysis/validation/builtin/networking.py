"""Ingresses, their classes, and NetworkPolicies."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    NOT_EMPTY,
    PATH_SEGMENT,
    PORT,
    SUBDOMAIN,
    at_least_one,
    at_most,
    at_most_one,
    by,
    each,
    even_blank,
    exactly_one,
    forbidden,
    not_above,
    required,
    shaped,
    struct,
    text_that,
)
from kustomize_engine.analysis.validation.builtin.containers import real_port
from kustomize_engine.analysis.validation.builtin.metadata import SELECTOR
from kustomize_engine.analysis.validation.builtin.services import SERVICE_NAME
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.builtin.volumes import ABSOLUTE
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_schemas.formats import ip_address, ip_network

_CLASS_ANNOTATION = "kubernetes.io/ingress.class"
_UNCLEAN_PATH = re.compile(r"//|/\.\.?(/|$)|%2[fF]")


def _port_by_name_or_number(port: Value) -> None:
    name, number = port["name"], port["number"]
    if name and number.number:
        name.refuse(Fault.EXCLUSIVE, "A port cannot have both 'name' and 'number'", number)
    elif name:
        shaped("port-name")(name)
    elif number:
        PORT(number)
    else:
        port.refuse(Fault.MISSING_FIELD, "A port needs 'name' or 'number'")


_REFERENCE = struct(
    apiGroup=even_blank(SUBDOMAIN), kind=required(PATH_SEGMENT), name=required(PATH_SEGMENT)
)
_BACKEND = struct(
    exactly_one("A backend", "service resource"),
    service=struct(name=required(SERVICE_NAME), port=_port_by_name_or_number),
    resource=_REFERENCE,
)
_CLEAN = text_that(
    lambda text: not _UNCLEAN_PATH.search(text), "cannot have '//', '%2F', or a part '.' or '..'"
)
_PATH = struct(
    by(
        "pathType",
        {
            "Exact Prefix": struct(path=required(ABSOLUTE, _CLEAN)),
            "ImplementationSpecific": struct(path=ABSOLUTE),
        },
    ),
    pathType=required(),
    backend=_BACKEND,
)
_NO_ADDRESS = text_that(lambda text: not ip_address(text), "must be a DNS name, not an IP address")


def _one_class(root: Value) -> None:
    old, new = root["metadata"]["annotations"][_CLASS_ANNOTATION], root["spec"]["ingressClassName"]
    if old.exists and new and old.text != new.text:
        new.conflicts(f"differs from the annotation '{_CLASS_ANNOTATION}'", old)


INGRESS = struct(
    _one_class,
    spec=struct(
        at_least_one("An Ingress", "rules defaultBackend"),
        ingressClassName=even_blank(SUBDOMAIN),
        defaultBackend=_BACKEND,
        rules=each(struct(host=_NO_ADDRESS, http=struct(paths=required(each(_PATH))))),
        tls=each(struct(secretName=SUBDOMAIN, hosts=each(NOT_EMPTY))),
    ),
)

_PARAMETERS = struct(
    _REFERENCE,
    by(
        "scope",
        {
            "Namespace": struct(namespace=required(DNS_LABEL)),
            "Cluster": struct(namespace=even_blank(forbidden("unless the scope is 'Namespace'"))),
        },
    ),
)
INGRESS_CLASS = struct(
    spec=required(struct(controller=required(shaped("controller-name")), parameters=_PARAMETERS))
)


def _exceptions_lie_within(block: Value) -> None:
    whole = ip_network(block["cidr"].text)
    for exception in block["except"].items if whole else ():
        part = ip_network(exception.text)
        if whole and part and not (part[0] in whole and part.prefixlen > whole.prefixlen):
            exception.conflicts("must be a smaller range within 'cidr'", block["cidr"])


def _port_range(entry: Value) -> None:
    port, end = entry["port"], entry["endPort"]
    if end and not isinstance(port.data, int):
        end.conflicts("needs a 'port' that is a number", port)
    elif end:
        not_above(port, end)


_PEERS = each(
    struct(
        at_least_one("A peer", "podSelector namespaceSelector ipBlock"),
        at_most_one("A peer", "podSelector ipBlock"),
        at_most_one("A peer", "namespaceSelector ipBlock"),
        podSelector=SELECTOR,
        namespaceSelector=SELECTOR,
        ipBlock=struct(
            _exceptions_lie_within,
            cidr=required(shaped("cidr")),
            **{"except": each(shaped("cidr"))},
        ),
    )
)
_PORTS = each(struct(_port_range, port=even_blank(NOT_EMPTY, real_port), endPort=PORT))
NETWORK_POLICY = struct(
    spec=struct(
        podSelector=SELECTOR,
        policyTypes=at_most(2),
        ingress=each(struct(ports=_PORTS, **{"from": _PEERS})),
        egress=each(struct(ports=_PORTS, to=_PEERS)),
    )
)
SERVICE_CIDR = struct(spec=struct(cidrs=required(at_most(2), each(shaped("cidr")))))
