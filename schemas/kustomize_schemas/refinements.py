"""Where the API server asks for more, or for less, than its published OpenAPI says.

Definitions go by the last two parts of their names, after `io.k8s...`: version and type.
"""

from __future__ import annotations

from typing import Any, TypeAlias

Keywords: TypeAlias = dict[str, Any]


def _format(name: str) -> Keywords:
    return {"format": name}


def _one_of(words: str) -> Keywords:
    """An empty string stands for the default."""
    return {"enum": ["", *words.split()]}


def _each(keywords: Keywords) -> Keywords:
    return {"items": {"type": "string", **keywords}}


def _keys(name: str) -> Keywords:
    return {"x-key-format": name}


_NAME = _format("dns-label")
_PORT = _format("port")
_PORT_OR_NAME = _format("port-or-name")
_SHARE = _format("count-or-percent")
_PROTOCOL = _one_of("TCP UDP SCTP")
_EFFECT = _one_of("NoSchedule PreferNoSchedule NoExecute")
_ACCESS = _each(_one_of("ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod"))
_LABELS = {
    **_keys("label-key"),
    "additionalProperties": {"type": "string", **_format("label-value")},
}
_STORAGE = {"accessModes": _ACCESS, "volumeMode": _one_of("Block Filesystem")}

FIELDS: dict[str, dict[str, Keywords]] = {
    f"v1.{name}": fields
    for names, fields in {
        "ObjectMeta": {
            "labels": _LABELS,
            "annotations": _keys("annotation-key"),
            "namespace": _NAME,
        },
        "LabelSelector": {"matchLabels": _LABELS},
        "LabelSelectorRequirement": {"operator": _one_of("In NotIn Exists DoesNotExist")},
        "NodeSelectorRequirement": {"operator": _one_of("In NotIn Exists DoesNotExist Gt Lt")},
        "ConfigMap": {"data": _keys("data-key"), "binaryData": _keys("data-key")},
        "Secret": {"data": _keys("data-key"), "stringData": _keys("data-key")},
        "ConfigMapKeySelector SecretKeySelector": {"key": _format("data-key")},
        "PodSpec": {
            "dnsPolicy": _one_of("ClusterFirst ClusterFirstWithHostNet Default None"),
            "nodeSelector": _LABELS,
            "restartPolicy": _one_of("Always OnFailure Never"),
        },
        "Container": {
            "name": _NAME,
            "imagePullPolicy": _one_of("Always IfNotPresent Never"),
            "terminationMessagePolicy": _one_of("File FallbackToLogsOnError"),
        },
        "ContainerPort": {
            "name": _format("port-name"),
            "containerPort": _PORT,
            "hostPort": _format("optional-port"),
            "protocol": _PROTOCOL,
        },
        "EnvVar": {"name": _format("variable-name")},
        "HTTPGetAction": {"port": _PORT_OR_NAME, "scheme": _one_of("HTTP HTTPS")},
        "TCPSocketAction": {"port": _PORT_OR_NAME},
        "SeccompProfile": {"type": _one_of("RuntimeDefault Localhost Unconfined")},
        "Toleration": {"effect": _EFFECT},
        "TopologySpreadConstraint": {"whenUnsatisfiable": _one_of("DoNotSchedule ScheduleAnyway")},
        "Volume": {"name": _NAME},
        "VolumeMount": {"mountPropagation": _one_of("None HostToContainer Bidirectional")},
        "HostPathVolumeSource": {
            "type": _one_of(
                "Directory DirectoryOrCreate File FileOrCreate Socket CharDevice BlockDevice"
            )
        },
        "ConfigMapVolumeSource DownwardAPIVolumeSource ProjectedVolumeSource SecretVolumeSource": {
            "defaultMode": _format("file-mode")
        },
        "KeyToPath": {"mode": _format("file-mode")},
        "ServiceSpec": {
            "type": _one_of("ClusterIP NodePort LoadBalancer ExternalName"),
            "selector": _LABELS,
            "sessionAffinity": _one_of("None ClientIP"),
            "externalTrafficPolicy": _one_of("Cluster Local"),
        },
        "ServicePort": {
            "name": _NAME,
            "port": _PORT,
            "targetPort": _PORT_OR_NAME,
            "nodePort": _format("optional-port"),
            "protocol": _PROTOCOL,
        },
        "PersistentVolumeClaimSpec": _STORAGE,
        "PersistentVolumeSpec": {
            **_STORAGE,
            "persistentVolumeReclaimPolicy": _one_of("Retain Delete Recycle"),
        },
        "StorageClass": {
            "reclaimPolicy": _one_of("Retain Delete"),
            "volumeBindingMode": _one_of("Immediate WaitForFirstConsumer"),
        },
        "DeploymentSpec ReplicaSetSpec": {"replicas": _format("count")},
        "StatefulSetSpec": {
            "replicas": _format("count"),
            "podManagementPolicy": _one_of("OrderedReady Parallel"),
        },
        "DeploymentStrategy": {"type": _one_of("RollingUpdate Recreate")},
        "DaemonSetUpdateStrategy": {"type": _one_of("RollingUpdate OnDelete")},
        "RollingUpdateDeployment RollingUpdateDaemonSet": {
            "maxSurge": _SHARE,
            "maxUnavailable": _SHARE,
        },
        "PodDisruptionBudgetSpec": {"minAvailable": _SHARE, "maxUnavailable": _SHARE},
        "CronJobSpec": {
            "schedule": _format("schedule"),
            "concurrencyPolicy": _one_of("Allow Forbid Replace"),
        },
        "IngressRule": {"host": _format("host")},
        "IngressTLS": {"hosts": _each(_format("host"))},
        "HTTPIngressPath": {"pathType": _one_of("Prefix Exact ImplementationSpecific")},
        "NetworkPolicyPort": {"port": _PORT_OR_NAME, "protocol": _PROTOCOL},
        "NetworkPolicySpec": {"policyTypes": _each(_one_of("Ingress Egress"))},
        "RoleRef": {
            "apiGroup": _one_of("rbac.authorization.k8s.io"),
            "kind": _one_of("Role ClusterRole"),
        },
        "MutatingWebhook ValidatingWebhook": {
            "failurePolicy": _one_of("Fail Ignore"),
            "sideEffects": _one_of("None NoneOnDryRun"),
        },
        "CustomResourceDefinitionSpec": {"scope": _one_of("Namespaced Cluster")},
    }.items()
    for name in names.split()
}

