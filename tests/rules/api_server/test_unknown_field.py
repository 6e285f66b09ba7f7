import json
import textwrap

import pytest

from tests.support.deployment import marks
from tests.support.lowering import application, committed, flux
from tests.support.rules.custom_resources import CRD, WIDGET, crd_with, ruled
from tests.support.rules.validity import said


def test_a_crd_in_the_build(sample):
    widgets = """
        apiVersion: example.com/v1
        kind: Widget
        metadata: {name: one}
        spec:
          size: 0
        #       ^ invalid-value at least 1
          colour: red
        # ^^^^^^ unknown-field Widget has no field 'colour'
          values: {anything: 1}
          parts: [{id: a}, {id: a}]
        #                       ^ duplicate-item the same 'id'
        ---
        apiVersion: example.com/v2
        #           ^^^^^^^^^^^^^^ unserved-api serves v1, but not v2
        kind: Widget
        metadata: {name: two}
        """
    listed = "=== kustomization.yaml\nresources: [all.yaml]\n=== all.yaml"
    project = sample(f"{listed}{CRD}---{textwrap.dedent(widgets)}").check(whole_objects=True)
    assert {severity for _, severity in said(project)} == {"error"}


def test_unknown_fields(checked):
    project = checked("""
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - name: web
              image: web:1
              readinesProbe: {tcpSocket: {port: 80}}
        #     ^^^^^^^^^^^^^ unknown-field Did you mean 'readinessProbe'?
              nodeSelector: {disk: fast}
        #     ^^^^^^^^^^^^ unknown-field It belongs in 'spec'
              limits: {cpu: 1}
        #     ^^^^^^ unknown-field It belongs in 'containers[0].resources'
              ports: [{containerport: 80}]
        #              ^^^^^^^^^^^^^ unknown-field 'containerPort'
        """)
    text = project.fix("unknown-field").read("object.yaml")
    assert "readinessProbe: {tcp" in text
    assert "{containerPort: 80}" in text


def test_a_field_that_a_patch_adds_is_marked_in_the_patch(checked):
    checked(
        "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}",
        """\
        patches:
          - patch: |-
              apiVersion: v1
              kind: ServiceAccount
              metadata: {name: web}
              imagePullSecret: [{name: registry}]
        #     ^^^^^^^^^^^^^^^ unknown-field 'imagePullSecrets'
          - target: {kind: ServiceAccount}
            patch: |-
              - op: add
                path: /secret
        #             ^^^^^^^ unknown-field 'secrets'
                value: []
        """,
    )


