import pytest

from tests.support.lowering import CONFIG_MAP, application, committed, loud, reasons
from tests.support.repositories import run_git

pytestmark = pytest.mark.usefixtures("git")

FILES = {
    "argo/apps.yaml": application("web", "web") + "---\n" + application("db", "db"),
    "db/kustomization.yaml": "resources: []\n",
    "web/kustomization.yaml": "resources: [map.yaml]\n",
    "web/map.yaml": CONFIG_MAP + 'data: {host: "x.x.x.x\n',
}
MARKED = FILES | {"web/map.yaml": CONFIG_MAP + "data: {host: ***REMOVED***}\n"}
SCRUB = "git filter-repo --replace-text words.txt\n"
MIRRORED = FILES | {"ci/mirror.sh": SCRUB + "git push -f mirror\n"}


def cloned(sample, files, name):
    project = committed(sample, files)
    if name:
        run_git(project.root, "remote", "add", "origin", f"https://example.com/acme/{name}")
    return project


@pytest.mark.parametrize(("files", "sign"), [(MARKED, "web/map.yaml"), (MIRRORED, "ci/mirror.sh")])
def test_a_scrubbed_copy(sample, files, sign):
    project = cloned(sample, files, "public")
    reason = f"another repository is deployed, and {sign} shows that this copy is scrubbed"
    assert reasons(project) == [reason]
    project.write("web/map.yaml", files["web/map.yaml"] + "# Edited.\n")
    assert loud(project) == ["yaml-syntax"]


@pytest.mark.parametrize(
    ("files", "remote"),
    [
        pytest.param(MIRRORED, "deploy", id="the original"),
        pytest.param(MARKED, "deploy", id="scrubbed in place"),
        pytest.param(MARKED, None, id="no remote"),
        pytest.param(FILES, "public", id="a faithful copy"),
        pytest.param(FILES | {"ci/clean.sh": SCRUB}, "public", id="never pushed"),
    ],
)
def test_text_that_may_be_deployed_stays_loud(sample, files, remote):
    assert loud(cloned(sample, files, remote)) == ["yaml-syntax"]


@pytest.mark.parametrize("text", ["***REMOVED***\n***REMOVED***", MARKED["web/map.yaml"]])
def test_the_mark_itself_where_only_kustomize_builds_it(sample, text):
    files = {"kustomization.yaml": "resources: [map.yaml]\n", "map.yaml": text}
    project = committed(sample, files)
    assert reasons(project) == ["a scrubber of git's history has replaced this text"]
    project.write("map.yaml", text + "\n# Edited.\n")
    assert loud(project) == ["yaml-syntax"]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("binaryData: {key: '***REMOVED***'}\n", []),
        ("data: {host: '***REMOVED***'}\nsettings: {a: b}\n", ["unknown-field"]),
        ("password: '***REMOVED***'\n", ["unknown-field"]),
        ("immutable: always # ***REMOVED***\n", ["wrong-type"]),
    ],
)
def test_only_a_finding_about_the_mark_is_lowered(sample, text, codes):
    files = {"kustomization.yaml": "resources: [map.yaml]\n", "map.yaml": CONFIG_MAP + text}
    assert loud(committed(sample, files)) == codes