WHOLE: dict[str, Keywords] = {
    "resource.Quantity": {"type": ["string", "number"], **_format("quantity")},
    "intstr.IntOrString": {"type": ["string", "integer"]},
    # Schemas run to megabytes, and are nearly always generated.
    "v1.JSONSchemaProps": {"x-opaque": True},
    "runtime.RawExtension": {"type": []},
}

# Some release lists these as required, but the API server is content with their zero values.
OPTIONAL: dict[str, tuple[str, ...]] = {
    "v1.CSIDriver": ("spec",),
    "v1.ControllerRevision": ("revision",),
    "v1.CustomResourceDefinitionVersion": ("served", "storage"),
    "v1.EndpointSlice": ("endpoints",),
    "v1.HTTPHeader": ("value",),
    "v1.LimitRangeSpec": ("limits",),
    "v1.NetworkPolicySpec": ("podSelector",),
    "v1.PodFailurePolicyOnPodConditionsPattern": ("status",),
    "v1.PreferredSchedulingTerm": ("preference",),
    "v1.PriorityClass": ("value",),
    "v1.RoleRef": ("apiGroup",),
    "v1.StatefulSetSpec": ("serviceName",),
    "v1.Sysctl": ("value",),
    "v1.TokenRequest": ("audience",),
}

_NEED_SPEC = (
    "CronJob DaemonSet Deployment Ingress Job JobTemplateSpec PersistentVolume"
    " PersistentVolumeClaim Pod PodTemplateSpec Service StatefulSet"
)
# The reverse: optional by the OpenAPI, and refused without.
REQUIRED: dict[str, tuple[str, ...]] = {
    **{f"v1.{name}": ("spec",) for name in _NEED_SPEC.split()},
    "v1.ConfigMapEnvSource": ("name",),
    "v1.ConfigMapKeySelector": ("name",),
    "v1.ConfigMapVolumeSource": ("name",),
    "v1.IngressServiceBackend": ("port",),
    "v1.PersistentVolumeClaimSpec": ("accessModes", "resources"),
    "v1.SecretEnvSource": ("name",),
    "v1.SecretKeySelector": ("name",),
    "v1.SecretVolumeSource": ("secretName",),
}

_NAMED_LIKE_HOSTS = (
    "ConfigMap CustomResourceDefinition DaemonSet Deployment Endpoints EndpointSlice"
    " HorizontalPodAutoscaler Ingress IngressClass LimitRange MutatingWebhookConfiguration"
    " NetworkPolicy PersistentVolume PersistentVolumeClaim Pod PodTemplate PriorityClass"
    " ReplicaSet ReplicationController ResourceQuota Secret ServiceAccount StorageClass"
    " ValidatingWebhookConfiguration"
)
NAME_FORMATS: dict[str, str] = {
    "CronJob": "cron-job-name",
    "Job": "job-name",
    **dict.fromkeys(("Namespace", "Service", "StatefulSet"), "dns-label"),
    **dict.fromkeys(_NAMED_LIKE_HOSTS.split(), "dns-subdomain"),
}


def refine(name: str, definition: Keywords) -> None:
    short = ".".join(name.split(".")[-2:])
    definition.pop("oneOf", None)
    definition.update(WHOLE.get(short, {}))
    for field, keywords in definition.get("properties", {}).items():
        # The API server lets these lists repeat a key, or checks them in its own way.
        keywords.pop("x-kubernetes-list-map-keys", None)
        keywords.pop("x-kubernetes-list-type", None)
        if field in ("apiVersion", "kind"):
            keywords.pop("enum", None)
        keywords.update(FIELDS.get(short, {}).get(field, {}))
    required = dict.fromkeys([*definition.get("required", ()), *REQUIRED.get(short, ())])
    definition["required"] = [field for field in required if field not in OPTIONAL.get(short, ())]
