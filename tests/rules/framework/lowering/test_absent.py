import os
import shutil

import pytest

from tests.support.lowering import (
    CONFIG_MAP,
    application,
    committed,
    fleet,
    loud,
    reasons,
    with_history,
)
from tests.support.repositories import run_git

pytestmark = pytest.mark.usefixtures("git")

APP = {"app/kustomization.yaml": "configMapGenerator: [{name: a, envs: [local.env]}]\n"}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({".gitignore": "*.env\r\n"}, "git ignores this path, so it is made before the build"),
        ({"app/local.env.example": ""}, "it is made from 'local.env.example' first"),
        ({"app/local.tmpl.env": ""}, "it is made from 'local.tmpl.env' first"),
        ({"Makefile": "all:\n\tvault read x > $(DIR)/app/local.env\n"}, "Makefile:2 writes it"),
        ({"hack/up.sh": 'cp ~/mine "$HERE/local.env"\n'}, "hack/up.sh:1 writes it"),
        ({"up.yml": "- copy:\n    dest: '{{ top }}/app/local.env'\n"}, "up.yml:2 writes it"),
        ({"up.yml": "- template: src=a.j2 dest=app/local.env mode=600\n"}, "up.yml:1 writes it"),
    ],
)
def test_a_file_that_is_written_first(sample, files, reason):
    assert reasons(committed(sample, APP | files)) == [reason]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"Makefile": "all:\n\tvault read x > other/local.env\n"},
        {"up.yml": "- copy:\n    src: app/local.env\n    dest: /etc/shop/local.env\n"},
        {"Makefile": "all:\n\t# vault read x > app/local.env\n\tcat app/local.env\n"},
        {".gitignore": "*.env\n", "app/locale.env.example": ""},
    ],
)
def test_without_evidence_or_with_a_typo_it_is_missing(sample, files):
    assert loud(committed(sample, APP | files)) == ["missing-file"]


def test_a_committed_file_that_was_deleted_is_missing(sample):
    project = committed(sample, APP | {"app/local.env": "A=b\n", "app/local.env.example": ""})
    os.remove(project.path("app/local.env"))
    assert loud(project) == ["missing-file"]


def test_flux_never_gets_an_ignored_file(sample):
    files = fleet("web") | {".gitignore": "*.env\n"}
    files["apps/web/kustomization.yaml"] = APP["app/kustomization.yaml"]
    assert loud(committed(sample, files)) == ["missing-file"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cluster/kustomization.yaml": "resources: []\n"}, []),
        ({"cluster/kustomization.yaml": "resources: [apps.yaml]\n"}, ["missing-file"]),
        (
            {
                "cluster/kustomization.yaml": "resources: []\n",
                "up.sh": "kubectl apply -f cluster/apps.yaml\n",
            },
            ["missing-file"],
        ),
        ({}, ["missing-file"]),
    ],
)
def test_a_file_is_encrypted_before_its_flux_kustomization_is_listed(sample, files, expected):
    files = fleet("web") | files | {"apps/web/local.env.decrypted": "A=b\n"}
    files["apps/web/kustomization.yaml"] = APP["app/kustomization.yaml"]
    assert loud(committed(sample, files)) == expected


def test_a_comparison_writes_no_file(sample):
    files = {"kustomization.yaml": "resources: [budgets/0]\n", "a.py": "many = count > 0\n"}
    assert loud(committed(sample, files)) == ["missing-file"]


def test_an_ignored_directory(sample):
    files = {"kustomization.yaml": "resources: [upstream]\n", ".gitignore": "upstream/\n"}
    assert len(reasons(committed(sample, files))) == 1


def test_a_kustomization_from_a_template_is_neither_renamed_nor_created(sample):
    files = {"kustomization.yaml": "resources: [web]\n", "web/map.yaml": CONFIG_MAP}
    project = committed(sample, files | {"web/kustomization.yaml.in": "resources: [map.yaml]\n"})
    [found] = project.diagnostics()
    assert "Make one from 'kustomization.yaml.in' first" in found.message
    assert (found.is_loud, found.fix) == (False, None)


def test_the_file_that_operator_sdk_writes(sample):
    files = {"manifests/kustomization.yaml": "resources: [bases/a.clusterserviceversion.yaml]\n"}
    assert reasons(sample(files)) == ["operator-sdk writes it before the build"]


def test_a_submodule_until_it_is_checked_out(sample):
    files = {
        "kustomization.yaml": "resources: [lib/web]\n",
        ".gitmodules": '[submodule "lib"]\n\tpath = lib\n',
    }
    project = committed(sample, files)
    assert reasons(project) == ["the submodule lib is not checked out"]
    project.write("lib/README.md", "")
    assert loud(project) == ["missing-file"]


