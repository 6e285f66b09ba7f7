"""Which builds a rename reaches, and those that it cannot prove."""

import os
import shutil
import subprocess

import pytest

from kustomize_engine.ide.renaming.refusals import RefusedError
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.settings import Settings
from tests.support.projects import Sample
from tests.support.renames import POD, WEB, apply, lines, renaming

OVERLAYS = """
=== .git/HEAD
ref: refs/heads/main
=== app/base/kustomization.yaml
configMapGenerator: [{name: conf, literals: [A=b]}]
=== app/prod/kustomization.yaml
resources: [../base]
=== staging/kustomization.yaml
resources: [../app/base]
configMapGenerator: [{name: conf, behavior: merge, literals: [A=c]}]
"""
BASE = "app/base/kustomization.yaml"


@pytest.mark.parametrize("how", ["excluded", "ignored", "beside"])
def test_overlays_that_the_project_leaves_out(sample, how):
    project = sample(OVERLAYS)
    if how == "excluded":
        project.project = Project(project.root, Settings(exclude=("staging/",)))
    elif how == "ignored":
        project.write(".gitignore", "staging/\n")
    else:
        project.project = Project(project.path("app"))
    apply(project, renaming(project, BASE, "name: ‸conf", "new").edits)
    assert "name: new-" in project.output("staging")


def test_a_build_that_is_partly_unknown_is_named(sample):
    project = sample(OVERLAYS)
    project.write("app/prod/kustomization.yaml", "resources: [../base, https://example.com/a.yaml]")
    done = renaming(project, BASE, "name: ‸conf", "new")
    assert len(done.edits) == 2 and "a part of app/prod is left out" in done.doubt


def test_a_build_that_fails_is_named(sample):
    project = sample(OVERLAYS)
    merge = "configMapGenerator: [{name: conf, behavior: merge, envs: [absent.env]}]"
    project.write("app/prod/kustomization.yaml", f"resources: [../base]\n{merge}")
    done = renaming(project, BASE, "name: ‸conf", "new")
    assert len(done.edits) == 3 and "app/prod does not build" in done.doubt


def test_refused_where_a_failing_build_did_not_get_to_the_name(sample):
    project = sample(OVERLAYS)
    project.write("app/patch.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}}")
    project.write(
        "app/prod/kustomization.yaml", "{resources: [../base], patches: [path: ../patch.yaml]}"
    )
    with pytest.raises(RefusedError, match=r"app/prod does not build, .* app/patch\.yaml:1 means"):
        renaming(project, BASE, "name: ‸conf", "new")


PATCH = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {}}"
NEEDS_MORE = "{apiVersion: v1, kind: Pod, metadata: {name: absent}}"


@pytest.mark.parametrize(
    "body",
    [
        f"patches: [{{patch: '{PATCH}'}}]",
        f"patches: [{{patch: '{NEEDS_MORE}'}}, {{patch: '{PATCH}'}}]",
        "patches: [{target: {kind: Deployment, name: web}, patch: '- {op: remove, path: /spec}'}]",
        "replicas: [{name: web, count: 2}]",
    ],
)
def test_a_component_that_nothing_lists(sample, body):
    project = sample(f"{WEB}=== part/kustomization.yaml\nkind: Component\n{body}")
    apply(project, renaming(project, "base/web.yaml", "name: ‸web", "new").edits)
    assert project.read("part/kustomization.yaml").endswith(body.replace("web", "new") + "\n")


def test_online_boutique(corpus, kustomize, tmp_path):
    root = shutil.copytree(corpus / "online-boutique/kustomize", tmp_path / "shop")

    def outputs():
        found = {}
        for component in sorted(os.listdir(root / "components")):
            (root / "try").mkdir()
            text = f"{{resources: [../base], components: [../components/{component}]}}"
            (root / "try/kustomization.yaml").write_text(text)
            run = subprocess.run([kustomize, "build", root / "try"], capture_output=True, text=True)
            found[component] = sorted(run.stdout.replace("storefront", "frontend").split("\n"))
            shutil.rmtree(root / "try")
        return found

    before, project = outputs(), Sample(root, {})
    done = renaming(project, "base/frontend.yaml", "name: ‸frontend", "storefront")
    assert len(apply(project, done.edits)) == 6
    assert len(before["custom-base-url"]) > 100 and outputs() == before


def test_references_from_an_entry_point_that_lacks_the_object(sample):
    client = """=== client/kustomization.yaml
configMapGenerator: [{name: c, envs: [c.env]}]
=== client/c.env
SURE=http://door.shop.svc
MAYBE=http://door
OTHER=http://door.other.svc
"""
    project = sample(WEB + client)
    done = renaming(project, "base/web.yaml", "door", "new")
    assert lines(project, [done.edits[1].location]) == ["client/c.env: SURE=http://door.shop.svc"]
    assert lines(project, done.left) == ["client/c.env: MAYBE=http://door"]

    project.write("copy/kustomization.yaml", "resources: [web.yaml]")
    project.write("copy/web.yaml", project.read("base/web.yaml"))
    done = renaming(project, "base/web.yaml", "door", "new")
    assert (len(done.edits), len(done.left)) == (1, 2)


def test_a_namespace_that_other_entry_points_deploy_to(sample):
    project = sample(f"""{WEB}=== setup/kustomization.yaml
resources: [namespace.yaml]
=== setup/namespace.yaml
{{apiVersion: v1, kind: Namespace, metadata: {{name: shop}}}}
=== more/kustomization.yaml
{{namespace: shop, configMapGenerator: [name: c]}}
""")
    apply(project, renaming(project, "setup/namespace.yaml", "shop", "new").edits)
    assert [project.output(name).count("namespace: new") for name in ("base", "more")] == [2, 1]


def test_a_namespace_in_an_address(sample):
    project = sample(f"""{WEB}---
{{apiVersion: v1, kind: Namespace, metadata: {{name: shop}}}}
---
{POD % "args: ['http://door.shop:80', door.shop.svc, --peer=shop/door, door.shop.example.com]"}
""")
    done = renaming(project, "base/web.yaml", "Namespace, metadata: {name: ‸shop", "new")
    assert apply(project, done.edits)[-1].count("shop") == 2
    assert len(done.left) == 1


def test_a_shared_address_that_an_overlay_does_not_define(sample):
    project = sample(f"""{WEB}=== client/kustomization.yaml
configMapGenerator: [{{name: c, literals: ["URL=http://door.shop.svc"]}}]
=== all/kustomization.yaml
resources: [../base, ../client]
=== alone/kustomization.yaml
resources: [../client]
""")
    with pytest.raises(RefusedError, match="alone uses 'door' through client/kustomization"):
        renaming(project, "base/web.yaml", "door", "new")


def test_an_overlay_that_does_not_decode_stops_the_rename(sample):
    project = sample("""
        === a/kustomization.yaml
        configMapGenerator: [{name: settings}]
        === b/kustomization.yaml
        resources: ../a
        configMapGenerator: [{name: settings, behavior: merge}]
    """)
    with pytest.raises(RefusedError, match=r"b/kustomization\.yaml is not a valid kustomization"):
        renaming(project, "a/kustomization.yaml", "name: ‸settings", "new")
    project.write("b/kustomization.yaml", "resources: ../elsewhere\n")
    assert len(renaming(project, "a/kustomization.yaml", "name: ‸settings", "new").edits) == 1
