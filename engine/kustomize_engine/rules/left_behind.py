"""Finds mentions that still point at what an object was called, or where it was."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.build.finish import Build
from kustomize_engine.build.resource import CLUSTER, Resource
from kustomize_engine.rules.mentions import Mention, mentions_in
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import text_at
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Span

# Cluster-scoped kinds, which must spell out the namespace of their Service and its certificate.
_CALLERS = ("WebhookConfiguration", "APIService", "CustomResourceDefinition")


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
        if self.mention.namespace_node and not self.is_renamed:
            return self.mention.namespace_node.span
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
    return build.final.derived(left_behind, lambda _: list(_search(build)))


def _past(resource: Resource) -> _Past:
    identities = {version.id for version in resource.versions()}
    names = {identity.name for identity in identities}
    namespaces = {identity.namespace for identity in identities}
    if "" in namespaces and resource.id.namespace:
        namespaces.add("default")
    is_moved = bool(namespaces - {"", resource.id.namespace})
    return _Past(
        frozenset(names if is_moved else names - {resource.id.name}), frozenset(namespaces)
    )


def _by_name(resource: Resource) -> dict[str, list[Mention]]:
    found: dict[str, list[Mention]] = {}
    for mention in mentions_in(resource):
        found.setdefault(mention.name, []).append(mention)
    return found


def _search(build: Build) -> Iterator[LeftBehind]:
    resources = build.resources
    present: dict[str, list[Resource]] = {}
    former: dict[str, list[Resource]] = {}
    for resource in resources:
        if made := resource.derived(_secret_made, _secret_made):
            present.setdefault(made, []).append(resource)
        present.setdefault(resource.id.name, []).append(resource)
        for name in resource.derived(_past, _past).names:
            former.setdefault(name, []).append(resource)
    for holder in resources if former else ():
        for name, mentions in holder.derived(_by_name, _by_name).items():
            for mention in mentions if name in former else ():
                if any(_is_named(other, mention, holder) for other in present.get(name, ())):
                    continue
                target = next((r for r in former[name] if _was_named(r, mention, holder)), None)
                if target := target or _misplaced(build, former[name], mention):
                    found = LeftBehind(holder, mention, target)
                    if found.is_renamed or not _may_be_right(found):
                        yield found


def _may_be_right(found: LeftBehind) -> bool:
    """A namespace may be filled in later, and a list of hosts may try several."""
    holder, mention, target = found
    if "${" in target.id.namespace:
        return True
    others = holder.derived(_by_name, _by_name)[mention.name] if mention.is_host else ()
    return any(o.node is mention.node and o.namespace == target.id.namespace for o in others)


def _misplaced(build: Build, candidates: list[Resource], mention: Mention) -> Resource | None:
    """An object with a hash that no reference follows is of no use where it is."""
    only = candidates[0]
    if candidates[1:] or mention.namespace or not only.marks.needs_hash:
        return None
    if not mention.hint or not mention.fits(only.id.kind):
        return None
    followed = build.final.derived(
        _misplaced, lambda _: {site.chosen.first for site in build.references if site.chosen}
    )
    return None if only.first in followed else only


def _is_named(other: Resource, mention: Mention, holder: Resource) -> bool:
    """An object without a namespace gets the one that it is applied to, which may be any."""
    wanted = mention.namespace or holder.id.namespace
    is_anywhere = not wanted or not other.id.namespace or other.scope == CLUSTER
    return (is_anywhere or wanted == other.id.namespace) and _is_of_kind(other, mention)


def _is_of_kind(other: Resource, mention: Mention) -> bool:
    kind = other.id.kind
    if mention.fits(kind) or (other.marks.needs_hash and mention.suits(kind)):
        return True
    return bool(other.derived(_secret_made, _secret_made)) and mention.fits("Secret")


def _secret_made(resource: Resource) -> str:
    """The name of the Secret that a controller makes of this object."""
    if resource.id.kind == "ExternalSecret":
        return text_at(resource.node, "spec", "target", "name") or resource.id.name
    return resource.id.name if resource.id.kind == "SealedSecret" else ""


def _was_named(other: Resource, mention: Mention, holder: Resource) -> bool:
    if not _is_of_kind(other, mention) or (other is holder and not mention.is_exact):
        return False
    made = other.derived(_secret_made, _secret_made)
    if made not in ("", other.id.name) and not mention.fits(other.id.kind):
        return False
    namespaces = other.derived(_past, _past).namespaces
    if mention.namespace:
        if other is holder and mention.path[-1] == "externalName":
            return False
        if mention.namespace in namespaces:
            return True
        if mention.is_host or "" not in namespaces or not mention.hint:
            return False
        return not other.id.namespace or _is_meant(other, mention, holder)
    if mention.name == other.id.name:
        shared = namespaces & holder.derived(_past, _past).namespaces
        return bool(shared - {"", "default"}) and holder.scope != CLUSTER
    return _is_named(other, mention, holder)


def _is_meant(other: Resource, mention: Mention, holder: Resource) -> bool:
    """Whether a namespace was written down for an object that got its own only in the build."""
    if mention.namespace == "system":  # What kubebuilder's scaffold writes.
        return True
    if holder.id.kind.endswith(_CALLERS):
        return True
    if mention.path[0] != "subjects" or mention.name == "default":
        return False
    # A binding that has the build's own account too means another one here.
    return not any(
        each.path[0] == "subjects" and each.namespace in ("", other.id.namespace)
        for each in holder.derived(_by_name, _by_name).get(other.id.name, ())
    )
