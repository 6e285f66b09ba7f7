"""Overrides that add, delete or replace whole objects."""

import pytest

from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.overriding.wanted import wanted_in
from kustomize_engine.yaml.parse.documents import parse


def test_a_copy_of_the_manifests_becomes_an_overlay(repository):
    project = repository()
    copy = project.sample.output("base").replace("web:1", "web:2").replace("info", "warn")
    copy = copy.replace("\nmetadata:\n", "\nmetadata:\n  namespace: prod\n")
    copy += "---\napiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: prod}\n"
    found = project.plan(wanted_in(project.build(), parse("copy", copy)))
    changes = project.write(found)
    assert "+namespace: prod" in changes and "patches" not in changes
    assert project.sample.read("prod/web-service.yaml").endswith("metadata:\n  name: web\n")


def test_objects_are_deleted_or_unlisted(repository):
    project = repository("""
        === prod/kustomization.yaml
        resources: [../base, one.yaml, two.yaml]
        === prod/one.yaml
        {apiVersion: v1, kind: Service, metadata: {name: one}}
        === prod/two.yaml
        {apiVersion: v1, kind: Service, metadata: {name: two}}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: three}}
    """)
    assert "+resources: [../base, two.yaml]" in project.set("Service/one", "", None)
    project.set("Service/three", "", None)
    assert project.sample.read("prod/two.yaml").count("\n") == 1
    assert "$patch: delete" in project.set("Route/web", "", None)


def test_a_copy_may_name_objects_as_the_base_does(repository):
    project = repository({"prod/kustomization.yaml": "namePrefix: p-\nresources:\n- ../base\n"})
    copy = project.sample.read("base/web.yaml").replace("web:1", "web:2")
    project.write(project.plan(wanted_in(project.build(), parse("copy", copy)))).are("""
        === prod/kustomization.yaml
        +images:
        +- name: web
        +  newTag: "2"
    """)


def test_objects_that_differ_only_in_their_version_are_told_apart(repository):
    text = (
        "apiVersion: example.com/{}\nkind: App\nmetadata: {{name: a}}\nspec: {{a: [{{b: {}}}]}}\n"
    )
    both = f"{text.format('v1', 1)}---\n{text.format('v2', 1)}"
    project = repository({"base/web.yaml": both})
    wanted = wanted_in(project.build(), parse("one", text.format("v1", 2)))
    assert "version: v1" in project.write(project.plan(wanted))
    assert project.sample.output("prod").count("b: 2") == 1


def test_a_new_object_gets_the_prefix_the_namespace_and_final_references(repository):
    own = "namePrefix: p-\nnamespace: prod\nresources:\n- ../base\n"
    project = repository({"prod/kustomization.yaml": own})
    copy = """\
apiVersion: v1
kind: Pod
metadata:
  name: job
spec:
  volumes:
  - name: settings
    configMap:
      name: settings
"""
    project.write(project.plan(wanted_in(project.build(), parse("copy", copy))))
    assert project.sample.read("prod/job-pod.yaml") == copy
    assert not project.plan(wanted_in(project.build(), parse("copy", copy))).texts
    elsewhere = copy.replace("name: job", "name: other\n  namespace: test")
    with pytest.raises(RefusedError, match=r"metadata\.namespace"):
        project.plan(wanted_in(project.build(), parse("copy", elsewhere)))


def test_references_follow_a_new_object(repository):
    project = repository("""
        === prod/kustomization.yaml
        namePrefix: p-
        resources: [pod.yaml]
        === prod/pod.yaml
        {apiVersion: v1, kind: Pod, metadata: {name: job}, spec: {serviceAccountName: runner}}
    """)
    copy = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: runner\n"
    found = project.plan(wanted_in(project.build(), parse("copy", copy)))
    assert found.techniques == ["a new resource"] and copy in found.texts.values()
