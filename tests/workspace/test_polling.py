"""A repeated poll sees every change, and reads nothing that has none."""

import os
import shutil

import pytest

from kustomize_engine.workspace import polling
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.polling import Poller

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\n"
FILES = {
    "a/kustomization.yaml": "resources: [c.yaml, later.yaml, link.yaml, ../new/deep]\n",
    "a/c.yaml": CONFIG_MAP % "c",
    "a/store/other.txt": "",
    "b/kustomization.yaml": "resources: [absent.yaml]\n",
}


@pytest.fixture
def settled(sample):
    made = sample(FILES)
    os.symlink("store/target.yaml", made.path("a/link.yaml"))
    for folder in ("", "a", "a/store", "b"):  # So that a change within this tick shows.
        os.utime(made.path(folder), (0, 0))
    made.diagnostics()
    poller = Poller(made.workspace)
    for _ in range(2):
        list(poller.poll())
    return made, poller


def write(made, name, text):
    os.makedirs(os.path.dirname(made.path(name)), exist_ok=True)
    with open(made.path(name), "w") as file:
        file.write(text)


def findings(made):
    return [(one.location, one.message) for one in made.diagnostics()]


@pytest.mark.parametrize(
    "change",
    [
        lambda made: write(made, "a/c.yaml", "a: ["),
        lambda made: write(made, "a/later.yaml", CONFIG_MAP % "later"),
        lambda made: write(made, "a/store/target.yaml", CONFIG_MAP % "target"),
        lambda made: write(made, "new/deep/kustomization.yaml", "nope: 1\n"),
        lambda made: os.remove(made.path("a/c.yaml")),
        lambda made: shutil.rmtree(made.path("b")),
    ],
    ids=["edit", "new file", "target of a link", "new directory", "deletion", "deleted directory"],
)
def test_it_sees(settled, change):
    made, poller = settled
    before = findings(made)
    change(made)
    assert True in list(poller.poll())
    after, made.workspace = findings(made), Workspace()
    assert before != after == findings(made)


def test_without_a_change_it_lists_no_directory(settled, monkeypatch):
    made, poller = settled
    listed, scan = [], made.workspace.scan
    monkeypatch.setattr(made.workspace, "scan", lambda path: listed.append(path) or scan(path))
    assert not any(poller.poll())
    assert not any(map(os.path.isdir, listed))
    assert not any(made.workspace.poll())
    assert made.path("a") in listed


def test_it_sees_a_new_file_where_directories_keep_no_time(settled, monkeypatch):
    made, poller = settled
    real = made.workspace.version_of
    times = {path: real(path) for path, _, _ in os.walk(made.root)}
    monkeypatch.setattr(made.workspace, "version_of", lambda path: times.get(path) or real(path))
    write(made, "a/later.yaml", CONFIG_MAP % "later")
    assert not any(poller.poll())
    assert any(True in list(poller.poll()) for _ in range(polling._FULL_EVERY))


@pytest.mark.parametrize(("old", "new"), [("base", "other"), ("other", "base")])
def test_one_event_for_a_directory_covers_what_is_in_it(sample, old, new):
    files = {
        f"{old}/deep/kustomization.yaml": "resources: [c.yaml]\n",
        f"{old}/deep/c.yaml": "a: [",
    }
    made = sample({"app/kustomization.yaml": "resources: [../base/deep]\n", **files})
    before = findings(made)
    os.rename(made.path(old), made.path(new))
    made.workspace.refresh_trees([made.path(old), made.path(new)])
    after, made.workspace = findings(made), Workspace()
    assert before != after == findings(made)
