"""Finds references that still point at what an object was called, or where it was."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from kustomize_engine.analysis.references.confidence import Confidence, confidence_of
from kustomize_engine.analysis.references.mentions import Mention, mentions_by_name
from kustomize_engine.analysis.references.referents import NameIndex, indexed_names
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Reference
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind


class StaleReference(NamedTuple):
    referrer: Resource
    mention: Mention
    referent: Resource

    @property
    def confidence(self) -> Confidence:
        return confidence_of(self.mention, self.referrer, self.referent)

    @property
    def is_renamed(self) -> bool:
        return self.mention.name != self.referent.id.name

    @property
    def span(self) -> Span:
        node, start = self.mention.node, self.mention.start
        if self.mention.namespace_node and not self.is_renamed:
            return self.mention.namespace_node.span
        if self.mention.name == node.text:
            return node.span
        return span_within(node, start, start + len(self.mention.name))

    @property
    def related(self) -> tuple[Related, ...]:
        """The object, and the steps that renamed or moved it."""
        related = [Related(self.referent.span, f"The {self.referent.id.kind}")]
        for version in reversed(list(self.referent.versions())):
            before, step = version.previous, version.step
            if before and step and step.kind is not StepKind.HASH and before.id != version.id:
                is_move = before.id.name == version.id.name
                what = (
                    f"Moved to {version.id.namespace}"
                    if is_move
                    else f"Renamed to {version.id.name}"
                )
                related.append(Related(step.span, f"{what} here"))
        return tuple(related)


def stale_references(build: Build) -> list[StaleReference]:
    """Nothing where a build fails or has unknowns, as the named object may be what is missing."""
    if build.problems:
        return []
    return build.final.derived(stale_references, lambda _: list(_search(build)))


def _search(build: Build) -> Iterator[StaleReference]:
    index = NameIndex(build.tracked_resources)

    def look(referrer: Resource) -> tuple[list[tuple[StaleReference, bool]], Collection[str]]:
        return list(_suspects(index, referrer)), mentions_by_name(referrer)

    objects = build.tracked_resources
    for found, is_sure in objects.join(_search, look, indexed_names).flat() if index.former else ():
        if is_sure or found.referent.first not in build.tracked_references.index(_followed):
            yield found


def _suspects(index: NameIndex, referrer: Resource) -> Iterator[tuple[StaleReference, bool]]:
    """Each is sure, or else holds only if no reference follows its object."""
    for name, mentions in mentions_by_name(referrer).items():
        for mention in mentions if name in index.former else ():
            if index.named(mention, referrer):
                continue
            referents = index.once_named(mention, referrer)
            if referent := referents[0] if referents else _misplaced(index.former[name], mention):
                found = StaleReference(referrer, mention, referent)
                if found.is_renamed or not _may_be_right(found):
                    yield found, bool(referents)


def _followed(site: Reference) -> tuple[Resource, ...]:
    return (site.chosen.first,) if site.chosen else ()


def _may_be_right(found: StaleReference) -> bool:
    """A namespace may be filled in later, and a list of hosts may try several."""
    referrer, mention, referent = found
    if "${" in referent.id.namespace:
        return True
    others = mentions_by_name(referrer)[mention.name] if mention.is_host else ()
    return any(o.node is mention.node and o.namespace == referent.id.namespace for o in others)


def _misplaced(candidates: list[Resource], mention: Mention) -> Resource | None:
    """An object with a hash that no reference follows is of no use where it is."""
    only = candidates[0]
    if len(candidates) > 1 or mention.namespace or not only.marks.needs_hash:
        return None
    if not mention.hint or mention.is_host or not mention.fits(only.id.kind):
        return None
    return only
