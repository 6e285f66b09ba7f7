"""Where a pod may run: affinity, tolerations and spreading, and the classes that pods name."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builtin.checks import (
    DNS_LABEL,
    LABEL_KEY,
    LABEL_VALUE,
    NOT_EMPTY,
    POSITIVE,
    SUBDOMAIN,
    all_of,
    at_most,
    between,
    by,
    each,
    each_entry,
    keyed,
    one_of,
    required,
    shaped,
    since,
    struct,
    unique,
    until,
    without,
)
from kustomize_engine.analysis.validation.builtin.metadata import OPERATOR_VALUES, SELECTOR
from kustomize_engine.analysis.validation.builtin.resources import AMOUNTS
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault

_HIGHEST_USER_PRIORITY = 1_000_000_000
_SYSTEM_PRIORITIES = ("system-node-critical", "system-cluster-critical")

_ONE_VALUE = struct(values=required(at_most(1)))
_NODE_CONDITION = struct(
    OPERATOR_VALUES,
    by("operator", {"Gt Lt": _ONE_VALUE}),
    key=required(LABEL_KEY),
    operator=required(),
)
_NODE_FIELD = struct(
    _ONE_VALUE,
    key=required(one_of("metadata.name")),
    operator=required(one_of("In NotIn")),
    values=each(SUBDOMAIN),
)
_NODE_TERM = struct(matchExpressions=each(_NODE_CONDITION), matchFields=each(_NODE_FIELD))
_NODE_LABEL_VALUES = struct(matchExpressions=each(struct(values=each(LABEL_VALUE))))
NODE_SELECTOR = struct(nodeSelectorTerms=required(each(_NODE_TERM, since(33, _NODE_LABEL_VALUES))))
_WEIGHT = required(between(1, 100))


def _label_keys(term: Value) -> None:
    matching, mismatching = term["matchLabelKeys"], term["mismatchLabelKeys"]
    for keys in filter(None, (matching, mismatching)):
        if not term["labelSelector"]:
            keys.conflicts("needs a 'labelSelector'", term["labelSelector"])
        each(LABEL_KEY)(keys)
    for key in matching.items:
        if key.text in mismatching.texts:
            key.conflicts("is also in 'mismatchLabelKeys'", mismatching)


_POD_TERM = struct(
    _label_keys,
    labelSelector=SELECTOR,
    namespaceSelector=SELECTOR,
    namespaces=each(NOT_EMPTY, DNS_LABEL),
    topologyKey=required(LABEL_KEY),
)
_POD_AFFINITY = struct(
    requiredDuringSchedulingIgnoredDuringExecution=each(_POD_TERM),
    preferredDuringSchedulingIgnoredDuringExecution=each(
        struct(weight=_WEIGHT, podAffinityTerm=_POD_TERM)
    ),
)
AFFINITY = struct(
    nodeAffinity=struct(
        requiredDuringSchedulingIgnoredDuringExecution=NODE_SELECTOR,
        preferredDuringSchedulingIgnoredDuringExecution=each(
            struct(weight=_WEIGHT, preference=_NODE_TERM)
        ),
    ),
    podAffinity=_POD_AFFINITY,
    podAntiAffinity=_POD_AFFINITY,
)


def _toleration_fits(toleration: Value) -> None:
    operator, effect = toleration["operator"], toleration["effect"]
    if not toleration["key"] and operator.text != "Exists":
        message = "A toleration without a 'key' needs 'operator: Exists'"
        operator.refuse(Fault.CONFLICT, message, toleration["key"])
    if (seconds := toleration["tolerationSeconds"]) and effect.text != "NoExecute":
        seconds.conflicts("needs 'effect: NoExecute'", effect)


_EQUAL = struct(value=LABEL_VALUE)
TOLERATIONS = each(
    struct(
        _toleration_fits,
        by(
            "operator",
            {"": _EQUAL, "Equal": _EQUAL, "Exists": without("value", "with 'operator: Exists'")},
        ),
        key=LABEL_KEY,
        operator=all_of(until(34, one_of("Equal Exists")), since(35, one_of("Equal Exists Gt Lt"))),
    )
)

SPREAD = all_of(
    each(
        struct(
            _label_keys,
            by(
                "whenUnsatisfiable",
                {"ScheduleAnyway": without("minDomains", "with 'ScheduleAnyway'")},
            ),
            maxSkew=POSITIVE,
            minDomains=POSITIVE,
            topologyKey=required(),
            whenUnsatisfiable=required(),
            labelSelector=SELECTOR,
        )
    ),
    unique("Two constraints of one kind have the key {value}", "topologyKey", "whenUnsatisfiable"),
)


def _user_priority(root: Value) -> None:
    name = root["metadata"]["name"]
    if name.text in _SYSTEM_PRIORITIES:
        return
    if name.text.startswith("system-"):
        name.refuse(Fault.BAD_NAME, "{value} starts with 'system-', which Kubernetes reserves")
    if root["value"].number > _HIGHEST_USER_PRIORITY:
        root["value"].is_invalid(f"must be at most {_HIGHEST_USER_PRIORITY:,}")


def _distinct_tolerations(tolerations: Value) -> None:
    seen: dict[tuple[str, ...], Value] = {}
    for one in tolerations.items:
        meaning = tuple(one[name].written for name in ("key", "operator", "value", "effect"))
        if (first := seen.setdefault(meaning, one)) is not one:
            one.refuse(Fault.REPEATED_ITEM, "An earlier toleration is the same", first)


PRIORITY_CLASS = _user_priority
RUNTIME_CLASS = struct(
    handler=required(DNS_LABEL),
    overhead=struct(podFixed=AMOUNTS),
    scheduling=struct(
        tolerations=all_of(TOLERATIONS, _distinct_tolerations),
        nodeSelector=each_entry(keyed("label-key"), LABEL_VALUE),
    ),
)
NODE = struct(
    spec=struct(
        podCIDR=shaped("cidr"),
        podCIDRs=each(shaped("cidr")),
        taints=all_of(
            each(
                struct(
                    key=required(LABEL_KEY),
                    value=LABEL_VALUE,
                    effect=required(one_of("NoSchedule PreferNoSchedule NoExecute")),
                )
            ),
            unique("Two taints with one effect have the key {value}", "key", "effect"),
        ),
    )
)
