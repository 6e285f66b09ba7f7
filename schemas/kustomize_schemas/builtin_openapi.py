"""What matters to a build in the OpenAPI of Kubernetes 1.21.2, which kustomize has built in.

That is each kind's scope, and every list whose `x-kubernetes-patch-strategy` has `merge`, with the
fields that lead to it. A merge never enters a list that it replaces, so nothing below one is kept.
A list's keys are its `x-kubernetes-list-map-keys`, else its `x-kubernetes-patch-merge-key`.
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

Definition: TypeAlias = dict[str, Any]


class _Group(NamedTuple):
    name: str
    versions: str
    namespaced: str = ""
    cluster_scoped: str = ""
    unscoped: str = ""
    """Kinds that cannot be fetched, so that kustomize does not learn their scope."""


_REVIEWS = "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview"
_WEBHOOKS = "MutatingWebhookConfiguration ValidatingWebhookConfiguration"
_BOTH = "v1 v1beta1"
_GROUPS = (
    _Group(
        "",
        "v1",
        "ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate"
        " ReplicationController ResourceQuota Secret Service ServiceAccount",
        "ComponentStatus Namespace Node PersistentVolume",
        "Binding",
    ),
    _Group("admissionregistration.k8s.io", _BOTH, "", _WEBHOOKS),
    _Group("apiextensions.k8s.io", _BOTH, "", "CustomResourceDefinition"),
    _Group("apiregistration.k8s.io", _BOTH, "", "APIService"),
    _Group("apps", "v1", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"),
    _Group("authentication.k8s.io", _BOTH, unscoped="TokenReview"),
    _Group("authentication.k8s.io", "v1", unscoped="TokenRequest"),
    _Group("authorization.k8s.io", _BOTH, unscoped=f"{_REVIEWS} SubjectAccessReview"),
    _Group("autoscaling", "v1 v2beta1 v2beta2", "HorizontalPodAutoscaler"),
    _Group("autoscaling", "v1", "Scale"),
    _Group("batch", _BOTH, "CronJob"),
    _Group("batch", "v1", "Job"),
    _Group("certificates.k8s.io", _BOTH, "", "CertificateSigningRequest"),
    _Group("coordination.k8s.io", _BOTH, "Lease"),
    _Group("discovery.k8s.io", _BOTH, "EndpointSlice"),
    _Group("events.k8s.io", _BOTH, "Event"),
    _Group("extensions", "v1beta1", "Ingress"),
    _Group("flowcontrol.apiserver.k8s.io", "v1beta1", "", "FlowSchema PriorityLevelConfiguration"),
    _Group("networking.k8s.io", _BOTH, "Ingress", "IngressClass"),
    _Group("networking.k8s.io", "v1", "NetworkPolicy"),
    _Group("node.k8s.io", _BOTH, "", "RuntimeClass"),
    _Group("policy", _BOTH, "PodDisruptionBudget"),
    _Group("policy", "v1beta1", "", "PodSecurityPolicy", "Eviction"),
    _Group(
        "rbac.authorization.k8s.io", _BOTH, "Role RoleBinding", "ClusterRole ClusterRoleBinding"
    ),
    _Group("scheduling.k8s.io", _BOTH, "", "PriorityClass"),
    _Group("storage.k8s.io", _BOTH, "", "CSIDriver CSINode StorageClass VolumeAttachment"),
    _Group("storage.k8s.io", "v1beta1", "CSIStorageCapacity"),
)


def _types(group: _Group, kinds: str) -> list[tuple[str, str]]:
    versions = [f"{group.name}/{version}".lstrip("/") for version in group.versions.split()]
    return [(version, kind) for version in versions for kind in kinds.split()]


IS_CLUSTER_SCOPED: dict[tuple[str, str], bool] = {
    **{found: False for group in _GROUPS for found in _types(group, group.namespaced)},
    **{found: True for group in _GROUPS for found in _types(group, group.cluster_scoped)},
    ("v1", "NodeProxyOptions"): True,
}


def _object(**properties: Definition) -> Definition:
    return {"properties": properties}


def _merged(*keys: str, items: Definition | None = None, strategy: str = "merge") -> Definition:
    return {
        "type": "array",
        "items": items or {},
        "x-kubernetes-patch-strategy": strategy,
        "x-kubernetes-list-map-keys": list(keys),
    }


_METADATA = _object(finalizers=_merged(), ownerReferences=_merged("uid"))
_STATUS = _object(conditions=_merged("type"))
_ANY_CONTAINER = {
    "env": _merged("name"),
    "volumeDevices": _merged("devicePath"),
    "volumeMounts": _merged("mountPath"),
}
_CONTAINER = _object(**_ANY_CONTAINER, ports=_merged("containerPort", "protocol"))
_VOLUME = _object(ephemeral=_object(volumeClaimTemplate=_object(metadata=_METADATA)))
_POD = _object(
    containers=_merged("name", items=_CONTAINER),
    ephemeralContainers=_merged("name", items=_object(**_ANY_CONTAINER)),
    hostAliases=_merged("ip"),
    imagePullSecrets=_merged("name"),
    initContainers=_merged("name", items=_CONTAINER),
    topologySpreadConstraints=_merged("topologyKey", "whenUnsatisfiable"),
    volumes=_merged("name", items=_VOLUME, strategy="merge,retainKeys"),
)
_TEMPLATE = _object(metadata=_METADATA, spec=_POD)
_WORKLOAD = _object(template=_TEMPLATE)
_JOB_TEMPLATE = _object(metadata=_METADATA, spec=_WORKLOAD)
_SERVICE = _object(ports=_merged("port", "protocol"))

# What each kind has beside its metadata, in every version.
_BODIES: dict[str, dict[str, Definition]] = {
    kind: body
    for kinds, body in {
        "DaemonSet Deployment Job ReplicaSet ReplicationController StatefulSet": {
            "spec": _WORKLOAD,
            "status": _STATUS,
        },
        "APIService Namespace PersistentVolumeClaim PodDisruptionBudget": {"status": _STATUS},
        _WEBHOOKS: {"webhooks": _merged("name")},
        "ComponentStatus": {"conditions": _merged("type")},
        # Having a schema stops the embedded object from being merged by its own kind.
        "ControllerRevision": {"data": _object()},
        "CronJob": {"spec": _object(jobTemplate=_JOB_TEMPLATE)},
        "CSINode": {"spec": _object(drivers=_merged("name"))},
        "Node": {
            "spec": _object(podCIDRs=_merged()),
            "status": _object(addresses=_merged("type"), conditions=_merged("type")),
        },
        "Pod": {"spec": _POD, "status": _object(conditions=_merged("type"), podIPs=_merged("ip"))},
        "PodTemplate": {"template": _TEMPLATE},
        "Service": {"spec": _SERVICE, "status": _STATUS},
        "ServiceAccount": {"secrets": _merged("name")},
    }.items()
    for kind in kinds.split()
}

KINDS: dict[tuple[str, str], Definition] = {
    (api_version, kind): _object(metadata=_METADATA, **_BODIES.get(kind, {}))
    for group in _GROUPS
    for api_version, kind in _types(
        group, f"{group.namespaced} {group.cluster_scoped} {group.unscoped}"
    )
}

# kustomize adds this to every schema, a custom one included.
KUSTOMIZE_KINDS: dict[tuple[str, str], Definition] = {
    ("kustomize.config.k8s.io/v1beta1", "Kustomization"): _object(
        configMapGenerator=_merged("name"), secretGenerator=_merged("name")
    )
}

# The parts of objects, by the names under which a custom schema can refer to them.
DEFINITIONS: dict[str, Definition] = {
    "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": _METADATA,
    "io.k8s.api.core.v1.Container": _CONTAINER,
    "io.k8s.api.core.v1.PodSpec": _POD,
    "io.k8s.api.core.v1.PodTemplateSpec": _TEMPLATE,
    "io.k8s.api.core.v1.ServiceSpec": _SERVICE,
    "io.k8s.api.core.v1.Volume": _VOLUME,
    "io.k8s.api.batch.v1.JobSpec": _WORKLOAD,
    "io.k8s.api.batch.v1.JobTemplateSpec": _JOB_TEMPLATE,
    **{
        f"io.k8s.api.apps.v1.{kind}Spec": _WORKLOAD
        for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")
    },
}
