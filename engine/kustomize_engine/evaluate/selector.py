"""Chooses objects by type, name, namespace, labels and annotations."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import Protocol

from kustomize_engine.evaluate.patterns import is_literal, prefixes_of, searcher
from kustomize_engine.kubernetes.label_selectors import Requirement, parse_selector
from kustomize_engine.model.objects import KeysOf, Objects, names_of
from kustomize_engine.model.resource import ResId, Resource
from kustomize_engine.model.writes import list_for_a_map
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.problems import BuildError, failure
from kustomize_engine.yaml.nodes import Mapping, Node, fields_at, items_at, text_at

LABEL_KEYS = ("labelSelector", "annotationSelector")


def wanted_id(entry: Node) -> ResId:
    return ResId(*(text_at(entry, key) for key in ResId._fields))


class Indexed(Protocol):
    def __iter__(self) -> Iterator[Resource]: ...
    def named(self, name: str) -> Iterable[Resource]: ...
    def having(self, keys_of: KeysOf, *keys: Hashable) -> Iterable[Resource]: ...


class Selector:
    """The parts of an id are regular expressions that must match whole."""

    def __init__(self, entry: Mapping) -> None:
        self.entry = entry
        self.id = wanted_id(entry)
        self.has_id = any(self.id)
        self.has_labels = any(text_at(entry, key) for key in LABEL_KEYS)
        self._parts = {
            at: searcher(pattern, entry.fields[ResId._fields[at]].span, whole=True)
            for at, pattern in enumerate(self.id)
            if pattern
        }

    def candidates(self, objects: Indexed) -> Iterable[Resource]:
        """Narrow by an index, on the part of the selector that says most."""
        if self.id.name and is_literal(self.id.name):
            return objects.named(self.id.name)
        with suppress(BuildError):
            if pairs := _wanted_pairs(self._on_labels):
                return objects.having(_labels_of, *pairs)
            if pairs := _wanted_pairs(self._on_annotations):
                return objects.having(_annotations_of, *pairs)
        if prefixes := prefixes_of(self.id.name):
            return objects.having(_name_prefixes(len(prefixes[0])), *prefixes)
        if self.id.kind and is_literal(self.id.kind):
            return objects.having(_kinds_of, self.id.kind)
        return objects

    def patch_targets(self, objects: Objects) -> list[Resource]:
        refuse_listed_labels(self.with_patch_id(with_listed_labels(objects)))
        return self.fitting_a_patch(objects)

    def fitting_a_patch(self, objects: Objects) -> list[Resource]:
        """A patch goes by the present type, and by the first or the present name and namespace."""
        found = self.with_patch_id(list(self.candidates(objects)))
        return list(filter(self.fits_labels, found)) if self.has_labels else found

    def with_patch_id(self, found: list[Resource]) -> list[Resource]:
        for at, matches in self._parts.items():
            if ResId._fields[at] in ("name", "namespace"):
                found = [
                    r
                    for r in found
                    if matches(r.key[at]) or (r.marks.former and matches(r.original_key[at]))
                ]
            else:
                found = [resource for resource in found if matches(resource.id[at])]
        return found

    def fits_patch_id(self, resource: Resource) -> bool:
        return bool(self.with_patch_id([resource]))

    def fits_any_id(self, resource: Resource) -> bool:
        """A replacement goes by the present id or any recorded one, each as a whole."""
        return self._fits(resource.id) or any(map(self._fits, resource.former_keys))

    def _fits(self, identity: ResId) -> bool:
        for at, matches in self._parts.items():  # noqa: SIM110 - hot, and `all` is slower
            if not matches(identity[at]):
                return False
        return True

    def fits_labels(self, resource: Resource) -> bool:
        labels = resource.metadata_texts("labels") if self._on_labels else {}
        for requirement in self._on_labels:
            if not requirement.holds(labels):
                return False
        for requirement in self._on_annotations:
            if not requirement.holds(resource.annotations_with_marks()):
                return False
        return True

    def check_labels(self) -> None:
        """Raises where `labelSelector` or `annotationSelector` is not valid."""
        _ = self._on_annotations, self._on_labels

    # kustomize reads these only when an object gets as far as them.
    @cached_property
    def _on_labels(self) -> tuple[Requirement, ...]:
        return self._requirements("labelSelector")

    @cached_property
    def _on_annotations(self) -> tuple[Requirement, ...]:
        return self._requirements("annotationSelector")

    def _requirements(self, key: str) -> tuple[Requirement, ...]:
        node = scalar_at(self.entry, key)
        if node is None:
            return ()
        try:
            return parse_selector(node.text)
        except ValueError as error:
            raise failure("invalid-selector", f"Invalid {key}: {error}", node.span) from None


def with_listed_labels(objects: Objects) -> list[Resource]:
    """Those whose `labels` is a list of odd length."""
    return list(filter(_left_over_labels, objects.having(_left_over_labels, True)))


def refuse_listed_labels(resources: list[Resource]) -> None:
    """Any selector reads a list as keys and values in turn, and crashes if one is left over."""
    if resources:
        raise list_for_a_map("labels", fields_at(resources[0].node, "metadata")["labels"])


def _left_over_labels(resource: Resource) -> tuple[bool, ...]:
    return (True,) * (len(items_at(resource.node, "metadata", "labels")) % 2)


def _wanted_pairs(requirements: tuple[Requirement, ...]) -> list[tuple[str, str]]:
    wanted = next((one for one in requirements if one.operator == "in"), None)
    return [(wanted.key, value) for value in wanted.values] if wanted else []


@cache
def _name_prefixes(length: int) -> KeysOf:
    return lambda resource: [name[:length] for name in names_of(resource)]


def _annotations_of(resource: Resource) -> list[tuple[str, str]]:
    return list(resource.annotations_with_marks().items())


def _labels_of(resource: Resource) -> list[tuple[str, str]]:
    return list(resource.metadata_texts("labels").items())


def _kinds_of(resource: Resource) -> list[str]:
    return [resource.id.kind, *[former.kind for former in resource.marks.former]]
