"""A generator lacks its name, or cannot read one of its sources.

A literal is `KEY=value`, a file is `path` or `KEY=path`, and an env file must be UTF-8.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from kustomize_engine.edits.text import replace
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.failure_examples import varied
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.parsing import from_utf16
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.spans import Span

_PROJECT = "=== kustomization.yaml\nconfigMapGenerator:\n  - name: app\n    literals: [%s]\n"

RULE = Rule("invalid-generator", Severity.ERROR, *varied(_PROJECT, "DEBUG", "DEBUG=true"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    source, start, _ = span = problem.span
    if start == 0 and from_utf16(source.text) is not None:
        yield Finding(
            span, "This env file is UTF-16, which kustomize cannot read: save it as UTF-8"
        )
    elif dash := _stray_dash(span, layer):
        message = "This dash starts another generator, which has no 'name'. Remove the dash"
        yield Finding(span, message, fix=Fix("Remove the dash", lambda: [replace(dash, " ")]))
    elif "literal" in problem.message and (pair := re.match(r"""['"]?[\w.-]+(: ?)""", span.text)):
        colon = Span(source, start + pair.start(1), start + pair.end(1))
        yield Finding(span, problem.message, fix=Fix("Write '='", lambda: [replace(colon, "=")]))


def _stray_dash(span: Span, layer: Layer) -> Span | None:
    """One that splits a generator in two, of which the entry at `span` is the nameless half."""
    for key in ("configMapGenerator", "secretGenerator"):
        for first, second in pairwise(records_at(layer.kustomization.spec, key)):
            is_split = first.keys.keys().isdisjoint(second.keys) and not (first.flow or second.flow)
            if is_split and second.span == span and "name" in first.keys:
                at = span.source.text.rfind("-", first.end, second.start)
                return Span(span.source, at, at + 1) if at >= 0 else None
    return None
