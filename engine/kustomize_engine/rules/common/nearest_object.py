"""Finds the object that an exact identity was probably meant to name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from kustomize_engine.model.objects import KeysOf, names_of
from kustomize_engine.model.resource import CLUSTER, ResId, Resource
from kustomize_engine.rules.common.scope import Scope

_SLIP, _OTHER_NAME, _OTHER_KIND, _TOO_FAR = 1, 2, 3, 5


class Near(NamedTuple):
    """`differences` has the object's own value for each part that is not as wanted."""

    resource: Resource
    differences: dict[str, str]
    distance: int

    @property
    def is_likely(self) -> bool:
        return self.distance < _OTHER_KIND


def nearest_object(
    wanted: dict[str, str], scope: Scope, accepts: Callable[[Resource], object] = bool
) -> Near | None:
    """`wanted` has the parts of a `ResId` that count. Earlier identities count too."""
    alike = {
        part: scope.choices(keys_of).nearest(
            wanted.get(part, ""), partial(_is_among, scope, keys_of, accepts)
        )
        for part, keys_of in (("name", names_of), ("kind", _kinds_of))
    }
    objects = _with_like_name(scope, wanted["name"], alike["name"]) if "name" in wanted else scope

    def distance(part: str, actual: str) -> int:
        if part not in alike or actual.lower() == wanted[part].lower():
            return _SLIP
        if part == "kind":
            return _SLIP if actual == alike[part] else _OTHER_KIND
        shorter, longer = sorted((actual, wanted[part]), key=len)
        is_affixed = longer.startswith(f"{shorter}-") or longer.endswith(f"-{shorter}")
        return _OTHER_NAME if is_affixed or actual == alike[part] else _TOO_FAR

    found = []
    for resource in filter(accepts, objects):
        for key in resource.keys[::-1]:
            differences = differing_parts(wanted, key)
            total = sum(distance(part, actual) for part, actual in differences.items())
            found.append(Near(resource, differences, total))
    best = min(found, key=lambda near: near.distance, default=None)
    return best if best and best.distance < _TOO_FAR else None


def _is_among(
    scope: Scope, keys_of: KeysOf, accepts: Callable[[Resource], object], word: str
) -> bool:
    return any(map(accepts, scope.having(keys_of, word)))


def _kinds_of(resource: Resource) -> list[str]:
    return [key.kind for key in resource.keys]


def _with_like_name(scope: Scope, name: str, close: str | None) -> Iterator[Resource]:
    """Any other is too far: they differ in case, by a prefix or a suffix, or are spelt alike."""
    whole = (("whole", each.lower()) for each in (name, close or name, *_ends_of(name)))
    return scope.having(_name_parts, ("end", name), *whole)


def _name_parts(resource: Resource) -> list[tuple[str, str]]:
    names = names_of(resource)
    ends = (("end", end) for name in names for end in _ends_of(name))
    return [*(("whole", name.lower()) for name in names), *ends]


def _ends_of(name: str) -> list[str]:
    """What lies before each dash, and after it."""
    dashes = (at for at, letter in enumerate(name) if letter == "-")
    return [end for at in dashes for end in (name[:at], name[at + 1 :])]


def differing_parts(wanted: dict[str, str], key: ResId) -> dict[str, str]:
    actual = key._asdict()
    if key.namespace == CLUSTER and wanted.get("namespace") != CLUSTER:
        actual["namespace"] = ""
    return {part: actual[part] for part, value in wanted.items() if actual[part] != value}
