"""A rename follows a name into Flux's and Argo CD's objects."""

import pytest

from tests.support.projects import split_files
from tests.support.renames import WEB, apply, lines, renaming

FLUX = """
=== .git/config
[remote "origin"]
  url = https://example.com/me/repo.git
=== cluster/kustomization.yaml
resources: [sync.yaml]
=== cluster/sync.yaml
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {url: "https://example.com/me/repo.git"}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  path: ./base
  sourceRef: {kind: GitRepository, name: flux-system}
  images: [{name: web, newTag: "2"}]
  healthChecks:
    - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: shop}
    - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: other}
  patches:
    - target: {name: web}
      patch: '- {op: add, path: /spec/paused, value: true}'
    - patch: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec: {replicas: 3}
"""
ARGO = """
=== .git/config
[remote "origin"]
  url = https://example.com/me/repo.git
=== cluster/sync.yaml
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: apps, namespace: argocd}
spec:
  ignoreDifferences: [{group: apps, kind: Deployment, name: web}]
  source:
    repoURL: https://example.com/me/repo.git
    path: base
    kustomize:
      images: ["web:2"]
      replicas: [{name: web, count: 2}]
      patches:
        - target: {kind: Deployment, name: web}
          patch: '- {op: add, path: /spec/paused, value: true}'
"""


@pytest.mark.parametrize("is_built", [True, False])
@pytest.mark.parametrize(("declared", "kept"), [(FLUX, ("newTag", "other")), (ARGO, ("images",))])
def test_flux_and_argo_cd(sample, declared, kept, is_built):
    files = split_files(WEB + declared)[0]
    files.pop("cluster/kustomization.yaml", None)
    project = sample(
        files | {"cluster/kustomization.yaml": "resources: [sync.yaml]"} if is_built else files
    )
    done = renaming(project, "base/web.yaml", "name: ‸web", "new")
    assert (len(apply(project, done.edits)), done.doubt, lines(project, done.left)) == (4, "", [])
    left = [line for line in project.read("cluster/sync.yaml").splitlines() if "web" in line]
    assert all(word in line for word, line in zip(kept, left, strict=True))


def test_a_selector_of_flux_gets_both_names(sample):
    project = sample(WEB.replace("door", "web") + FLUX)
    changed = apply(project, renaming(project, "base/web.yaml", "name: ‸web", "new").edits)
    assert "cluster/sync.yaml: - target: {name: web|new}" in changed


LOOSE = """
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec:
  path: ./app
  sourceRef: {kind: GitRepository, name: flux-system}
  %s
"""


def test_a_flux_kustomization_that_nothing_deploys_is_renamed(sample):
    project = sample(
        {
            "cluster/infra.yaml": LOOSE % ("infra", ""),
            "cluster/apps.yaml": LOOSE % ("apps", "dependsOn: [{name: infra}]"),
            "app/kustomization.yaml": "configMapGenerator: [{name: infra}]\n",
        }
    )
    done = renaming(project, "cluster/infra.yaml", "name: ‸infra", "base")
    apply(project, done.edits)
    assert project.read("cluster/infra.yaml") == LOOSE % ("base", "")
    assert project.read("cluster/apps.yaml") == LOOSE % ("apps", "dependsOn: [{name: base}]")
    assert (len(done.edits), done.left, done.doubt) == (2, [], "")


@pytest.mark.parametrize(
    "source",
    [
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: vars}, data: {A: b}}",
        '{\n  "apiVersion": "v1",\n  "kind": "ConfigMap",\n  "metadata": {"name": "vars"}\n}',
    ],
)
def test_a_source_of_flux_variables_in_flow_style_is_followed(sample, source):
    flux = LOOSE % ("apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}")
    project = sample(
        {
            "cluster/apps.yaml": flux,
            "cluster/vars.yaml": source,
            "app/kustomization.yaml": "configMapGenerator: [{name: a}]\n",
        }
    )
    apply(project, renaming(project, "cluster/apps.yaml", "name: ‸vars", "new").edits)
    assert project.read("cluster/vars.yaml") == source.replace("vars", "new")
