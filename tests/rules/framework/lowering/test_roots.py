"""What counts as a root, and how much of the repository it answers for."""

import pytest

from tests.support.lowering import (
    BROKEN,
    CONFIG_MAP,
    INVALID,
    application,
    committed,
    fleet,
    flux,
    library,
    loud,
    reasons,
    rooted,
)
from tests.support.parked import FLEET, LISTED_SET, PAUSED, RESOURCE_SET, UNDEPLOYED, app_of_apps

pytestmark = pytest.mark.usefixtures("git")


@pytest.mark.parametrize(
    "naming",
    [
        {"up.sh": "kubectl apply -f ops/cluster/\n"},
        {"main.tf": 'resource "flux_bootstrap_git" "a" {\n  path = "ops/cluster"\n}\n'},
    ],
)
def test_a_list_that_something_applies_is_a_root(sample, naming):
    files = {n.replace("cluster/", "ops/cluster/"): text for n, text in fleet("web", "db").items()}
    assert reasons(committed(sample, files | PAUSED | naming)) == [UNDEPLOYED]


@pytest.mark.parametrize("root", [application("root", "./argo"), None])
def test_an_app_of_apps_is_a_root(sample, root):
    files = {name: text for name, text in fleet("web").items() if name.startswith("apps/")}
    files |= {"argo/web.yaml": application("web", "apps/web")} | PAUSED
    project = committed(sample, files | ({"root.yaml": root} if root else {}))
    assert loud(project) == ([] if root else ["missing-file"])


def test_a_folder_beside_a_cluster_may_be_another(sample):
    files = {
        name.replace("cluster/", "apps/clusters/a/"): text.replace("./cluster", "./apps/clusters/a")
        for name, text in FLEET.items()
    }
    files |= PAUSED | {"apps/clusters/b/ks.yaml": flux("paused")}
    assert loud(committed(sample, files)) == ["missing-file"]


def test_a_folder_that_the_artifact_leaves_out(sample):
    files = fleet("web") | {"drafts/kustomization.yaml": BROKEN}
    assert loud(committed(sample, files)) == ["missing-file"]
    project = committed(sample, files | {".sourceignore": "drafts/\n"})
    assert reasons(project) == ["Flux's artifact leaves drafts out"]


def test_what_flux_passes_over_reaches_no_cluster_however_much_it_is(sample):
    assert len(reasons(committed(sample, app_of_apps("resources: [live.yaml]\n") | library()))) == 3


@pytest.mark.parametrize(
    "files",
    [fleet("web") | library(), app_of_apps("resources: [live.yaml]\n") | library("operator")],
)
def test_without_the_root_or_in_another_tree_nothing_is_known(sample, files):
    assert loud(committed(sample, files)) == ["unknown-field"] * 3


def test_applications_that_each_have_a_top_folder(sample):
    files = app_of_apps("resources: [live.yaml]\n") | library()
    flat = {
        name.replace("apps/", "").replace("spare/", ""): text.replace("./apps/", "./")
        for name, text in files.items()
    }
    assert len(reasons(committed(sample, flat))) == 3


APPLICATION_SET = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: more, namespace: argocd}
spec:
  generators:
    - git: {repoURL: 'https://git.example.com/acme/other', directories: [{path: 'DIRECTORIES'}]}
  template:
    metadata: {name: '{{path.basename}}'}
    spec:
      project: default
      destination: {server: 'https://kubernetes.default.svc', namespace: shop}
      source: {repoURL: 'https://git.example.com/acme/other', path: '{{path}}'}
