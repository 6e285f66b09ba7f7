import pytest

from tests.support.deployment import marked
from tests.support.lowering import CONFIG_MAP, loud
from tests.support.rules.failures import operations


def test_a_patch_that_builds_on_a_failed_one_is_not_blamed(sample):
    later = '- target: {kind: Pod}\n  patch: \'[{"op": "remove", "path": "/spec/hostname"}]\''
    made = sample(operations(("add", "/spec/hostname"), ("remove", "/spec/none"), more=later))
    assert [marked(made, found) for found in made.diagnostics() if found.problems] == ["/spec/none"]


RENAME = (
    "patches:\n- target: {name: web}\n  patch: |\n    - {op: replace, path: /metadata/name, %s\n"
)


def twice(a="", base="", top=""):
    return {
        "kustomization.yaml": f"resources: [a, b]\n{top}",
        "a/kustomization.yaml": f"resources: [../base]\n{a}",
        "b/kustomization.yaml": "resources: [../base]\n",
        "base/kustomization.yaml": f"resources: [map.yaml]\n{base}",
        "base/map.yaml": CONFIG_MAP,
    }


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (RENAME % "value: a", "yaml-syntax"),
        (RENAME % "value: a}\n    - {op: remove, path: /none}", "unresolved-pointer"),
        ("patches: [{path: absent.yaml}]\n", "missing-file"),
        ("components: [absent]\n", "missing-file"),
        ("namePrefx: a-\n", "unknown-key"),
    ],
)
def test_a_duplicate_waits_for_a_step_that_may_have_renamed_it(sample, step, cause):
    assert loud(sample(twice(a=step))) == [cause]


def test_a_duplicate_waits_for_an_earlier_step_of_its_own_kustomization(sample):
    files = twice(a="namespace: a\n", top="namespace: b\npatches: [{path: absent.yaml}]\n")
    assert loud(sample(files)) == ["missing-file"]


@pytest.mark.parametrize(
    "files",
    [
        twice(base="patches: [{path: absent.yaml}]\n"),
        twice(top="patches: [{path: absent.yaml}]\n"),
        twice(a="configMapGenerator: [{name: other, files: [absent.txt]}]\n"),
    ],
)
def test_a_duplicate_that_no_failure_explains(sample, files):
    assert sorted(loud(sample(files))) == ["duplicate-resource", "missing-file"]


@pytest.mark.parametrize(("path", "waits"), [("/metadata/name", True), ("/metadata/uid", False)])
def test_a_patch_of_the_new_name_waits_for_a_failed_rename(sample, path, waits):
    failing = RENAME % "value: a}\n    - {op: remove, path: /none}"
    files = twice(a=failing.replace("replace, path: /metadata/name", f"add, path: {path}")) | {
        "kustomization.yaml": "resources: [a]\npatches: [{path: patch.yaml}]\n",
        "patch.yaml": CONFIG_MAP.replace("web", "a"),
    }
    assert loud(sample(files)) == ["unresolved-pointer"] + ["patch-without-target"] * (not waits)
