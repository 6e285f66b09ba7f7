"""Says why the `target` of a patch, or the `select` of a replacement, chose no object."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import listed, slip_of
from kustomize_engine.edits.text import Edit, remove_key, replace_scalar
from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.evaluate.selector import LABEL_KEYS
from kustomize_engine.kubernetes.workloads import WORKLOADS
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.objects import names_of
from kustomize_engine.model.resource import CLUSTER, Resource
from kustomize_engine.project.gitops.addresses import written_path
from kustomize_engine.project.gitops.declarations import is_flux
from kustomize_engine.rules.common.commented_out import why_commented_out
from kustomize_engine.rules.common.elsewhere import files_with_object, move_up, shown_path
from kustomize_engine.rules.common.harmless_miss import (
    deleted,
    has_slip,
    in_another_build,
    may_be_for_another_build,
    named_by_replacement,
    one_of_a_family,
    one_of_several_kinds,
    stops_nothing,
    superseded,
    why_nothing_is_missed,
)
from kustomize_engine.rules.common.idle_patch import missing_pointer, would_change_nothing
from kustomize_engine.rules.common.scope import final_scope, identities_of
from kustomize_engine.rules.common.step_effects import lists_empty_file, step_from, works
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.rules.framework.rule import Finding, Fix, RuleContext, Severity, Works
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import Related, Unknown
from kustomize_engine.yaml.nodes import Node, Scalar, Sequence, find, text_at

_TYPE_AND_PLACE = ("version", "group", "namespace")
_NO_ADVICE = "Correct it or remove it"
_VERSION = re.compile(r"v\d+((alpha|beta)\d+)?").fullmatch
_NEGATION = re.compile(r"!|\snotin\b").search
_VARIABLE = re.compile(r"\$\{\w+[^{}]*\}")
_HASH = re.compile(r"-[2456789bcdfghkmt]{10}$")


class Miss(NamedTuple):
    """`finding` is the best that the layer alone can say."""

    choice: Choice
    finding: Finding
    is_guess: bool
    may_be_elsewhere: bool = False


def judge(choice: Choice, is_chosen: bool) -> Iterable[Works | Miss]:
    if is_chosen:
        return works(choice.layer, choice.span, *(node.span for node in choice.parts().values()))
    if known := _renamed(choice) or _changed_later(choice, final_scope(choice.layer)):
        return [Miss(choice, known, is_guess=False)]
    if known := deleted(choice):
        return [Miss(choice, known, is_guess=True)]
    guess = _other_type_or_place(choice) or _one_part_off(choice)
    if guess is None and lists_empty_file(choice.layer):
        return []
    finding = guess or _unexplained(choice)
    if has_slip(choice):
        finding = replace(finding, severity=None, is_typo=True)
    elif not _has_named_object(choice):
        meant = named_by_replacement(choice) or one_of_a_family(choice)
        explained = meant or superseded(choice) or guess or one_of_several_kinds(choice)
        finding = explained or stops_nothing(choice) or finding
        if not explained:
            finding = finding.excused(why_nothing_is_missed(choice), waits=_may_be_renamed(choice))
    is_open = finding.severity is None and may_be_for_another_build(choice)
    return [Miss(choice, finding, True, is_open)]


def conclude(context: RuleContext, verdicts: Iterable[Works | Miss]) -> Iterator[Works | Finding]:
    """Adds what the layer does not show: that the object comes later, or is in another build."""
    for verdict in verdicts:
        if isinstance(verdict, Works):
            yield verdict
            continue
        choice, finding, is_guess, may_be_elsewhere = verdict
        later = [*islice(choice.fitting(_same_name(choice, context)), 1)] if is_guess else []
        better = _changed_later(choice, later) or _added_later(context, choice, later)
        is_open = is_guess and finding.severity is None and not finding.is_typo
        if better is None and is_open:
            better = _built_by_flux(context, choice)
        if better is None and may_be_elsewhere:
            better = in_another_build(context, choice)
        if better is None and is_open and not _has_named_object(choice):
            reason = why_commented_out(context, choice)
            finding = finding.excused(reason, waits=_may_be_renamed(choice))
        finding = better or _with_unknown_overlay(context, choice, finding)
        if finding.severity is None and would_change_nothing(choice, context.build):
            finding = finding.excused("the object already has what the patch sets")
        yield _with_variable(context, choice, finding)


def _may_be_renamed(choice: Choice) -> bool:
    return "kind" in choice.parts() and any(choice.fitting_only("kind"))


def _with_variable(context: RuleContext, choice: Choice, finding: Finding) -> Finding:
    variable = _VARIABLE.search(" ".join(node.text for node in choice.parts().values()))
    if variable is None or context.entry_point.kind != "flux":
        return finding
    opening = f"{choice.opening}. Flux fills in '{variable[0]}' only after the build"
    return replace(finding, message=finding.message.replace(choice.opening, opening, 1))


def _built_by_flux(context: RuleContext, choice: Choice) -> Finding | None:
    """The build has only the Flux Kustomization that deploys the object."""
    kind, name = (text_at(choice.entry, key) for key in ("kind", "name"))
    if not (choice.is_patch and kind and name) or _has_named_object(choice):
        return None
    for path in files_with_object(context, kind, name, context.build.files):
        for child in filter(is_flux, choice.scope.named(name)):
            if is_within(path, join(context.project.root, written_path(child))):
                why = (
                    f"{shown_path(context, path)} has one, which Flux builds apart from this."
                    f" Move the patch to 'spec.patches' of {child.label}"
                )
                related = (Related(child.span, child.label),)
                return Finding(choice.parts()["kind"].span, f"{choice.opening}. {why}", related)
    return None


def _has_named_object(choice: Choice) -> bool:
    return "name" in choice.parts() and any(choice.fitting_only("kind", "name"))


def _same_name(choice: Choice, context: RuleContext) -> Iterable[Resource]:
    name, objects = choice.parts().get("name"), final_scope(context.build.top)
    return objects.having(names_of, name.text) if name else objects


def _renamed(choice: Choice) -> Finding | None:
    """An earlier version of an object would have matched."""
    for key, node in choice.parts().items():
        fits = choice.test_of(key)
        for resource in choice.fitting(choice.ever_fitting(), key):
            for version in resource.versions():
                step, was = version.step, version.previous
                if was and isinstance(step, Instruction) and fits(was):
                    now = "" if key in LABEL_KEYS else getattr(resource.id, key)
                    what = f"its {key} to '{now}'" if now else "it"
                    why = f"{was.label} did, until {step_from(step, choice.layer)} changed {what}"
                    related = (Related(step.span, "The change"),)
                    fix = _use(node, _escaped(now)) if now else None
                    return Finding(node.span, f"{choice.opening}. {why}", related, fix)
    return None


def _version_then(choice: Choice, resource: Resource) -> Resource | None:
    return next(filter(choice.scope.__contains__, resource.versions()), None)


def _added_later(context: RuleContext, choice: Choice, later: list[Resource]) -> Finding | None:
    if not later or _version_then(choice, later[0]):
        return None
    resource = later[0]
    advice = move_up(context, choice.layer, resource)
    if pointer := missing_pointer(choice, resource):
        advice = f"The patch would fail on it at '{pointer}'. Remove it, or correct that. {advice}"
        advice += " if you keep it"
    why = f"{resource.label} is added only afterwards. {advice}"
    if {"kind", "name"} <= choice.parts().keys():
        namesakes = [*islice(choice.fitting(choice.scope, "name"), 2)]
        if len(namesakes) == 1:
            why += f", or correct the name if it is for {namesakes[0].label}"
    return Finding(choice.span, f"{choice.opening}. {why}", (Related(resource.span, "Added"),))


def _with_unknown_overlay(context: RuleContext, choice: Choice, finding: Finding) -> Finding:
    """Without helm, the objects of an overlay's chart are not known."""
    top = context.build.top
    if top.is_complete or top is choice.layer or not finding.message.endswith(_NO_ADVICE):
        return finding
    advice = ", or move it to the overlay if it is for an object that the overlay adds"
    if any(isinstance(p, Unknown) and p.omission is Omission.FOREIGN_SOURCE for p in top.problems):
        advice = ". A patch cannot reach the objects of the Application's other sources"
    return replace(finding, message=finding.message + advice)


