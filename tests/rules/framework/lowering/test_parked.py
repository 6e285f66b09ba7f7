import os
from pathlib import Path

import pytest

from kustomize_engine.workspace.settings import Settings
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
from tests.support.repositories import commit_all

pytestmark = pytest.mark.usefixtures("git")

FLEET = rooted("web", "db", "mail")
PAUSED = {"apps/paused/kustomization.yaml": BROKEN}
UNDEPLOYED = "neither Flux nor Argo CD deploys apps/paused"
ELSEWHERE = "GitRepository, name: flux-system", "ExternalArtifact, name: packed"
RESOURCE_SET = """\
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: apps, namespace: flux-system}
spec:
  resources:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      spec:
        path: ./apps/<< inputs.name >>
"""


def test_an_overlay_that_nothing_deploys(sample):
    assert reasons(committed(sample, FLEET | PAUSED)) == [UNDEPLOYED]


@pytest.mark.parametrize(
    "files",
    [
        PAUSED,
        fleet("web", "db", "mail", "shop") | PAUSED,
        FLEET | {"apps/bootstrap/kustomization.yaml": BROKEN},
        FLEET | {"apps/web/kustomization.yaml": BROKEN},
        FLEET | PAUSED | {"Makefile": "up:\n\tkubectl apply -k $(ROOT)/apps/paused\n"},
        FLEET | PAUSED | {"README.md": "```\nkustomize build apps/paused\n```\n"},
        FLEET | PAUSED | {"cluster/more.yaml": flux("more", "./apps/${APP}")},
        FLEET | PAUSED | {"cluster/more.yaml": flux("more", "./apps").replace(*ELSEWHERE)},
        FLEET | PAUSED | {"cluster/set.yaml": RESOURCE_SET},
    ],
)
def test_what_may_be_built_stays_loud(sample, files):
    assert loud(committed(sample, files)) == ["missing-file"]


def test_without_a_commit_it_may_be_new(sample):
    assert loud(sample(FLEET | PAUSED)) == ["missing-file"]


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


def test_a_declaration_that_is_commented_out_is_not_on_the_list(sample):
    files = {
        "ops/ks/gone.yaml": flux("gone"),
        "ops/ks/lost.yaml": flux("lost"),
        "ops/ks/all/kustomization.yaml": "resources: []\n# - ../gone.yaml\n",
        "main.tf": 'path = "ops/ks"\n',
    }
    assert loud(committed(sample, files)) == ["missing-source-path"]


def test_a_flux_kustomization_that_no_root_applies_deploys_nothing(sample):
    files = FLEET | PAUSED | {"apps/extras/ks.yaml": flux("paused")}
    assert reasons(committed(sample, files)) == ["nothing applies apps/extras/ks.yaml"]


def test_a_folder_beside_a_cluster_may_be_another(sample):
    files = {
        name.replace("cluster/", "apps/clusters/a/"): text.replace("./cluster", "./apps/clusters/a")
        for name, text in FLEET.items()
    }
    files |= PAUSED | {"apps/clusters/b/ks.yaml": flux("paused")}
    assert loud(committed(sample, files)) == ["missing-file"]


def test_the_settings_can_say_that_it_is_deployed(sample):
    project = committed(sample, FLEET | PAUSED, settings=Settings(entry_points=("apps/paused",)))
    assert loud(project) == ["missing-file"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("resources: [mpa.yaml]\n", "missing-file"),
        ("resources: [map.yaml, ../wbe]\n", "missing-file"),
        (
            "resources: [map.yaml]\npatches:\n  - target: {kind: ConfigMap, name: wbe}\n"
            "    patch: '- {op: add, path: /data, value: {}}'\n",
            "unmatched-patch-target",
        ),
    ],
)
def test_a_typo_that_no_root_reaches_is_loud_until_it_is_committed(sample, text, code):
    project = committed(sample, FLEET | PAUSED | {"apps/paused/map.yaml": CONFIG_MAP})
    project.write("apps/paused/kustomization.yaml", text)
    assert loud(project) == [code]
    files = {"apps/paused/kustomization.yaml": text, "apps/paused/map.yaml": CONFIG_MAP}
    assert reasons(committed(sample, FLEET | files)) == [UNDEPLOYED]


