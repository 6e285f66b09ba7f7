import pytest

from tests.support.lowering import BROKEN, application, committed, fleet, flux

pytestmark = pytest.mark.usefixtures("git")

NAMES = "web", "db", "mail"
APPS = fleet(*NAMES) | {"apps/db/kustomization.yaml": BROKEN, "old/kustomization.yaml": BROKEN}
LIST = "resources: [web.yaml, db.yaml, mail.yaml]\n"
FLUX = APPS | {f"lists/all/{name}.yaml": flux(name) for name in NAMES}
FLUX |= {
    "cluster/sync.yaml": flux("flux-system", "./cluster"),
    "cluster/apps.yaml": flux("all", "./lists/all") + "---\n" + flux("first", "./apps/web"),
    "lists/all/kustomization.yaml": LIST,
}
ARGO = APPS | {f"lists/{name}.yaml": application(name, f"apps/{name}") for name in NAMES}
ARGO |= {"cluster/apps.yaml": application("root", "lists"), "lists/kustomization.yaml": LIST}


def loud_folders(project):
    paths = (found.location.path for found in project.diagnostics() if found.is_loud)
    return {path.replace("\\", "/").split("/")[-2] for path in paths}


@pytest.mark.parametrize(
    ("files", "path", "old", "new"),
    [
        (FLUX, "cluster/apps.yaml", "lists/all", "lists/lal"),
        (FLUX, "cluster/apps.yaml", "lists/all", "lsits/all"),
        (FLUX, "lists/all/kustomization.yaml", "]", ""),
        (FLUX, "lists/all/kustomization.yaml", "resources", "resourcse"),
        (FLUX, "lists/all/kustomization.yaml", "db.yaml", "database.yaml"),
        (ARGO, "lists/kustomization.yaml", "db.yaml", "database.yaml"),
    ],
)
def test_a_mistake_on_the_way_hides_no_other(sample, files, path, old, new):
    project = committed(sample, files | {path: files[path].replace(old, new)})
    assert loud_folders(project) == {"db", path.split("/")[-2]}


@pytest.mark.parametrize("entries", ["web.yaml", "web.yaml, 'https://example.com/a.yaml'"])
def test_a_sound_list_leaves_the_rest_unused(sample, entries):
    files = FLUX | {"lists/all/kustomization.yaml": f"resources: [{entries}]\n"}
    assert "db" not in loud_folders(committed(sample, files))