def test_merge_keys_are_not_fields(checked):
    checked(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - &first {name: a, image: web:1}
            - &second {<<: *first, name: b}
            - {<<: *second, name: e}
        """,
        """\
        patches:
          - target: {kind: Pod}
            patch: |-
              - {op: add, path: /spec/containers/-, value: &third {name: c, image: web:1}}
              - {op: add, path: /spec/containers/-, value: {<<: *third, name: d}}
        """,
    )


def test_a_merge_key_that_stays_until_printing(checked):
    checked("""
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - {name: a, <<: {<<: {image: web:1}, tty: true}}
        """)


def test_a_note_that_sops_leaves_readable(sample):
    secret = "NOTE_unencrypted: a\nNOTE: b\napiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
    made = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": secret})
    assert marks(made, "unknown-field") == ["info: NOTE_unencrypted", "error: NOTE"]


@pytest.mark.parametrize(("policy", "severity"), [("Never", "info"), ("OnFailure", "error")])
def test_a_misplaced_copy_of_a_field(sample, policy, severity):
    job = f"""apiVersion: batch/v1
kind: Job
metadata: {{name: a}}
spec:
  restartPolicy: {policy}
  template:
    spec: {{restartPolicy: Never, containers: [{{name: a, image: a}}]}}
"""
    made = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": job})
    assert marks(made, "unknown-field") == [f"{severity}: restartPolicy"]


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("limit", "level"), [(0, "info"), (5, "warning")])
def test_a_dropped_copy_far_below_its_place(sample, limit, level):
    pod = "{failedJobsHistoryLimit: 0, restartPolicy: Never, containers: [{name: a, image: a}]}"
    files = {
        "cluster/web.yaml": flux("web", "./web"),
        "web/kustomization.yaml": "resources: [a.yaml]\n",
        "web/a.yaml": "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}\nspec:\n"
        f"  schedule: '@daily'\n  failedJobsHistoryLimit: {limit}\n"
        f"  jobTemplate: {{spec: {{template: {{spec: {pod}}}}}}}\n",
    }
    assert marks(committed(sample, files), "unknown-field") == [f"{level}: failedJobsHistoryLimit"]


VOLUME = "apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: a}\nspec: {%s}"
DEPLOYMENT = (
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\n"
    "spec: {selector: {matchLabels: {a: b}}, %s template: {metadata: {labels: {a: b}},"
    " spec: {%s containers: [{name: a, image: a, %s}]}}}"
)
APPLICATION = (
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec: {project: a,"
    " destination: {name: a}, sources: [{repoURL: a, targetRevision: a, values: 'a: b', %s}]}"
)
BESIDE_SOURCE = APPLICATION.partition("sources")[0] + "kustomize: {}, source: {repoURL: a, %s}}"
OCTAL_MODE = "volumes: [{name: a, secret: {secretName: a, defaultMode: 0755}}]"
REFERENCE = "env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a, namespace: b}}}]"
ROLLING = "strategy: {type: %s}, rollingUpdate: {maxSurge: 1},"


@pytest.mark.parametrize(
    ("text", "home"),
    [
        (VOLUME % "volumeHandle: a, csi: {driver: a}", "spec.csi"),
        (VOLUME % "volumeHandle: a, nfs: {server: a, path: /a}", ""),
        (DEPLOYMENT % ("", "volumes: [{name: a, claimName: a, emptyDir: {}}],", ""), ""),
        (
            DEPLOYMENT % ("", "volumes: [{name: a, claimName: a}],", ""),
            "volumes[0].persistentVolumeClaim",
        ),
        (DEPLOYMENT % (ROLLING % "RollingUpdate", "", ""), "spec.strategy"),
        (DEPLOYMENT % (ROLLING % "Recreate", "", ""), ""),
        (DEPLOYMENT % ("", "", REFERENCE), ""),
        (DEPLOYMENT % ("namespace: b,", "", ""), ""),
        (DEPLOYMENT % ("", "", "envFrom: [{name: A, secretRef: {name: a}}]"), ""),
        (DEPLOYMENT % ("", "", "volumes: [{name: a, emptyDir: {}}]"), "template.spec"),
        (DEPLOYMENT % ("", "", OCTAL_MODE), "template.spec"),
        (DEPLOYMENT % ("", "", "volumes: [{name: a, mountPath: /a}]"), ""),
        (DEPLOYMENT % ("", "fsGroup: 1,", ""), "template.spec.securityContext"),
        (DEPLOYMENT % ("hostNetwork: true,", "", ""), "template.spec"),
        (APPLICATION % "chart: a", "sources[0].helm"),
        (APPLICATION % "ref: a", ""),
        (APPLICATION % "path: a", ""),
        (BESIDE_SOURCE % "path: a", "spec.source"),
        (BESIDE_SOURCE % "path: a, helm: {}", ""),
        (BESIDE_SOURCE % "chart: a", ""),
    ],
)
def test_a_home_is_named_only_where_the_move_would_work(sample, text, home):
    made = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": text})
    (found,) = (each for each in made.diagnostics() if each.code == "unknown-field")
    assert found.message.partition(". It belongs in ")[2].strip("'") == home
    assert found.fix is None


@pytest.mark.parametrize(
    ("deployer", "listed", "value", "expected"),
    [
        (application("web", "web"), "one.yaml, crd.yaml", "null", []),
        (application("web", "web"), "one.yaml, crd.yaml", "today", ["error"]),
        (flux("web", "./web"), "one.yaml, crd.yaml", "null", ["error"]),
        (flux("web", "./web"), "one.yaml", "null", ["warning"]),
        ("", "one.yaml, crd.yaml", "null", ["info"]),
    ],
)
def test_the_blank_timestamp_of_a_template(sample, deployer, listed, value, expected):
    metadata = ruled({"name": {"type": "string"}})
    files = {
        "cluster/web.yaml": deployer,
        "web/kustomization.yaml": f"resources: [{listed}]",
        "web/crd.yaml": json.dumps(crd_with(ruled({"metadata": metadata}))),
        "web/one.yaml": f"{WIDGET}spec:\n  metadata:\n    creationTimestamp: {value}\n",
    }
    found = sample(files).diagnostics()
    assert [one.severity.value for one in found if one.code == "unknown-field"] == expected
