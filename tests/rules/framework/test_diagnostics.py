import pytest

from kustomize_engine.rules.configuration.deprecated_field import RULE
from kustomize_engine.rules.framework.report import _checks
from kustomize_engine.workspace import kustomization


def test_ignored_folders_are_not_walked(sample):
    broken = "resources: [absent.yaml]\n"
    names = ("build/a", "node_modules/b", "apps/tmp", "apps/keep/tmp")
    files = {f"{name}/kustomization.yaml": broken for name in names}
    project = sample({**files, ".gitignore": "build/\ntmp\n", "apps/keep/.gitignore": "!tmp\n"})
    assert [d.location.path for d in project.diagnostics()] == [
        project.path("apps/keep/tmp/kustomization.yaml")
    ]


@pytest.mark.logs_faults
def test_a_fault_in_one_rule_costs_only_that_rule(sample, monkeypatch, caplog):
    monkeypatch.setattr(RULE, "kustomization_checks", [lambda *_: 1 / 0])
    _checks.cache_clear()
    try:
        found = sample({"kustomization.yaml": "bases: [absent.yaml]\n"}).diagnostics()
    finally:
        _checks.cache_clear()
    assert [d.code for d in found] == ["missing-file"]
    assert "The rule deprecated-field failed" in caplog.text


@pytest.mark.logs_faults
def test_a_build_that_crashed_is_tried_again_after_an_edit(sample, monkeypatch):
    def decode(path, document, known, real=kustomization._decode):
        assert "crash" not in document.source.text or "base" not in path
        return real(path, document, known)

    monkeypatch.setattr(kustomization, "_decode", decode)
    project = sample(
        {"kustomization.yaml": "resources: [base]\n", "base/kustomization.yaml": "# crash\n{}\n"}
    )
    assert [problem.code for problem in project.build().problems] == ["not-evaluated"]
    project.write("base/kustomization.yaml", "resources: []\n")
    assert project.build().problems == []


@pytest.mark.logs_faults
def test_a_finding_that_cannot_be_redacted_keeps_its_mark_and_loses_its_words(sample, monkeypatch):
    monkeypatch.setattr("kustomize_engine.model.secrets.values.Secrets.redact", lambda *_: 1 / 0)
    pod = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nhorse: 1\n"
    project = sample({"kustomization.yaml": "resources: [a.yaml]\n", "a.yaml": pod})
    [found] = project.diagnostics()
    assert (found.code, found.is_loud) == ("unknown-field", True)
    assert "horse" not in found.message
