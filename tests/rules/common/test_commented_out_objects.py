"""A committed target may wait for an object whose entry is commented out."""

import pytest

from tests.project.projects import flux
from tests.support.deployment import COMPONENT
from tests.support.lowering import committed, loud, reasons

pytestmark = pytest.mark.usefixtures("git")

LOUD = ["unmatched-patch-target"]
BOX = "apiVersion: example.com/v1\nkind: Mailbox\nmetadata: {name: %s}\n"
PATCH = "patches: [{target: {%s}, patch: '- {op: add, path: /a, value: b}'}]\n"
TARGET = "kind: Mailbox, name: s.*"


def parked(entry, target=TARGET):
    return {
        "prod/kustomization.yaml": "resources: [../base]\n" + PATCH % target,
        "base/kustomization.yaml": f"resources:\n- own.yaml\n# - {entry}\n",
        "base/own.yaml": BOX % "postmaster",
        "base/box.yaml": BOX % "sales",
        "base/ks.yaml": flux("mail", "./mail"),
        "mail/kustomization.yaml": "resources: [inner]\n",
        "mail/inner/kustomization.yaml": "resources: [box.yaml]\n",
        "mail/inner/box.yaml": BOX % "sales",
    }


@pytest.mark.parametrize(
    ("entry", "shown"),
    [("box.yaml", "base/box.yaml"), ("../mail", "mail"), ("ks.yaml", "base/ks.yaml")],
)
def test_an_entry_of_a_base_holds_the_object(sample, entry, shown):
    assert loud(sample(parked(entry))) == LOUD
    made = committed(sample, parked(entry))
    assert reasons(made) == [f"it may be for {shown}, which is commented out"]


@pytest.mark.parametrize(
    ("entry", "target"),
    [
        ("gone.yaml", TARGET),
        ("box.yaml", "kind: Mailbox, name: box"),
        ("box.yaml", "kind: Mailbox, labelSelector: a=b"),
        ("own.yaml", "kind: Mailbox, name: postmaster, namespace: other"),
    ],
)
def test_an_entry_that_would_not_help(sample, entry, target):
    assert loud(committed(sample, parked(entry, target))) == LOUD


def test_it_gets_loud_when_the_object_goes(sample):
    made = committed(sample, parked("box.yaml"))
    assert loud(made) == []
    made.workspace.set_buffer(made.path("base/box.yaml"), BOX % "orders")
    assert loud(made) == LOUD


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("resources:\n- own.yaml\n# mail:\n# - box.yaml\n", []),
        ("resources: [own.yaml]\nnamespace: a\n# components:\n# - ../mail\n", []),
        ("resources: [own.yaml]\npatchesStrategicMerge:\n# - box.yaml\n", LOUD),
        ("resources: [own.yaml]\n# patchesStrategicMerge:\n# - box.yaml\n", LOUD),
        ("# Has:\n# - box.yaml\nresources: [own.yaml]\n", LOUD),
    ],
)
def test_only_a_list_of_objects_counts(sample, text, codes):
    assert loud(committed(sample, parked("box.yaml") | {"base/kustomization.yaml": text})) == codes


def test_an_object_that_was_just_renamed_beside_its_parked_copy(sample):
    others = "---\n".join(BOX % name for name in ("postmaster", "abuse", "%s"))
    made = committed(sample, parked("box.yaml") | {"base/own.yaml": others % "sales"})
    made.workspace.set_buffer(made.path("base/own.yaml"), others % "orders")
    assert loud(made) == LOUD


def test_a_component_sees_the_entries_of_its_parent(sample):
    files = parked("box.yaml") | {
        "prod/kustomization.yaml": "resources: [../base]\ncomponents: [../part]\n",
        "part/kustomization.yaml": COMPONENT + PATCH % TARGET,
    }
    made = committed(sample, files)
    assert reasons(made) == ["it may be for base/box.yaml, which is commented out"]
