"""A worker changes what `check` costs, and nothing that it says."""

import os
import signal
import sys

import pytest

from kustomize_engine.analysis.validation import builds
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.rules.api_server import unknown_field
from kustomize_engine.rules.framework import report, second_core
from kustomize_engine.rules.framework.registry import all_rules
from kustomize_ls.cli.formats import FORMATS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

OBJECTS = {
    "invalid": "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: [hunter2], typ: b}",
    "schemaless": "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}",
    "valid": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
}
PROJECT = {f"{name}/a.yaml": text for name, text in OBJECTS.items()} | {
    f"{name}/kustomization.yaml": "resources: [a.yaml]\ncommonLabels: {a: b}\n" for name in OBJECTS
}


@pytest.fixture
def both(check, sample, monkeypatch):
    """What `check` gives without a worker and with one, and the roots that it then validates."""
    monkeypatch.setattr(second_core, "_WORTH_A_FORK", 0)
    validated = set()

    def build_of(workspace, entry_point, real=builds.build_of):
        validated.add(os.path.basename(entry_point.directory))
        return real(workspace, entry_point)

    def run(files, *words):
        project = sample(files)
        monkeypatch.setattr(second_core, "can_fork", lambda: False)
        alone = check(project, *words)
        validated.clear()
        monkeypatch.setattr(second_core, "can_fork", lambda: True)
        return alone, check(project, *words), validated

    monkeypatch.setattr(builds, "build_of", build_of)
    return run


@pytest.mark.parametrize("name", FORMATS)
def test_only_what_is_invalid_is_validated_again(both, name):
    alone, helped, validated = both(PROJECT, "--verbose", "--format", name)
    assert helped == alone
    assert validated == {"invalid"}
    said = "".join(helped[1])
    assert "unknown-field" in said
    assert "1 object without a schema" in said
    assert "hunter2" not in said


def test_no_other_check_asks_for_the_validation(sample, monkeypatch):
    """It would be made on both cores."""
    asked = []
    monkeypatch.setattr(builds, "build_of", lambda *_: asked.append(1))
    for rule in (rule for rule in all_rules().values() if rule.build_checks):
        project = sample(rule.broken, options=rule.options)
        for entry_point in entry_points(project.workspace, project.project):
            report.other_answers(project.workspace, project.project, entry_point)
        assert not asked, rule.code


def test_the_work_of_a_killed_worker_is_done_again(both, monkeypatch):
    def unvalidated(workspace, project, entry_point, real=second_core.unvalidated):
        if entry_point.directory.endswith("valid"):
            os.kill(os.getpid(), signal.SIGKILL)
        return real(workspace, project, entry_point)

    unvalidated.__wrapped__ = second_core.unvalidated.__wrapped__
    monkeypatch.setattr(second_core, "unvalidated", unvalidated)
    alone, helped, validated = both(PROJECT)
    assert helped == alone
    assert validated == {"invalid", "valid"}


@pytest.mark.logs_faults
def test_a_rule_that_crashes_in_the_worker_is_told(both, monkeypatch, request):
    monkeypatch.setattr(unknown_field.RULE, "validation_checks", [lambda _: 1 / 0])
    report._checks.cache_clear()
    request.addfinalizer(report._checks.cache_clear)
    alone, helped, _ = both(PROJECT)
    assert helped == alone
    assert helped[0] == 2
    assert "The rule unknown-field crashed" in helped[1].out


def test_a_small_project_is_not_worth_a_fork(check, monkeypatch):
    monkeypatch.setattr(second_core, "can_fork", lambda: True)
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    assert check(PROJECT)[0] == 1
