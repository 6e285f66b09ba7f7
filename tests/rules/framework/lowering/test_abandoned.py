import pytest

from tests.support.lowering import BROKEN, committed, fleet, flux, loud, reasons

pytestmark = pytest.mark.usefixtures("git")


def cluster(name, minor, *apps):
    controller = f"""\
apiVersion: v1
kind: ConfigMap
metadata: {{name: flux, namespace: flux-system}}
data: {{image: 'ghcr.io/fluxcd/kustomize-controller:v1.{minor}.0'}}
"""
    return {
        f"clusters/{name}/sync.yaml": flux("flux-system", f"./clusters/{name}"),
        f"clusters/{name}/flux.yaml": controller,
        f"clusters/{name}/apps.yaml": "---\n".join(map(flux, apps)),
    }


def two_clusters(minor, *apps):
    files = {n: text for n, text in fleet("web", "db").items() if n.startswith("apps/")}
    files |= {f"apps/{name}/kustomization.yaml": BROKEN for name in {*apps} - {"web", "db"}}
    return files | cluster("prod", 6, "web") | cluster("lab", minor, *apps)


def test_an_older_flux_that_mostly_fails(sample):
    project = committed(sample, two_clusters(3, "web", "mail", "shop"))
    signs = "it has an older Flux than another cluster, and fails most of its builds"
    assert reasons(project) == [f"clusters/lab seems abandoned: {signs}"] * 2
    project.write("apps/mail/kustomization.yaml", "resources: [other.yaml]\n")
    assert loud(project) == ["missing-file"]


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (two_clusters(6, "mail", "shop"), 2),
        (two_clusters(3, "web", "db", "mail", "shop"), 2),
        (two_clusters(3, "mail"), 1),
        (two_clusters(3, "mail", "shop") | cluster("prod", 6, "web", "mail"), 1),
    ],
)
def test_a_cluster_that_may_run_stays_loud(sample, files, count):
    assert loud(committed(sample, files)) == ["missing-file"] * count
