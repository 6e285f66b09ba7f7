"""Nothing defines a variable that Flux substitutes.

Flux 2.9 and later fail the whole Kustomization on it. Where the repository installs an older one,
or turns `StrictPostBuildSubstitutions` off, Flux puts in an empty string, and this is a warning.
It is then an info in a comment, and for a switch that other clusters only ever set to `true`.
Define it under `postBuild`, or give it a default with `${NAME:=value}`. Where the text is meant
for a shell, write `$${NAME}`. Nothing is reported if a source of values is outside the repository.

Unless the repository installs a strict Flux, committed text is also an info where the empty string
breaks nothing: in a default that is not used, in a CRD's description, in a comment at the end of an
embedded file's line, as a whole value that other Kustomizations set and that is no name, host,
image or credential, or passed on to where it has a default. So is any variable of a
Kustomization whose [parent lies elsewhere](flux.md#tenants).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace as replace_fields
from typing import TYPE_CHECKING

from kustomize_engine.analysis.suggestions import slip_of, variant_of
from kustomize_engine.edits.text import replace
from kustomize_engine.model.facts import Substituted
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.declarations import written_declarations
from kustomize_engine.rules.common.elsewhere import file_with_variable, shown_path
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.flux_entry import flux_of, unseen_parent
from kustomize_engine.rules.gitops.flux_example import flux_example
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.nodes import text_at
from kustomize_engine.yaml.spans import Span

if TYPE_CHECKING:
    from kustomize_engine.project.flux.substitution import Use

_SPEC = "postBuild: {substitute: {REGION: eu-west}}"
_DISABLED = "kustomize.toolkit.fluxcd.io/substitute: disabled"

RULE = Rule(
    "undefined-flux-variable",
    Severity.ERROR,
    flux_example(_SPEC, "${REGOIN}"),
    flux_example(_SPEC, "${REGION}"),
)


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    from kustomize_engine.project.flux.substitution import UndefinedUse

    if isinstance(found := problem.detail, UndefinedUse):
        yield _finding(context, found.use, found.subject, problem.message)


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    layer = context.build.final
    for fact in layer.facts_of(Substituted):
        from kustomize_engine.project.flux.substitution import (
            is_only_in_unused_defaults,
            undefined_uses,
        )

        failing = {problem.span for problem in layer.problems if problem.code == RULE.code}
        for use, subject in undefined_uses(layer, fact):
            if use.span not in failing:
                effect = f"Nothing defines '{use.reference.name}'"
                if is_only_in_unused_defaults(fact, use, subject):
                    effect += (
                        ". The default that has it is not used, so this cluster's Flux does"
                        " without it, but 2.9 by default fails"
                    )
                else:
                    effect += (
                        ", so this cluster's Flux puts in an empty string, and 2.9 by default fails"
                    )
                is_harmless = _is_in_comment(use.span) or _is_switch(context, use.reference.name)
                severity = Severity.INFO if is_harmless else Severity.WARNING
                yield replace_fields(_finding(context, use, subject, effect), severity=severity)


def _is_in_comment(span: Span) -> bool:
    """That of an embedded script or config file, where an empty string does no harm."""
    text = span.source.text
    return text[text.rfind("\n", 0, span.start) + 1 : span.start].lstrip().startswith("#")


def _is_switch(context: RuleContext, name: str) -> bool:
    """Other clusters set it, and only to `true`, so empty is how this one turns it off."""
    declared = written_declarations(context.workspace, context.project)
    values = {text_at(found.node, "spec", "postBuild", "substitute", name) for found in declared}
    return values - {""} == {"true"}


def _finding(context: RuleContext, use: Use, subject: Resource, effect: str) -> Finding:
    from kustomize_engine.project.flux.substitution import uses_in

    (fact,) = context.build.final.facts_of(Substituted)
    name, written, uses = use.reference.name, use.span.text, uses_in(subject)
    # A dashboard, for one, uses none of Flux's variables.
    is_foreign = subject.id.kind == "ConfigMap" and len(uses) > 1
    is_foreign = is_foreign and not any(each.reference.name in fact.variables for each in uses)
    meant, message = variant_of(name, fact.variables), f"{effect}. "
    path, is_slip = file_with_variable(context, name), bool(slip_of(name, fact.variables))
    # A name that is defined elsewhere is no misspelling of one that merely resembles it.
    meant = meant if is_slip or not path else None
    alike = [e for e in uses if (e.span.path, e.span.text) == (use.span.path, written)]
    if meant:
        message += f"Did you mean '{meant}'?"
        title, text = f"Change to {meant}", written.replace(name, meant, 1)
    elif path or any(each.enclosing for each in alike):
        # To escape it would break the clusters that do define it. In a default, `$$` is no escape.
        how = f"as {shown_path(context, path)} does" if path else "under 'postBuild'"
        title, text = "Let it be empty", written.replace(f"{name}}}", f"{name}:=}}", 1)
        message += f"Define it {how}, or write `${{{name}:=}}` if it is meant to be empty"
    else:
        message += "Define it under 'postBuild', or write `$${` to keep it as text"
        if is_foreign:
            message += f". The annotation `{_DISABLED}` keeps the whole ConfigMap as it is"
        title, text = "Escape it from Flux", f"${written}"
    is_mendable = written.startswith("${") and text != written
    spans = list(dict.fromkeys(each.span for each in alike))
    fix = Fix(title, lambda: [replace(span, text) for span in spans]) if is_mendable else None
    related = tuple(Related(span, "Also here") for span in spans if span != use.span)
    excuse = "" if is_slip else _excuse(context, use, subject)
    return Finding(use.span, message, related, fix, cause=name).excused(excuse)


def _excuse(context: RuleContext, use: Use, subject: Resource) -> str:
    from kustomize_engine.rules.gitops.blanks import why_harmless

    workspace, flux = context.workspace, flux_of(context)
    assert flux is not None
    if reason := unseen_parent(context, flux):
        return reason
    installation = flux.installation(workspace)
    if installation.is_strict and (installation.file or installation.switches):
        return ""
    reason = why_harmless(context, use, subject)
    is_assumed = reason and installation.is_strict
    return f"{reason}, and the cluster's Flux may be older than 2.9" if is_assumed else reason
