"""The rules that compare rendered objects with schemas."""

import pytest

from kustomize_engine.workspace.settings import Settings

LISTED = "=== kustomization.yaml\nresources: [object.yaml]\n"


def said(project):
    return [(found.code, found.severity.value) for found in project.diagnostics()]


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


def test_a_removed_field_is_marked_on_the_patch(checked):
    checked(
        """
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: fast}
        provisioner: example.com/disk
        """,
        """\
        namePrefix: prod-
        patches:
          - target: {kind: StorageClass}
            path: drop.yaml
        === drop.yaml
        - {op: remove, path: /provisioner}
        #                    ^^^^^^^^^^^^ missing-field StorageClass needs 'provisioner'
        """,
    )


def test_a_field_that_was_always_missing_is_not_blamed_on_a_patch(checked):
    checked(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - name: web
              image: web:1
              livenessProbe: {httpGet: {path: /}}
        #                     ^^^^^^^ missing-field 'port'
        """,
        """\
        patches:
          - patch: |-
              apiVersion: v1
              kind: Pod
              metadata: {name: web}
              spec:
                containers: [{name: first, image: first:1}]
        """,
    )


def test_an_overlay_can_complete_its_base(sample):
    sample("""
        === base/kustomization.yaml
        resources: [class.yaml]
        === base/class.yaml
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: fast}
        === prod/kustomization.yaml
        resources: [../base]
        patches:
          - target: {kind: StorageClass}
            patch: "- {op: add, path: /provisioner, value: example.com/disk}"
        """).check(whole_objects=True)


@pytest.mark.parametrize(
    ("annotations", "patches"),
    [("kustomize.toolkit.fluxcd.io/ssa: Merge", ""), ("", "patches: [{path: absent.yaml}]\n")],
)
def test_nothing_is_missing_from_an_object_that_may_be_partial(sample, annotations, patches):
    stub = f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a, annotations: {{{annotations}}}}}"
    project = sample(f"{LISTED}{patches}=== object.yaml\n{stub}")
    assert ("missing-field", "error") not in said(project)


def test_types_and_values(checked):
    project = checked("""
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          tolerations: {key: spot}
        # ^^^^^^^^^^^ wrong-type must be a list, not a map
          priority: "3"
        #           ^^^ wrong-type drop the quotes
          containers:
            - name: web
              image: web:1
              imagePullPolicy: always
        #                      ^^^^^^ invalid-value 'Always', 'IfNotPresent' or 'Never'
              resources: {limits: {memory: 2GiB, cpu: 0.5}}
        #                                  ^^^^ invalid-value quantity
              livenessProbe: {tcpSocket: {port: "80"}}
        #                                       ^^^^ invalid-value port
          volumes:
            - {name: a, secret: {secretName: a, defaultMode: 644}}
        #                                                    ^^^ invalid-value file mode
            - {name: b, secret: {secretName: b, defaultMode: 0644}}
        """)
    text = project.fix("invalid-value").fix("wrong-type").read("object.yaml")
    for mended in ("priority: 3", "Policy: Always", "2Gi,", "port: 80", "a, defaultMode: 0644"):
        assert mended in text


def test_placeholders_and_encrypted_values_pass(checked):
    checked("""
        apiVersion: v1
        kind: Service
        metadata:
          name: ${NAME}
          namespace: REPLACE_ME
          labels: {version: "{{ .Version }}"}
        spec:
          type: ${TYPE:=ClusterIP}
          selector: ${SELECTOR}
          ports:
            - port: ${PORT}
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: token}
        data:
          token: ENC[AES256_GCM,data:abc,type:str]
        sops:
          mac: ENC[AES256_GCM,data:def,type:str]
        """)


def test_messages_keep_secrets(checked):
    project = checked(
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: token}
        data: {plain: hunter2!}
        #             ^^^^^^^^ invalid-value base64
        stringData: {pin: 04711, word: hunter2!, day: 2004-07-11}
        #                 ^^^^^ scalar-changes-type
        #                                             ^^^^^^^^^^ scalar-changes-type
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: web, labels: {a: b}}
        spec: {type: ClusterIP, ports: [{port: 80}]}
        """,
        """\
        replacements:
          - source: {kind: Secret, fieldPath: stringData.word}
            targets:
              - select: {kind: Service}
                fieldPaths: [metadata.labels.a, spec.type]
        #                    ^^^^^^^^^^^^^^^^^ invalid-name
        #                                       ^^^^^^^^^ invalid-value
        """,
    )
    shown = " ".join(f"{d.message} {d.fix and d.fix.title}" for d in project.diagnostics())
    assert [part for part in ("hunter", "4711", "2505", "2004") if part in shown] == []


def test_too_much_data(sample):
    generator = "configMapGenerator: [{name: big, files: [big.txt]}]"
    project = sample({"kustomization.yaml": generator, "big.txt": "a" * 2**20})
    assert said(project) == []
    project.write("big.txt", "a" * 2**20 + "b")
    assert said(project) == [("invalid-value", "error")]


def test_unserved_apis(checked):
    project = checked("""
        apiVersion: batch/v1beta1
        #           ^^^^^^^^^^^^^ unserved-api 1.25 removed CronJob from batch/v1beta1. Use batch/v1
        kind: CronJob
        metadata: {name: a}
        ---
        apiVersion: v1
        #           ^^ unserved-api serves Role as rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: a}
        ---
        apiVersion: v1
        kind: Configmap
        #     ^^^^^^^^^ unserved-api 'ConfigMap'
        metadata: {name: a}
        ---
        apiVersion: serving.knative.dev/v1
        kind: Service
        metadata: {name: a}
        ---
        apiVersion: v1
        kind: Route
        metadata: {name: a}
        """)
    assert said(project.fix("unserved-api")) == [("unserved-api", "error")]


@pytest.mark.parametrize(("version", "expected"), [("1.25", []), ("1.26", ["unserved-api"])])
def test_the_version_is_a_setting(sample, version, expected):
    text = "apiVersion: autoscaling/v2beta2\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}"
    settings = Settings(kubernetes_version=version)
    project = sample(f"{LISTED}=== object.yaml\n{text}", settings=settings)
    assert [code for code, _ in said(project)] == expected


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


def test_a_file_with_crlf_and_a_byte_order_mark(sample):
    text = "\ufeffapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata:\r\n  a: %s\r\n"
    project = sample({"kustomization.yaml": "resources: [a.yaml]", "a.yaml": text % "007 # é"})
    assert project.fix("scalar-changes-type").read("a.yaml") == text % '"007" # é'


def test_a_merge_key_that_stays_until_printing(checked):
    checked("""
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - {name: a, <<: {<<: {image: web:1}, tty: true}}
        """)
