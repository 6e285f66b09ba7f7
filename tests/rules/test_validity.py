"""The rules that compare rendered objects with schemas."""

import textwrap

import pytest

from kustomize_engine.workspace.settings import Settings

LISTED = "=== kustomization.yaml\nresources: [object.yaml]\n"


@pytest.fixture
def checked(sample):
    def check(text, kustomization="", **project):
        extra, text = textwrap.dedent(kustomization), textwrap.dedent(text)
        return sample(f"{LISTED}{extra}\n=== object.yaml\n{text}", **project).check(
            whole_objects=True
        )

    return check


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
        #         ^^^^^^^^^ missing-field StorageClass needs 'provisioner'
        === drop.yaml
        - {op: remove, path: /provisioner}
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


SCALARS = """
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      annotations: {scrape: true, port: 080}
    immutable: yes
    #          ^^^ scalar-changes-type Write true
    data:
      code: 00417
    #       ^^^^^ scalar-changes-type an octal number, and renders as 271
      version: 1.10
    #          ^^^^ scalar-changes-type renders as 1.1
      commit: 12e3
    #         ^^^^ scalar-changes-type renders as 12000
      debug: true
    #        ^^^^ scalar-changes-type a boolean
      since: 2024-01-02
    #        ^^^^^^^^^^ scalar-changes-type 2024-01-02T00:00:00Z
      answer: no
      address: 10.0.0.1
    """
JSON_PATCH = """
    patches:
      - target: {kind: ConfigMap}
        patch: "- {op: add, path: /data/more, value: text}"
    """


@pytest.mark.parametrize("kustomization", ["", JSON_PATCH])
def test_scalars_that_change_type(checked, kustomization):
    project = checked(SCALARS, kustomization).fix("scalar-changes-type")
    for kept in ('"00417"', '"1.10"', '"12e3"', '"true"', '"2024-01-02"', "immutable: true"):
        assert kept in project.output()


def test_without_a_schema_only_lost_text_is_marked(checked):
    project = checked("""
        apiVersion: example.com/v1
        kind: Release
        metadata: {name: web}
        spec:
          chartVersion: 1.20
        #               ^^^^ scalar-changes-type renders as 1.2
          account: 012345678901
        #          ^^^^^^^^^^^^ scalar-changes-type 12345678901
          tag: 1.2
          ratio: 0.50
          fileMode: 0600
        """)
    assert set(said(project)) == {("scalar-changes-type", "warning")}


def test_a_replacement_that_changes_a_type(checked):
    checked(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: web, labels: {port: none}}
        spec:
          ports: [{port: 80}]
        """,
        """\
        replacements:
          - source: {kind: Service, fieldPath: spec.ports.0.port}
            targets:
              - select: {kind: Service}
                options: {create: true}
                fieldPaths:
                  - spec.selector.port
        #           ^^^^^^^^^^^^^^^^^^ scalar-changes-type this replacement makes it an integer
                  - metadata.labels.port
        """,
    )


def test_a_patch_keeps_the_quotes_that_it_overwrites(checked):
    checked(
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimmutable: "unset"',
        """\
        patches:
          - patch: |-
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: a}
              immutable: true
        #                ^^^^ scalar-changes-type keeps the quotes
        """,
    )


def test_names_are_marked_where_they_went_bad(checked):
    checked(
        f"""
        apiVersion: v1
        kind: Service
        metadata: {{name: {"a" * 60}}}
        spec: {{ports: [{{port: 80}}]}}
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: My_account
        #       ^^^^^^^^^^ invalid-name 'prod-My_account'
          annotations: {{a/b/c: d}}
        #               ^^^^^ invalid-name annotation key
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {{name: "system:Reader"}}
        """,
        """\
        namePrefix: prod-
        #           ^^^^^ invalid-name (65 characters)
        labels:
          - pairs: {branch: feature/a}
        #                   ^^^^^^^^^ invalid-name label value
        configMapGenerator:
          - name: settings
            literals: [log level=debug]
        #              ^^^^^^^^^ invalid-name 'log level' is not a valid key
        """,
    )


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
