import ast
from pathlib import Path

import kustomize_engine
from kustomize_engine.evaluate.load.remotes import FETCH_FAILED
from kustomize_engine.rules.framework.registry import all_rules


def problem_codes():
    for path in Path(kustomize_engine.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
                if name in ("failure", "Problem", "Unknown", "unknown"):
                    yield call.args[0].value
    yield FETCH_FAILED


def test_every_problem_code_has_a_rule():
    codes = set(problem_codes())
    assert {"missing-file", "yaml-syntax", "not-evaluated"} <= codes
    assert codes - all_rules().keys() == set()


def test_every_rule_has_a_test_file_in_its_family():
    source, tests = Path(kustomize_engine.__file__).parent / "rules", Path(__file__).parents[1]
    missing = []
    for code in all_rules():
        [module] = source.glob(f"*/{code.replace('-', '_')}.py")
        if not (tests / module.parent.name / f"test_{module.name}").is_file():
            missing.append(f"tests/rules/{module.parent.name}/test_{module.name}")
    assert missing == []


def test_a_check_that_names_its_facts_would_find_nothing_without_them(sample):
    rules = all_rules().values()
    gated = {check: topics for rule in rules for check, topics in rule.topics.items()}
    for rule in (rule for rule in rules if rule.layer_checks):
        for layer in sample(rule.broken, options=rule.options).build().layers:
            skipped = (c for c, topics in gated.items() if layer.topics.keys().isdisjoint(topics))
            assert [check.__module__ for check in skipped if list(check(layer))] == []
