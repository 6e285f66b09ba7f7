from pathlib import Path

import pytest

from tests.support.lowering import (
    BROKEN,
    CONFIG_MAP,
    committed,
    fleet,
    flux,
    loud,
    reasons,
    with_history,
)

pytestmark = pytest.mark.usefixtures("git")

WORK = {"apps/web/map.yaml": CONFIG_MAP + "data: {a: b}\n"}
MAIL = "apps/mail/kustomization.yaml"
SYNC = "clusters/lab/flux-system/gotk-sync.yaml"


def cluster(name, *apps):
    sync = flux("flux-system", f"./clusters/{name}").replace("  targetNamespace: shop\n", "")
    return {
        f"clusters/{name}/flux-system/gotk-sync.yaml": sync,
        f"clusters/{name}/apps.yaml": "---\n".join(map(flux, apps)),
    }


def two_clusters(*apps):
    files = {n: text for n, text in fleet("web", "db").items() if n.startswith("apps/")}
    files |= {f"apps/{name}/kustomization.yaml": BROKEN for name in {*apps} - {"web", "db"}}
    return files | cluster("prod", "web") | cluster("lab", *apps)


LAB = two_clusters("db", "mail", "shop")


def test_builds_that_have_long_failed_while_another_cluster_went_on(sample):
    warned = LAB | {"apps/db/map.yaml": CONFIG_MAP.replace("web", "Not_A_Name")}
    project = with_history(
        sample, warned, {100: {}, 200: WORK | {SYNC: LAB[SYNC] + "# A bot's.\n"}}
    )
    signs = "for half a year its builds have failed, and only other clusters were worked on"
    assert reasons(project) == [f"clusters/lab seems abandoned: {signs}"] * 3
    project.write(MAIL, "resources: [other.yaml]\n")
    assert loud(project).count("missing-file") == 2


@pytest.mark.parametrize(
    ("files", "later", "count"),
    [
        pytest.param(LAB, {100: WORK}, 2, id="young"),
        pytest.param(LAB, {10: {}, -900: {}, 20: WORK}, 2, id="a wrong clock"),
        pytest.param(LAB, {10: {}, 900: WORK}, 2, id="HEAD is dated in the future"),
        pytest.param(LAB, {10: {}, 900: WORK, 901: {}}, 2, id="its parent is too"),
        pytest.param(LAB, {100: {}, 200: {}}, 2, id="no other cluster is alive"),
        pytest.param(two_clusters("db", "mail"), {100: {}, 200: WORK}, 1, id="one failure"),
        pytest.param(
            LAB, {100: {}, 200: WORK | {"apps/db/map.yaml": CONFIG_MAP}}, 2, id="worked on"
        ),
        pytest.param(
            LAB | {"apps/mail/absent.yaml": CONFIG_MAP},
            {100: {}, 200: WORK | {"apps/mail/absent.yaml": None}},
            2,
            id="a regression",
        ),
        pytest.param(LAB | cluster("prod", "web", "mail"), {100: {}, 200: WORK}, 1, id="shared"),
    ],
)
def test_a_cluster_that_may_run_stays_loud(sample, files, later, count):
    assert loud(with_history(sample, files, later)) == ["missing-file"] * count


def unborn(*without):
    files = two_clusters("mail") | {"clusters/lab/flux-system/.gitkeep": ""}
    return {name: text for name, text in files.items() if name not in (SYNC, *without)}


BLANK = "# flux bootstrap will write this.\n"


@pytest.mark.parametrize("sync", [{}, {SYNC: BLANK}])
def test_a_cluster_that_was_never_bootstrapped(sample, sync):
    project = committed(sample, unborn() | sync)
    assert reasons(project) == ["Flux was never bootstrapped into clusters/lab/flux-system"]
    project.write(MAIL, "resources: [other.yaml]\n")
    assert loud(project) == ["missing-file"]


@pytest.mark.parametrize(
    "files",
    [
        unborn("clusters/lab/flux-system/.gitkeep"),
        unborn(SYNC.replace("lab", "prod")),
        unborn() | {SYNC: BLANK, SYNC.replace("lab", "prod"): BLANK},
        unborn() | {"clusters/lab/sync.yaml": LAB[SYNC]},
    ],
)
def test_a_cluster_that_may_be_synced_otherwise_stays_loud(sample, files):
    assert loud(committed(sample, files)) == ["missing-file"]


PROD = {name: text for name, text in two_clusters().items() if "/lab/" not in name}
SCAFFOLD = PROD | cluster("lab", "mail", "shop")
RENAMED = {f"apps/{name}/map.yaml": CONFIG_MAP for name in ("mail", "shop")}
EDITED = {"clusters/lab/apps.yaml": SCAFFOLD["clusters/lab/apps.yaml"] + "# Soon.\n"}


def test_a_cluster_that_has_long_had_none_of_its_paths(sample):
    project = with_history(sample, SCAFFOLD, {100: {}, 200: EDITED})
    reason = "no path that is declared with it exists, or did half a year ago"
    assert reasons(project) == [reason] * 2


@pytest.mark.parametrize(
    ("files", "later"),
    [
        pytest.param(SCAFFOLD | RENAMED, dict.fromkeys(RENAMED), id="a regression"),
        pytest.param(PROD, SCAFFOLD, id="a new cluster"),
        pytest.param(PROD | cluster("lab", "mail", "shop", "db"), {}, id="one path works"),
        pytest.param(cluster("lab", "mail", "shop"), EDITED, id="the only cluster"),
    ],
)
def test_missing_paths_of_a_cluster_that_may_run(sample, files, later):
    project = with_history(sample, files, {100: {}, 200: later})
    for name in (name for name, text in later.items() if text is None):
        Path(project.root, name).parent.rmdir()
    assert loud(project) == ["missing-source-path"] * 2


def test_the_first_stands_for_a_list_whose_namesakes_work(sample):
    files = two_clusters("web", "db") | cluster("prod", "web", "db")
    files["clusters/lab/apps.yaml"] = files["clusters/lab/apps.yaml"].replace("/apps/", "/before/")
    assert loud(committed(sample, files)) == ["missing-source-path"]