@pytest.mark.parametrize(("name", "expected"), [("map", ["missing-file"]), ("gone", [])])
def test_a_path_is_misspelt_only_if_the_mended_one_exists(sample, name, expected):
    files = {
        "apps/paused/base/kustomization.yaml": f"resources: [../../mall/{name}.yaml]\n",
        "apps/paused/overlays/a/kustomization.yaml": "resources: [../../../web]\n",
    }
    assert loud(committed(sample, fleet("web", "mail") | files)) == expected


def test_work_in_progress_is_loud_until_it_is_committed(sample):
    project = committed(sample, FLEET)
    project.write("apps/paused/kustomization.yaml", BROKEN)
    assert loud(project) == ["missing-file"]
    commit_all(project.root)
    list(project.workspace.poll())
    assert reasons(project) == [UNDEPLOYED]
    project.workspace.set_buffer(project.path("apps/paused/kustomization.yaml"), BROKEN + "# a\n")
    assert loud(project) == ["missing-file"]


def test_line_ends_that_git_converted_are_no_edit(sample):
    project = committed(sample, FLEET | PAUSED)
    project.write("apps/paused/kustomization.yaml", BROKEN.replace("\n", "\r\n"))
    assert reasons(project) == [UNDEPLOYED]


def test_a_file_that_was_just_deleted_is_missed(sample):
    project = committed(sample, FLEET | PAUSED | {"apps/paused/absent.yaml": CONFIG_MAP})
    os.remove(project.path("apps/paused/absent.yaml"))
    assert loud(project) == ["missing-file"]


def test_a_base_that_a_deployed_sibling_completes(sample):
    patch = "- {op: add, path: /spec/ports, value: [{port: 80}]}"
    files = {
        "cluster/web.yaml": flux("web")
        + f"  patches: [{{target: {{kind: Service}}, patch: '{patch}'}}]\n",
        "apps/base/kustomization.yaml": "resources: [service.yaml]\n",
        "apps/base/service.yaml": CONFIG_MAP.replace("ConfigMap", "Service")
        + "spec: {type: ClusterIP}\n",
        "apps/web/kustomization.yaml": "resources: [../base]\n",
        "apps/paused/kustomization.yaml": "resources: [../base]\n",
    }
    assert reasons(committed(sample, files)) == [UNDEPLOYED]
    assert loud(committed(sample, files | {"cluster/web.yaml": flux("web")})) == ["missing-field"]


def test_a_directory_that_is_commented_out(sample):
    files = {"apps/kustomization.yaml": "resources: []\n# - ./paused\n"}
    assert reasons(committed(sample, files | PAUSED)) == [
        "apps/kustomization.yaml has apps/paused commented out"
    ]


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


def app_of_apps(listing):
    """`cluster` applies the declarations that `ks/kustomization.yaml` lists."""
    files = {name: text for name, text in FLEET.items() if name.startswith("apps/")}
    files |= {"ks/live.yaml": FLEET["cluster/apps.yaml"], "ks/kustomization.yaml": listing}
    return files | {"cluster/root.yaml": flux("root", "./ks").replace("shop", "flux-system")}


def test_a_directory_whose_declaration_is_commented_out(sample):
    files = app_of_apps("resources: [live.yaml]\n# - paused.yaml\n") | PAUSED
    project = committed(sample, files | {"ks/paused.yaml": flux("paused")})
    assert reasons(project) == ["nothing applies ks/paused.yaml, which would deploy it"]


def test_a_declaration_that_outlived_its_directory(sample):
    files = app_of_apps("resources: [live.yaml]\n")
    files = {name.replace("ks/", "ks/live/"): text for name, text in files.items()}
    files["cluster/root.yaml"] = files["cluster/root.yaml"].replace("./ks", "./ks/live")
    project = committed(sample, files | {"ks/spare/gone.yaml": flux("gone")})
    assert reasons(project) == ["nothing applies ks/spare/gone.yaml"]
    assert loud(committed(sample, files | {"ks/spare/a.yaml": flux("mial")})) != []


