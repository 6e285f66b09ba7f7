import pytest

from tests.support.lowering import CONFIG_MAP, application, committed, flux, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

HEADER = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
FOR_LATER = HEADER + "# Add silences here as needed.\n"
FILE = "apps/web/kustomization.yaml"
FLUX = {"cluster/web.yaml": flux("web")}
ARGO = {"argo/web.yaml": application("web", "apps/web")}


@pytest.mark.parametrize(
    "files",
    [
        FLUX | {FILE: FOR_LATER},
        FLUX | {FILE: HEADER},
        ARGO | {FILE: ""},
        ARGO | {FILE: FOR_LATER, "apps/web/values.yaml": "a: b\n"},
        ARGO | {FILE: "# resources:\n#   - ./map.yaml\n", "apps/web/map.yaml": CONFIG_MAP},
    ],
)
def test_empty_on_purpose(sample, files):
    assert reasons(committed(sample, files)) == ["no manifest beside it is forgotten"]


@pytest.mark.parametrize(
    "files",
    [
        {FILE: HEADER, "apps/web/map.yaml": CONFIG_MAP},
        {FILE: FOR_LATER, "apps/web/map.yaml": CONFIG_MAP},
        {FILE: FOR_LATER, "apps/web/more/map.yaml": CONFIG_MAP},
        {FILE: "resources: [../base]\n", "apps/base/kustomization.yaml": FOR_LATER},
    ],
)
def test_empty_by_mistake(sample, files):
    assert loud(committed(sample, ARGO | files)) == ["invalid-kustomization"]


def test_one_that_was_just_emptied(sample):
    made = committed(sample, FLUX | {FILE: FOR_LATER + "resources: []\n"})
    made.write(FILE, FOR_LATER)
    assert loud(made) == ["invalid-kustomization"]


def test_one_without_git(sample):
    assert loud(sample(ARGO | {FILE: ""})) == ["invalid-kustomization"]


def test_an_empty_kustomization_in_a_bootstrap_folder_sets_nothing_up(sample):
    files = {"bootstrap/nodes/kustomization.yaml": "", "bootstrap/nodes/patches/a.yaml": "a: b\n"}
    assert reasons(committed(sample, files)) == ["nothing includes it"]
