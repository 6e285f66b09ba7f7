"""Folders whose names say that nothing in them is deployed."""

import pytest

from tests.support.lowering import (
    BROKEN,
    CONFIG_MAP,
    INVALID,
    committed,
    fleet,
    flux,
    loud,
    reasons,
)
from tests.support.parked import FLEET
from tests.support.rules.custom_resources import CRD, WIDGET

pytestmark = pytest.mark.usefixtures("git")


@pytest.mark.parametrize("folder", [".archive", "apps/_deprecated", "web.old", "pkg/testdata"])
def test_a_folder_that_is_set_aside(sample, folder):
    files = {f"{folder}/web/kustomization.yaml": BROKEN, f"{folder}/ks.yaml": flux("gone")}
    project = committed(sample, FLEET | files)
    assert set(reasons(project)) == {f"nothing deploys what lies in {folder}"}
    project.write(f"{folder}/web/kustomization.yaml", "resources: [other.yaml]\n")
    assert loud(project) == ["missing-file"]


def test_a_deployed_application_may_be_called_archive(sample):
    files = fleet("archive") | {"apps/archive/kustomization.yaml": BROKEN}
    assert loud(committed(sample, files)) == ["missing-file"]


def test_a_guide_in_the_archive_does_not_bring_it_back(sample):
    files = {"old/web/kustomization.yaml": BROKEN, "old/README.md": "kustomize build old/web\n"}
    assert len(reasons(committed(sample, files))) == 1
    assert loud(committed(sample, files | {"up.sh": "kustomize build old/web\n"})) != []


def test_a_leaked_secret_is_one_in_the_archive_too(sample):
    files = {
        ".sops.yaml": "creation_rules: [{path_regex: sops, encrypted_regex: ^stringData$}]\n",
        "old/a.sops.yaml": CONFIG_MAP.replace("ConfigMap", "Secret") + "stringData: {a: hunter2}\n",
    }
    assert loud(committed(sample, files)) == ["unencrypted-secret"]


@pytest.mark.parametrize(("folder", "marks"), [("templates", []), (".agent/new", ["SKILL.md"])])
def test_templates_beside_what_is_deployed(sample, folder, marks):
    files = {f"{folder}/overlays/dev/{name}": text for name, text in INVALID.items()}
    files |= {f"{folder}/{name}": "" for name in marks}
    files |= {"README.md": "```\nkustomize build overlays/dev\n```\n"}
    files |= {f"{folder}/Makefile": ""}
    assert reasons(committed(sample, FLEET | files)) == [
        f"{folder} holds templates, and neither Flux nor Argo CD deploys this"
    ]
    assert loud(committed(sample, files)) == ["unknown-field"]


@pytest.mark.parametrize(
    ("name", "others", "expected"),
    [
        ("_template", fleet("web"), []),
        ("job-template", fleet("web"), ["unknown-field"]),
        ("_template", {}, ["unknown-field"]),
    ],
)
def test_a_blank_among_its_copies_needs_no_root(sample, name, others, expected):
    files = {f"apps/{name}/{file}": text for file, text in INVALID.items()}
    assert loud(committed(sample, files | others)) == expected


def test_an_archived_sync_does_not_take_the_cluster_with_it(sample):
    files = fleet("web", "db") | {"apps/web/kustomization.yaml": BROKEN}
    files["archive/sync.yaml"] = flux("flux-system", "./cluster")
    assert loud(committed(sample, files)) == ["missing-file"]


@pytest.mark.parametrize(("folder", "expected"), [("vendor", ["unknown-field"]), ("archive", [])])
def test_an_archived_crd_judges_nothing(sample, folder, expected):
    widget = WIDGET + "spec: {size: 1, depth: 1}\n"
    files = {f"{folder}/crd.yaml": CRD, "apps/web/map.yaml": widget}
    codes = [found.code for found in committed(sample, FLEET | files).diagnostics()]
    assert [code for code in codes if code == "unknown-field"] == expected
