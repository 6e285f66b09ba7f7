"""The examples in the rule reference are true."""

import pytest

from kustomize_engine.rules.registry import all_rules
from kustomize_engine.rules.rule import Severity

RULES = pytest.mark.parametrize("rule", all_rules().values(), ids=all_rules())


@RULES
def test_the_broken_example_is_marked(sample, rule):
    assert rule.code in {found.code for found in sample(rule.broken).diagnostics()}


@RULES
def test_the_mended_example_is_clean(sample, rule):
    loud = (Severity.ERROR, Severity.WARNING)
    found = sample(rule.mended).diagnostics()
    assert [d.message for d in found if d.code == rule.code or d.severity in loud] == []
