"""Roles and their bindings."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builtin.checks import (
    PATH_SEGMENT,
    SUBDOMAIN,
    Check,
    all_of,
    at_most_one,
    by,
    each,
    needs,
    one_of,
    required,
    struct,
    without,
)
from kustomize_engine.analysis.validation.builtin.defaults import RBAC_GROUP
from kustomize_engine.analysis.validation.builtin.metadata import SELECTOR
from kustomize_engine.analysis.validation.builtin.values import Value
from kustomize_engine.analysis.validation.violations import Fault

SUBJECT_WITHOUT_NAMESPACE = "A ServiceAccount in a ClusterRoleBinding needs a 'namespace'"

_FOR_RESOURCES = needs("apiGroups resources")
_FOR_URLS = all_of(
    *(
        at_most_one("A rule", f"nonResourceURLs {name}")
        for name in ("resources", "apiGroups", "resourceNames")
    )
)


def _rule(for_urls: Check) -> Check:
    def check(rule: Value) -> None:
        (for_urls if rule["nonResourceURLs"] else _FOR_RESOURCES)(rule)

    return struct(check, verbs=required())


ROLE = struct(rules=each(_rule(without("nonResourceURLs", "in a Role, only in a ClusterRole"))))
CLUSTER_ROLE = struct(
    rules=each(_rule(_FOR_URLS)),
    aggregationRule=struct(clusterRoleSelectors=required(each(SELECTOR))),
)


def _core_group(group: Value) -> None:
    if group.text:
        group.is_invalid("must be empty for a ServiceAccount")


_SUBJECT = struct(
    by(
        "kind",
        {
            "ServiceAccount": struct(name=SUBDOMAIN, apiGroup=_core_group),
            "User Group": struct(apiGroup=one_of(RBAC_GROUP)),
        },
    ),
    kind=required(),
    name=required(),
)
ROLE_BINDING = struct(
    roleRef=struct(kind=required(), name=required(PATH_SEGMENT)), subjects=each(_SUBJECT)
)


def _binds_a_cluster_role(binding: Value) -> None:
    if (kind := binding["roleRef"]["kind"]).text == "Role":
        message = "A ClusterRoleBinding can bind only a ClusterRole. A Role needs a RoleBinding"
        kind.refuse(Fault.BAD_VALUE, message, binding["kind"])


def _has_a_namespace(subject: Value) -> None:
    if subject["kind"].text == "ServiceAccount" and not subject["namespace"]:
        subject["namespace"].refuse(Fault.MISSING_FIELD, SUBJECT_WITHOUT_NAMESPACE)


CLUSTER_ROLE_BINDING = struct(ROLE_BINDING, _binds_a_cluster_role, subjects=each(_has_a_namespace))
