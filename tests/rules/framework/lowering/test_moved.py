import pytest

from tests.support.lowering import BROKEN, committed, flux, loud, rooted

pytestmark = pytest.mark.usefixtures("git")

FLEET = rooted("web", "db") | {"apps/db/kustomization.yaml": BROKEN}
SOURCE = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1h, url: 'https://git.example.com/acme/deploy'}
"""
FLEET["cluster/source.yaml"] = SOURCE
MOVED = {f"first/{n}": text.replace("  targetNamespace: shop\n", "") for n, text in FLEET.items()}
MOVED[".git/config"] = '[remote "origin"]\n\turl = https://git.example.com/acme/deploy\n'


def test_the_sync_stands_for_a_tree_that_was_moved(sample):
    found = [each for each in committed(sample, MOVED).diagnostics() if each.is_loud]
    assert [each.code for each in found] == ["missing-source-path"]
    assert "'cluster'" in found[0].message or "'./cluster'" in found[0].message


def test_all_is_loud_until_it_is_committed(sample):
    assert sorted(loud(sample(MOVED))) == ["missing-file", *["missing-source-path"] * 3]


def test_an_edit_in_it_is_loud(sample):
    project = committed(sample, MOVED)
    project.write("first/apps/db/kustomization.yaml", "resources: [other.yaml]\n")
    assert "missing-file" in loud(project)


@pytest.mark.parametrize(
    "sign",
    [
        {"first/cluster/db.yaml": flux("data", "./first/apps/db")},
        {"ks/db.yaml": flux("data", "./first/apps/db"), "up.sh": "kubectl apply -f ks/db.yaml\n"},
        {"up.sh": "kubectl apply -k first/apps/db\n"},
    ],
)
def test_what_is_built_in_its_new_place_stays_loud(sample, sign):
    assert "missing-file" in loud(committed(sample, MOVED | sign))
