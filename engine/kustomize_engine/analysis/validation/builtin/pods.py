"""A pod as a whole, alone or as a template."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    IP,
    QUALIFIED_NAME,
    SUBDOMAIN,
    all_of,
    at_most,
    between,
    by,
    each,
    even_blank,
    exactly_one,
    forbidden,
    needs,
    no_repeats,
    not_above,
    one_of,
    required,
    since,
    struct,
    text_that,
    unique,
    until,
)
from kustomize_engine.analysis.validation.builtin.containers import CONTAINER, INIT_CONTAINER
from kustomize_engine.analysis.validation.builtin.metadata import annotation_size
from kustomize_engine.analysis.validation.builtin.resources import (
    AMOUNTS,
    POD_RESOURCES,
    containers_fit_the_pod,
)
from kustomize_engine.analysis.validation.builtin.scheduling import AFFINITY, SPREAD, TOLERATIONS
from kustomize_engine.analysis.validation.builtin.security import (
    HOST_ACCESS,
    POD_SECURITY,
    UNPADDED,
    all_containers,
    profile_annotations,
)
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.builtin.volumes import VOLUME
from kustomize_engine.analysis.validation.violations import Fault

_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"


def _container_names(pod: Value) -> None:
    no_repeats(all_containers(pod), "Two containers are named {value}", "name")


def _host_ports(pod: Value) -> None:
    containers, is_shared = pod["containers"].items, pod["hostNetwork"].is_true
    # Init containers run one at a time.
    for group in (containers, *([one] for one in pod["initContainers"].items)):
        ports = [port for container in group for port in container["ports"].items]
        bound = [port for port in ports if port["hostPort"].written not in ("", "0")]
        no_repeats(bound, "Two ports have the host port {value}", "hostPort", "protocol", "hostIP")
        if is_shared and pod.path == ("spec",):
            # A Pod's host ports default to its containers' ports. A template's do not.
            message = "Two ports on the host's network have the number {value}"
            no_repeats(ports, message, "containerPort", "protocol", "hostIP")
        for port in bound if is_shared and group is containers else ():
            if port["hostPort"].number != port["containerPort"].number:
                others = (port["containerPort"], pod["hostNetwork"])
                port["hostPort"].conflicts("must equal 'containerPort' with 'hostNetwork'", *others)


def _sleeps(pod: Value) -> None:
    grace = pod["terminationGracePeriodSeconds"]
    for container in all_containers(pod):
        for hook in container["lifecycle"].entries:
            if hook.name != "stopSignal":
                not_above(hook["sleep"]["seconds"], grace)


def _claims_are_declared(pod: Value) -> None:
    for container in all_containers(pod):
        for claim in container["resources"]["claims"].items:
            if claim["name"].text not in [one["name"].text for one in pod["resourceClaims"].items]:
                claim["name"].conflicts("is not in 'resourceClaims'", pod["resourceClaims"])


def _devices_are_claims(pod: Value) -> None:
    for container in all_containers(pod):
        for device in container["volumeDevices"].items:
            for volume in pod["volumes"].items:
                is_claim = volume["persistentVolumeClaim"] or volume["ephemeral"]
                if volume["name"].text == device["name"].text and not is_claim:
                    device["name"].conflicts("must name a volume that comes from a claim", volume)


def _resizes_in_place(pod: Value) -> None:
    policy = one_of("NotRequired", "in a pod that never restarts")
    for container in all_containers(pod):
        each(struct(restartPolicy=policy))(container["resizePolicy"])


def _service_account(pod: Value) -> None:
    if name := pod["serviceAccountName"] or pod["serviceAccount"]:
        SUBDOMAIN(name)


def _own_name_servers(pod: Value) -> None:
    if not (servers := pod["dnsConfig"]["nameservers"]):
        servers.refuse(Fault.MISSING_FIELD, "'dnsPolicy: None' needs 'dnsConfig.nameservers'")


def _domain_of(label: str) -> str:
    return rf"(?=.{{,254}}$){label}(\.{label})*\.?"


_OLD_SEARCH = re.compile(_domain_of("[a-z0-9]([-a-z0-9]*[a-z0-9])?")).fullmatch
_SEARCH = re.compile(r"\.|" + _domain_of("_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?")).fullmatch
_SEARCH_DOMAIN = all_of(
    until(32, text_that(_OLD_SEARCH, "must be a lower-case DNS name without '_'")),
    since(33, text_that(_SEARCH, "must be a lower-case DNS name")),
)

_SPEC = struct(
    _container_names,
    _host_ports,
    _sleeps,
    _service_account,
    _claims_are_declared,
    _devices_are_claims,
    HOST_ACCESS,
    since(34, containers_fit_the_pod),
    by("dnsPolicy", {"None": _own_name_servers}),
    by("restartPolicy", {"Never": _resizes_in_place}),
    containers=required(each(CONTAINER)),
    initContainers=each(INIT_CONTAINER),
    ephemeralContainers=forbidden("in a manifest: `kubectl debug` adds them to a running pod"),
    volumes=all_of(each(VOLUME), unique("Two volumes are named {value}", "name")),
    securityContext=POD_SECURITY,
    affinity=AFFINITY,
    tolerations=TOLERATIONS,
    topologySpreadConstraints=SPREAD,
    resources=since(34, POD_RESOURCES),
    overhead=AMOUNTS,
    activeDeadlineSeconds=between(1, 2**31 - 1),
    nodeName=SUBDOMAIN,
    priorityClassName=SUBDOMAIN,
    runtimeClassName=even_blank(SUBDOMAIN),
    hostname=DNS_LABEL,
    subdomain=DNS_LABEL,
    os=needs("name"),
    hostAliases=each(struct(ip=required(IP), hostnames=each(SUBDOMAIN))),
    dnsConfig=struct(
        nameservers=all_of(at_most(3), each(IP)),
        searches=all_of(at_most(32), each(_SEARCH_DOMAIN)),
        options=each(needs("name")),
    ),
    readinessGates=each(struct(conditionType=required(QUALIFIED_NAME))),
    schedulingGates=all_of(
        each(struct(name=required(QUALIFIED_NAME))), unique("Two gates are named {value}", "name")
    ),
    resourceClaims=all_of(
        each(
            struct(
                since(31, exactly_one("A claim", "resourceClaimName resourceClaimTemplateName")),
                name=required(DNS_LABEL),
                resourceClaimName=even_blank(SUBDOMAIN),
                resourceClaimTemplateName=even_blank(SUBDOMAIN),
            )
        ),
        unique("Two claims are named {value}", "name"),
    ),
)

_COST = text_that(re.compile(r"0|-\d{1,10}|[1-9]\d{0,9}").fullmatch, "must be a whole number")
TEMPLATE = struct(
    profile_annotations,
    metadata=struct(annotations=struct(annotation_size, **{_DELETION_COST: even_blank(_COST)})),
    spec=_SPEC,
)


def _gates_before_a_node(pod: Value) -> None:
    if pod["nodeName"] and pod["schedulingGates"]:
        pod["nodeName"].conflicts("cannot be set with 'schedulingGates'", pod["schedulingGates"])


_IMAGES = each(struct(image=UNPADDED))
POD = struct(
    TEMPLATE, spec=struct(_gates_before_a_node, containers=_IMAGES, initContainers=_IMAGES)
)
POD_TEMPLATE = struct(template=required(TEMPLATE))
