"""Kubernetes objects that refer to each other by a few names."""

from tests.differential.values import EMBEDDED, IMAGES, NAMES, NAMESPACES, Quoted

_NEEDS_HASH = "internal.config.kubernetes.io/needsHashSuffix"
RBAC = "rbac.authorization.k8s.io"


def an_object(dice, kind=None):
    kind = kind or dice.one(*_KINDS, "Deployment", "Deployment", "ConfigMap", "ConfigMap", "Widget")
    api_version, make = _KINDS[kind]
    name = _name(dice)
    metadata = {"name": Quoted(name) if dice.chance(0.1) else name}
    metadata |= dice.maybe(0.25, namespace=dice.one(*NAMESPACES))
    metadata |= dice.maybe(0.35, labels=_labels(dice), annotations=dice.pairs(dice.scalar))
    metadata |= dice.maybe(0.03, labels=dice.one(None, {}), annotations=dice.one(None, {}))
    metadata |= dice.maybe(0.03, annotations={"config.kubernetes.io/local-config": "true"})
    metadata |= dice.maybe(0.04, annotations={_NEEDS_HASH: "enabled"})
    metadata |= dice.maybe(0.08, finalizers=dice.some(lambda: _name(dice), 3))
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **make(dice)}


def _name(dice):
    return dice.one(*NAMES[:4]) if dice.chance(0.7) else dice.one(*NAMES)


def _named(dice):
    return {"name": _name(dice)}


def _labels(dice):
    return {"app": _name(dice)} if dice.chance(0.6) else dice.pairs(dice.scalar)


def _port(dice, key):
    extras = dice.maybe(0.4, protocol=dice.one("TCP", "UDP"), name=_name(dice))
    return {key: dice.one(80, 80, 53, 443), **extras}


def _variable(dice):
    source = {dice.one("configMapKeyRef", "secretKeyRef"): {**_named(dice), "key": "a"}}
    value = {"value": dice.scalar()} if dice.chance(0.7) else {"valueFrom": source}
    return {"name": dice.one("A", "B", "AB", "C"), **value}


def _container(dice):
    return {**_named(dice), "image": dice.one(*IMAGES)} | dice.maybe(
        0.3,
        env=dice.some(lambda: _variable(dice), 3),
        envFrom=[{dice.one("configMapRef", "secretRef"): _named(dice)}],
        args=dice.some(dice.string),
        ports=dice.some(lambda: _port(dice, "containerPort")),
    )


def _volume(dice):
    sources = ({"configMap": _named(dice)}, {"secret": {"secretName": _name(dice)}})
    return _named(dice) | dice.one(*sources, {"emptyDir": dice.one({}, None)})


def _pod(dice):
    spec = {"containers": dice.some(lambda: _container(dice))} | dice.maybe(
        0.2,
        initContainers=dice.one([_container(dice)], [], None),
        volumes=dice.some(lambda: _volume(dice)),
        serviceAccountName=_name(dice),
        imagePullSecrets=[_named(dice)],
    )
    return {"spec": spec}


def _workload(dice):
    labels = _labels(dice)
    selector = {"matchLabels": labels if dice.chance(0.3) else dict(labels)}
    template = dice.maybe(0.7, metadata={"labels": labels}) | _pod(dice)
    count = dice.one(1, 2, "3", None)
    return {"spec": dice.maybe(0.6, replicas=count, selector=selector) | {"template": template}}


def _service(dice):
    ports = dice.some(lambda: _port(dice, "port"), 3)
    return {"spec": dice.maybe(0.8, selector=_labels(dice), ports=ports)}


def _data(dice):
    return {"data": dice.pairs(dice.scalar) | dice.maybe(0.4, file=dice.one(*EMBEDDED))}


def _binding(dice):
    def subject():
        kind = dice.one("ServiceAccount", "ServiceAccount", "User")
        return {"kind": kind, **_named(dice)} | dice.maybe(0.7, namespace=dice.one(*NAMESPACES))

    role = {"apiGroup": RBAC, "kind": dice.one("Role", "ClusterRole"), **_named(dice)}
    return {"roleRef": role, "subjects": dice.some(subject)}


def _service_reference(dice):
    return {"service": _named(dice) | dice.maybe(0.7, namespace=dice.one(*NAMESPACES))}


def _widget(dice):
    shared = dice.pairs(dice.tree)
    return {
        "spec": dice.maybe(
            ref=_named(dice) | dice.maybe(0.3, namespace=dice.one(*NAMESPACES)),
            items=dice.some(lambda: _named(dice) | {"value": dice.tree()}),
            image=dice.one(*IMAGES),
            size=dice.scalar(),
            one=shared,
            two=shared,
        )
        | dice.maybe(0.2, containers=[_container(dice)])
    }


def _rules(dice):
    return {"rules": [{"resources": ["secrets"], "resourceNames": dice.some(lambda: _name(dice))}]}


def _ingress(dice):
    paths = [{"path": "/", "backend": {"service": _named(dice)}}]
    rules = dice.some(lambda: {"host": dice.string(), "http": {"paths": paths}})
    return {"spec": {"rules": rules} | dice.maybe(tls=[{"secretName": _name(dice)}])}


def _stateful(dice):
    claims = dice.some(lambda: {"metadata": _named(dice) | dice.maybe(labels=_labels(dice))})
    extras = dice.maybe(serviceName=_name(dice), volumeClaimTemplates=claims)
    return {"spec": _workload(dice)["spec"] | extras}


def _autoscaler(dice):
    return {"spec": {"scaleTargetRef": {"kind": "Deployment", **_named(dice)}}}


def _definition(dice):
    webhook = {"clientConfig": _service_reference(dice)}
    return {"spec": dice.maybe(conversion={"webhook": webhook}, containers=[_container(dice)])}


_KINDS = {
    "Ingress": ("networking.k8s.io/v1", _ingress),
    "HorizontalPodAutoscaler": ("autoscaling/v2", _autoscaler),
    "CustomResourceDefinition": ("apiextensions.k8s.io/v1", _definition),
    "Deployment": ("apps/v1", _workload),
    "StatefulSet": ("apps/v1", _stateful),
    "CronJob": ("batch/v1", lambda dice: {"spec": {"jobTemplate": _workload(dice)}}),
    "Pod": ("v1", _pod),
    "Service": ("v1", _service),
    "ConfigMap": ("v1", _data),
    "Secret": ("v1", _data),
    "ServiceAccount": ("v1", lambda dice: {}),
    "Namespace": ("v1", lambda dice: {}),
    "Role": (f"{RBAC}/v1", _rules),
    "ClusterRole": (f"{RBAC}/v1", _rules),
    "RoleBinding": (f"{RBAC}/v1", _binding),
    "ClusterRoleBinding": (f"{RBAC}/v1", _binding),
    "Widget": ("example.com/v1", _widget),
    "APIService": ("apiregistration.k8s.io/v1", lambda dice: {"spec": _service_reference(dice)}),
    "ValidatingWebhookConfiguration": (
        "admissionregistration.k8s.io/v1",
        lambda dice: {"webhooks": [_named(dice) | {"clientConfig": _service_reference(dice)}]},
    ),
}


def places(value, path=()):
    """Each path below a value, with what is there."""
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), child
            yield from places(child, (*path, key))
