"""Small repositories around one ResourceSet."""

import textwrap

from tests.project.projects import config, flux, labels, under_spec

INPUTS = "inputs: [{app: web}, {app: db}]"
FLEET = {
    "cluster/sync.yaml": flux("flux-system", "./cluster"),
    "apps/web/c.yaml": config("web"),
    "apps/db/c.yaml": config("db"),
}


def kustomization(name="<< inputs.app >>", path="./apps/<< inputs.app >>", spec=""):
    return f"""\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: {name}
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef: {{kind: GitRepository, name: flux-system}}
  targetNamespace: shop
  path: {path}
{under_spec(spec) if spec else ""}"""


def resources(*objects):
    return "resources:\n" + "".join("- " + textwrap.indent(one, "  ")[2:] for one in objects)


def template(*objects):
    return "resourcesTemplate: |\n" + textwrap.indent("---\n".join(objects), "  ")


def operator_object(kind, name, spec, more=""):
    metadata = f"{{name: {name}, namespace: flux-system, {more}}}"
    head = f"apiVersion: fluxcd.controlplane.io/v1\nkind: {kind}\nmetadata: {metadata}\n"
    return f"{head}spec:\n{under_spec(spec)}"


def resource_set(templates=None, inputs=INPUTS):
    spec = f"{inputs}\n{templates or resources(kustomization())}"
    return FLEET | {"cluster/set.yaml": operator_object("ResourceSet", "apps", spec)}


def provider(name, values, kind="Static"):
    spec = f"type: {kind}\ndefaultValues: {values}"
    return operator_object("ResourceSetInputProvider", name, spec, "labels: {for: apps}")


def made(project):
    names = (label.partition(":")[2] for label in labels(project))
    return [name for name in names if name not in ("", "flux-system")]


def notes(project):
    return [found.message for found in project.diagnostics() if found.code == "not-evaluated"]
