"""An override keeps the text around it, and is spelled and placed as that is."""

import json
import os

import pytest

from tests.support.overrides import PATCHED, WEB


def test_its_patch_is_extended_in_its_own_indentation(repository):
    repository(PATCHED).set("Deployment/web", f"{WEB}.env.[name=B].value", "yes").are("""
        === prod/kustomization.yaml
        +      template:
        +        spec:
        +          containers:
        +          - name: web
        +            env:
        +            - name: A # Listed to keep the order.
        +            - name: B
        +              value: "yes"
    """)


def test_an_env_file_is_edited_with_its_line_ends(repository):
    kustomization = "configMapGenerator:\n- name: own\n  envs: [own.env]\n"
    project = repository(
        {"prod/kustomization.yaml": kustomization, "prod/own.env": "\ufeffA=1\r\n# Why.\r\nB=2\r\n"}
    )
    for key, value in (("A", "one"), ("B", None), ("C", "3")):
        project.set("ConfigMap/own", f"data.{key}", value)
    assert project.sample.read("prod/own.env") == "\ufeffA=one\r\n# Why.\r\nC=3\r\n"


def test_new_files_are_placed_and_named_as_the_others_are(repository):
    changes = repository("""
        === prod/kustomization.yaml
        resources: [../base]
        patches:
          - path: patches/patch_web_ready.yml
        === prod/patches/patch_web_ready.yml
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {paused: true}}
    """).set("Route/web", "spec.tls", "true")
    assert "+  - path: patches/patch_web_route.yml" in changes


ANCHORED = """
    === prod/kustomization.yaml
    resources: [app.yaml]
    === prod/app.yaml
    apiVersion: example.com/v1
    kind: App
    metadata:
      name: app
    spec:
      port: &port 80
      live: &probe
        port: *port
      ready: *probe
"""


@pytest.mark.parametrize(
    ("field", "end"),
    [
        ("port", "port: 81\n  live: &probe\n    port: &port 80\n  ready: *probe\n"),
        ("ready.port", "    port: *port\n  ready:\n    port: 81\n"),
        ("live.port", "live: &probe\n    port: 81\n  ready:\n    port: 80\n"),
    ],
)
def test_aliases_keep_their_values(repository, field, end):
    project = repository(ANCHORED)
    project.set("App/app", f"spec.{field}", "81")
    assert project.sample.read("prod/app.yaml").endswith(end)


def test_untouched_lines_keep_their_bytes(repository):
    text = "\ufeff# Prod.  \r\nresources:   \r\n-   ../base   # All.\r\n\r\n# The end.\r\n"
    project = repository({"prod/kustomization.yaml": text})
    project.set("Deployment/web", "spec.replicas", "2")
    added = "replicas:\r\n- name: web\r\n  count: 2\r\n"
    assert project.sample.read("prod/kustomization.yaml") == text.replace(
        "All.\r\n", f"All.\r\n{added}"
    )


def test_json_stays_json(repository):
    project = repository(
        {
            "prod/kustomization.yaml": '{"resources": ["../base", "own.json"]}\n',
            "prod/own.json": '{\n\t"apiVersion": "v1",\n\t"kind": "ConfigMap",\n'
            '\t"metadata": {"name": "own"},\n\t"data": {\n\t\t"a": "b"\n\t}\n}\n',
        }
    )
    project.set("ConfigMap/own", "data.c", "d")
    project.set("ConfigMap/own", "metadata.labels.e", "f")
    project.set("Deployment/web", "spec.paused", "true")
    project.set("Deployment/web", "spec.minReadySeconds", "3")
    text = project.sample.read("prod/own.json")
    assert '"a": "b",\n\t\t"c": "d"\n' in text
    assert json.loads(text)["metadata"]["labels"] == {"e": "f"}
    (entry,) = json.loads(project.sample.read("prod/kustomization.yaml"))["patches"]
    assert "paused: true\n  minReadySeconds: 3" in entry["patch"]


def test_a_placeholder_that_gets_a_value_loses_its_comment(repository):
    project = repository()
    assert "A # Listed" in project.set("Deployment/web", f"{WEB}.env.1.value", "x")
    project.set("Deployment/web", f"{WEB}.env.0.value", "z")
    assert "#" not in project.sample.read("prod/kustomization.yaml")


def test_a_new_patch_does_not_go_through_a_link_to_the_usual_folder(repository):
    project = repository("""
        === dev/kustomization.yaml
        resources: [../base]
        patches: [{path: patches/a.yaml}]
        === test/kustomization.yaml
        resources: [../base]
        patches: [{path: patches/a.yaml}]
    """)
    os.symlink("../base", project.sample.path("prod/patches"))
    assert "=== prod/web-deployment.yaml" in project.set("Deployment/web", "spec.paused", "true")


def test_a_block_of_text_stays_a_block_in_a_patch_file(repository):
    repository("""
        === base/web.yaml
        {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {app.ini: "a=1\\n"}}
    """).set("ConfigMap/web", "data.app.ini", "a=2\nb=3\n").are("""
        === prod/kustomization.yaml
        +patches:
        +  - path: web-configmap-patch.yaml
        === prod/web-configmap-patch.yaml
        +apiVersion: v1
        +kind: ConfigMap
        +metadata:
        +  name: web
        +data:
        +  app.ini: |
        +    a=2
        +    b=3
    """)
