"""What the API server checks beyond the schema, marked on the step that caused it."""

import textwrap

import pytest

BASE = """
=== base/kustomization.yaml
resources: [web.yaml]
=== base/web.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  strategy:
    rollingUpdate: {maxSurge: 1}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: server
          image: web:1
          ports: [{name: http, containerPort: 80}]
          env: [{name: TOKEN, value: none}]
          resources: {requests: {memory: 1Gi}}
          readinessProbe: {httpGet: {port: http}}
          volumeMounts: [{name: cache, mountPath: /cache}]
      volumes: [{name: cache, emptyDir: {}}]
=== prod/kustomization.yaml
resources: [../base]
namePrefix: prod-
"""
PATCH = """\
patches: [{path: patch.yaml}]
=== prod/patch.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
"""


@pytest.fixture
def overlaid(sample):
    return lambda text, head="": sample(BASE + head + textwrap.dedent(text)).check(
        whole_objects=True
    )


@pytest.fixture
def alone(sample):
    head = "=== kustomization.yaml\nresources: [object.yaml]\n=== object.yaml"
    return lambda text: sample(head + textwrap.dedent(text)).check(whole_objects=True)


def test_a_misspelt_container_in_a_patch(overlaid):
    project = overlaid(
        """
        spec:
          template:
            spec:
              containers:
                - name: servr
        #               ^^^^^ missing-image Did you mean 'server'?
                  tty: true
        """,
        PATCH,
    )
    assert project.fix("missing-image").diagnostics() == []


def test_a_patch_that_renumbers_a_port(overlaid):
    overlaid(
        """
        spec:
          template:
            spec:
              containers:
                - name: server
                  ports: [{name: http, containerPort: 8080}]
        #                        ^^^^ duplicate-item Ports merge by number
        """,
        PATCH,
    )


def test_a_patch_that_leaves_both_alternatives(overlaid):
    project = overlaid(
        """
        spec:
          strategy:
            type: Recreate
        #         ^^^^^^^^ conflicting-fields 'rollingUpdate: null'
          template:
            spec:
              containers:
                - name: server
                  env:
                    - name: TOKEN
                      valueFrom:
        #             ^^^^^^^^^ conflicting-fields 'value: null'
                        fieldRef: {fieldPath: metadata.name}
                  readinessProbe: {tcpSocket: {port: 80}}
        #                          ^^^^^^^^^ conflicting-fields 'httpGet: null'
              volumes:
                - hostPath: {path: /tmp}
        #         ^^^^^^^^ conflicting-fields 'emptyDir: null'
                  name: cache
        """,
        PATCH,
    )
    assert project.fix("conflicting-fields").diagnostics() == []
    assert "hostPath" in project.output("prod")


def test_a_limit_below_the_request_of_the_base(overlaid):
    overlaid(
        """
        spec:
          template:
            spec:
              containers:
                - name: server
                  resources: {limits: {memory: 1000M}}
        #                                      ^^^^^ conflicting-fields above its limit
        """,
        PATCH,
    )


def test_a_label_that_changes_without_its_selector(overlaid):
    overlaid("""
        replacements:
          - sourceValue: shop
            targets:
              - select: {kind: Deployment}
                fieldPaths: [spec.template.metadata.labels.app]
        #                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ selector-mismatch 'app' to be 'web'
        """)


def test_labels_that_change_with_their_selector_pass(overlaid):
    overlaid("labels: [{pairs: {app: shop}, includeSelectors: true}]")


def test_a_patch_that_replaces_the_volumes(overlaid):
    overlaid("""
        patches:
          - target: {kind: Deployment}
            patch: |-
              - op: replace
                path: /spec/template/spec/volumes
        #             ^^^^^^^^^^^^^^^^^^^^^^^^^^^ undefined-volume no volume 'cache'
                value: [{name: logs, emptyDir: {}}]
        """)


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


def test_a_job(alone):
    alone("""
        apiVersion: batch/v1
        kind: Job
        metadata: {name: once}
        spec:
          template:
            spec:
        #   ^^^^ missing-field restartPolicy
              containers: [{name: once}]
        #                         ^^^^ missing-image 'once' needs an image
        """)


def test_services(alone):
    alone("""
        apiVersion: v1
        kind: Service
        metadata: {name: dns}
        spec:
          ports:
            - {name: tcp, port: 53}
            - {name: udp, port: 53, protocol: UDP}
            - {name: again, port: 53, protocol: TCP}
        #                         ^^ duplicate-item
            - {port: 80, nodePort: 30080}
        #      ^^^^ missing-field a 'name' for each
        #                          ^^^^^ conflicting-fields
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: headless}
        spec: {clusterIP: None}
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: portless}
        spec: {selector: {app: web}}
        #< missing-field 'ports'
        """)


def test_other_kinds(alone):
    alone("""
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: read}
        roleRef: {kind: Role, name: read}
        #               ^^^^ invalid-value only a ClusterRole
        subjects: [{kind: ServiceAccount, name: reader}, {kind: Group, name: staff}]
        #                                       ^^^^^^ missing-field 'namespace'
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: reader, namespace: shop}
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: site}
        type: kubernetes.io/tls
        #     ^^^^^^^^^^^^^^^^^ missing-field 'tls.key'
        stringData: {tls.crt: text}
        ---
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {minAvailable: 1, maxUnavailable: 1}
        #                                       ^ conflicting-fields
        ---
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec:
          scaleTargetRef: {kind: Deployment, name: web}
          minReplicas: 10
        #              ^^ conflicting-fields
          maxReplicas: 9
        """)


def test_a_subject_may_wait_for_the_namespace_of_its_account(alone):
    alone("""
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: read}
        roleRef: {kind: ClusterRole, name: view}
        subjects: [{kind: ServiceAccount, name: reader}]
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: reader}
        """)
