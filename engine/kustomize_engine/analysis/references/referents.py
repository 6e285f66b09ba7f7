"""Decides which objects a mention means: by the name that they have, or by one that they had."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from kustomize_engine.analysis.references.mentions import Mention, mentions_by_name
from kustomize_engine.kubernetes.conventions import SCAFFOLD_NAMESPACE
from kustomize_engine.kubernetes.secret_makers import secret_made_of
from kustomize_engine.model.objects import KeysOf
from kustomize_engine.model.resource import CLUSTER, Resource
from kustomize_engine.workspace.tracked import Tracked, tracked
from kustomize_engine.yaml.nodes import items_at, text_at

# Cluster-scoped kinds, which must spell out the namespace of their Service and its certificate.
SERVICE_CALLERS = ("WebhookConfiguration", "APIService", "CustomResourceDefinition")

# With more namesakes, as when each tenant has a copy of a base, they are found by namespace too.
_FEW = 8


class _Past(NamedTuple):
    """All that an object has been. `names` holds the present one only if it was moved."""

    names: frozenset[str]
    namespaces: frozenset[str]


class NameIndex:
    """Objects by their `present` names and by their `former` ones."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        objects = resources if isinstance(resources, Tracked) else tracked(resources)
        self.present, self.former = objects.index(_present_names), objects.index(_former_names)
        self._objects = objects

    def named(self, mention: Mention, referrer: Resource) -> list[Resource]:
        namesakes = self.present.at(mention.name)
        if len(namesakes) > _FEW and (wanted := mention.namespace or referrer.id.namespace):
            namesakes = self._in(_present_places, mention.name, (wanted,))
        return [other for other in namesakes if _is_named(other, mention, referrer)]

    def once_named(self, mention: Mention, referrer: Resource) -> list[Resource]:
        namesakes = self.former.at(mention.name)
        if len(namesakes) > _FEW and mention.namespace and (mention.is_host or not mention.hint):
            namesakes = self._in(_former_places, mention.name, (mention.namespace,))
        elif len(namesakes) > _FEW and not mention.namespace and referrer.id.namespace:
            earlier = referrer.derived(_past, _past).namespaces - {"default"}
            namesakes = self._in(_former_places, mention.name, {*earlier, referrer.id.namespace})
        return [other for other in namesakes if _was_named(other, mention, referrer)]

    def _in(self, places_of: KeysOf, name: str, namespaces: Iterable[str]) -> list[Resource]:
        """Those of some namespaces, and those that may be in any."""
        return self._objects.index(places_of).having((name, each) for each in {"", *namespaces})


def _present_places(resource: Resource) -> list[tuple[str, str]]:
    return [(name, _home_of(resource)) for name in _present_names(resource)]


def _former_places(resource: Resource) -> list[tuple[str, str]]:
    namespaces = {_home_of(resource), *filter(None, resource.derived(_past, _past).namespaces)}
    return [(name, namespace) for name in _former_names(resource) for namespace in namespaces]


def _home_of(resource: Resource) -> str:
    return "" if resource.scope == CLUSTER else resource.id.namespace


def indexed_names(resource: Resource) -> tuple[str, ...]:
    return (*_present_names(resource), *_former_names(resource))


def _present_names(resource: Resource) -> tuple[str, ...]:
    made = resource.derived(secret_made_of, secret_made_of)
    return (made, resource.id.name) if made else (resource.id.name,)


def _former_names(resource: Resource) -> frozenset[str]:
    return resource.derived(_past, _past).names


def ports_of(service: Resource) -> list[str]:
    return [text_at(port, "port") for port in items_at(service.node, "spec", "ports")]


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


def _is_named(other: Resource, mention: Mention, referrer: Resource) -> bool:
    """An object without a namespace gets the one that it is applied to, which may be any."""
    wanted = mention.namespace or referrer.id.namespace
    is_anywhere = not wanted or not other.id.namespace or other.scope == CLUSTER
    return (is_anywhere or wanted == other.id.namespace) and is_of_kind(other, mention)


def is_of_kind(other: Resource, mention: Mention) -> bool:
    kind = other.id.kind
    if mention.needed_port and mention.needed_port not in ports_of(other):
        return False
    if mention.fits(kind) or (other.marks.needs_hash and mention.suits(kind)):
        return True
    return bool(other.derived(secret_made_of, secret_made_of)) and mention.fits("Secret")


def _was_named(other: Resource, mention: Mention, referrer: Resource) -> bool:
    if not is_of_kind(other, mention) or (other is referrer and not mention.is_exact):
        return False
    made = other.derived(secret_made_of, secret_made_of)
    if made not in ("", other.id.name) and not mention.fits(other.id.kind):
        return False
    namespaces = other.derived(_past, _past).namespaces
    if mention.namespace:
        if other is referrer and mention.path[-1] == "externalName":
            return False
        if mention.namespace in namespaces:
            return True
        if mention.is_host or "" not in namespaces or not mention.hint:
            return False
        return not other.id.namespace or _is_meant(other, mention, referrer)
    if mention.name == other.id.name:
        shared = namespaces & referrer.derived(_past, _past).namespaces
        return bool(shared - {"", "default"}) and referrer.scope != CLUSTER
    return _is_named(other, mention, referrer)


def _is_meant(other: Resource, mention: Mention, referrer: Resource) -> bool:
    """Whether a namespace was written down for an object that got its own only in the build."""
    if mention.namespace == SCAFFOLD_NAMESPACE:
        return True
    if referrer.id.kind.endswith(SERVICE_CALLERS):
        return True
    if mention.path[0] != "subjects" or mention.name == "default":
        return False
    # A binding that has the build's own account too means another one here.
    return not any(
        each.path[0] == "subjects" and each.namespace in ("", other.id.namespace)
        for each in mentions_by_name(referrer).get(other.id.name, ())
    )
