"""All rules, by code."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache

from kustomize_engine.rules import catalog
from kustomize_engine.rules.rule import Rule


@cache
def all_rules() -> dict[str, Rule]:
    rules = {}
    for found in pkgutil.iter_modules(catalog.__path__):
        module = importlib.import_module(f"{catalog.__name__}.{found.name}")
        rule: Rule = module.RULE
        rule.explanation = (module.__doc__ or "").strip()
        rules[rule.code] = rule
    return rules
