"""Findings that are quieter once their line is committed."""

import json

import pytest

from tests.support.lowering import application, committed, fleet, rooted
from tests.support.rules.custom_resources import WIDGET, crd_with

pytestmark = pytest.mark.usefixtures("git")

WORKLOAD = """apiVersion: apps/v1
kind: {kind}
metadata: {{name: web, namespace: shop}}
spec:
  {spec}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec:
      {pod}
      containers:
        - name: web
          image: web:1
          {container}
"""
SERVICE = """---
apiVersion: v1
kind: Service
metadata: {name: %s, namespace: shop}
spec: {selector: {app: web}, ports: [{port: 443, targetPort: %s}]}
"""
SLICE = """\
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
addressType: IPv4
endpoints: []
ports: [{port: 80, targetPort: %d}]
"""
CLAIM = """\
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: web}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, reclaimPolicy: %s}
"""
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: web, type: %s}\n%s\n"
DISK = "volumes: [{name: a, hostPath: {path: /a%s}}]"
KEYS = "volumes: [{name: a, secret: {secretName: a}, readOnly: %s}]"
MOUNT = "volumeMounts: [{name: a, mountPath: /a%s}]"
READ_ONLY = ", readOnly: true"
CONFINED = "securityContext: {allowPrivilegeEscalation: false}"
SPARE = "suspend: false"


def workload(spec="", pod="", container="", kind="Deployment"):
    return WORKLOAD.format(kind=kind, spec=spec, pod=pod, container=container)


def by_flux(text):
    return fleet("web") | {"apps/web/map.yaml": text}


def levels(project, code):
    return [found.severity.value for found in project.diagnostics() if found.code == code]


@pytest.mark.parametrize(
    ("text", "level"),
    [
        (workload(SPARE), "info"),
        (workload("serviceName: web"), "warning"),
        (workload("labels:"), "warning"),
        (workload("extras: {patches: }"), "warning"),
        (workload("extras: {emptyDir: {}}"), "warning"),
        (SLICE % 80, "info"),
        (SLICE % 81, "warning"),
        (CLAIM % "Delete", "info"),
        (CLAIM % "Retain", "warning"),
        (SECRET % ("Opaque", ""), "info"),
        (SECRET % ("Opaque", "type: example.com/own"), "warning"),
        (SECRET % ("example.com/own", ""), "warning"),
        (workload("labels: {a: b}"), "warning"),
        (workload("replica:"), "warning"),
        (workload("strategy: {type: Recreate}", kind="StatefulSet"), "warning"),
        (workload("strategy: {type: OnDelete}", kind="StatefulSet"), "warning"),
        (workload("updateStrategy: {type: Recreate}"), "warning"),
        (workload(pod=CONFINED, container=CONFINED), "info"),
        (workload(pod=CONFINED), "warning"),
        (workload(pod=DISK % READ_ONLY, container=MOUNT % READ_ONLY), "info"),
        (workload(pod=DISK % READ_ONLY, container=MOUNT % ""), "warning"),
        (workload(pod=KEYS % "true", container=MOUNT % ""), "info"),
        (workload(pod=KEYS % "[a]", container=MOUNT % ""), "warning"),
        (workload("type: ClusterIP"), "info"),
        (workload("type: NodePort"), "warning"),
        (workload("type: Opaque"), "warning"),
        (workload(container="privileged: false"), "info"),
        (workload(container="privileged: true"), "warning"),
        (workload(container="livenessProbe: {tcpSocket: {port: 1, scheme: HTTP}}"), "info"),
        (workload(container="securityContext: {fsGroup: 7}"), "info"),
        (workload(pod=DISK % "", container="securityContext: {fsGroup: 7}"), "warning"),
        (workload(pod=DISK % "", container="securityContext: {fsGroup: 0, runAsUser: 0}"), "info"),
    ],
)
def test_a_dropped_field_is_loud_if_a_setting_is_lost(sample, text, level):
    assert levels(committed(sample, by_flux(text)), "unknown-field") == [level]