"""


@pytest.mark.parametrize(("pattern", "expected"), [("edge/*", []), ("apps/*", ["missing-file"])])
def test_a_generator_may_deploy_what_it_names(sample, pattern, expected):
    files = {"edge.yaml": APPLICATION_SET.replace("DIRECTORIES", pattern)}
    assert loud(committed(sample, FLEET | PAUSED | files)) == expected


def test_a_file_that_quotes_a_declaration_deploys_nothing(sample):
    text = RESOURCE_SET.replace("./apps/<< inputs.name >>", "<< inputs.path >>")
    quoted = "text: |\n" + "".join(f"  {line}\n" for line in text.splitlines())
    assert loud(committed(sample, FLEET | PAUSED | {"notes.yaml": quoted})) == []
    assert loud(committed(sample, FLEET | PAUSED | {"set.yaml": text})) == ["missing-file"]


def test_flux_kustomizations_in_files_named_like_kustomizations(sample):
    files = app_of_apps("resources: [live.yaml, paused/kustomization.yaml]\n") | PAUSED
    files |= {"ks/paused/kustomization.yaml": flux("paused")}
    found = committed(sample, files).diagnostics()
    assert [each.code for each in found if each.is_loud or "an info" in each.message] == [
        "missing-file"
    ]
    assert loud(committed(sample, files)) == ["missing-file"]
    assert "unknown-key" in loud(sample(files | {"ks/kustomization.yaml": "resources: [paused]\n"}))


def test_the_parent_of_folders_that_a_plugin_deploys(sample):
    generator = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: storage, namespace: argocd}
spec:
  generators:
    - git:
        repoURL: &url https://example.com/fleet
        revision: HEAD
        directories: [{path: storage/*}]
  template:
    metadata: {name: '{{path.basename}}'}
    spec:
      project: default
      destination: {name: in-cluster, namespace: storage}
      source: {repoURL: *url, path: '{{path}}', plugin: {name: render}}
"""
    files = {"argo/storage.yaml": generator, "storage/kustomization.yaml": BROKEN}
    made = committed(sample, files | {"storage/nfs/map.yaml": CONFIG_MAP})
    assert reasons(made) == ["neither Flux nor Argo CD deploys storage"]
    files["storage/nfs/kustomization.yaml"] = BROKEN
    files["storage/kustomization.yaml"] = "resources: [set.yaml, absent.yaml]\n"
    files["storage/set.yaml"] = files.pop("argo/storage.yaml")
    assert loud(committed(sample, files)) == ["missing-file"] * 2


@pytest.mark.parametrize(("top", "expected"), [("docs", []), ("sets", ["missing-source-path"])])
def test_an_application_set_in_the_documentation_is_no_root(sample, top, expected):
    files = FLEET | {"cluster/app.yaml": application("web", "apps/web")}
    assert loud(committed(sample, files | {f"{top}/set.yaml": LISTED_SET})) == expected


SOURCE = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1h, url: 'https://git.example.com/acme/deploy'}
"""


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("sync.yaml, source.yaml", []),
        ("sync.yaml", ["missing-file"]),
        ("source.yaml", ["missing-file"]),
    ],
)
def test_a_sync_of_any_name_applies_itself_and_its_source(sample, listed, expected):
    files = {name: text for name, text in fleet("web").items() if name.startswith("apps/")}
    files |= {
        "apps/kustomization.yaml": f"resources: [web, {listed}]\n",
        "apps/sync.yaml": flux("all", "./apps").replace("shop", "flux-system"),
        "apps/source.yaml": SOURCE,
    }
    assert loud(committed(sample, files | PAUSED)) == expected


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("{{ $app.source.path }}", "apps/web", []),
        ("{{ tpl .path $ }}", "apps/{{ .Values.name }}", ["missing-file"]),
        ("{{ .path | default $name }}", "apps/web", ["missing-file"]),
        ("{{ .folder }}", "apps/web", ["missing-file"]),
        ("{{ .path }}", "", ["missing-file"]),
    ],
)
def test_a_chart_that_passes_a_path_on_deploys_what_its_values_name(
    sample, template, value, expected
):
    text = "{{ range .all }}\n" + application("web", "PATH").partition("  source:")[0]
    files = {
        "chart/Chart.yaml": "name: apps\n",
        "chart/templates/apps.yaml": f"{text}  source:\n    path: {template}\n",
        "chart/values.yaml": f"all:\n  - path: '{value}'\n" if value else "all: []\n",
    }
    assert loud(committed(sample, FLEET | PAUSED | files)) == expected


def test_a_parent_that_only_gathers_what_the_roots_apply(sample):
    files = FLEET | {
        "cluster/more.yaml": flux("more", "./apps/group/more"),
        "apps/group/more/kustomization.yaml": "resources: [ks.yaml]\n",
        "apps/group/more/ks.yaml": flux("inner", "./apps/web"),
        "apps/group/kustomization.yaml": "namespace: other\nresources: [more, absent.yaml]\n",
    }
    assert reasons(committed(sample, files)) == ["neither Flux nor Argo CD deploys apps/group"]
    files["apps/group/kustomization.yaml"] = "resources: [more, own.yaml, absent.yaml]\n"
    files["apps/group/own.yaml"] = flux("own", "./apps/db")
    assert loud(committed(sample, files)) == ["missing-file"]


def test_a_path_that_a_build_tool_fills_in_may_name_any_folder(sample):
    files = rooted("web") | {"nix/site.yaml": flux("site", "./apps/@site@")}
    files |= {f"apps/east/{name}": text for name, text in INVALID.items()}
    assert loud(committed(sample, files)) == ["unknown-field"]
