"""All rules, by code. A rule is a module with a `RULE` in the folder of a family."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from types import ModuleType

from kustomize_engine import rules
from kustomize_engine.rules.framework.rule import Rule

_NO_FAMILY = ("common", "framework")


@cache
def all_rules() -> dict[str, Rule]:
    found = {}
    for module in _modules():
        if rule := getattr(module, "RULE", None):
            rule.explanation = (module.__doc__ or "").strip()
            found[rule.code] = rule
    return dict(sorted(found.items()))


@cache
def codes_in(family: str) -> frozenset[str]:
    own = (module for module in _modules() if module.__package__ == f"{rules.__name__}.{family}")
    return frozenset(module.RULE.code for module in own if hasattr(module, "RULE"))


def _modules() -> Iterator[ModuleType]:
    for family in pkgutil.iter_modules(rules.__path__):
        if family.name not in _NO_FAMILY:
            package = importlib.import_module(f"{rules.__name__}.{family.name}")
            for member in pkgutil.iter_modules(package.__path__):
                yield importlib.import_module(f"{package.__name__}.{member.name}")
