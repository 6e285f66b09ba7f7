"""Which technique the patch writer chooses, and what it writes with it."""

import pytest

from kustomize_engine.edits.overriding.wanted import pinned, wanted_in
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.spans import Source
from tests.support.overrides import PATCHED, WEB


def test_its_own_line_is_changed_and_keeps_its_comment(repository):
    repository(PATCHED).set("Deployment/web", "spec.minReadySeconds", "9").are("""
        === prod/kustomization.yaml
        -      minReadySeconds: 5  # Slow to start.
        +      minReadySeconds: 9  # Slow to start.
    """)


def test_an_inline_patch_goes_with_its_last_field(repository):
    project = repository(PATCHED)
    project.set("Deployment/web", "spec.minReadySeconds", None)
    assert project.sample.read("prod/kustomization.yaml") == "resources:\n- ../base\n"


def test_images_and_replicas_are_added_and_then_changed(repository):
    project = repository()
    for image, count in (("web:2", "2"), ("mirror/web:1.10", "3")):
        project.set("Deployment/web", f"{WEB}.image", image)
        project.set("Deployment/web", "spec.replicas", count)
    assert project.sample.read("prod/kustomization.yaml").split("../base\n")[1] == (
        'images:\n  - name: web\n    newTag: "1.10"\n    newName: mirror/web\n'
        "replicas:\n  - name: web\n    count: 3\n"
    )


def test_an_image_that_another_container_shares_is_patched(repository):
    changes = repository("""
        === prod/kustomization.yaml
        resources: [../base, job.yaml]
        === prod/job.yaml
        {apiVersion: v1, kind: Pod, metadata: {name: job}, spec: {containers: [{image: "web:1"}]}}
    """).set("Deployment/web", f"{WEB}.image", "web:2")
    assert "image: web:2" in changes and "images:" not in changes


def test_a_generator_merges_and_the_hash_follows(repository):
    project = repository()
    project.set("ConfigMap/settings", "data.LEVEL", "debug").are("""
        === prod/kustomization.yaml
        +configMapGenerator:
        +  - name: settings
        +    behavior: merge
        +    literals:
        +      - LEVEL=debug
    """)
    project.set("ConfigMap/settings", "data.[app.ini]", "a\nb\n").are("""
        === prod/kustomization.yaml
        +    files:
        +      - app.ini
        === prod/app.ini
        +a
        +b
    """)


def test_a_list_without_merge_keys_gets_a_guarded_json_patch(repository):
    project = repository()
    project.set("Route/web", "spec.rules.1.weight", "2").are("""
        === prod/kustomization.yaml
        +patches:
        +  - target:
        +      kind: Route
        +      name: web
        +    patch: |-
        +      - op: test
        +        path: /spec/rules/1/host
        +        value: b.example.com
        +      - op: replace
        +        path: /spec/rules/1/weight
        +        value: 2
    """)
    project.set("Route/web", "spec.rules.-", "{host: c}").are("""
        === prod/kustomization.yaml
        +      - op: add
        +        path: /spec/rules/-
        +        value:
        +          host: c
    """)


def test_a_reference_is_written_without_its_prefix_and_hash(repository):
    project = repository({"prod/kustomization.yaml": "namePrefix: p-\nresources: [../base]\n"})
    (final,) = (r.id.name for r in project.build().resources if r.id.kind == "ConfigMap")
    volumes = f"[{{name: v, configMap: {{name: {final}}}}}]"
    changes = project.set("Deployment/p-web", "spec.template.spec.volumes", volumes)
    assert "name: settings" in changes and "p-" not in changes


def test_a_value_that_a_later_step_writes_is_patched_after_it(repository):
    project = repository("""
        === prod/kustomization.yaml
        resources: [../base]
        commonAnnotations: {team: shop}
    """)
    changes = project.set("Route/web", "metadata.annotations.team", "edge")
    assert "+transformers:" in changes and "kind: PatchTransformer" in changes
    project.set("Route/web", "metadata.annotations.team", "core").are("""
        === prod/web-route-patch.yaml
        -      team: edge
        +      team: core
    """)


def test_a_patch_that_another_overlay_reads_is_left_alone(repository):
    changes = repository("""
        === prod/kustomization.yaml
        resources: [../base]
        patches: [{path: ready.yaml}]
        === prod/ready.yaml
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {paused: true}}
        === test/kustomization.yaml
        resources: [../base]
        patches: [{path: ../prod/ready.yaml}]
    """).set("Deployment/web", "spec.paused", "false")
    assert "=== prod/ready.yaml" not in changes and "paused: false" in changes


@pytest.mark.parametrize(
    ("path", "value"),
    [(("image",), '"1"'), (("env", 1, "value"), "b"), (("args", 2), "--c")],
)
def test_a_pinned_field_is_written_into_unsaved_text_and_has_a_place(repository, path, value):
    project = repository()
    file = project.sample.path("prod/kustomization.yaml")
    project.sample.workspace.set_buffer(file, "# Unsaved.\nresources: [../base]\n")
    build = project.build()
    (web,) = (r for r in build.resources if r.id.kind == "Deployment")
    found = project.plan([pinned(build, web, ("spec", "template", "spec", "containers", 0, *path))])
    source = Source(file, found.texts[file])
    assert source.text.startswith("# Unsaved.")
    assert source.text[slice(*map(source.offset, found.place[1:]))] == value
    assert project.build() is build


def test_an_item_without_a_name_is_guarded_by_what_sets_it_apart(repository):
    role = """
        === base/web.yaml
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: r}
        rules:
          - {resources: [pods], verbs: [get]}
          - {resources: [jobs], verbs: [get]}
    """
    changes = repository(role).set("Role/r", "rules.1", None)
    assert "path: /rules/1/resources\n+        value: [jobs]\n+      - op: remove" in changes


def test_the_last_annotation_can_be_removed(repository):
    service = "{apiVersion: v1, kind: Service, metadata: {name: s, annotations: {a: b}}}\n"
    project = repository({"base/web.yaml": service})
    assert "a: null" in project.set("Service/s", "metadata.annotations.a", None)
    assert "annotations" not in project.sample.output("prod")


def test_a_patch_has_no_line_that_the_overlays_labels_undo(repository):
    own = "labels:\n- pairs: {env: prod}\nresources:\n- ../base\n"
    project = repository({"prod/kustomization.yaml": own})
    copy = project.sample.read("base/web.yaml").split("---")[0] + "  paused: true\n"
    project.write(project.plan(wanted_in(project.build(), parse("copy", copy))))
    text = project.sample.read("prod/kustomization.yaml")
    assert "paused: true" in text and "null" not in text
