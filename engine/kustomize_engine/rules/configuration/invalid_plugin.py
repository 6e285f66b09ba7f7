"""The config of a builtin generator or transformer is not usable.

With `apiVersion: builtin`, the `kind` must be one of kustomize's own, listed under the right one of
`generators` and `transformers`, with the fields that it needs.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.edits.entries import move_entry
from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import UnknownBuiltin
from kustomize_engine.rules.common.failure_examples import varied, with_pod
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_schemas.plugins import BUILTIN_PLUGINS

_PROJECT = with_pod(
    "transformers: [labels.yaml]",
    """
=== labels.yaml
apiVersion: builtin
kind: %s
metadata: {name: team}
labels: {team: shop}
fieldSpecs: [{path: metadata/labels, create: true}]
""",
)

RULE = Rule(
    "invalid-plugin", Severity.ERROR, *varied(_PROJECT, "LabelsTransformer", "LabelTransformer")
)


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    config = problem.detail.config if isinstance(problem.detail, UnknownBuiltin) else None
    if config is None or not (kind := scalar_at(config.node, "kind")):
        return
    if kind.text in BUILTIN_PLUGINS:
        key = "generators" if kind.text.endswith("Generator") else "transformers"
        entries = (i.entry for i in layer.inclusions if i.resources == (config,) and not i.layer)
        spec, entry = layer.kustomization.spec, next(entries, None)
        message = f"A {kind.text} belongs under '{key}'"
        if entry is None or "\n" in entry.span.text:
            yield Finding(problem.span, message)
            return
        fix = Fix(f"Move it to '{key}'", lambda: move_entry(spec, entry, key, entry.span.text))
        yield Finding(entry.span, message, (Related(kind.span, "Its kind"),), fix)
    elif meant := nearest(kind.text, BUILTIN_PLUGINS):
        fix = Fix(f"Write {meant}", lambda: [replace_scalar(kind, meant)])
        yield Finding(problem.span, f"{problem.message}. Did you mean '{meant}'?", fix=fix)
