import pytest

from tests.project.projects import argo, config, flux, labels
from tests.support.deployment import marked

GIVES_DOMAIN = """
patches:
  - target: {kind: Kustomization}
    patch: '- {op: add, path: /spec/postBuild/substitute/DOMAIN, value: a.test}'
"""
FLEET = {
    "cluster/infra.yaml": flux("infra", "./infra/live", GIVES_DOMAIN),
    "infra/live/kustomization.yaml": "resources: [../common/shop]\n",
    "infra/common/kustomization.yaml": "resources: [shop]\n",
    "infra/common/shop/kustomization.yaml": "resources: [web.yaml]\n",
    "infra/common/shop/web.yaml": flux("web", "./web", "postBuild: {substitute: {APP: web}}"),
    "web/a.yaml": config("c", "{host: '${DOMAIN}'}", "shop"),
}


def undefined(made):
    return [marked(made, d) for d in made.diagnostics() if d.code == "undefined-flux-variable"]


def test_an_unused_index_of_deployed_folders_is_no_second_cluster(sample):
    made = sample(FLEET)
    assert labels(made) == ["infra/common", "cluster:infra", "cluster:web"]
    assert undefined(made) == []


@pytest.mark.parametrize(
    "files",
    [
        {"infra/common/kustomization.yaml": "resources: [shop]\ncommonAnnotations: {a: b}\n"},
        {"infra/other/kustomization.yaml": "resources: [../common/shop]\n"},
        {
            "infra/common/kustomization.yaml": "resources: [shop, own.yaml]\n",
            "infra/common/own.yaml": flux("own", "./own"),
            "own/a.yaml": config("own", namespace="shop"),
        },
    ],
    ids=["changes them", "takes them from elsewhere", "adds its own"],
)
def test_a_root_that_is_more_than_an_index_is_a_cluster(sample, files):
    assert undefined(sample(FLEET | files)) == ["${DOMAIN}"]


WEB_AS_JSON = """{
  "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "web"},
  "spec": {"source": {"repoURL": "https://git.test/acme/fleet.git", "path": "web"}}
}"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"argo/root.yaml": argo("source: {repoURL: OWN, path: apps}", "root")},
            ["argo:root", "argo:web"],
        ),
        ({"apps/kustomization.yaml": "resources: [web.json]\n"}, ["apps", "apps:web"]),
        ({}, ["web"]),
    ],
)
def test_an_application_in_json_counts_where_something_reads_it(sample, files, expected):
    web = {"web/kustomization.yaml": "resources: [a.yaml]\n", "web/a.yaml": config("a")}
    assert labels(sample({**web, **files, "apps/web.json": WEB_AS_JSON})) == expected
