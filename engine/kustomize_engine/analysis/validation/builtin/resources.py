"""Requests and limits, and the LimitRanges and ResourceQuotas that bound them."""

from __future__ import annotations

import math
from itertools import pairwise

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    QUALIFIED_NAME,
    Check,
    all_of,
    by,
    each,
    each_entry,
    forbidden,
    keyed,
    no_repeats,
    one_of,
    required,
    struct,
    unique,
    unsigned_quantity,
)
from kustomize_engine.analysis.validation.builtin.metadata import OPERATOR_VALUES
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.kubernetes.placeholders import is_placeholder
from kustomize_schemas.formats import amount

_COMPUTE = ("cpu", "memory", "ephemeral-storage")
_COUNTED = (
    *("pods", "services", "services.nodeports", "services.loadbalancers", "secrets", "configmaps"),
    *("replicationcontrollers", "resourcequotas", "persistentvolumeclaims"),
)
_BOUNDED = tuple(f"{bound}{name}" for bound in ("", "requests.", "limits.") for name in _COMPUTE)
_IN_QUOTAS = (*_COUNTED, *_BOUNDED, "requests.storage")
_HUGE_PAGES = "hugepages-"


def _is_extended(name: str) -> bool:
    return "/" in name and "kubernetes.io/" not in name and not name.startswith("requests.")


def _can_be_overcommitted(name: str) -> bool:
    return ("/" not in name or "kubernetes.io/" in name) and not name.startswith(_HUGE_PAGES)


def _resource_names(names: tuple[str, ...], *prefixes: str) -> Check:
    complaint = "is neither a standard resource here, nor one with a domain like 'example.com/gpu'"

    def check(entry: Value) -> None:
        if "/" in entry.name or entry.name.startswith(prefixes):
            keyed("qualified-name")(entry)
        elif entry.name not in names and not is_placeholder(entry.name):
            entry.refuse(Fault.BAD_KEY, complaint, choices=names)

    return check


def _amount(entry: Value) -> None:
    unsigned_quantity(entry)
    is_counted = entry.name in _COUNTED or _is_extended(entry.name)
    if is_counted and entry.quantity != entry.quantity.to_integral_value():
        entry.is_invalid("must be a whole number")


def _whole_pages(entry: Value) -> None:
    if entry.name.startswith(_HUGE_PAGES):
        size = amount(entry.name.removeprefix(_HUGE_PAGES))
        if not size or math.ceil(entry.quantity) % math.ceil(size):
            entry.is_invalid("must be a multiple of the page size")


def _requests_fit_limits(resources: Value) -> None:
    def fits(request: Value) -> None:
        name, limit = request.name, resources["limits"][request.name]
        if _can_be_overcommitted(name):
            # The API server rounds both up to thousandths.
            if limit and math.ceil(request.quantity * 1000) > math.ceil(limit.quantity * 1000):
                request.refuse(Fault.CONFLICT, f"The request for {name} is above its limit", limit)
        elif name not in resources["limits"].fields:
            message = f"The request for {name} needs an equal limit"
            request.refuse(Fault.MISSING_FIELD, message, limit)
        elif request.quantity != limit.quantity:
            request.refuse(Fault.CONFLICT, f"The request for {name} must equal its limit", limit)

    each_entry(fits)(resources["requests"])


def _pages_beside_memory(resources: Value) -> None:
    names = {*resources["limits"].fields, *resources["requests"].fields}
    if any(name.startswith(_HUGE_PAGES) for name in names) and names.isdisjoint(("cpu", "memory")):
        resources.refuse(
            Fault.MISSING_FIELD, "Huge pages need a request or limit for cpu or memory"
        )


def _claims_apart(claims: Value) -> None:
    """A claim without a `request` takes in all of its requests."""
    message = "The claim {value} is listed twice"
    whole = {claim["name"].written for claim in claims.items if not claim["request"]}
    no_repeats((c for c in claims.items if c["name"].written in whole), message, "name")
    no_repeats(
        (c for c in claims.items if c["name"].written not in whole), message, "name", "request"
    )


_CONTAINER_NAMES = _resource_names(_COMPUTE, _HUGE_PAGES)
_ANY_NAMES = _resource_names((*_IN_QUOTAS, "storage"), _HUGE_PAGES, f"requests.{_HUGE_PAGES}")
AMOUNTS = each_entry(_CONTAINER_NAMES, _amount, _whole_pages)

CONTAINER_RESOURCES = struct(
    _requests_fit_limits,
    _pages_beside_memory,
    limits=AMOUNTS,
    requests=AMOUNTS,
    claims=all_of(
        each(struct(name=required(), request=DNS_LABEL)),
        _claims_apart,
    ),
)


def container_resource(name: Value) -> None:
    if "/" in name.text or name.text.startswith(_HUGE_PAGES):
        QUALIFIED_NAME(name)
    else:
        one_of(" ".join(_COMPUTE))(name)


def _shared_by_the_pod(entry: Value) -> None:
    if entry.name not in ("cpu", "memory") and not entry.name.startswith(_HUGE_PAGES):
        entry.refuse(Fault.BAD_KEY, "cannot be set for a whole pod: use cpu, memory or huge pages")


