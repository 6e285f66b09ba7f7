"""Commands, guides and settings that keep a directory loud although no root reaches it."""

from pathlib import Path

import pytest

from kustomize_engine.workspace.settings import Settings
from tests.support.lowering import (
    BROKEN,
    CONFIG_MAP,
    committed,
    fleet,
    flux,
    loud,
    reasons,
)
from tests.support.parked import FLEET, LISTED_SET, PAUSED, RESOURCE_SET

pytestmark = pytest.mark.usefixtures("git")


ELSEWHERE = "GitRepository, name: flux-system", "ExternalArtifact, name: packed"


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


def test_the_settings_can_say_that_it_is_deployed(sample):
    project = committed(sample, FLEET | PAUSED, settings=Settings(entry_points=("apps/paused",)))
    assert loud(project) == ["missing-file"]


@pytest.mark.parametrize(
    "naming",
    [
        {"chart/values.yaml": "apps:\n  paused:\n    source:\n      path: apps/paused\n"},
        {"main.tf": 'module "a" {\n  target_path = "./apps/paused"\n}\n'},
    ],
)
def test_a_directory_that_values_or_terraform_name_may_be_deployed(sample, naming):
    assert loud(committed(sample, FLEET | PAUSED | naming)) == ["missing-file"]


@pytest.mark.parametrize(
    ("file", "kind", "pattern", "expected"),
    [
        ("main.tf", "ApplicationSet", "apps/**", ["missing-file"]),
        ("main.tofu", "ApplicationSet", "apps/*", ["missing-file"]),
        ("main.tf", "ApplicationSet", "infra/*", []),
        ("main.tf", "ApplicationSet", "*/*", []),
        ("main.tf", "Archive", "apps/*", []),
    ],
)
def test_a_git_generator_in_terraform(sample, file, kind, pattern, expected):
    text = f'"kind" = "{kind}"\n"directories" = [{{\n  "path" = "{pattern}"\n}}]\n'
    assert loud(committed(sample, FLEET | PAUSED | {file: text})) == expected


WRAPPER = 'deploy() {\n  kustomize build "$1" | kubectl apply -f -\n}\n'


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ({"apps/up.sh": WRAPPER + "deploy paused/dev\n"}, ["missing-file"]),
        ({"apps/Tiltfile": "run(\n  kustomization_path='./paused/dev/')\n"}, ["missing-file"]),
        ({"apps/up.sh": WRAPPER + "# deploy paused/dev\n"}, []),
        ({"other/up.sh": WRAPPER + "deploy paused/dev\n"}, []),
        ({"apps/up.sh": "# Not for kustomize.\nyamllint paused/dev\n"}, []),
    ],
)
def test_a_script_that_builds_through_a_function(sample, script, expected):
    files = FLEET | {"apps/paused/dev/kustomization.yaml": BROKEN} | script
    assert loud(committed(sample, files)) == expected


@pytest.mark.parametrize(("top", "expected"), [("apps", ["missing-file"]), ("infra", [])])
def test_a_blank_in_a_guide_stands_for_one_folder(sample, top, expected):
    files = {
        "apps/paused/prod/kustomization.yaml": BROKEN,
        "README.md": f"```\nkustomize build {top}/<name>/prod\n```\n",
    }
    assert loud(committed(sample, FLEET | files)) == expected


@pytest.mark.parametrize(
    ("command", "expected"), [("kustomize build", []), ("kubectl apply -k", ["missing-file"])]
)
def test_how_to_render_any_directory_names_none(sample, command, expected):
    guide = {"README.md": f"```\n{command} apps/<name>\n```\n"}
    assert loud(committed(sample, FLEET | PAUSED | guide)) == expected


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


def test_the_reason_is_that_of_the_build_which_is_deployed(sample):
    files = {
        "apps/all/kustomization.yaml": "resources: [../web]\n",
        "apps/web/kustomization.yaml": "resources: [web.yaml]\nnamespace: shop\n",
        "apps/web/web.yaml": CONFIG_MAP.replace("name: web", "name: web, immutable: false"),
    }
    assert reasons(committed(sample, FLEET | files)) == ["it only states the default"]


def test_a_build_applies_no_declaration_that_it_leaves_out(sample):
    files = fleet("web", "db") | {
        "cluster/kustomization.yaml": "resources: []\n",
        "up.sh": "kubectl apply -k cluster\n",
        "apps/web/kustomization.yaml": BROKEN,
        "apps/web/absent.yaml.decrypted": CONFIG_MAP,
    }
    assert loud(committed(sample, files)) == []


def test_a_path_that_holds_the_root_is_another_repositorys(sample):
    files = {f"k8s/{name}": text.replace(" ./", " ./k8s/") for name, text in FLEET.items()}
    files |= {
        "k8s/apps/paused/kustomization.yaml": BROKEN,
        "k8s/cluster/more.yaml": flux("more", "./k8s").replace(*ELSEWHERE),
    }
    assert reasons(committed(sample, files)) == ["neither Flux nor Argo CD deploys k8s/apps/paused"]


@pytest.mark.parametrize(("top", "expected"), [("apps", ["missing-file"]), ("modules", [])])
def test_a_path_that_is_all_variable_does_not_reach_a_spare_top_folder(sample, top, expected):
    files = {
        "cluster/set.yaml": RESOURCE_SET.replace("./apps/<<", "<<"),
        f"{top}/paused/kustomization.yaml": BROKEN,
    }
    assert loud(committed(sample, FLEET | files)) == expected


@pytest.mark.parametrize(("folder", "expected"), [("apps", ["missing-file"]), ("teams", [])])
def test_a_path_from_a_generators_files_lies_where_they_do(sample, folder, expected):
    url = "repoURL: 'https://git.example.com/acme/deploy'"
    generator = f"git: {{{url}, revision: HEAD, files: [{{path: '{folder}/*/config.json'}}]}}"
    more = LISTED_SET.replace("list: {elements: [{path: apps/gone}]}", generator)
    files = {"cluster/set.yaml": more.replace("{{path}}", "{{srcPath}}")}
    assert loud(committed(sample, FLEET | PAUSED | files)) == expected


@pytest.mark.parametrize(("name", "expected"), [("common", ["missing-file"]), ("other", [])])
def test_a_component_that_a_resource_set_adds(sample, name, expected):
    adding = RESOURCE_SET.replace("./apps/", "./teams/") + "        components:\n"
    files = {
        "cluster/set.yaml": f"{adding}          - ../../apps/{name}\n",
        "apps/common/kustomization.yaml": f"kind: Component\n{BROKEN}",
    }
    assert loud(committed(sample, FLEET | files)) == expected
