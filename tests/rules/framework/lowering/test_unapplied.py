"""Flux Kustomizations and Applications that no root applies."""

import pytest

from tests.support.lowering import (
    BROKEN,
    CONFIG_MAP,
    application,
    committed,
    fleet,
    flux,
    loud,
    reasons,
)
from tests.support.parked import FLEET, PAUSED, app_of_apps

pytestmark = pytest.mark.usefixtures("git")


def test_a_flux_kustomization_that_no_root_applies_deploys_nothing(sample):
    files = FLEET | PAUSED | {"apps/extras/ks.yaml": flux("paused")}
    assert reasons(committed(sample, files)) == ["nothing applies apps/extras/ks.yaml"]


def test_a_declaration_that_outlived_its_directory(sample):
    files = app_of_apps("resources: [live.yaml]\n")
    files = {name.replace("ks/", "ks/live/"): text for name, text in files.items()}
    files["cluster/root.yaml"] = files["cluster/root.yaml"].replace("./ks", "./ks/live")
    project = committed(sample, files | {"ks/spare/gone.yaml": flux("gone")})
    assert reasons(project) == ["nothing applies ks/spare/gone.yaml"]
    assert loud(committed(sample, files | {"ks/spare/a.yaml": flux("mial")})) != []


def test_a_declaration_that_only_shows_something(sample):
    files = FLEET | {"demo/ks.yaml": flux("gone")}
    assert reasons(committed(sample, files)) == ["nothing applies demo/ks.yaml"]
    guide = {"README.md": "```\nkubectl apply -f demo/ks.yaml\n```\n"}
    assert loud(committed(sample, files | guide)) == ["missing-source-path"]


def test_without_a_root_any_declaration_may_be_applied(sample):
    files = fleet("web") | {"clusters/demo/ks.yaml": flux("gone")}
    assert loud(committed(sample, files)) == ["missing-source-path"]


@pytest.mark.parametrize(("name", "expected"), [("app", ["forbidden-by-project"]), ("off", [])])
def test_a_declaration_that_the_roots_include_passes_over(sample, name, expected):
    only = "argo, directory: {recurse: true, include: '*/app.yaml'}"
    files = {name: text for name, text in fleet("web", "db").items() if name.startswith("apps/")}
    files |= {
        "root.yaml": application("root", only),
        "argo/project/app.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\n"
        "metadata: {name: shop, namespace: argocd}\n"
        "spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: web}]}\n",
        "argo/web/app.yaml": application("web", "apps/web", "shop"),
        f"argo/db/{name}.yaml": application("db", "apps/db", "shop"),
    }
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(
    ("entry", "expected"), [("", []), (", stack", ["missing-file", "unknown-field"])]
)
def test_applications_that_a_root_no_longer_lists(sample, entry, expected):
    files = {
        "argo/kustomization.yaml": f"resources: [root.yaml, web.yaml{entry}]\n",
        "argo/root.yaml": application("root", "argo"),
        "argo/web.yaml": application("web", "web"),
        "web/map.yaml": CONFIG_MAP,
        "argo/stack/kustomization.yaml": "resources: [app.yaml]\n",
        "argo/stack/app.yaml": application("old", "argo/stack/old")
        + "  automated: {prune: true}\n",
        "argo/stack/old/kustomization.yaml": BROKEN,
    }
    assert sorted(loud(committed(sample, files))) == expected


def test_a_typo_in_a_declaration_that_the_artifact_leaves_out(sample):
    files = FLEET | {"later/ks.yaml": flux("mial")}
    assert loud(committed(sample, files)) == ["missing-source-path"]
    project = committed(sample, files | {".sourceignore": "later/\n"})
    assert reasons(project) == ["nothing applies later/ks.yaml"]


