import pytest

from tests.support.rules.validity import said


def test_a_stateful_set(alone):
    project = alone("""
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          selector:
            matchExpressions:
              - {key: app, operator: In, values: [db]}
              - {key: tier, operator: Exists}
        #        ^^^ selector-mismatch 'tier'
          template:
            metadata: {labels: {app: db}}
            spec:
              restartPolicy: Never
        #                    ^^^^^ invalid-value must be 'Always'
              initContainers: [{name: db, image: db:1}]
              containers:
                - name: db
        #               ^^ duplicate-item Two containers are named 'db'
                  image: db:1
                  env: [{name: A, value: "", valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
                  volumeMounts:
                    - {name: data, mountPath: /data}
                    - {name: datas, mountPath: /data}
        #                    ^^^^^ undefined-volume Did you mean 'data'?
        #                                      ^^^^^ duplicate-item mounted at '/data'
          volumeClaimTemplates:
            - metadata: {name: data}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        """)
    assert "datas" not in project.fix("undefined-volume").read("object.yaml")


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


def test_the_step_that_wrote_the_last_bad_value_is_to_blame(checked):
    project = checked(
        """
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: backup}
        spec:
          schedule: "@daily"
          timeZone: Berlin
          jobTemplate:
            spec:
              template:
                spec: {restartPolicy: Never, containers: [{name: backup, image: backup:1}]}
        """,
        """\
        patches:
          - target: {kind: CronJob}
            path: zone.yaml
        === zone.yaml
        - {op: replace, path: /spec/timeZone, value: Europe/Berln}
        #                                            ^^^^^^^^^^^^ invalid-value time zone
        """,
    )
    assert "Europe/Berlin" in project.fix("invalid-value").output()


def test_an_unknown_value_spares_only_the_checks_that_read_it(alone):
    alone("""
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          type: ${TYPE}
          externalIPs: ["${ADDRESS}", 10.0.0.256]
        #                             ^^^^^^^^^^ invalid-value IP address
          ports: [{port: 80, nodePort: 30080}]
        """)


@pytest.mark.parametrize(
    ("value", "is_marked"),
    [
        ("< config | base64encode >", False),
        ("<.dockerconfigjson | jsonPath {.a} | base64encode>", False),
        ("< path:secret/data/web#key#2 >", False),
        ("< config >", False),
        ("a < b | base64encode", True),
    ],
)
def test_a_placeholder_of_the_vault_plugin(sample, value, is_marked):
    secret = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: web}}\ndata:\n  a: '{value}'\n"
    made = sample({"kustomization.yaml": "resources: [a.yaml]", "a.yaml": secret})
    said = [found.message for found in made.diagnostics() if found.code == "invalid-value"]
    assert said == ["'data.a' is not valid base64: encode it"] * is_marked
