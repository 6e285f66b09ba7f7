"""A generator's `behavior` does not fit the objects that are there.

Where a base has an object of that name and namespace, `behavior` must be `merge` or `replace`, in
lower case. Where there is none, it must be `create` or absent. Generators run before the
kustomization's components, and before its `namespace`.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.edits.text import add_key, replace_scalar
from kustomize_engine.evaluate.generators.config_data import BEHAVIORS
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import NoMatch
from kustomize_engine.rules.common.failure_examples import varied
from kustomize_engine.rules.common.missing_objects import Search, explain_absence, explain_ambiguity
from kustomize_engine.rules.common.scope import scope_at
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Mapping

_PROJECT = """
=== prod/kustomization.yaml
resources: [../base]
configMapGenerator:
  - name: settings
    behavior: %s
    literals: [LEVEL=warn]
=== base/kustomization.yaml
configMapGenerator:
  - name: settings
    literals: [LEVEL=info]
"""

RULE = Rule("generator-behavior", Severity.ERROR, *varied(_PROJECT, "Merge", "merge"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    miss = problem.detail
    if not isinstance(miss, NoMatch) or not isinstance(entry := miss.node, Mapping):
        return
    if len(miss.matches) > 1:
        yield from explain_ambiguity(problem, "Give a {} that only one has had")
    elif miss.matches:
        yield _exists(problem, entry)
    else:
        wanted = miss.wanted._replace(namespace=miss.wanted.namespace or "default")._asdict()
        search = Search(entry, wanted, scope_at(layer, miss.moment))
        yield explain_absence(problem, search, layer, context.build)


def _exists(problem: Problem, entry: Mapping) -> Finding:
    written = scalar_at(entry, "behavior")
    if written is None:
        fix = Fix("Add 'behavior: merge'", lambda: [add_key(entry, "behavior: merge")])
        is_blank = "behavior" in entry.keys
        return Finding(problem.span, problem.message, problem.related, None if is_blank else fix)
    respelt = None if written.text in BEHAVIORS else nearest(written.text, ("merge", "replace"))
    meant = respelt or "merge"
    words = f". kustomize takes '{written.text}' for no behavior at all" if respelt else ""
    fix = Fix(f"Write {meant}", lambda: [replace_scalar(written, meant)], bool(respelt))
    return Finding(problem.span, problem.message + words, problem.related, fix)
