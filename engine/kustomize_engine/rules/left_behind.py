"""Finds mentions that still point at what an object was called, or where it was."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.build.finish import Build
from kustomize_engine.build.resource import CLUSTER, Resource
from kustomize_engine.rules.mentions import Mention, mentions_in
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Span


class _Past(NamedTuple):
    """All that an object has been. `names` holds the present one only if it was moved."""

    names: frozenset[str]
    namespaces: frozenset[str]


class LeftBehind(NamedTuple):
    holder: Resource
    mention: Mention
    target: Resource

    @property
    def is_renamed(self) -> bool:
        return self.mention.name != self.target.id.name

    @property
    def span(self) -> Span:
        node, start = self.mention.node, self.mention.start
        if self.mention.name == node.text:
            return node.span
        return span_within(node, start, start + len(self.mention.name))

    @property
    def related(self) -> tuple[Related, ...]:
        """The object, and the steps that renamed or moved it."""
        related = [Related(self.target.span, f"The {self.target.id.kind}")]
        for version in reversed(list(self.target.versions())):
            before, step = version.previous, version.step
            if before and step and step.kind != "hash" and before.id != version.id:
                is_move = before.id.name == version.id.name
                what = (
                    f"Moved to {version.id.namespace}"
                    if is_move
                    else f"Renamed to {version.id.name}"
                )
                related.append(Related(step.span, f"{what} here"))
        return tuple(related)


def left_behind(build: Build) -> list[LeftBehind]:
    """Nothing where a build fails or has unknowns, as the named object may be what is missing."""
    if build.problems:
        return []
    return build.final.derived(left_behind, lambda _: list(_search(build.resources)))


def _past(resource: Resource) -> _Past:
    identities = {version.id for version in resource.versions()}
    names = {identity.name for identity in identities}
    namespaces = {identity.namespace for identity in identities}
    is_moved = bool(namespaces - {"", resource.id.namespace})
    return _Past(
        frozenset(names if is_moved else names - {resource.id.name}), frozenset(namespaces)
    )


def _by_name(resource: Resource) -> dict[str, list[Mention]]:
    found: dict[str, list[Mention]] = {}
    for mention in mentions_in(resource):
        found.setdefault(mention.name, []).append(mention)
    return found


def _search(resources: list[Resource]) -> Iterator[LeftBehind]:
    present: dict[str, list[Resource]] = {}
    former: dict[str, list[Resource]] = {}
    for resource in resources:
        present.setdefault(resource.id.name, []).append(resource)
        for name in resource.derived(_past, _past).names:
            former.setdefault(name, []).append(resource)
    for holder in resources if former else ():
        for name, mentions in holder.derived(_by_name, _by_name).items():
            for mention in mentions if name in former else ():
                if any(_is_named(other, mention, holder) for other in present.get(name, ())):
                    continue
                if target := next(
                    (r for r in former[name] if _was_named(r, mention, holder)), None
                ):
                    yield LeftBehind(holder, mention, target)


def _is_named(other: Resource, mention: Mention, holder: Resource) -> bool:
    """An object without a namespace gets the one that it is applied to, which may be any."""
    wanted = mention.namespace or holder.id.namespace
    is_anywhere = not wanted or not other.id.namespace or other.scope == CLUSTER
    return (is_anywhere or wanted == other.id.namespace) and mention.fits(other.id.kind)


def _was_named(other: Resource, mention: Mention, holder: Resource) -> bool:
    if not mention.fits(other.id.kind) or (other is holder and not mention.is_exact):
        return False
    namespaces = other.derived(_past, _past).namespaces
    if mention.namespace:
        is_unplaced = not other.id.namespace and mention.is_exact and not mention.is_host
        return mention.namespace in namespaces or is_unplaced
    if mention.name == other.id.name:
        shared = namespaces & holder.derived(_past, _past).namespaces
        return bool(shared - {""}) and holder.scope != CLUSTER
    return _is_named(other, mention, holder)
