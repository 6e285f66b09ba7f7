"""Explains why an instruction finds no object, or several, where it needs exactly one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.edits.text import Edit, add_key, remove_key, replace_scalar, spell_string
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Generated, Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import NoMatch
from kustomize_engine.model.resource import ResId, Resource
from kustomize_engine.rules.common.nearest_object import differing_parts, nearest_object
from kustomize_engine.rules.common.scope import Scope, deletions_in, final_scope
from kustomize_engine.rules.framework.follow_on import is_unmerged_generated
from kustomize_engine.rules.framework.rule import Finding, Fix
from kustomize_engine.workspace.decode import mapping_at, scalar_at
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.nodes import Mapping
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

_STEP_NAMES = {
    StepKind.PREFIX: "namePrefix",
    StepKind.SUFFIX: "nameSuffix",
    StepKind.NAMESPACE: "'namespace'",
    StepKind.HASH: "the hash suffix",
    StepKind.FIELD_PATH: "a replacement",
}


class Search(NamedTuple):
    """The text of `entry` asks for the `wanted` parts of an identity, among what it `accepts`."""

    entry: Mapping
    wanted: dict[str, str]
    scope: Scope
    accepts: Callable[[Resource], object] = bool

    def namesakes(self, objects: Scope) -> Iterable[Resource]:
        """No others can fit, in any version."""
        return objects.named(self.wanted["name"]) if "name" in self.wanted else objects

    def fits(self, resource: Resource) -> bool:
        return not differing_parts(self.wanted, resource.key)


class _Cause(NamedTuple):
    """`differences` has the values that would find `resource`."""

    words: str
    resource: Resource
    differences: dict[str, str]
    related: tuple[Related, ...] = ()


def explain_absence(problem: Problem, search: Search, layer: Layer, build: Build) -> Finding:
    cause = (
        _renamed(search, build)
        or _deleted(search, layer)
        or _out_of_reach(search, layer, build)
        or _near_miss(search)
    )
    if cause is None:
        kind = search.wanted.get("kind")
        alike = (r.id.name for r in search.scope if r.id.kind == kind and search.accepts(r))
        names = search.scope.summary(_identity_of, kind, lambda: listed(alike, 5)) if kind else ""
        words = names and f". The {kind} objects here are {names}"
        return Finding(problem.span, problem.message + words, problem.related)
    related = (Related(cause.resource.span, cause.resource.label), *cause.related, *problem.related)
    span = _place(search.entry, cause.differences) or problem.span
    return Finding(span, f"{problem.message}. {cause.words}", related, _fix(search.entry, cause))


def _identity_of(resource: Resource) -> tuple[ResId]:
    return (resource.id,)


def explain_ambiguity(problem: Problem, advice: str) -> Iterable[Finding]:
    """`advice` has a place for the parts that tell the matches apart."""
    if isinstance(problem.detail, NoMatch):
        matches = problem.detail.matches
        parts = [p for p in ResId._fields if len({getattr(r.key, p) for r in matches}) > 1]
        names = listed(map(described, matches))
        words = advice.format(" or ".join(f"'{part}'" for part in parts))
        yield Finding(problem.span, f"{problem.message}: {names}. {words}", problem.related)


def described(resource: Resource) -> str:
    return resource.label + (resource.id.namespace and f" in {resource.id.namespace}")


def _step_name(step: Instruction) -> str:
    return _STEP_NAMES.get(step.kind, "a patch")


def _renamed(search: Search, build: Build) -> _Cause | None:
    """The object is there, and has the wanted identity only before or after this moment."""
    for final in search.namesakes(final_scope(build.final)):
        versions = list(final.versions())[::-1]
        fitting = [at for at, version in enumerate(versions) if search.fits(version)]
        seen = (
            at for at, one in enumerate(versions) if one in search.scope and search.accepts(one)
        )
        now = next(seen, None)
        if not fitting or now is None or now in fitting:
            continue
        present, is_later = versions[now], fitting[0] > now
        step = versions[fitting[0] if is_later else max(at for at in fitting if at < now) + 1].step
        if isinstance(step, Instruction):
            differences = differing_parts(search.wanted, present.key)
            words = f"Here it has {_spelt(differences, present)}, as {_step_name(step)} " + (
                "applies only later" if is_later else "has changed it"
            )
            return _Cause(words, present, differences, (Related(step.span, "Changed here"),))
    return None


def _deleted(search: Search, layer: Layer) -> _Cause | None:
    gone, steps = deletions_in(layer)
    for before in search.namesakes(gone):
        if any(map(search.fits, before.versions())):
            related = (Related(steps[before].span, "Deleted here"),)
            return _Cause("A patch deletes it", before, {}, related)
    return None


def _out_of_reach(search: Search, layer: Layer, build: Build) -> _Cause | None:
    everything, holders = build.final.derived(_everything, _everything)
    for resource in search.namesakes(everything):
        is_present = any(map(search.accepts, search.scope.having(_first_of, resource.first)))
        is_new = not is_present and not is_unmerged_generated(resource)
        if is_new and any(map(search.fits, resource.versions())):
            return _Cause(_why_unseen(resource, holders[resource], layer), resource, {})
    return None


def _everything(final: Layer) -> tuple[Scope, dict[Resource, Layer]]:
    """What some layer of a build adds or changes, with the lowest that has it."""
    holders: dict[Resource, Layer] = {}
    for layer in final.layers()[:0:-1]:
        generated = (made.resource for made in layer.facts_of(Generated))
        read = (r for file in layer.inclusions if not file.layer for r in file.resources)
        for resource in (*generated, *read, *(r for r in layer.resources if r.previous)):
            holders.setdefault(resource, layer)
    return Scope.of(holders), holders


def _first_of(resource: Resource) -> tuple[Resource]:
    return (resource.first,)


def _why_unseen(resource: Resource, holder: Layer, layer: Layer) -> str:
    if holder.journal is not layer.journal and holder not in layer.layers():
        return "Another part of the build adds it, and a kustomization sees only what it includes"
    if holder.kustomization.is_component and holder is not layer:
        return (
            "A component adds it only later. Components run in their order, after the"
            " kustomization's own generators: move this to a later component, or to an overlay"
        )
    step = resource.first.step
    return f"It is added only later{', by a generator' if step else ''}"


def _near_miss(search: Search) -> _Cause | None:
    near = nearest_object(search.wanted, search.scope, search.accepts)
    if near is None or not near.differences:
        return None
    resource, differences, _ = near
    words = f"The nearest object, {resource.label}, has {_spelt(differences, resource)}"
    if all(search.wanted[part].lower() == value.lower() for part, value in differences.items()):
        words += ", and letter case counts"
    return _Cause(words, resource, differences)


def _spelt(differences: dict[str, str], resource: Resource) -> str:
    def spelt(part: str, value: str) -> str:
        if part in ("group", "version"):
            return f"the apiVersion '{resource.id.api_version}'"
        return "no namespace" if _is_unset(part, value, resource) else f"the {part} '{value}'"

    return listed((spelt(*difference) for difference in differences.items()), 5)


def _is_unset(part: str, value: str, resource: Resource) -> bool:
    has_none = value == "default" and not resource.first.id.namespace
    return part == "namespace" and (not value or has_none)


def _field(entry: Mapping, part: str) -> tuple[Mapping, str]:
    """Where an object, a selector or a generator spells a part of an identity."""
    if part in ("name", "namespace") and part not in entry.fields:
        return mapping_at(entry, "metadata") or entry, part
    is_joined = part in ("group", "version") and "apiVersion" in entry.fields
    return entry, "apiVersion" if is_joined else part


def _place(entry: Mapping, differences: dict[str, str]) -> Span | None:
    """The part that is wrong or, where that is missing, the name."""
    parts = [*sorted(differences, key=lambda part: part != "name"), "name"] if differences else []
    nodes = (scalar_at(*_field(entry, part)) for part in parts)
    return next((node.span for node in nodes if node), None)


def _fix(entry: Mapping, cause: _Cause) -> Fix | None:
    def edits() -> list[Edit]:
        by_field = {_field(entry, part): value for part, value in cause.differences.items()}
        return [edit(*field, value) for field, value in by_field.items()]

    def edit(holder: Mapping, key: str, value: str) -> Edit:
        value = cause.resource.id.api_version if key == "apiVersion" else value
        if (node := scalar_at(holder, key)) is None:
            return add_key(holder, f"{key}: {spell_string(value)}")
        if not value or _is_unset(key, value, cause.resource):
            return remove_key(holder, key)
        return replace_scalar(node, value)

    if not cause.differences or "kind" in cause.differences.keys() - entry.fields.keys():
        return None
    if "apiVersion" not in entry.fields and "metadata" in entry.fields:
        version = f"apiVersion: {cause.resource.id.api_version}"
        return Fix(f"Add {version}", lambda: [add_key(entry, version)])
    return Fix(f"Use {_spelt(cause.differences, cause.resource)}", edits)