@pytest.mark.parametrize(("entry", "expected"), [("", []), (", wiki", ["missing-file"])])
def test_an_unlisted_application_is_no_root_for_deploying_another(sample, entry, expected):
    in_flux = "targetNamespace: shop", "targetNamespace: flux-system"
    files = FLEET | {
        "cluster/team.yaml": flux("team").replace(*in_flux),
        "apps/team/kustomization.yaml": f"resources: [map.yaml{entry}]\n",
        "apps/team/map.yaml": CONFIG_MAP,
        "apps/team/wiki/kustomization.yaml": "resources: [ks.yaml]\n",
        "apps/team/wiki/ks.yaml": flux("wiki").replace(*in_flux),
        "apps/wiki/kustomization.yaml": "resources: [ks.yaml, absent.yaml]\n",
        "apps/wiki/ks.yaml": flux("wiki-db", "./apps/db"),
    }
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(("entry", "expected"), [("", []), (", old.yaml", ["missing-source-path"])])
def test_an_application_that_the_roots_own_folder_leaves_out(sample, entry, expected):
    files = {
        "k8s/argo/kustomization.yaml": f"resources: [root.yaml, web.yaml{entry}]\n",
        "k8s/argo/root.yaml": application("root", "k8s/argo"),
        "k8s/argo/web.yaml": application("web", "k8s/web"),
        "k8s/argo/old.yaml": application("old", "k8s/retired"),
        "k8s/web/map.yaml": CONFIG_MAP,
    }
    assert loud(committed(sample, files)) == expected


def shelf(declaration):
    return {
        "apps/shelf/games/kustomization.yaml": "resources: [ks.yaml]\ncomponents: [../absent]\n",
        "apps/shelf/games/ks.yaml": declaration,
        "apps/shelf/games/app/map.yaml": CONFIG_MAP,
    }


@pytest.mark.parametrize(
    "declaration", [flux("chess", "./apps/shelf/games/app"), application("chess", "apps/retired")]
)
def test_a_list_of_declarations_that_no_root_applies(sample, declaration):
    files = FLEET | shelf(declaration) | {"argo/web.yaml": application("web", "apps/web")}
    project = committed(sample, files)
    assert "nothing applies the declarations that apps/shelf/games lists" in reasons(project)
    project.write("apps/shelf/games/kustomization.yaml", "resources: [ks.yaml, other.yaml]\n")
    assert "missing-file" in loud(project)


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(FLEET | shelf(application("chess", "apps/shelf/games/app")), id="by hand"),
        pytest.param(fleet("web") | shelf(flux("chess", "./apps/web")), id="no root"),
        pytest.param(
            FLEET
            | shelf(flux("chess", "./apps/web"))
            | {"README.md": "```\nkubectl apply -k apps/shelf/games\n```\n"},
            id="a command",
        ),
    ],
)
def test_a_list_of_declarations_that_may_be_applied(sample, files):
    assert loud(committed(sample, files)) == ["missing-file"]


def test_a_declaration_at_the_top_of_the_repository(sample):
    project = committed(sample, FLEET)
    project.write("ks.yaml", flux("gone"))
    assert loud(project) == ["missing-source-path"]
    assert reasons(committed(sample, FLEET | {"ks.yaml": flux("gone")})) == [
        "nothing applies ks.yaml"
    ]


STATUS = "status: {health: {status: Healthy}}\n"
RUNNING, GONE = application("web", "web"), application("old", "retired")


@pytest.mark.parametrize(
    ("documents", "guide", "is_export"),
    [
        ([RUNNING + STATUS, GONE + STATUS], "", True),
        ([RUNNING + STATUS, GONE + STATUS], "kubectl apply -f argo/all.yaml", False),
        ([RUNNING, GONE + STATUS], "", False),
        ([RUNNING + "status: {}\n", GONE + "status: {}\n"], "", False),
    ],
)
def test_an_export_from_a_cluster(sample, documents, guide, is_export):
    files = {"argo/all.yaml": "---\n".join(documents), "web/map.yaml": CONFIG_MAP}
    project = committed(sample, files | {"README.md": f"```\n{guide}\n```\n"})
    assert loud(project) == ["missing-source-path"] * (not is_export)
