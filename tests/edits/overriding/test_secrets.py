"""An override spoils no encrypted file, and repeats no password."""

import pytest


def test_no_document_of_an_encrypted_file_is_edited(repository):
    changes = repository("""
        === prod/kustomization.yaml
        resources: [s.yaml]
        === prod/s.yaml
        {apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: "ENC[x]"}, sops: {mac: x}}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort}}
    """).set("Service/s", "spec.type", "ClusterIP")
    assert "=== prod/s.yaml" not in changes and "type: ClusterIP" in changes


@pytest.mark.parametrize(("index", "value"), [(0, "--db=x"), (0, None), (1, "--w"), (1, None)])
def test_the_password_in_a_url_is_not_repeated(repository, index, value):
    changes = repository("""
        === base/web.yaml
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - {name: web, image: web, args: ["--db=postgres://me:hunter2@db/x", --v]}
    """).set("Pod/web", f"spec.containers.0.args.{index}", value)
    assert "patch" in changes and "hunter2" not in changes