def test_one_mistake_is_loud_in_all_its_places(sample):
    disks = ", ".join(f"{{name: {name}, hostPath: {{path: /a{READ_ONLY}}}}}" for name in "ab")
    mounts = f"volumeMounts: [{{name: a, mountPath: /a{READ_ONLY}}}, {{name: b, mountPath: /b}}]"
    text = workload(pod=f"volumes: [{disks}]", container=mounts)
    assert levels(committed(sample, by_flux(text)), "unknown-field") == ["warning", "warning"]


def test_a_field_for_the_other_security_context(sample):
    (found,) = sample(by_flux(workload(pod=CONFINED))).diagnostics()
    assert "silently dropped. It belongs in each container's 'securityContext'" in found.message


def test_only_a_committed_line_is_quieter(sample):
    project = committed(sample, by_flux(workload(SPARE)))
    project.write("apps/web/map.yaml", workload(SPARE, container="privileged: false"))
    assert levels(project, "unknown-field") == ["info", "error"]


def test_without_git_every_line_is_new(sample):
    assert levels(sample(by_flux(workload(SPARE))), "unknown-field") == ["error"]


@pytest.mark.parametrize(
    ("options", "level"),
    [
        ("", "info"),
        ("ServerSideApply=true", "error"),
        ("ServerSideApply=true, Replace=true", "info"),
    ],
)
def test_argo_cd_refuses_a_field_only_on_the_server_side(sample, options, level):
    declared = application("web", "web") + f"  syncPolicy: {{syncOptions: [{options}]}}\n"
    files = {"argo/web.yaml": declared, "web/it.yaml": workload(SPARE)}
    assert levels(committed(sample, files), "unknown-field") == [level]


def widget(paused, body):
    """One in `shop`, after a CRD whose `spec.paused` has that schema."""
    crd = crd_with({"type": "object", "properties": {"paused": paused}})
    return f"{json.dumps(crd)}\n---\n{WIDGET.replace('one', 'one, namespace: shop')}{body}\n"


@pytest.mark.parametrize(("value", "level"), [("false", "info"), ("true", "warning")])
def test_a_dropped_field_with_the_default_of_its_crd(sample, value, level):
    text = widget({"type": "boolean", "default": False}, f"spec: {{}}\npaused: {value}")
    files = {"argo/web.yaml": application("web", "web"), "web/it.yaml": text}
    assert levels(committed(sample, files), "unknown-field") == [level]


@pytest.mark.parametrize(
    ("spec", "level", "effect"),
    [("{paused: {a: b}}", "warning", "dropped"), ("{other: {a: b}}", "error", "refused")],
)
def test_flux_drops_what_lies_under_a_bare_object(sample, spec, level, effect):
    text = widget({"type": "object"}, f"spec: {spec}")
    (found,) = (
        d for d in committed(sample, by_flux(text)).diagnostics() if d.code == "unknown-field"
    )
    assert (found.severity.value, effect in found.message) == (level, True)


def test_flux_sends_a_role_as_it_is_written(sample):
    role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: a}\nnote:\n"
    (found,) = committed(sample, by_flux(role)).diagnostics()
    assert (found.severity.value, "is refused" in found.message) == ("error", True)


