"""Text that kustomize reads without a word, and then drops or takes for something else."""

import pytest

POD = """
=== pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: ${APP}
spec:
  containers: [{name: web, image: "web:1"}]
"""


def with_pod(text):
    return f"=== kustomization.yaml\nresources: [pod.yaml]\n{text}{POD}"


MENDED = {
    "ignored-key": (
        """patches:
  - target: {kind: Pod}
    patch: |
      - {op: add, path: /spec/hostname, values: shop}
#                                       ^^^^^^ ignored-key writes null""",
        "hostname: shop",
    ),
    "garbled-image": (
        f"""images:
  - name: web
    digest: {"a" * 64}
#           {"^" * 64} garbled-image""",
        "web@sha256:aaa",
    ),
    "unmatched-patch-target": (
        """patches:
  - patch: '[{"op": "add", "path": "/spec/hostname", "value": "shop"}]'
    target:
      kind: Pod
      name: ${APP}
#           ^^^^^^ unmatched-patch-target need a backslash""",
        "hostname: shop",
    ),
}


@pytest.mark.parametrize("code", MENDED)
def test_the_fix_gives_what_was_meant(sample, code):
    text, printed = MENDED[code]
    assert printed in sample(with_pod(text)).check().fix(code).output()


def test_a_patch_for_a_kind_that_is_not_there(sample):
    text = """patches:
  - target: {kind: Job}
#   ^^^^^^ unmatched-patch-target
    patch: '[{"op": "add", "path": "/spec/suspend", "value": true}]'"""
    [found] = sample(with_pod(text)).check().diagnostics()
    assert found.severity.value == "warning"


def test_an_index_without_a_delimiter(sample):
    text = """replacements:
  - sourceValue: v2
    targets:
      - select: {kind: Pod}
        fieldPaths: [spec.containers.0.image]
        options: {index: 1}
#                        ^ ineffective-option"""
    sample(with_pod(text)).check()


def test_a_merge_loses_string_data(sample):
    sample("""
        === kustomization.yaml
        resources: [secret.yaml]
        secretGenerator:
          - {name: db, behavior: merge, literals: [password=b]}
        #                        ^^^^^ merge-drops-field stringData
        === secret.yaml
        apiVersion: v1
        kind: Secret
        metadata: {name: db}
        stringData: {user: a}
    """).check()


def test_a_kustomization_is_not_split_at_a_second_api_version(sample):
    version = "apiVersion: kustomize.config.k8s.io/v1beta1\n"
    made = sample(with_pod(f"{version}namespace: shop\n{version}")).fix("duplicate-key")
    assert "---" not in made.read("kustomization.yaml")


def test_an_unlisted_file_that_changes_an_object_is_listed_as_a_patch(sample):
    patch = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${APP}\nspec: {hostname: shop}\n"
    made = sample(with_pod("") + f"=== host.yaml\n{patch}").fix("unlisted-manifest")
    assert "hostname: shop" in made.output()


def test_a_component_that_is_listed_again_is_marked_there(sample):
    sample(f"""
=== prod/kustomization.yaml
resources: [../base]
components: [../extra]
#            ^^^^^^^^ duplicate-resource
=== base/kustomization.yaml
components: [../extra]
=== extra/kustomization.yaml
kind: Component
resources: [pod.yaml]{POD.replace("=== ", "=== extra/")}""").check()
