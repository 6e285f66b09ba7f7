"""Decides which object a name in a reference stands for."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter

from kustomize_engine.model.objects import Objects
from kustomize_engine.model.resource import CLUSTER, Resource
from kustomize_engine.workspace.tracked import Tracked
from kustomize_engine.yaml.nodes import find, items_at, text_at

ObjectType = tuple[str, str, str]

_NAME, _KIND = attrgetter("name"), attrgetter("kind")


class Referents:
    """Only an object with a recorded earlier name is a candidate, and only by such a name."""

    def __init__(self, objects: Objects, tracked: Tracked[Resource]) -> None:
        self._objects = objects
        self._by_name: dict[str, dict[str, list[Resource]]] = {}
        self.moves = frozenset(tracked.index(_move).places)
        self._origins = {origin for origin, _ in self.moves}

    def once_named(self, name: str) -> dict[str, list[Resource]]:
        """By their present scope."""
        if name not in self._by_name:
            by_scope = self._by_name[name] = {}
            for resource in self._objects.named(name):
                if name in map(_NAME, resource.marks.former):
                    by_scope.setdefault(resource.scope, []).append(resource)
        return self._by_name[name]

    def candidates(
        self, referrer: Resource, name: str, namespace: str | None, types: Iterable[ObjectType]
    ) -> list[Resource]:
        """`namespace` is the one written beside the name, if there is one."""
        by_scope = self.once_named(name)
        scopes = by_scope if referrer.scope == CLUSTER else _visible_scopes(referrer)
        found = [resource for scope in scopes for resource in by_scope.get(scope, ())]
        for wanted in types:
            found = [resource for resource in found if _was_a(resource, *wanted)]
        found = [resource for resource in found if _can_reach(referrer, resource)]
        if namespace is not None and found:
            was_there = self._was_namespace(namespace, referrer)
            keys = ((r, r.original_key if was_there else r.key) for r in found)
            found = [resource for resource, key in keys if key.namespace == namespace]
        return found

    def _was_namespace(self, namespace: str, referrer: Resource) -> bool:
        """A namespace is taken for an original one if any object in sight began in it."""
        if referrer.scope == CLUSTER:
            return namespace in self._origins
        return any((namespace, scope) in self.moves for scope in _visible_scopes(referrer))


def _was_a(resource: Resource, group: str, version: str, kind: str) -> bool:
    is_of_kind = not kind or kind in map(_KIND, resource.marks.former)
    return is_of_kind and resource.id.is_a(group, version, "")


def _move(resource: Resource) -> list[tuple[str, str]]:
    return [(resource.original_key.namespace, resource.scope)]


def _subject_namespaces(referrer: Resource) -> list[str]:
    subjects = items_at(referrer.node, "subjects") if referrer.id.kind == "RoleBinding" else ()
    return [
        text_at(subject, "namespace")
        for subject in subjects
        if text_at(subject, "kind") == "ServiceAccount" and find(subject, "namespace")
    ]


def _visible_scopes(referrer: Resource) -> list[str]:
    others = (namespace or "default" for namespace in _subject_namespaces(referrer))
    return list(dict.fromkeys((referrer.scope, CLUSTER, *others)))


def _can_reach(referrer: Resource, resource: Resource) -> bool:
    if CLUSTER in (referrer.scope, resource.scope) or referrer.scope == resource.scope:
        return True
    is_account = resource.id.kind == "ServiceAccount"
    return is_account and resource.id.namespace in _subject_namespaces(referrer)


def narrowed(referrer: Resource, candidates: list[Resource]) -> list[Resource]:
    """Of several, those that got the referrer's prefixes and suffixes."""
    for none_fits_all in (True, False):
        if len(candidates) > 1:
            candidates = [r for r in candidates if _affixed_alike(referrer, r, none_fits_all)]
    return candidates


def _affixed_alike(referrer: Resource, other: Resource, none_fits_all: bool) -> bool:
    pairs = (
        (referrer.marks.prefixes, other.marks.prefixes),
        (referrer.marks.suffixes, other.marks.suffixes),
    )
    return all(
        all(a == b for a, b in zip(mine[::-1], theirs[::-1], strict=False))
        if mine and theirs
        else none_fits_all or mine == theirs
        for mine, theirs in pairs
    )
