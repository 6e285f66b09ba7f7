"""Loose copies of a declaration that a root applies."""

from pathlib import Path

import pytest

from tests.support.lowering import CONFIG_MAP, application, committed, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

SET = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: apps, namespace: argocd}
spec:
  generators:
    - git:
        repoURL: https://git.example.com/acme/deploy
        revision: HEAD
        directories: [{path: apps/*}]
  template:
    metadata:
      name: '{{path.basename}}'
    spec:
      project: default
      destination: {server: 'https://kubernetes.default.svc', namespace: shop}
      source: {repoURL: 'https://git.example.com/acme/deploy', path: '{{path}}'}
"""
COPY = SET.replace("name: '{{path.basename}}'", "name: {{path.basename}}")
FILES = {
    "root.yaml": application("root", "deploy/sets"),
    "deploy/sets/apps.yaml": SET,
    "apps/web/map.yaml": CONFIG_MAP,
}
LOUD = ["invalid-application-set"]


def test_a_copy_is_lowered_until_it_is_edited(sample):
    project = committed(sample, FILES | {"sets/apps.yaml": COPY})
    assert reasons(project) == ["nothing applies this copy of deploy/sets/apps.yaml"]
    path = Path(project.root, "sets/apps.yaml")
    project.workspace.set_buffer(str(path), COPY + "  syncPolicy: {}\n")
    assert loud(project) == LOUD


@pytest.mark.parametrize(
    "files",
    [
        {"sets/apps.yaml": COPY.replace("name: apps", "name: more")},
        {"sets/apps.yaml": COPY.replace("kubernetes.default.svc", "edge.example.com")},
        {"sets/apps.yaml": COPY.replace("apps/*", "apps/w*")},
        {"sets/apps.yaml": COPY, "README.md": "```\nkubectl apply -f sets/apps.yaml\n```\n"},
        {"sets/apps.yaml": COPY, "second.yaml": application("second", "sets")},
        {"bootstrap/apps.yaml": COPY},
        {"staging/sets/apps.yaml": COPY},
    ],
)
def test_what_may_run_stays_loud(sample, files):
    assert "invalid-application-set" in loud(committed(sample, FILES | files))


def test_without_a_root_neither_is_the_original(sample):
    files = {name: text for name, text in FILES.items() if name != "root.yaml"}
    assert loud(committed(sample, files | {"sets/apps.yaml": COPY})) == LOUD


@pytest.mark.parametrize(("name", "codes"), [("apps", []), ("more", ["missing-file"])])
def test_an_unlisted_set_gives_way_to_its_listed_namesake(sample, name, codes):
    files = {
        "hub/kustomization.yaml": "resources: [map.yaml]\n",
        "hub/map.yaml": CONFIG_MAP,
        "hub/set.yaml": SET.replace("name: apps", f"name: {name}").replace("apps/*", "former/*"),
        "former/db/kustomization.yaml": "resources: [gone.yaml]\n",
    }
    project = committed(sample, FILES | files)
    assert loud(project) == codes