def test_an_emptied_kustomization_that_nothing_includes(sample):
    files = {"web/kustomization.yaml": "resources:\n# - map.yaml\n"}
    assert reasons(committed(sample, files)) == ["nothing includes web"]
    used = files | {"kustomization.yaml": "resources: [web]\n"}
    assert loud(committed(sample, used)) == ["invalid-kustomization"]


def test_a_leaked_secret_is_one_in_the_archive_too(sample):
    files = {
        ".sops.yaml": "creation_rules: [{path_regex: sops, encrypted_regex: ^stringData$}]\n",
        "old/a.sops.yaml": CONFIG_MAP.replace("ConfigMap", "Secret") + "stringData: {a: hunter2}\n",
    }
    assert loud(committed(sample, files)) == ["unencrypted-secret"]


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


@pytest.mark.parametrize(
    "naming",
    [
        {"chart/values.yaml": "apps:\n  paused:\n    source:\n      path: apps/paused\n"},
        {"main.tf": 'module "a" {\n  target_path = "./apps/paused"\n}\n'},
    ],
)
def test_a_directory_that_values_or_terraform_name_may_be_deployed(sample, naming):
    assert loud(committed(sample, FLEET | PAUSED | naming)) == ["missing-file"]


def test_a_declaration_that_only_shows_something(sample):
    files = FLEET | {"demo/ks.yaml": flux("gone")}
    assert reasons(committed(sample, files)) == ["nothing applies demo/ks.yaml"]
    guide = {"README.md": "```\nkubectl apply -f demo/ks.yaml\n```\n"}
    assert loud(committed(sample, files | guide)) == ["missing-source-path"]


def test_without_a_root_any_declaration_may_be_applied(sample):
    files = fleet("web") | {"clusters/demo/ks.yaml": flux("gone")}
    assert loud(committed(sample, files)) == ["missing-source-path"]


def test_applications_that_each_have_a_top_folder(sample):
    files = app_of_apps("resources: [live.yaml]\n") | library()
    flat = {
        name.replace("apps/", "").replace("spare/", ""): text.replace("./apps/", "./")
        for name, text in files.items()
    }
    assert len(reasons(committed(sample, flat))) == 3


COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + BROKEN


def test_a_component_that_nothing_includes(sample):
    spare = {"apps/gpu/kustomization.yaml": COMPONENT}
    assert reasons(committed(sample, fleet("web") | spare)) == [
        "nothing includes apps/gpu, which is not built on its own"
    ]
    used = {"apps/web/kustomization.yaml": "resources: [map.yaml]\ncomponents: [../gpu]\n"}
    assert loud(committed(sample, fleet("web") | spare | used)) == ["missing-file"]
    assert loud(committed(sample, spare)) == ["missing-file"]


def test_a_base_that_no_overlay_includes(sample):
    files = {f"apps/bases/job/{name}": text for name, text in INVALID.items()}
    assert reasons(committed(sample, FLEET | files)) == [
        "neither Flux nor Argo CD deploys apps/bases/job"
    ]
    assert loud(committed(sample, files)) == ["unknown-field"]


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


@pytest.mark.parametrize(("top", "expected"), [("apps", ["missing-file"]), ("infra", [])])
def test_a_blank_in_a_guide_stands_for_one_folder(sample, top, expected):
    files = {
        "apps/paused/prod/kustomization.yaml": BROKEN,
        "README.md": f"```\nkustomize build {top}/<name>/prod\n```\n",
    }
    assert loud(committed(sample, FLEET | files)) == expected


def test_a_committed_typo_in_what_is_commented_out(sample):
    files = {
        "apps/kustomization.yaml": "resources: []\n# - ./paused\n",
        "apps/paused/kustomization.yaml": "resources: [mpa.yaml]\n",
        "apps/paused/map.yaml": CONFIG_MAP,
    }
    project = sample(files)
    assert loud(project) == ["missing-file"]
    assert loud(committed(sample, files)) == []


