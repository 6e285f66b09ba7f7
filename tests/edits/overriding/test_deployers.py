"""Overrides for what Flux and Argo CD deploy."""

from tests.support.overrides import WEB

FLUX = """
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: web
    spec:
      path: ./base
      sourceRef: {kind: GitRepository, name: flux-system}
"""
ARGO = """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: web
    spec:
      source:
        repoURL: https://example.com/repo.git
        path: base
"""


def deployed(repository, declaration):
    project = repository("".join(f"\n    === {c}/web.yaml{declaration}" for c in ("eu", "us")))
    return project, "eu:web"


def test_flux_gets_the_patch_for_a_path_that_others_use_too(repository):
    project, name = deployed(repository, FLUX)
    project.set("Deployment/web", "spec.replicas", "2", name).are("""
        === eu/web.yaml
        +  patches:
        +    - target:
        +        kind: Deployment
        +        name: web
        +      patch: |-
        +        apiVersion: apps/v1
        +        kind: Deployment
        +        metadata:
        +          name: web
        +        spec:
        +          replicas: 2
    """)
    project.set("Deployment/web", "spec.replicas", "3", name).are("""
        === eu/web.yaml
        -          replicas: 2
        +          replicas: 3
    """)


def test_argo_cd_gets_images_in_its_own_spelling(repository):
    project, name = deployed(repository, ARGO)
    project.set("Deployment/web", f"{WEB}.image", "web:2", name).are("""
        === eu/web.yaml
        +    kustomize:
        +      images:
        +        - web:2
    """)


def test_a_folder_that_flux_gathers_for_one_cluster_is_its_own(repository):
    project = repository(f"""
    === eu/web.yaml{FLUX.replace("./base", "./apps")}
    === apps/db/kustomization.yaml
    resources: [db.yaml]
    === apps/db/db.yaml
    {{apiVersion: v1, kind: Service, metadata: {{name: db}}, spec: {{type: NodePort}}}}
    """)
    assert project.set("Service/db", "spec.type", "ClusterIP", "eu:web").startswith(
        "=== apps/db/db"
    )
