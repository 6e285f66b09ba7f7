"""The paths of kustomizations and of the settings follow a move."""

import shutil
import subprocess

import pytest

from kustomize_engine.ide.moving.plan import plan_move
from tests.support.moves import REPOSITORY, move
from tests.support.projects import Sample
from tests.support.shop import SHOP

BASE, PROD = "base/kustomization.yaml", "prod/kustomization.yaml"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("prod/size.yaml", "prod/patches/my size.yaml", [f"{PROD}: - path: patches/my size.yaml"]),
        ("base/settings.env", "base/a,b.env", [f'{BASE}: envs: ["a,b.env"]']),
        ("base/settings.yaml", "base/app.yaml", [f"{BASE}: - settings.yaml=app.yaml"]),
        ("prod", "overlays/prod", [f"{PROD}: - ../../base"]),
        ("extras", "parts/x", ["dev/kustomization.yaml: components: [../parts/x]"]),
        ("base", "core", ["dev/kustomization.yaml: resources: [../core]", f"{PROD}: - ../core"]),
        (BASE, "base/kustomization.yml", []),
    ],
)
def test_moves_change_no_output(sample, old, new, expected):
    project = sample(SHOP)
    before = project.output("prod")
    assert move(project, old, new) == (expected, "")
    assert Sample(project.root, {}).output(new if old == "prod" else "prod") == before


def test_moving_a_kustomization_file_and_a_plugins_patch(sample):
    project = sample("""
        === app/kustomization.yaml
        resources: [./pod.yaml, "https://example.com/a.yaml"]
        transformers: [plugin.yaml]
        === app/plugin.yaml
        {apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: patch.yaml}
        === top/kustomization.yaml
        resources: [../app/]
    """)
    moves = {project.path("app/kustomization.yaml"): project.path("kustomization.yaml")}
    edits = plan_move(project.workspace, project.project, moves).edits
    assert [e.text for e in edits] == ["./app/pod.yaml", "app/plugin.yaml", "app/patch.yaml", "../"]


def test_overlays_that_are_excluded_ignored_or_beside_the_folder_and_unlisted_components(sample):
    component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
    files = {
        "apps/.kustomize-ls.yaml": "exclude: [old]\n",
        "apps/.gitignore": "mine\n",
        "apps/old/kustomization.yaml": "resources: [../prod]\nbuildMetadata: [originAnnotations]\n",
        "apps/mine/kustomization.yaml": "resources: [&base ../prod]\n",
        "beside/kustomization.yaml": "\ufeffresources:\r\n- ../apps/prod\r\n",
        "parts/new/kustomization.yaml": component + "resources: [../../apps/prod]\n",
    }
    changed, warnings = move(sample(REPOSITORY | files), "apps/prod", "apps/live", opened="apps")
    assert changed == [
        "apps/mine/kustomization.yaml: resources: [&base ../live]",
        "apps/old/kustomization.yaml: resources: [../live]",
        "beside/kustomization.yaml: - ../apps/live",
        "parts/new/kustomization.yaml: resources: [../../apps/live]",
    ]
    assert "After this move" not in warnings


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("entryPoints: [./apps/prod/]", "apps", "services", "entryPoints: [./services/prod/]"),
        ("exclude: [apps/prod]", "apps/prod", "live", "exclude: [/live]"),
        ("exclude: [/apps/prod/]", "apps/prod", "apps/live", "exclude: [/apps/live/]"),
        ("exclude: ['!apps/*/a.yaml']", "apps", "services", "exclude: ['!services/*/a.yaml']"),
        ("exclude: [apps/]", "apps", "services", "exclude: [services/]"),
        ("exclude: [prod]", "apps/prod", "apps/live", "exclude: [apps/live]"),
        ("exclude: [prod, '*.yaml', app]", "apps", "services", "exclude: [prod, '*.yaml', app]"),
        ("exclude: [test]", "apps/test", "apps/try", "exclude: [test, apps/try]"),
        ("exclude: ['apps/prod']", "apps/prod", "apps/[a]", "exclude: ['apps/\\[a]']"),
    ],
)
def test_settings(sample, before, old, new, after):
    project = sample(REPOSITORY | {".kustomize-ls.yaml": before, "test/a.yaml": ""})
    assert move(project, old, new)[1] == ""
    assert project.read(".kustomize-ls.yaml") == after


def test_online_boutique(corpus, kustomize, tmp_path):
    shutil.copytree(corpus / "online-boutique", tmp_path / "p")
    project = Sample(tmp_path / "p", {})

    def build():
        return subprocess.check_output([kustomize, "build", project.path("kustomize")])

    before = build()
    changed, warnings = move(project, "kustomize/base", "kustomize/shared/core")
    assert changed
    assert "After this move" not in warnings
    assert build() == before