_POD_AMOUNTS = each_entry(_shared_by_the_pod, _amount, _whole_pages)
POD_RESOURCES = struct(
    _requests_fit_limits,
    limits=_POD_AMOUNTS,
    requests=_POD_AMOUNTS,
    claims=forbidden("for a whole pod"),
)


def containers_fit_the_pod(pod: Value) -> None:
    for request in pod["resources"]["requests"].entries:
        asked = [one["resources"]["requests"][request.name] for one in pod["containers"].items]
        if sum(one.quantity for one in asked) > request.quantity:
            request.conflicts("is below what the containers request together", *filter(None, asked))
    for limit in pod["resources"]["limits"].entries:
        for container in pod["containers"].items:
            if (own := container["resources"]["limits"][limit.name]).quantity > limit.quantity:
                own.conflicts("is above the limit of the whole pod", limit)


# LimitRange

_RISING = ("min", "defaultRequest", "default", "max")


def _bounds_rise(limit: Value) -> None:
    for name in dict.fromkeys(name for bound in _RISING for name in limit[bound].fields):
        given = [limit[bound][name] for bound in _RISING if limit[bound][name]]
        for lower, upper in pairwise(given):
            if lower.quantity > upper.quantity:
                lower.conflicts(f"is above '{upper.path[-2]}.{name}'", upper)
        request, most = limit["defaultRequest"][name], limit["default"][name] or limit["max"][name]
        is_fixed = not _can_be_overcommitted(name)
        if is_fixed and request and most and request.quantity < most.quantity:
            request.conflicts("must equal the default limit", most)


def _ratios_fit(limit: Value) -> None:
    for ratio in limit["maxLimitRequestRatio"].entries:
        least, most = limit["min"][ratio.name], limit["max"][ratio.name]
        if ratio.quantity < 1:
            ratio.is_invalid("must be at least 1")
        elif most and least.quantity > 0 and ratio.quantity * least.quantity > most.quantity:
            ratio.conflicts("is above 'max' divided by 'min'", least, most)


def _bounds_storage(limit: Value) -> None:
    if not limit["min"]["storage"] and not limit["max"]["storage"]:
        limit.refuse(Fault.MISSING_FIELD, "A limit for claims needs 'min.storage' or 'max.storage'")


def _limit_names(limit: Value) -> None:
    names = _CONTAINER_NAMES if limit["type"].text in ("Pod", "Container") else _ANY_NAMES
    for bound in (*_RISING, "maxLimitRequestRatio"):
        each_entry(names)(limit[bound])


def _limit_type(kind: Value) -> None:
    (QUALIFIED_NAME if "/" in kind.text else one_of("Container Pod PersistentVolumeClaim"))(kind)


def _no_defaults(limit: Value) -> None:
    for name in ("default", "defaultRequest"):
        if limit[name].fields:
            limit[name].conflicts("cannot be set for the type 'Pod'")


_LIMIT = struct(
    _limit_names,
    _bounds_rise,
    _ratios_fit,
    by("type", {"Pod": _no_defaults, "PersistentVolumeClaim": _bounds_storage}),
    type=required(_limit_type),
)
LIMIT_RANGE = struct(
    spec=struct(limits=all_of(each(_LIMIT), unique("Two limits have the type {value}", "type")))
)


# ResourceQuota

_OPPOSITES = (("Terminating", "NotTerminating"), ("BestEffort", "NotBestEffort"))
_FLAG_SCOPES = "Terminating NotTerminating BestEffort NotBestEffort CrossNamespacePodAffinity"
_SCOPE = one_of(f"{_FLAG_SCOPES} PriorityClass VolumeAttributesClass")
_OF_PODS = ("pods", *(name for name in _BOUNDED if "storage" not in name))
_IN_SCOPE = {
    "BestEffort": ("pods",),
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}


def _scopes_fit(spec: Value) -> None:
    selected = [one["scopeName"] for one in spec["scopeSelector"]["matchExpressions"].items]
    for scopes in (spec["scopes"].items, selected):
        by_name = {scope.text: scope for scope in scopes}
        for one, other in _OPPOSITES:
            if one in by_name and other in by_name:
                by_name[other].conflicts(f"cannot be '{other}' beside '{one}'", by_name[one])
        for name, scope in by_name.items():
            for entry in spec["hard"].entries:
                if entry.name in _IN_QUOTAS and entry.name not in _IN_SCOPE.get(name, _OF_PODS):
                    scope.conflicts(f"is a scope that does not apply to '{entry.name}'", entry)


_SCOPE_CONDITION = struct(
    OPERATOR_VALUES,
    by("scopeName", {_FLAG_SCOPES: struct(operator=one_of("Exists", "for this scope"))}),
    scopeName=required(_SCOPE),
    operator=required(),
)
RESOURCE_QUOTA = struct(
    spec=struct(
        _scopes_fit,
        hard=each_entry(_resource_names(_IN_QUOTAS, _HUGE_PAGES, "requests.hugepages-"), _amount),
        scopes=each(_SCOPE),
        scopeSelector=struct(matchExpressions=each(_SCOPE_CONDITION)),
    )
)