def test_a_locked_file(sample):
    files = {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": b"\0GITCRYPT\0\xff\x01"}
    assert reasons(sample(files)) == ["git-crypt decrypts this file before the build"]


@pytest.mark.parametrize("entry", ["big/map.yaml", "big"])
def test_what_a_partial_clone_never_got(sample, entry):
    files = {"apps/web/kustomization.yaml": f"resources: [{entry}]\n"}
    project = committed(sample, fleet("web") | files | {"apps/web/big/map.yaml": "large\n"})
    blob = run_git(project.root, "rev-parse", "HEAD:apps/web/big/map.yaml").stdout.strip()
    shutil.rmtree(project.path("apps/web/big"))
    os.remove(project.path(f".git/objects/{blob[:2]}/{blob[2:]}"))
    assert reasons(project) == ["it is committed, and this partial clone lacks it"]


def test_a_file_whose_kind_sops_has_encrypted(sample):
    value = "ENC[AES256_GCM,data:YQ==,type:str]"
    files = {
        "app/kustomization.yaml": "namespace: shop\nresources: [secret.yaml]\n",
        "app/secret.yaml": f"kind: {value}\nmetadata:\n  name: {value}\n",
    }
    reason = "SOPS must decrypt app/secret.yaml before any build"
    assert reasons(committed(sample, files)) == [reason]


HIDDEN = "ENC[AES256_GCM,data:YQ==]"


@pytest.mark.parametrize(
    ("kind", "name", "target", "is_loud"),
    [
        (HIDDEN, HIDDEN, "Secret", False),
        (HIDDEN, HIDDEN, "Deployment", True),
        ("Widget", "a", "Secret", True),
    ],
)
def test_a_target_may_be_what_sops_hides(sample, kind, name, target, is_loud):
    patch = f"path: patch.yaml, target: {{kind: {target}, name: db}}"
    own = f"resources: [../base]\npatches: [{{{patch}}}]\n"
    files = {
        "base/kustomization.yaml": "resources: [a.yaml]\n",
        "base/a.yaml": f"apiVersion: a.test/v1\nkind: {kind}\nmetadata:\n  name: {name}\n",
        "dev/kustomization.yaml": own,
        "dev/patch.yaml": "- {op: add, path: /type, value: Opaque}\n",
    }
    project = committed(sample, files)
    assert ("unmatched-patch-target" in loud(project)) == is_loud
    project.write("dev/kustomization.yaml", own.replace("db", "cache"))
    assert "unmatched-patch-target" in loud(project)


@pytest.mark.parametrize(
    ("revision", "entry", "charts", "is_loud"),
    [
        ("rendered", "all.yaml", ["web/Chart.yaml"], False),
        ("rendered", "all.yaml", ["base/Chart.yaml"], False),
        ("production", "all.yaml", ["other/Chart.yaml"], True),
        ("v1.2.0", "all.yaml", ["web/values.yaml"], True),
        ("HEAD", "all.yaml", ["web/Chart.yaml"], True),
        ("rendered", "mpa.yaml", ["web/Chart.yaml"], True),
    ],
)
def test_another_branch_may_have_the_rendered_chart(sample, revision, entry, charts, is_loud):
    files = {
        "argo/web.yaml": application("web", f"web, targetRevision: {revision}"),
        "base/kustomization.yaml": "resources: [map.yaml]\n",
        "base/map.yaml": CONFIG_MAP,
        "web/kustomization.yaml": f"resources: [../base, {entry}]\n",
        "web/map.yaml": CONFIG_MAP,
    }
    project = committed(sample, files | dict.fromkeys(charts, "name: web\n"))
    assert loud(project) == ["missing-file"] * is_loud
    project.write("web/kustomization.yaml", "resources: [../base, other.yaml]\n")
    assert loud(project) == ["missing-file"]


def test_a_file_that_openssl_has_encrypted(sample):
    files = {"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": "U2FsdGVkX1+AAAA\nBBBB\n"}
    reason = "transcrypt or OpenSSL decrypts this file before the build"
    assert reasons(committed(sample, files)) == [reason]


@pytest.mark.parametrize(("beside", "codes"), [("Chart.yaml", []), ("a.txt", ["missing-file"])])
def test_a_job_that_renders_whichever_chart_it_is_in(sample, beside, codes):
    files = {
        ".github/workflows/up.yaml": "steps:\n  - run: helm template . > all.yaml\n",
        "web/kustomization.yaml": "resources: [all.yaml]\n",
        f"web/{beside}": "name: web\n",
    }
    assert loud(committed(sample, files)) == codes


@pytest.mark.parametrize(
    ("revision", "ignored", "days", "is_loud"),
    [
        ("cloud", "*.env", 40, False),
        ("cloud", "*.env", 20, True),
        ("cloud", "*.log", 40, True),
        ("HEAD", "*.env", 40, True),
    ],
)
def test_another_branch_may_have_what_is_written_first(sample, revision, ignored, days, is_loud):
    files = {
        ".gitignore": f"{ignored}\n",
        "argo/web.yaml": application("web", f"web, targetRevision: {revision}"),
        "web/kustomization.yaml": "secretGenerator: [{name: web, envs: [login.env]}]\n",
    }
    project = with_history(sample, files, {days: {}})
    assert loud(project) == ["missing-file"] * is_loud
    project.write("web/kustomization.yaml", "secretGenerator: [{name: web, envs: [other.env]}]\n")
    assert loud(project) == ["missing-file"]
