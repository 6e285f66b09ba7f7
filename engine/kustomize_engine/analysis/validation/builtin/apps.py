"""Workloads that keep running, and the budgets for their disruption."""

from __future__ import annotations

import re

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    NOT_NEGATIVE,
    at_most_one,
    by,
    each,
    even_blank,
    forbidden,
    required,
    shaped,
    struct,
)
from kustomize_engine.analysis.validation.builtin.metadata import SELECTOR
from kustomize_engine.analysis.validation.builtin.pods import TEMPLATE
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.builtin.volumes import CLAIM_TEMPLATE_SPEC
from kustomize_engine.analysis.validation.violations import Fault


def _share(value: Value) -> int:
    """A count, or a percentage without its sign."""
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,9})%", value.text)) else value.number


def _up_to_all(value: Value) -> None:
    if value.text.endswith("%") and _share(value) > 100:
        value.is_invalid("must be at most 100%")


def _can_progress(rolling: Value) -> None:
    surge, unavailable = rolling["maxSurge"], rolling["maxUnavailable"]
    if _share(surge) == _share(unavailable) == 0:
        unavailable.conflicts("cannot be 0 while 'maxSurge' is 0", surge)


def _surges_or_stops(rolling: Value) -> None:
    surge, unavailable = rolling["maxSurge"], rolling["maxUnavailable"]
    if _share(surge) and _share(unavailable):
        surge.conflicts("needs 'maxUnavailable: 0' in a DaemonSet", unavailable)


def _does_not_roll(strategy: Value) -> None:
    if rolling := strategy["rollingUpdate"]:
        kind = strategy["type"]
        message = f"A strategy cannot have both 'type: {kind.text}' and 'rollingUpdate'"
        kind.refuse(Fault.EXCLUSIVE, message, rolling)


def _deadline_after_readiness(spec: Value) -> None:
    deadline, ready = spec["progressDeadlineSeconds"], spec["minReadySeconds"]
    if deadline.number <= ready.number:
        message = "'progressDeadlineSeconds', 600 by default, must be above 'minReadySeconds'"
        deadline.refuse(Fault.CONFLICT, message, ready)


def _always_restarts(policy: Value) -> None:
    if policy.text in ("OnFailure", "Never"):
        message = f"A {policy.root['kind'].text}'s 'restartPolicy' must be 'Always'"
        policy.refuse(Fault.BAD_VALUE, message, choices=("Always",))


_REPLICATED = struct(
    minReadySeconds=NOT_NEGATIVE,
    template=required(
        TEMPLATE,
        struct(
            spec=struct(
                restartPolicy=_always_restarts,
                activeDeadlineSeconds=forbidden("in a workload that keeps running"),
            )
        ),
    ),
)
_SELECTING = struct(_REPLICATED, selector=SELECTOR)

REPLICATION_CONTROLLER = struct(
    spec=required(
        struct(_REPLICATED, replicas=NOT_NEGATIVE, selector=required()),
    )
)
REPLICA_SET = struct(spec=required(_SELECTING))
DEPLOYMENT = struct(
    spec=struct(
        _SELECTING,
        _deadline_after_readiness,
        revisionHistoryLimit=NOT_NEGATIVE,
        strategy=by(
            "type",
            {
                "Recreate": _does_not_roll,
                "RollingUpdate": struct(
                    rollingUpdate=struct(_can_progress, maxUnavailable=_up_to_all)
                ),
            },
        ),
    )
)
_SHARE = even_blank(shaped("count-or-percent"), _up_to_all)
_ROLLING_DAEMONS = struct(_can_progress, _surges_or_stops, maxSurge=_SHARE, maxUnavailable=_SHARE)
DAEMON_SET = struct(
    spec=struct(
        _SELECTING,
        revisionHistoryLimit=NOT_NEGATIVE,
        updateStrategy=by("type", {"RollingUpdate": struct(rollingUpdate=_ROLLING_DAEMONS)}),
    )
)
_CLAIM_TEMPLATE = struct(
    metadata=required(struct(name=required(DNS_LABEL))), spec=CLAIM_TEMPLATE_SPEC
)
STATEFUL_SET = struct(
    spec=struct(
        _SELECTING,
        serviceName=DNS_LABEL,
        ordinals=struct(start=NOT_NEGATIVE),
        updateStrategy=by(
            "type",
            {
                "OnDelete": _does_not_roll,
                "RollingUpdate": struct(rollingUpdate=struct(partition=NOT_NEGATIVE)),
            },
        ),
        volumeClaimTemplates=each(_CLAIM_TEMPLATE),
    )
)

DISRUPTION_BUDGET = struct(
    spec=struct(
        at_most_one("A budget", "minAvailable maxUnavailable"),
        minAvailable=_up_to_all,
        maxUnavailable=_up_to_all,
        selector=SELECTOR,
    )
)
