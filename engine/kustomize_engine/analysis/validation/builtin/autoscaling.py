"""HorizontalPodAutoscalers."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    PATH_SEGMENT,
    POSITIVE,
    at_least,
    at_least_one,
    at_most_one,
    between,
    by,
    each,
    exactly_one,
    needs,
    not_above,
    positive_quantity,
    required,
    since,
    struct,
)
from kustomize_engine.analysis.validation.builtin.resources import container_resource
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault

_REFERENCE = struct(kind=required(PATH_SEGMENT), name=required(PATH_SEGMENT))
_METRIC = required(struct(name=required(PATH_SEGMENT)))
_TARGET = struct(
    type=required(),
    value=positive_quantity,
    averageValue=positive_quantity,
    averageUtilization=POSITIVE,
)
_USAGE = required(_TARGET, exactly_one("A target", "averageUtilization averageValue"))


def _has_a_group(target: Value) -> None:
    version, kind = target["apiVersion"], target["kind"]
    if kind.text != "ReplicationController" and not re.fullmatch("[^/]+/[^/]*", version.text):
        fault = Fault.BAD_VALUE if version else Fault.MISSING_FIELD
        version.refuse(fault, "The target needs an 'apiVersion' with a group, like 'apps/v1'", kind)


_SOURCES = {
    "resource": struct(name=required(), target=_USAGE),
    "containerResource": struct(
        name=required(container_resource), container=required(DNS_LABEL), target=_USAGE
    ),
    "pods": struct(metric=_METRIC, target=required(_TARGET, needs("averageValue"))),
    "object": struct(
        describedObject=_REFERENCE,
        metric=_METRIC,
        target=required(_TARGET, at_least_one("A target", "value averageValue")),
    ),
    "external": struct(
        metric=_METRIC, target=required(_TARGET, exactly_one("A target", "value averageValue"))
    ),
}
_METRICS = each(
    struct(
        at_most_one("A metric", " ".join(_SOURCES)),
        by("type", {name[0].upper() + name[1:]: needs(name) for name in _SOURCES}),
        type=required(),
        **_SOURCES,
    )
)


def _keeps_a_policy(rules: Value) -> None:
    if rules["policies"].exists and not rules["policies"]:
        rules["policies"].is_invalid("must not be empty")


_SCALING = struct(
    _keeps_a_policy,
    stabilizationWindowSeconds=between(0, 3600),
    policies=each(struct(type=required(), value=POSITIVE, periodSeconds=between(1, 1800))),
)


def _least_replicas(spec: Value) -> None:
    """A feature gate lets it scale to zero, on a metric that needs no running pod."""
    least = spec["minReplicas"]
    is_outside = any(one["type"].text in ("Object", "External") for one in spec["metrics"].items)
    at_least(0 if is_outside and spec.subject.minor >= 37 else 1)(least)
    if spec["maxReplicas"].number > 0:
        not_above(least, spec["maxReplicas"])


AUTOSCALER = struct(
    spec=required(
        struct(
            _least_replicas,
            scaleTargetRef=struct(_REFERENCE, since(34, _has_a_group)),
            maxReplicas=POSITIVE,
            targetCPUUtilizationPercentage=POSITIVE,
            metrics=_METRICS,
            behavior=struct(scaleUp=_SCALING, scaleDown=_SCALING),
        )
    )
)