def _changed_later(choice: Choice, later: Iterable[Resource]) -> Finding | None:
    """An object matches only after the selector has run."""
    resource = next(choice.fitting(later), None)
    then = resource and _version_then(choice, resource)
    key = next(iter(choice.misfits(then)), None) if then else None
    if resource is None or then is None or key is None:
        return None
    versions = list(resource.versions())
    node = choice.parts()[key]
    step = next(filter(choice.test_of(key), reversed(versions))).step
    if not isinstance(step, Instruction):
        return None
    why = f"{then.label} fits this {key} only after {step_from(step, choice.layer)} has run"
    fix = None if key in LABEL_KEYS else _mend(choice, key, getattr(then.id, key))
    related = (Related(step.span, "This runs later"),)
    return Finding(node.span, f"{choice.opening}. {why}", related, fix)


def _other_type_or_place(choice: Choice) -> Finding | None:
    """An object has the kind and the name, and differs in several other parts."""
    parts = choice.parts()
    is_pinned = {"kind", "name"} <= parts.keys()
    near = list(choice.fitting(choice.scope, *_TYPE_AND_PLACE)) if is_pinned else []
    if len(near) != 1 or len(keys := choice.misfits(near[0])) < 2:
        return None
    resource = near[0]
    values = {key: getattr(resource.id, key) for key in keys}
    has = listed(f"the {key} '{value}'" if value else f"no {key}" for key, value in values.items())

    def edits() -> list[Edit]:
        return [edit for item in values.items() for edit in _mend(choice, *item).edits()]

    fix = Fix(f"Aim at {resource.label}", edits) if _can_apply(choice, resource) else None
    message = f"{choice.opening}. {resource.label} has {has}"
    return Finding(parts[keys[0]].span, message, (Related(resource.span, resource.label),), fix)