def test_kubectl_refuses_any_field(sample):
    files = {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": workload(SPARE)}
    assert levels(committed(sample, files), "unknown-field") == ["error"]


def test_the_worst_deployer_counts(sample):
    strict = (
        application("web", "apps/web") + "  syncPolicy: {syncOptions: [ServerSideApply=true]}\n"
    )
    files = by_flux(workload(SPARE)) | {"argo/web.yaml": strict}
    assert levels(committed(sample, files), "unknown-field") == ["error"]


PATCH = "patches:\n- target: {kind: %s, name: %s}\n  patch: '- {op: add, path: /a, value: b}'\n"
COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
REMOTE = "# - https://example.com/install.yaml\n"


@pytest.mark.parametrize(
    ("entries", "kind", "level"),
    [
        ("# - a.yaml\n", "ConfigMap", "warning"),
        ("- a.yaml\n" + REMOTE, "ConfigMap", "info"),
        ("- a.yaml\n" + REMOTE, "Deployment", "warning"),
        ("- a.yaml\n# - b.yaml\n", "ConfigMap", "warning"),
    ],
)
def test_a_patch_for_entries_that_are_commented_out(sample, entries, kind, level):
    files = {"kustomization.yaml": f"resources:\n{entries}" + PATCH % (kind, "gateway")}
    files["a.yaml"] = workload()
    assert levels(committed(sample, files), "unmatched-patch-target") == [level]


SCALE = "- {op: replace, path: /spec/replicas, value: %d}"
MERGE = "{kind: Any, metadata: {name: any}, spec: {template: {spec: {containers: [%s]}}}}"


def aimed(target, patch):
    return f"patches:\n- target: {{{target}}}\n  patch: '{patch}'\n"


@pytest.mark.parametrize(
    ("target", "patch", "level"),
    [
        ("kind: Deployment, labelSelector: a=b", SCALE % 2, "info"),
        ("kind: Deployment, labelSelector: a=b", SCALE % 3, "warning"),
        ("name: web, namespace: other", SCALE % 2, "info"),
        ("name: web, namespace: shpo", SCALE % 2, "warning"),
        ("kind: Deployment, name: storefront", SCALE % 2, "warning"),
        ("name: web, namespace: other", "- {op: remove, path: /none}", "warning"),
        ("name: web, namespace: other", MERGE % '{name: web, image: "web:1"}', "info"),
        ("name: web, namespace: other", MERGE % '{name: web, image: "web:2"}', "warning"),
        ("group: a.example.com, kind: Deployment, labelSelector: a notin (b)", SCALE % 3, "info"),
        ("group: a.example.com, kind: Deployment", SCALE % 3, "warning"),
        ("group: app, kind: Deployment, labelSelector: a notin (b)", SCALE % 3, "warning"),
    ],
)
def test_a_patch_that_is_not_missed(sample, target, patch, level):
    files = {"kustomization.yaml": "resources: [a.yaml]\n" + aimed(target, patch)}
    files["a.yaml"] = workload("replicas: 2")
    assert levels(committed(sample, files), "unmatched-patch-target") == [level]


@pytest.mark.parametrize(("count", "level"), [(2, "info"), (3, "warning")])
def test_a_patch_whose_work_is_done_in_a_sibling(sample, count, level):
    files = {
        "kustomization.yaml": "resources: [a, b]\n",
        "a/kustomization.yaml": "resources: []\n" + aimed("name: web", SCALE % 2),
        "b/kustomization.yaml": "resources: [it.yaml]\n" + aimed("name: web", SCALE % count),
        "b/it.yaml": workload("replicas: 1"),
    }
    assert levels(committed(sample, files), "unmatched-patch-target") == [level]


@pytest.mark.parametrize(("name", "level"), [("web", "info"), ("queue", "warning")])
def test_a_component_that_adapts_an_extra(sample, name, level):
    files = {
        "kustomization.yaml": "resources: [a.yaml]\ncomponents: [mesh]\n",
        "a.yaml": workload() + SERVICE % ("web", 80),
        "mesh/kustomization.yaml": COMPONENT + PATCH % ("NetworkPolicy", name),
    }
    assert levels(committed(sample, files), "unmatched-patch-target") == [level]


@pytest.mark.parametrize(
    ("kept", "level"), [("{name: a, mountPath: /a}, ", "info"), ("", "warning")]
)
def test_a_deletion_without_its_merge_key(sample, kept, level):
    files = {
        "kustomization.yaml": "resources: [a.yaml]\npatches: [{path: b.yaml}]\n",
        "a.yaml": workload(container=MOUNT % "}, {name: b, mountPath: /b"),
        "b.yaml": workload(container=f"volumeMounts: [{kept}{{name: b, $patch: delete}}]"),
    }
    assert levels(committed(sample, files), "missing-merge-key") == [level]


@pytest.mark.parametrize(("first", "count", "level"), [("web", 1, "info"), ("job", 2, "warning")])
def test_a_subject_that_is_not_installed(sample, first, count, level):
    subject = "{kind: ServiceAccount, name: %s, namespace: old}"
    objects = f"""apiVersion: v1
kind: Namespace
metadata: {{name: old}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{name: web, namespace: old}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{name: all}}
roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}
subjects: [{subject % first}, {subject % "extra"}]
"""
    files = {"kustomization.yaml": "namespace: new\nresources: [a.yaml]\n", "a.yaml": objects}
    assert levels(committed(sample, files), "stale-reference") == [level] * count


@pytest.mark.parametrize(
    ("name", "port", "level"),
    [
        ("web-metrics", "healthz", "info"),
        ("web", "healthz", "warning"),
    ],
)
def test_a_port_for_metrics_that_nothing_scrapes(sample, name, port, level):
    pods = workload(container=f"ports: [{{name: {port}, containerPort: 81}}]")
    files = {
        "kustomization.yaml": "resources: [a.yaml]\n",
        "a.yaml": pods + SERVICE % (name, "https"),
    }
    assert levels(committed(sample, files), "unknown-target-port") == [level]


def test_a_setting_that_is_left_blank(sample):
    files = {
        "kustomization.yaml": "configMapGenerator: [{name: a, envs: [a.env]}]\n",
        "a.env": 'A=""\nB="b"\nexport C=""\n',
    }
    assert levels(committed(sample, files), "shell-syntax") == ["info", "warning", "warning"]


@pytest.mark.parametrize(("token", "level"), [("CHANGE_ME", "info"), ("hunter2", "warning")])
def test_a_secret_whose_credentials_are_placeholders(sample, token, level):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
    files = {
        ".sops.yaml": "creation_rules: [{path_regex: sops}]\n",
        "kustomization.yaml": "resources: [a.sops.yaml]\n",
        "a.sops.yaml": secret
        + f"stringData: {{user: shop, password: CHANGE_ME, token: {token}}}\n",
    }
    assert levels(committed(sample, files), "unencrypted-secret") == [level]


def test_an_unused_build_does_not_quieten_a_deployed_one(sample):
    files = rooted("web", "db") | {"apps/web/map.yaml": workload(pod=CONFINED)}
    files["apps/kustomization.yaml"] = "resources: [web]\n"
    assert levels(committed(sample, files), "unknown-field") == ["warning"]


RENAMED_PORT = """\
resources: [a.yaml]
patches:
  - target: {kind: Deployment}
    patch: '- {op: replace, path: /spec/template/spec/containers/0/ports/0/name, value: secure}'
"""
INGRESS = """---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: to-%(port)d, namespace: shop}
spec: {defaultBackend: {service: {name: web, port: {number: %(port)d}}}}
"""


@pytest.mark.parametrize(
    ("routed", "level"), [([443], "info"), ([443, 80], "warning"), ([], "info")]
)
def test_a_renamed_port_that_routes_have_left(sample, routed, level):
    text = workload(container="ports: [{name: plain, containerPort: 81}]")
    text += SERVICE % ("web", "secure}, {port: 80, targetPort: plain")
    text += "".join(INGRESS % {"port": port} for port in routed)
    files = {"kustomization.yaml": RENAMED_PORT, "a.yaml": text}
    assert levels(committed(sample, files), "unknown-target-port") == [level]


@pytest.mark.parametrize(
    ("options", "mounted", "is_loud"),
    [
        ("", "scripts", False),
        ("", "other", True),
        ("namePrefix: a-\ngeneratorOptions: {disableNameSuffixHash: true}\n", "scripts", True),
    ],
)
def test_reloader_is_not_needed_where_a_hash_rolls_the_pods(sample, options, mounted, is_loud):
    volumes = f"volumes: [{{name: a, configMap: {{name: {mounted}}}}}]"
    reload = "annotations: {configmap.reloader.stakater.com/reload: scripts}"
    workload = WORKLOAD.format(kind="Deployment", spec="", pod=volumes, container="")
    files = {
        "kustomization.yaml": f"resources: [web.yaml]\nnamespace: shop\n{options}"
        "configMapGenerator: [{name: scripts, literals: [a=b]}]\n",
        "web.yaml": workload.replace("namespace: shop", reload),
    }
    found = committed(sample, files).diagnostics()
    assert [d.is_loud for d in found if d.code == "stale-reference"] == [is_loud]
