"""What a build puts into a cluster, with what controllers are known to make of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from kustomize_engine.analysis.references.links import Link, links_of
from kustomize_engine.analysis.references.namespaces import ByNamespace, is_in
from kustomize_engine.analysis.references.objects import every_name_of
from kustomize_engine.analysis.references.selectors import LabelIndex, own_labels, pod_labels
from kustomize_engine.analysis.references.slips import SlipIndex, slip_index
from kustomize_engine.kubernetes.secret_makers import secret_made_of
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.tracked import Index, Tracked, tracked
from kustomize_engine.yaml.nodes import items_at, text_at

# The kinds of which `_provided` knows that they lead to a Secret.
SECRET_MAKERS = ("ExternalSecret", "SealedSecret", "Certificate", "Ingress")


class Inventory:
    def __init__(self, objects: Tracked[Resource]) -> None:
        self.resources = objects
        self._provided, self._by_kind = objects.index(provided_by), objects.index(_kinds_provided)
        self._slips: dict[str, tuple[SlipIndex, Index[Resource]]] = {}
        self._grouped: dict[int, ByNamespace] = {}  # By the identity of a list in the indexes.

    def named(self, kind: str, name: str, namespace: str = "") -> list[Resource]:
        """A Secret's maker stands for the Secret."""
        return self._within(self._provided.at((kind, name)), namespace)

    @property
    def kinds(self) -> set[str]:
        return set(self._by_kind.places)

    def of_kind(self, kind: str) -> list[Resource]:
        return self._by_kind.at(kind)

    def once_named(self, kind: str, name: str, namespace: str) -> list[Resource]:
        """Also before a prefix or a hash."""
        return self._within(self._all_names(kind)[1].at(name), namespace)

    def near(self, kind: str, name: str) -> list[str]:
        """The names one slip from this that objects have or had."""
        return self._all_names(kind)[0].near(name)

    def resembles(self, kind: str, name: str) -> bool:
        """A quick test: whether any object has the name, or one of this kind nearly."""
        index, by_name = self._all_names(kind)
        return name in self._names or name in by_name or bool(index.near(name))

    @cached_property
    def _names(self) -> Index[Resource]:
        return self.resources.index(_names_provided)

    def _within(self, namesakes: list[Resource], namespace: str) -> list[Resource]:
        if not namesakes:
            return []
        if len(namesakes) == 1:
            return namesakes if is_in(namesakes[0], namespace) else []
        if id(namesakes) not in self._grouped:
            self._grouped[id(namesakes)] = ByNamespace(namesakes)
        return self._grouped[id(namesakes)].within(namespace)

    def _all_names(self, kind: str) -> tuple[SlipIndex, Index[Resource]]:
        if kind not in self._slips:
            alike = self.of_kind(kind)
            objects = self.resources.beside(kind, alike) if alike else tracked(alike)
            by_name = objects.index(_names_as, kind)
            self._slips[kind] = slip_index(frozenset(by_name.places)), by_name
        return self._slips[kind]

    @cached_property
    def links(self) -> Tracked[Link]:
        return self.resources.map(links_of).flat()

    @cached_property
    def unmet_links(self) -> Index[Link]:
        """By their target, those for which no object has just that kind, name and namespace."""
        met = self.resources.index(_as_target)

        def look(referrer: Resource) -> tuple[list[Link], list[tuple[str, str, str]]]:
            links = links_of(referrer)
            return [link for link in links if link.target not in met], [k.target for k in links]

        return self.resources.join("unmet", look, _as_target).flat().index(_target_of)

    def meets(self, link: Link) -> bool:
        return link.target in self.resources.index(_as_target)

    @cached_property
    def fields_by_target(self) -> dict[tuple[str, str], dict[str, set[str]]]:
        """For a kind and a name, the fields that link to it, by the namespace that they look in."""
        found: dict[tuple[str, str], dict[str, set[str]]] = {}
        for link in self.links:
            by_namespace = found.setdefault((link.kind, link.name), {})
            by_namespace.setdefault(link.namespace, set()).add(link.field)
        return found

    @cached_property
    def pods(self) -> LabelIndex:
        return LabelIndex(self.resources, pod_labels)

    @cached_property
    def services(self) -> LabelIndex:
        return LabelIndex(self.resources.beside("Service", self.of_kind("Service")), own_labels)


def inventory_of(build: Build) -> Inventory:
    return build.final.derived(inventory_of, lambda _: Inventory(build.tracked_resources))


def provided_by(resource: Resource) -> list[tuple[str, str]]:
    """The kind and the name of itself, and of what is made of it."""
    return resource.derived(_provided_once, _provided_once)


def _kinds_provided(resource: Resource) -> list[str]:
    return [kind for kind, _ in provided_by(resource)]


def _names_provided(resource: Resource) -> list[str]:
    return [name for _, name in provided_by(resource)]


def _names_as(resource: Resource, kind: str) -> set[str]:
    """Also its former ones, if it is of that kind itself."""
    if resource.id.kind == kind:
        return resource.derived(every_name_of, every_name_of)
    return {name for made, name in provided_by(resource) if made == kind}


def _as_target(resource: Resource) -> list[tuple[str, str, str]]:
    return [resource.id[2:]]


def _target_of(link: Link) -> list[tuple[str, str, str]]:
    return [link.target]


def _provided_once(resource: Resource) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_provided(resource)))


def _provided(resource: Resource) -> Iterator[tuple[str, str]]:
    kind, root = resource.id.kind, resource.node
    # Knative's Service is another thing.
    if kind != "Service" or not resource.id.group:
        yield kind, resource.id.name
    if made := secret_made_of(resource):
        yield "Secret", made
    elif kind == "Certificate":
        yield "Secret", text_at(root, "spec", "secretName")
    elif kind in ("Ingress", "Gateway") and _asks_for_certificates(resource):
        for tls in items_at(root, "spec", "tls"):
            yield "Secret", text_at(tls, "secretName")
        for listener in items_at(root, "spec", "listeners"):
            for certificate in items_at(listener, "tls", "certificateRefs"):
                yield "Secret", text_at(certificate, "name")
    elif kind == "Service":
        annotations = resource.metadata_texts("annotations").items()
        yield from (("Secret", name) for key, name in annotations if key.endswith("secret-name"))


def _asks_for_certificates(resource: Resource) -> bool:
    return any(
        key.endswith(("issuer", "tls-acme")) for key in resource.metadata_texts("annotations")
    )
