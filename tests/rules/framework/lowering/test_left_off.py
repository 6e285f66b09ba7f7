"""Declarations that nothing lists, where no root says what is deployed."""

import pytest

from tests.support.lowering import CONFIG_MAP, application, committed, fleet, flux, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

LIST = {
    "apps/kustomization.yaml": "resources: [web, pool]\n",
    "apps/web/kustomization.yaml": "resources: [app.yaml]\n",
    "apps/web/app.yaml": application("web", "web"),
    "apps/pool/kustomization.yaml": "resources: [map.yaml]\n",
    "apps/pool/map.yaml": CONFIG_MAP,
    "web/map.yaml": CONFIG_MAP,
}


@pytest.mark.parametrize("path", ["gone", "apps/pool/map.yaml"])
def test_an_application_that_its_folder_in_a_list_leaves_out(sample, path):
    project = committed(sample, LIST | {"apps/pool/app.yaml": application("pool", path)})
    assert reasons(project) == ["nothing applies apps/pool/app.yaml"]
    project.write("apps/pool/app.yaml", application("pool", "other"))
    assert loud(project) == ["missing-source-path"]


@pytest.mark.parametrize(
    "files",
    [
        {"apps/root.yaml": application("root", "gone")},
        {
            "apps/pool/app.yaml": application("pool", "gone"),
            "up.sh": "kubectl apply -f apps/pool/app.yaml\n",
        },
    ],
)
def test_one_that_may_be_applied_by_hand(sample, files):
    assert loud(committed(sample, LIST | files)) == ["missing-source-path"]


EMPTIED = fleet("web") | {
    "cluster/old.yaml": flux("old"),
    "cluster/kustomization.yaml": "resources: []\n",
    "main.tf": 'path = "cluster"\n',
}


def test_a_cluster_whose_list_was_emptied(sample):
    reason = "the kustomization beside cluster/old.yaml lists nothing"
    assert reason in reasons(committed(sample, EMPTIED))


def test_a_list_that_was_just_emptied(sample):
    listed = {"cluster/kustomization.yaml": "resources: [apps.yaml, old.yaml]\n"}
    project = committed(sample, EMPTIED | listed)
    project.write("cluster/kustomization.yaml", "resources: []\n")
    assert "missing-source-path" in loud(project)


def test_a_sync_runs_though_an_emptied_list_would_deploy_it_too(sample):
    files = {
        "old/kustomization.yaml": "resources: []\n",
        "old/all.yaml": flux("all", "./clusters"),
        "clusters/a/sync.yaml": flux("flux-system", "./clusters/a"),
        "clusters/a/web.yaml": flux("web"),
        "apps/web/map.yaml": CONFIG_MAP + "settings: {a: b}\n",
    }
    assert "unknown-field" in loud(committed(sample, files))


@pytest.mark.parametrize(("built", "codes"), [("web", ["unknown-field"]), ("other", [])])
def test_a_directory_that_a_command_applies_without_its_declaration(sample, built, codes):
    files = {
        "apps/web/map.yaml": CONFIG_MAP + "settings: {a: b}\n",
        "up.sh": f"kubectl apply -k apps/{built}\n",
    }
    assert loud(committed(sample, EMPTIED | files)) == codes


def test_an_emptied_list_whose_file_a_command_applies(sample):
    files = EMPTIED | {"up.sh": "kubectl apply -f cluster/old.yaml\n"}
    assert "missing-source-path" in loud(committed(sample, files))


@pytest.mark.parametrize(
    ("files", "codes"),
    [
        ({"user/ks.sample.yaml": flux("own")}, []),
        ({"user/ks.example.yaml": flux("own")}, []),
        ({"user/ks.yaml": flux("own")}, ["missing-source-path"]),
        ({"user/ks.sample.yaml": flux("own", "./apps/wbe")}, ["missing-source-path"]),
        (
            {
                "user/ks.sample.yaml": flux("own"),
                "user/kustomization.yaml": "resources: [ks.sample.yaml]\n",
            },
            ["missing-source-path"],
        ),
    ],
)
def test_a_sample_has_the_paths_of_where_it_is_copied_to(sample, files, codes):
    assert loud(committed(sample, fleet("web") | files)) == codes
