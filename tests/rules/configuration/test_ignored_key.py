# ruff: noqa: E501 - a case to a line keeps the table readable

import pytest

from kustomize_engine.rules.common.failure_examples import with_pod
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_engine.rules.framework.rule import Severity
from tests.support.deployment import mended, project
from tests.support.lowering import committed
from tests.support.rules.failures import (
    GENERATOR,
    Case,
    built_after_fix,
    each,
    each_fix,
    the_finding,
)
from tests.support.rules.pitfalls import only
from tests.support.rules.templated_pod import with_templated_pod

LET_THROUGH = [
    Case("ignored-key", all_rules()["ignored-key"].broken.replace("[spec.containers.0.image]", "spec.containers.0.image"), "fieldPath", "'fieldPaths'", "image: web-2"),
    Case("ignored-key", with_pod("generators: [g.yaml]", GENERATOR.replace("literals", "literal")), "literal", "'literals'", "A: b"),
]  # fmt: skip


@each(LET_THROUGH)
def test_what_kustomize_lets_through_is_a_warning(sample, case):
    found = the_finding(sample(case.project), case)
    assert (found.severity, found.problems) == (Severity.WARNING, {})


@each_fix(LET_THROUGH)
def test_the_fix_builds_what_was_meant(sample, kustomize, case, line_end):
    assert case.mended in built_after_fix(sample, kustomize, case, line_end)


def test_a_misspelt_value_in_a_json_patch(sample):
    text = """patches:
  - target: {kind: Pod}
    patch: |
      - {op: add, path: /spec/hostname, values: shop}
#                                       ^^^^^^ ignored-key writes null"""
    assert "hostname: shop" in sample(with_templated_pod(text)).check().fix("ignored-key").output()


def labelling_pods(key):
    config = f"""
=== labels.yaml
apiVersion: builtin
kind: LabelTransformer
metadata: {{name: labels}}
labels: {{team: shop}}
fieldSpecs: [{{kind: Pod, {key}, path: metadata/labels, create: true}}]
"""
    return with_pod("transformers: [labels.yaml]", config)


@pytest.mark.parametrize(("name", "severity"), [("web", "info"), ("other", "warning")])
def test_a_name_in_a_field_spec(sample, name, severity):
    made = sample(labelling_pods(f"name: {name}"))
    assert only(made, "ignored-key").severity.value == severity


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("name", "severity"), [("web", "info"), ("other", "warning")])
def test_a_committed_selector_in_a_field_spec(sample, name, severity):
    files = labelling_pods(f"selector: {{names: [{name}]}}")
    assert only(sample(files), "ignored-key").severity is Severity.WARNING
    assert only(committed(sample, files), "ignored-key").severity.value == severity


COPY = "sourceValue: back\ntargets:\n  - fieldPaths: [metadata.labels.tier]\n    select:%s\n"
SELECTORS = [
    ("replacements: [{path: it.yaml}]", COPY % " {kind: Deployment, apiVersion: VERSION}"),
    ("replacements: [{path: it.yaml}]", COPY % "\n      apiVersion: VERSION\n      name: web"),
    (
        "replacements: [{path: it.yaml}]",
        "source: {apiVersion: VERSION, kind: Deployment}\n"
        "targets: [{select: {name: web}, fieldPaths: [metadata.labels.tier]}]\n",
    ),
    (
        "transformers: [it.yaml]",
        "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: it}\n"
        "target: {apiVersion: VERSION, kind: Deployment}\n"
        'patch: \'[{"op": "add", "path": "/spec/paused", "value": true}]\'\n',
    ),
]


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize(("steps", "text"), SELECTORS)
@pytest.mark.parametrize(("version", "level"), [("apps/v1", "info"), ("apps/v2", "warning")])
def test_an_api_version_that_all_selected_objects_have(sample, steps, text, version, level):
    files = project(steps, it_yaml=text.replace("VERSION", version))
    assert only(sample(files), "ignored-key").severity is Severity.WARNING
    assert only(committed(sample, files), "ignored-key").severity.value == level


@pytest.mark.parametrize(("steps", "text"), SELECTORS)
def test_an_api_version_is_split_into_group_and_version(sample, steps, text):
    made = sample(project(steps, it_yaml=text.replace("VERSION", "apps/v1")))
    before = made.output()
    after = mended(made, "ignored-key", "it.yaml")
    assert "group: apps" in after and "version: v1" in after
    assert made.output() == before
