"""Words and places what the API server refuses of a built-in object, for the rules that tell it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.analysis.validation.builtin.values import Refusal
from kustomize_engine.analysis.validation.refusals import RefusedObject, refused_objects
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import (
    Flaw,
    did_you_mean,
    lasting_path,
    may_show,
    path_tail,
    quoted,
    respelling,
    traced,
)
from kustomize_engine.rules.common.removals import on_removal
from kustomize_engine.rules.common.validity import is_whole
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext
from kustomize_engine.yaml.nodes import Mapping, find, text_at

Refine: TypeAlias = Callable[[Mapping, Flaw], Flaw]
Spares: TypeAlias = Callable[[Resource, Refusal, RuleContext], bool]

_SLOT = re.compile(r"\{(field|holder|value)\}")


def tell_refusals(
    rule: Rule, *faults: Fault, refine: Refine | None = None, spares: Spares | None = None
) -> None:
    """Each is blamed on the step after the last version of the object that was free of it."""

    def flaws(root: Mapping, refusals: list[Refusal]) -> list[Flaw]:
        found = [_flaw(root, refusal) for refusal in refusals if refusal.fault in faults]
        return [refine(root, flaw) for flaw in found] if refine else found

    def findings(refused: RefusedObject, told: tuple[Refusal, ...]) -> list[Finding]:
        def explain(resource: Resource) -> list[Finding]:
            latest = flaws(resource.node, list(told))
            return traced(resource, latest, lambda root: flaws(root, refused.validator(root)))

        return refused.resource.derived((rule, refused.validator, told), explain)

    @rule.on_validation
    def check(context: RuleContext) -> Iterator[Finding]:
        for refused in refused_objects(context.workspace, context.project, context.entry_point):
            resource = refused.resource
            told = tuple(
                refusal
                for refusal in refused.refusals
                if refusal.fault in faults
                if not _rests_on_absence(resource.node, refusal) or is_whole(resource, context)
                if not (spares and spares(resource, refusal, context))
            )
            for finding in findings(refused, told) if told else ():
                yield on_removal(finding, context.build)


def _rests_on_absence(root: Mapping, refusal: Refusal) -> bool:
    return refusal.fault is Fault.MISSING_FIELD or not all(find(root, *p) for p in refusal.paths)


def _flaw(root: Mapping, refusal: Refusal) -> Flaw:
    path = refusal.paths[0]
    node = find(root, *path)
    slots = {
        "field": f"'{path_tail(path)}'",
        "holder": f"'{path_tail(path[:-1])}'" if path[:-1] else text_at(root, "kind"),
        "value": quoted(root, path),
    }
    if refusal.message.startswith("{value}"):
        slots["value"] = quoted(root, path, f"The value of {slots['field']}")
    message, fix = _SLOT.sub(lambda slot: slots[slot[1]], refusal.message), None
    if refusal.fault is Fault.BAD_KEY:
        key = str(path[-1])
        message = f"'{key[:100]}' {message}{did_you_mean(nearest(key, refusal.choices))}"
    elif refusal.choices and may_show(root, path):
        choices = refusal.choices
        fix = respelling(node, choices[0] if len(choices) == 1 else nearest(text_at(node), choices))
        message += f", not {value}" if (value := quoted(root, path, "")) else ""
    # A step that puts one bad value in the place of another is to blame for its own.
    is_about_value = refusal.fault in (Fault.BAD_VALUE, Fault.BAD_NAME)
    written = node.span if node and is_about_value and text_at(node) else None
    places = refusal.paths[:2] if refusal.fault is Fault.REPEATED_ITEM else refusal.paths[:1]
    lasting = frozenset(lasting_path(root, place) for place in places)
    return Flaw(message, refusal.paths, fix, (refusal.message, lasting, written))
