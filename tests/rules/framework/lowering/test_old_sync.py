"""A sync of Flux that encloses another, and so has its objects twice."""

import pytest

from tests.support.lowering import CONFIG_MAP, flux, loud, reasons, with_history

pytestmark = pytest.mark.usefixtures("git")

OLD_SYNC, OLD_LIST = "k8s/flux-system/gotk-sync.yaml", "k8s/apps.yaml"
NEW_SYNC, NEW_LIST = "k8s/home/flux-system/gotk-sync.yaml", "k8s/home/apps.yaml"
SUPERSEDED = "the sync of k8s/home has superseded that of k8s"
DUPLICATE = ["duplicate-resource"]


def sync(path):
    return flux("flux-system", path).replace("  targetNamespace: shop\n", "")


WEB = {"apps/web/map.yaml": CONFIG_MAP}
LISTING = "resources: [gotk-sync.yaml]\n"
OLD = {
    OLD_SYNC: sync("./k8s"),
    OLD_LIST: flux("web"),
    "k8s/flux-system/kustomization.yaml": LISTING,
}
NEW = {
    NEW_SYNC: sync("./k8s/home"),
    NEW_LIST: flux("web"),
    "k8s/home/flux-system/kustomization.yaml": LISTING,
}
INSTANCE = {
    NEW_LIST: flux("web"),
    "apps/web/instance.yaml": "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\n"
    "metadata: {name: flux, namespace: flux-system}\nspec:\n"
    "  distribution: {version: 2.x, registry: ghcr.io/fluxcd}\n  sync:\n"
    "    {kind: GitRepository, url: 'https://git.example.com/acme/deploy',\n"
    "     ref: refs/heads/main, path: k8s/home}\n",
}


@pytest.mark.parametrize("new", [NEW, INSTANCE])
def test_a_later_sync_has_kept_it_from_building_for_a_week(sample, new):
    project = with_history(sample, WEB | OLD, {1: {}, 2: new, 3: {}, 4: {}, 12: {}})
    assert set(reasons(project)) == {SUPERSEDED}
    project.write(OLD_SYNC, OLD[OLD_SYNC] + "  wait: true\n")
    assert loud(project) == DUPLICATE


def test_what_only_the_old_one_reads_is_lowered(sample):
    old = OLD | {"k8s/more.yaml": flux("gone")}
    project = with_history(sample, WEB | old, {1: NEW, 12: {}})
    assert set(reasons(project)) == {SUPERSEDED}


def test_what_both_read_stays_loud(sample):
    invalid = {"apps/web/map.yaml": CONFIG_MAP.replace("web", "Not_A_Name")}
    assert loud(with_history(sample, invalid | OLD, {1: NEW, 12: {}})) == ["invalid-name"]


@pytest.mark.parametrize(
    ("files", "later"),
    [
        pytest.param(OLD, {10: NEW, 12: {}}, id="a second bootstrap has just broken it"),
        pytest.param(NEW, {1: OLD, 12: {}}, id="the wider one is the later"),
        pytest.param(OLD | NEW, {12: {}}, id="both came at once"),
        pytest.param(
            OLD | {OLD_SYNC: sync("./k8s/flux-system")},
            {1: NEW, 2: OLD, 12: {}},
            id="its path was widened later",
        ),
        pytest.param(
            OLD, {1: NEW, 11: {OLD_SYNC: OLD[OLD_SYNC] + "  wait: true\n"}}, id="it is worked on"
        ),
        pytest.param(
            OLD,
            {1: INSTANCE | {NEW_LIST: CONFIG_MAP.replace("web", "db")}, 11: INSTANCE},
            id="a new clash",
        ),
        pytest.param(OLD, {1: {NEW_LIST: flux("web")}, 12: {}}, id="no other sync"),
    ],
)
def test_a_sync_that_may_run_stays_loud(sample, files, later):
    assert loud(with_history(sample, WEB | files, later)) == DUPLICATE
