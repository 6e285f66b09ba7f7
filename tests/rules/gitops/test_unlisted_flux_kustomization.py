import subprocess

import pytest

from tests.project.projects import config, flux
from tests.support.deployment import marks, mended
from tests.support.repositories import commit_in_process

CODE = "unlisted-flux-kustomization"
PARENT = "apps/kustomization.yaml"
LISTING = "resources:\n  - ./old/ks.yaml\n"


def app(name, spec=""):
    return {
        f"apps/{name}/ks.yaml": flux(name, f"./apps/{name}/app", spec),
        f"apps/{name}/app/c.yaml": config(name, namespace="shop"),
    }


FILES = {PARENT: LISTING} | app("old") | app("new")


def test_a_file_is_listed_in_the_parents_style(sample):
    made = sample(FILES | {"cluster/apps.yaml": flux("apps", "./apps")})
    assert marks(made, CODE) == ["warning: new"]
    assert mended(made, CODE, PARENT) == LISTING + "  - ./new/ks.yaml\n"


def test_a_directory_with_its_own_kustomization(sample):
    own = {f"apps/{name}/kustomization.yaml": "resources: [ks.yaml]" for name in ("old", "new")}
    made = sample(FILES | own | {PARENT: "resources: [old]\n"})
    assert marks(made, CODE) == ["warning: new"]
    assert mended(made, CODE, PARENT) == "resources: [old, new]\n"


@pytest.mark.parametrize(
    "files",
    [
        {PARENT: LISTING + "  # - ./new/ks.yaml\n"},
        {PARENT: LISTING + "  # new waits for its database\n"},
        {PARENT: "resources: []"},
        app("new", "suspend: true"),
        app("third"),
        {"other/kustomization.yaml": "resources: [../apps/new/ks.yaml]"},
        {"cluster/new.yaml": flux("direct", "./apps/new")},
    ],
)
def test_parked_picked_from_many_or_deployed_otherwise(sample, files):
    assert marks(sample(FILES | files), CODE) == []


def test_a_comment_about_a_longer_name_parks_nothing(sample):
    made = sample(FILES | {PARENT: LISTING + "  # - ./new-relic/ks.yaml\n"})
    assert marks(made, CODE) == ["warning: new"]


def test_git_tells_a_slip_from_an_entry_that_was_taken_out(sample, git):
    made = sample({PARENT: LISTING} | app("old"))

    def severities(files=(), *, commits=False):
        for name in files:
            made.write(name, files[name])
        if commits:
            identity = ("-c", "user.name=a", "-c", "user.email=a@example.com")
            for arguments in (("init",), ("add", "."), (*identity, "commit", "-m", "Files")):
                subprocess.run([git, *arguments], cwd=made.root, check=True, capture_output=True)
            list(made.workspace.poll())
        return [mark.partition(":")[0] for mark in marks(made, CODE)]

    assert severities(commits=True) == []
    assert severities(app("new")) == severities(commits=True) == ["warning"]
    assert severities({PARENT: LISTING + "  - ./new/ks.yaml\n"}, commits=True) == []
    assert severities({PARENT: LISTING}) == ["warning"]
    assert severities(commits=True) == ["info"]


def test_age_alone_excuses_nothing_but_a_revised_parent_does(sample):
    made = sample(FILES)
    for count in range(3):
        made.write("notes.txt", str(count))
        commit_in_process(made.root)
    assert marks(made, CODE) == ["warning: new"]
    made.write(PARENT, LISTING + "namespace: flux-system\n")
    commit_in_process(made.root)
    list(made.workspace.poll())
    assert marks(made, CODE) == ["info: new"]


def test_the_one_that_applies_the_parent_needs_no_entry(sample):
    made = sample({PARENT: LISTING, "apps/sync/ks.yaml": flux("sync", "./apps")} | app("old"))
    assert marks(made, CODE) == []