def _can_apply(choice: Choice, resource: Resource) -> bool:
    """False where the first operation of a JSON patch would fail the build."""
    operation = find(choice.patch, 0)
    segments = text_at(operation, "path").split("/")[1:-1]
    node: Node | None = resource.node
    for segment in segments:
        key = segment.replace("~1", "/").replace("~0", "~")
        node = find(node, int(key) if isinstance(node, Sequence) and key.isdecimal() else key)
    return node is not None


def _one_part_off(choice: Choice) -> Finding | None:
    parts = choice.parts()
    for key, node in parts.items() if {"kind", "name"} & parts.keys() else ():
        if key in LABEL_KEYS:
            if finding := _labels_differ(choice, key):
                return finding
            continue
        others = choice.fitting(choice.scope, key)
        is_spelt = key in ("kind", "name")
        if near := _look_alikes(choice, key, node.text, others) if is_spelt else [*others]:
            return _differs(choice, key, near)
    return None


def _labels_differ(choice: Choice, key: str) -> Finding | None:
    """All objects of a kind may fit the other parts, so targets that agree in those share them."""

    def others() -> tuple[list[Resource], str]:
        near = list(choice.fitting(choice.scope, key))
        return near[:3], listed(resource.label for resource in near)

    parts = choice.parts()
    rest = {part: node.text for part, node in parts.items() if part != key}
    if rest.keys().isdisjoint(("name", *LABEL_KEYS)):
        near, names = choice.scope.summary(identities_of, (choice.is_patch, *rest.items()), others)
    else:
        near, names = others()
    if not near:
        return None
    message = f"{choice.opening}. This {key} does not fit the metadata of {names}"
    severity = None if "name" in parts else _unexplained(choice).severity
    return Finding(parts[key].span, message, _related(near), severity=severity)


def _related(near: list[Resource]) -> tuple[Related, ...]:
    return tuple(Related(resource.span, resource.label) for resource in near[:3])


