"""Which fields of an object name another object, and which object that is.

kustomize follows only the fields that it is configured for. Users mean more than those, so fields
with a conventional shape, such as `secretName` or `{kind, name}`, count here too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kustomize_engine.build.facts import Reference
from kustomize_engine.build.finish import Build
from kustomize_engine.build.resource import CLUSTER, Resource
from kustomize_engine.queries.addresses import addresses_in
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, items_at, text_at, walk

_BY_KEY = {
    "claimName": "PersistentVolumeClaim",
    "credentialName": "Secret",
    "ingressClassName": "IngressClass",
    "priorityClassName": "PriorityClass",
    "runtimeClassName": "RuntimeClass",
    "gatewayClassName": "GatewayClass",
    "serviceAccount": "ServiceAccount",
    "serviceAccountName": "ServiceAccount",
    "serviceName": "Service",
    "storageClassName": "StorageClass",
}
_BY_HOLDER = {
    "backendRef": "Service",
    "backendRefs": "Service",
    "certificateRefs": "Secret",
    "imagePullSecrets": "Secret",
    "issuerRef": "Issuer",
    "parentRefs": "Gateway",
    "service": "Service",
    "serviceAccountRef": "ServiceAccount",
}
_DATA_KEY = re.compile(r"(?:^|.*[a-z])(?:([sS]ecret)|[cC]onfigMap)Name").fullmatch
_DATA_HOLDER = re.compile(r"(?:^|.*[a-z])(?:([sS]ecret)|[cC]onfigMap)(?:Key)?(?:Ref)?").fullmatch
DATA_FIELDS = ("data", "stringData", "binaryData")
_FREE_FORM = (*DATA_FIELDS, "status")
_RESOURCE_KINDS = {
    "ConfigMap": "configmaps",
    "PersistentVolume": "persistentvolumes",
    "Secret": "secrets",
}


class Referral(NamedTuple):
    """`name`, at `path` of `referrer`, stands for `objects`: none where the build lacks it."""

    referrer: Resource
    path: Path
    name: Scalar
    objects: tuple[Resource, ...]


def kind_by_shape(root: Node | None, path: Path) -> str:
    """The kind of object that a field names by convention, or ""."""
    keys = [step for step in path if isinstance(step, str)]
    if not keys or keys[0] in _FREE_FORM or {"labels", "annotations"} & {*keys}:
        return ""
    key, holder = keys[-1], keys[-2] if len(keys) > 1 else ""
    if key == "namespace":
        return "Namespace" if find(root, *path[:-1], "name") or holder == "metadata" else ""
    if key != "name":
        return _BY_KEY.get(key) or _data_kind(_DATA_KEY(key)) or "Secret" * key.endswith("Secret")
    if holder in ("", "metadata"):
        return ""
    if keys == ["secrets", "name"] and text_at(root, "kind") == "ServiceAccount":
        return "Secret"
    stated = text_at(root, *path[:-1], "kind")
    return stated or _BY_HOLDER.get(holder) or _data_kind(_DATA_HOLDER(holder))


def _data_kind(match: re.Match[str] | None) -> str:
    return "" if match is None else "Secret" if match[1] else "ConfigMap"


def is_meant(root: Node | None, path: Path, kind: str) -> bool:
    """kustomize tries a field for each kind that it could name, whatever stands beside it."""
    if len(path) > 2 and path[-2] == "resourceNames":
        listed = {text_at(item) for item in items_at(root, *path[:-2], "resources")}
        return not listed.isdisjoint(("*", _RESOURCE_KINDS.get(kind, "")))
    stated = text_at(root, *path[:-1], "kind") if path[-1] == "name" else ""
    return stated in ("", kind)


def names_of(resource: Resource) -> set[str]:
    """Every name that an object has had."""
    return {version.id.name for version in resource.versions()}


def objects_of(build: Build) -> list[Resource]:
    """The final objects in the order of gathering, and those that are left out of the output."""
    gathered = build.final.objects_at(len(build.final.journal))
    printed = {resource.first for resource in gathered}
    return gathered + [r for r in build.top.resources if r.first not in printed]


def referrals_of(build: Build) -> list[Referral]:
    return build.final.derived(referrals_of, lambda _: list(_resolver(build).referrals()))


def addressed(build: Build) -> Iterator[tuple[Scalar, tuple[Resource, ...]]]:
    """The names within host names and the like, and their objects where the build has them."""
    return _resolver(build).addressed()


def _resolver(build: Build) -> _Resolver:
    return build.final.derived(_Resolver, lambda _: _Resolver(build))


class _Resolver:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._objects = objects_of(build)
        self._by_name: dict[str, list[Resource]] = {}
        for resource in self._objects:
            for name in names_of(resource):
                self._by_name.setdefault(name, []).append(resource)

    def referrals(self) -> Iterator[Referral]:
        sites: dict[tuple[Resource, Path], list[Reference]] = {}
        for reference in self._build.references:
            if is_meant(reference.referrer.node, reference.path, reference.target_type[2]):
                sites.setdefault((reference.referrer, reference.path), []).append(reference)
        yield from map(self._followed, sites.values())
        followed = {(referrer.first, path) for referrer, path in sites}
        for resource in self._objects:
            for path, name, kind in resource.derived(_shaped, _shaped):
                if (resource.first, path) not in followed:
                    yield Referral(resource, path, name, self._find(resource, path, name, [kind]))

    def addressed(self) -> Iterator[tuple[Scalar, tuple[Resource, ...]]]:
        for resource in self._objects:
            for address in resource.derived(addresses_in, addresses_in):
                named = filter(address.fits, self._by_name.get(address.name.text, ()))
                if found := _best(list(named), address.name.text, resource, address.namespace):
                    yield address.name, found

    def _followed(self, references: list[Reference]) -> Referral:
        referrer, path, name = references[0][:3]
        chosen = tuple(filter(None, (found.own or found.chosen for found in references)))
        if "$(" in name.text:
            filled = (find(final.node, *path) for final in self._build.finals_of(referrer))
            name = next((node for node in filled if isinstance(node, Scalar)), name)
        kinds = [reference.target_type[2] for reference in references]
        return Referral(referrer, path, name, chosen or self._find(referrer, path, name, kinds))

    def _find(
        self, referrer: Resource, path: Path, name: Scalar, kinds: Iterable[str]
    ) -> tuple[Resource, ...]:
        stated = text_at(referrer.node, *path[:-1], "namespace") if path[-1] == "name" else ""
        named = [r for r in self._by_name.get(name.text, ()) if r.id.kind in kinds]
        found = _best(named, name.text, referrer, stated)
        # An object without a namespace goes to whichever one it is applied in.
        return found or tuple(r for r in named if stated and not r.id.namespace)


def _best(
    named: list[Resource], name: str, referrer: Resource, namespace: str
) -> tuple[Resource, ...]:
    """Those in reach. The ones that have the name now win over those that once had it."""
    found = [resource for resource in named if _is_in_reach(resource, referrer.scope, namespace)]
    return tuple([resource for resource in found if resource.id.name == name] or found)


def _is_in_reach(resource: Resource, scope: str, stated: str) -> bool:
    if resource.scope == CLUSTER:
        return True
    if stated:
        return any(version.scope == stated for version in resource.versions())
    return scope in (CLUSTER, resource.scope)


def _shaped(resource: Resource) -> list[tuple[Path, Scalar, str]]:
    if resource.id.kind == "CustomResourceDefinition":
        service = ("spec", "conversion", "webhook", "clientConfig", "service")
        start = find(resource.node, *service)
        nodes = walk(start, service) if isinstance(start, Mapping) else ()
    else:
        nodes = walk(resource.node)
    return [
        (path, node, kind)
        for path, node in nodes
        if isinstance(node, Scalar) and node.text and isinstance(path[-1], str)
        if path[-1].endswith(("name", "Name", "namespace", "Account", "Secret"))
        if (kind := kind_by_shape(resource.node, path))
    ]


def namespaces_named_in(resource: Resource) -> list[Scalar]:
    """Such as those of a binding's subjects."""
    return [node for _, node, kind in resource.derived(_shaped, _shaped) if kind == "Namespace"]


def key_uses(referral: Referral) -> Iterator[Scalar]:
    """The keys of a ConfigMap or Secret that are picked beside its name."""
    holder = find(referral.referrer.node, *referral.path[:-1])
    for picker in (holder, *items_at(holder, "items")):
        if isinstance(key := find(picker, "key"), Scalar):
            yield key
