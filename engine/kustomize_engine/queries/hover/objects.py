"""Objects as they are rendered, and what an instruction changed in them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from kustomize_engine.build.facts import Change, Instruction
from kustomize_engine.build.finish import Build
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.resource import Resource
from kustomize_engine.queries.history import Fate, dropped_in, fates_of
from kustomize_engine.queries.hover.answers import Answer
from kustomize_engine.queries.hover.excerpts import diff_excerpt, yaml_excerpt
from kustomize_engine.queries.hover.markdown import Links, bullets, code, paragraphs
from kustomize_engine.queries.masking import against, shown
from kustomize_engine.queries.usage import makes_a_difference
from kustomize_engine.queries.wording import counted
from kustomize_engine.rules.suggest import listed

_LINES = 40
_MOST_EXCERPTS = 3


def rendered(build: Build, versions: Iterable[Resource], links: Links) -> Iterator[Answer]:
    fates = list(dict.fromkeys(fate for version in versions for fate in fates_of(build, version)))
    printed = [fate.last for fate in fates if fate.dropped_by is None]
    lines = _LINES // max(len(printed), 1)
    is_short = len(printed) <= _MOST_EXCERPTS
    excerpts = [_excerpt(build, resource, lines) for resource in printed] if is_short else []
    if len(fates) == 1:
        yield Answer(_fate(build, fates[0], links), paragraphs(*excerpts))
    elif len(fates) == len(excerpts) > 0:
        names = listed([name_of(build, resource) for resource in printed])
        yield Answer(names, paragraphs(*excerpts))
    elif fates:
        names = bullets(fates, lambda fate: _fate(build, fate, links))
        yield Answer(counted(len(printed), "object").capitalize(), paragraphs(names, *excerpts))


def name_of(build: Build, resource: Resource) -> str:
    return code(shown(build, resource).label)


def _excerpt(build: Build, resource: Resource, lines: int) -> str:
    visible = shown(build, resource)
    key = (_excerpt, visible.hidden, lines)
    return resource.derived(key, lambda _: yaml_excerpt(visible.node, lines))


def _fate(build: Build, fate: Fate, links: Links) -> str:
    name, step = name_of(build, fate.last), fate.dropped_by
    if step is None:
        return name
    if step.kind == "cleanup":
        return f"{name} is local config, and not printed"
    return f"{name} is deleted by {links.to(step.span)}"


def changed(build: Build, changes: list[Change], preface: str = "") -> Answer:
    lines = max(_LINES // max(len(changes), 1), 12)
    diffs = [_diff(build, change, lines) for change in changes[:_MOST_EXCERPTS]]
    if len(changes) == 1:
        return Answer(_title(build, changes[0]), paragraphs(preface, *diffs))
    titles = (_title(build, change) for change in changes)
    sections = [paragraphs(title, diff) for diff, title in zip(diffs, titles, strict=False)]
    rest = bullets(changes[_MOST_EXCERPTS:], lambda change: _title(build, change))
    headline = f"Changes {counted(len(changes), 'object')}"
    return Answer(headline, paragraphs(preface, *sections, rest))


def _title(build: Build, change: Change) -> str:
    before, after = change
    if before:
        return f"{'Changes' if after else 'Deletes'} {name_of(build, before)}"
    assert after is not None
    return f"Adds {name_of(build, after)}"


def _diff(build: Build, change: Change, lines: int) -> str:
    if change.before is None or change.after is None:
        return ""
    before = shown(build, change.before)
    return diff_excerpt(before.node, against(before, shown(build, change.after)).node, lines)


def changes_by_component(build: Build, component: Layer) -> list[Change]:
    layers = list(component.layers())
    own = {layer.kustomization for layer in layers}
    files = (inclusion for layer in layers for inclusion in layer.inclusions if not inclusion.layer)
    brought = {resource.first for inclusion in files for resource in inclusion.resources}

    def is_own(step: object) -> bool:
        return isinstance(step, Instruction) and step.kustomization in own

    def inherited(resource: Resource) -> Resource | None:
        versions = () if resource.first in brought else resource.versions()
        return next((version for version in versions if not is_own(version.step)), None)

    fates = (fate for fates in dropped_in(build).values() for fate in fates)
    changes = [Change(inherited(resource), resource) for resource in component.resources]
    changes += [Change(inherited(fate.last), None) for fate in fates if is_own(fate.dropped_by)]
    return list(filter(makes_a_difference, changes))
