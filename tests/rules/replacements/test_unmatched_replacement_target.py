import posixpath

import pytest

from tests.project.projects import config, flux
from tests.support.deployment import marks, mended, message, overlay, project
from tests.support.lowering import committed
from tests.support.rules.pitfalls import only

SELECT = "unmatched-replacement-target"


def copied_to(select):
    target = f"{{select: {{{select}}}, fieldPaths: [metadata.labels.tier]}}"
    return f"replacements:\n  - {{sourceValue: back, targets: [{target}]}}\n"


def test_a_replacement_knows_no_default_namespace(sample):
    made = sample(project(copied_to("name: web, namespace: default")))
    assert marks(made, SELECT) == ["warning: default"]
    assert "{name: web}" in mended(made, SELECT, "kustomization.yaml")


def test_a_replacement_in_a_base_does_not_reach_the_overlay(sample):
    made = sample(overlay(copied_to("name: extra"), "configMapGenerator: [{name: extra}]\n"))
    assert "added only afterwards" in message(made, SELECT)


def test_a_replacement_knows_every_recorded_name(sample):
    files = project("namePrefix: a-\nnameSuffix: -b\n" + copied_to("name: a-web"))
    assert marks(sample(files), SELECT) == []


def test_a_later_object_may_not_be_the_one_that_is_meant(sample):
    base = "configMapGenerator: [{name: own}]\n" + copied_to("kind: ConfigMap, name: extra")
    made = sample(overlay(base, "configMapGenerator: [{name: extra}]\n"))
    assert "or correct the name if it is for ConfigMap/own" in message(made, SELECT)


@pytest.mark.parametrize("name", ["web", "${APP}"])
def test_flux_fills_in_a_target_too_late(sample, name):
    made = sample({
        "cluster/web.yaml": flux("web", "./web", "postBuild: {substitute: {APP: web}}"),
        "web/kustomization.yaml": "resources: [c.yaml]\n" + copied_to("name: '${APP}'"),
        "web/c.yaml": config(f"'{name}'", "{a: b}", "shop"),
    })  # fmt: skip
    assert "Flux fills in '${APP}' only after the build" in message(made, SELECT)


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("file", "level"), [("copy.yaml", "warning"), ("../copy.yaml", "info")])
def test_only_a_shared_replacement_may_be_for_other_builds(sample, file, level):
    target = "{select: {kind: Job, name: mail}, fieldPaths: [metadata.labels.tier]}"
    files = {
        "cluster/web.yaml": flux("web", "./web"),
        "web/kustomization.yaml": f"resources: [c.yaml]\nreplacements: [{{path: {file}}}]\n",
        "web/c.yaml": config("c", "{a: b}", "shop"),
        posixpath.normpath(f"web/{file}"): f"sourceValue: back\ntargets: [{target}]\n",
    }
    assert marks(committed(sample, files), SELECT) == [f"{level}: mail"]


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize("select", ["name: '${APP}'", "kind: ConfigMap, group: apps"])
@pytest.mark.parametrize(
    ("source", "level"),
    [
        ("sourceValue: 'n${SIZE:=2}'", "info"),
        ("source: {kind: ConfigMap, fieldPath: data.same}", "info"),
        ("source: {kind: ConfigMap, fieldPath: data.other}", "warning"),
    ],
)
def test_the_object_may_have_the_value_already(sample, select, source, level):
    target = f"{{select: {{{select}}}, fieldPaths: [data.size]}}"
    steps = f"replacements: [{{{source}, targets: [{target}]}}]\n"
    data = "{size: 'n${SIZE:=2}', same: 'n${SIZE:=2}', other: n3}"
    files = {
        "cluster/web.yaml": flux("web", "./web", "postBuild: {substitute: {APP: web}}"),
        "web/kustomization.yaml": "resources: [c.yaml]\n" + steps,
        "web/c.yaml": config("'${APP}'", data, "shop"),
    }
    assert only(sample(files), SELECT).is_loud
    assert only(committed(sample, files), SELECT).severity.value == level
