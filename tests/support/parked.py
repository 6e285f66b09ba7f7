"""A fleet with a root, and what may lie parked beside it."""

from tests.support.lowering import (
    BROKEN,
    flux,
    rooted,
)

FLEET = rooted("web", "db", "mail")
PAUSED = {"apps/paused/kustomization.yaml": BROKEN}
UNDEPLOYED = "neither Flux nor Argo CD deploys apps/paused"
RESOURCE_SET = """\
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: apps, namespace: flux-system}
spec:
  inputsFrom: [{kind: ResourceSetInputProvider, name: branches}]
  resources:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec:
        path: ./apps/<< inputs.name >>
"""
LISTED_SET = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: more, namespace: argocd}
spec:
  generators: [{list: {elements: [{path: apps/gone}]}}]
  template:
    metadata: {name: more}
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: 'https://git.example.com/acme/deploy', path: '{{path}}'}
"""


def app_of_apps(listing):
    """`cluster` applies the declarations that `ks/kustomization.yaml` lists."""
    files = {name: text for name, text in FLEET.items() if name.startswith("apps/")}
    files |= {"ks/live.yaml": FLEET["cluster/apps.yaml"], "ks/kustomization.yaml": listing}
    return files | {"cluster/root.yaml": flux("root", "./ks").replace("shop", "flux-system")}