def test_building_a_directory_does_not_apply_what_it_has_commented_out(sample):
    files = FLEET | {"ops/kustomization.yaml": "resources: []\n# - gone.yaml\n"}
    files |= {"ops/gone.yaml": flux("gone"), "up.sh": "kubectl apply -k ops\n"}
    assert reasons(committed(sample, files)) == [
        "ops/kustomization.yaml has ops/gone.yaml commented out"
    ]


def test_a_base_that_its_overlays_have_left(sample):
    base = {"web/base/kustomization.yaml": BROKEN}
    overlay = "web/overlays/prod/kustomization.yaml"
    left = base | {overlay: "resources: []\n"}
    assert reasons(committed(sample, left)) == ["no overlay includes web/base"]
    for files in (
        base,
        base | {overlay: "resources: [../../base]\n"},
        left | {"up.sh": "kubectl apply -k web/base\n"},
    ):
        assert loud(committed(sample, files)) == ["missing-file"]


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


@pytest.mark.parametrize(("top", "expected"), [("docs", []), ("sets", ["missing-source-path"])])
def test_an_application_set_in_the_documentation_is_no_root(sample, top, expected):
    files = FLEET | {"cluster/app.yaml": application("web", "apps/web")}
    assert loud(committed(sample, files | {f"{top}/set.yaml": LISTED_SET})) == expected


def test_an_application_set_that_is_commented_out_may_deploy_nothing(sample):
    files = app_of_apps("resources: [live.yaml]\n# - set.yaml\n") | {"ks/set.yaml": LISTED_SET}
    assert reasons(committed(sample, files | PAUSED)) == [UNDEPLOYED]


@pytest.mark.parametrize(
    ("command", "expected"), [("kustomize build", []), ("kubectl apply -k", ["missing-file"])]
)
def test_how_to_render_any_directory_names_none(sample, command, expected):
    guide = {"README.md": f"```\n{command} apps/<name>\n```\n"}
    assert loud(committed(sample, FLEET | PAUSED | guide)) == expected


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
    crd = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ponds.example.com}
spec:
  group: example.com
  names: {kind: Pond, plural: ponds}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {size: {type: integer}}}}
"""
    pond = "apiVersion: example.com/v1\nkind: Pond\nmetadata: {name: a}\nspec: {depth: 1}\n"
    files = {f"{folder}/crd.yaml": crd, "apps/web/map.yaml": pond}
    assert loud(committed(sample, FLEET | files)) == expected


def test_a_committed_typo_under_a_declaration_that_nothing_applies(sample):
    files = FLEET | {
        "apps/ks.yaml": flux("paused"),
        "apps/paused/kustomization.yaml": "resources: [mpa.yaml]\n",
        "apps/paused/map.yaml": CONFIG_MAP,
    }
    project = committed(sample, files)
    assert loud(project) == []
    project.write("apps/paused/kustomization.yaml", "resources: [mapp.yaml]\n")
    assert loud(project) == ["missing-file"]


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


@pytest.mark.parametrize(
    ("guide", "command", "expected"),
    [
        ("README.md", "kustomize build apps/<name>/overlays/dev", []),
        ("README.md", "kustomize build overlays/dev", []),
        ("README.md", "kustomize build apps/a/overlays/dev", ["a"]),
        ("apps/b/README.md", "kustomize build overlays/dev", ["b"]),
        ("README.md", "kubectl apply -k apps/<name>/overlays/dev", ["a", "b"]),
    ],
)
def test_how_to_render_one_of_many_overlays(sample, guide, command, expected):
    files = {f"apps/{name}/overlays/dev/kustomization.yaml": BROKEN for name in "ab"}
    found = committed(sample, FLEET | files | {guide: f"```\n{command}\n```\n"}).diagnostics()
    assert [Path(d.location.path).parts[-4] for d in found if d.is_loud] == expected
