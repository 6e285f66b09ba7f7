"""What a pod needs from its ConfigMaps, Secrets, Services and own variables."""

import pytest


def pod(kustomization, env, more=""):
    return f"""
=== kustomization.yaml
resources: [pod.yaml]
{kustomization}
=== pod.yaml
apiVersion: v1
kind: Pod
metadata: {{name: web}}
spec:
  containers:
    - name: web
      image: web:1
      env:
        - {env}
{more}"""


GENERATED = "secretGenerator: [{name: db, literals: [password=hunter2]}]"


def test_a_misspelt_key_is_mended(sample):
    env = """name: A
          valueFrom: {secretKeyRef: {name: db, key: pasword}}
#                                                   ^^^^^^^ missing-data-key 'password'"""
    assert "key: password" in sample(pod(GENERATED, env)).check().fix("missing-data-key").output()


def test_a_volume_item_needs_its_key(sample):
    volume = """  volumes:
    - {name: db, secret: {secretName: db, items: [{key: user, path: u}]}}
#                                                       ^^^^ missing-data-key Secret/db"""
    sample(pod(GENERATED, "name: A", volume)).check()


@pytest.mark.parametrize(
    "source",
    [
        "secretKeyRef: {name: db, key: password}",
        "secretKeyRef: {name: db, key: user, optional: true}",
        "secretKeyRef: {name: db, key: '${KEY}'}",
        "secretKeyRef: {name: elsewhere, key: user}",
        "configMapKeyRef: {name: unrelated, key: user}",
    ],
)
def test_keys_that_may_be_there(sample, source):
    sample(pod(GENERATED, f"{{name: A, valueFrom: {{{source}}}}}")).check()


def test_a_patch_puts_its_variable_before_the_one_that_it_uses(sample):
    patch = """patches:
  - patch: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - name: web
            env:
              - {name: URL, value: pg://$(HOST)}
#                                  ^^^^^^^^^^^^ variable-used-too-early"""
    sample(pod(patch, "{name: HOST, value: db}")).check()


@pytest.mark.parametrize("value", ["$$(B)", "$(A)", "$(other)"])
def test_other_dollars_in_a_variable_pass(sample, value):
    made = sample(pod("", f"{{name: A, value: '{value}'}}\n        - {{name: B, value: b}}"))
    assert "variable-used-too-early" not in [found.code for found in made.diagnostics()]


@pytest.mark.parametrize(
    ("selector", "is_marked"),
    [("{name: web}", True), ("{app: green}", False), ("{app: web}", False)],
)
def test_a_service_keeps_selecting_its_pods(sample, selector, is_marked):
    made = sample(f"""
        === kustomization.yaml
        resources: [web.yaml]
        patches:
          - patch: "{{apiVersion: v1, kind: Service, metadata: {{name: web}},
              spec: {{selector: {selector}}}}}"
        === web.yaml
        apiVersion: v1
        kind: Service
        metadata: {{name: web}}
        spec: {{selector: {{app: web}}}}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {{name: web}}
        spec: {{template: {{metadata: {{labels: {{app: web}}}}}}}}
    """)
    assert ("service-loses-pods" in [found.code for found in made.diagnostics()]) == is_marked


def test_a_removal_is_blamed_in_the_patch_that_makes_it(sample):
    patch = """patches: [{path: patch.yaml}]
=== patch.yaml
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  volumes:
    - {name: cache, $patch: delete}
#                   ^^^^^^ undefined-volume"""
    mounted = "      volumeMounts: [{name: cache, mountPath: /c}]\n  volumes: [{name: cache}]"
    sample(pod(patch, "name: A", mounted)).check()