def _look_alikes(choice: Choice, key: str, text: str, near: Iterator[Resource]) -> list[Resource]:
    """`near` fit all other parts. There may be very many, so a name is found through an index."""
    if _is_glob(text):
        return [resource for resource in near if fnmatchcase(getattr(resource.id, key), text)]
    unhashed = _HASH.sub("", text)
    if key == "name":

        def called(name: str) -> list[Resource]:
            return [one for one in choice.fits_but_for_name(name) if one.id.name == name]

        names = choice.scope.choices(names_of)
        close = unhashed if called(unhashed) else names.nearest(text, called)
        if close is not None:
            return called(close)
    else:
        every = list(near)
        kinds, near = {resource.id.kind for resource in every}, iter(every)
        close = unhashed if unhashed in kinds else slip_of(text, kinds)
        if close is not None:
            return [resource for resource in every if resource.id.kind == close]
        if text in WORKLOADS:  # Its Service or its policy has its name, and is not meant.
            near = (resource for resource in every if resource.id.kind in WORKLOADS)
    return _if_all_alike(key, near) if {"kind", "name"} <= choice.parts().keys() else []


def _if_all_alike(key: str, objects: Iterator[Resource]) -> list[Resource]:
    found = list(islice(objects, 1))
    for resource in objects:
        if getattr(resource.id, key) != getattr(found[0].id, key):
            return []
        found.append(resource)
    return found


def _is_glob(text: str) -> bool:
    return "*" in text and ".*" not in text


def _differs(choice: Choice, key: str, near: list[Resource]) -> Finding:
    node, first = choice.parts()[key], near[0]
    values = {getattr(resource.id, key) for resource in near}
    fix, severity = None, None
    if node.text in values:
        why = (
            f"{first.label} has this very {key}, but a target is a regular expression, so special"
            " characters must be escaped"
        )
        fix = _use(node, _escaped(node.text))
    elif _is_glob(node.text):
        why = "This is a regular expression, so write '.*' for any text"
        fix = _use(node, node.text.replace("*", ".*"))
    else:
        value = getattr(first.id, key)
        why = f"{first.label} has the {key} '{value}'" if value else f"{first.label} has no {key}"
        if key == "namespace" and first.scope != CLUSTER and not value:
            why += " yet"
        if key == "name":
            why = f"Did you mean '{_escaped(value)}'?"
        if _can_apply(choice, first):
            fix = _mend(choice, key, value) if len(values) == 1 else None
        elif key == "version" and _VERSION(node.text):
            why += ", and lacks the path that the patch changes"
            severity = Severity.INFO
    finding = Finding(node.span, f"{choice.opening}. {why}", _related(near), fix, severity)
    is_policy = key == "group" and _is_opt_out(choice)
    return finding.excused("it is a default for any such object to come" if is_policy else None)


def _is_opt_out(choice: Choice) -> bool:
    """It names no object, and takes whatever lacks some label or annotation."""
    parts = choice.parts()
    selectors = [parts[key].text for key in LABEL_KEYS if key in parts]
    return "name" not in parts and bool(selectors) and all(map(_NEGATION, selectors))


def _unexplained(choice: Choice) -> Finding:
    """Some targets aim at whatever such objects there may be."""
    parts = choice.parts()
    # Scaffolds list replacement targets of every kind.
    is_listed = not choice.is_patch and parts.keys().isdisjoint(LABEL_KEYS)
    is_general = "name" not in parts and (choice.is_reused or is_listed or _is_opt_out(choice))
    deletes = text_at(choice.patch, DIRECTIVE) == "delete"
    is_sweep = deletes and ("name" not in parts or ".*" in parts["name"].text)
    severity = Severity.INFO if is_general or is_sweep else None
    return Finding(choice.place, f"{choice.opening}. {_NO_ADVICE}", severity=severity)


def _escaped(text: str) -> str:
    """As a regular expression that matches it. A dot does so as it is."""
    return re.sub(r"[$(){}\[\]+*?^|\\]", r"\\\g<0>", text)


def _use(node: Scalar, value: str) -> Fix:
    return Fix(f"Use '{value}'", lambda: [replace_scalar(node, value)])


def _mend(choice: Choice, key: str, value: str) -> Fix:
    if value:
        return _use(choice.parts()[key], _escaped(value))
    return Fix(f"Remove '{key}'", lambda: [remove_key(choice.entry, key)])
