"""Which workloads' pods a Service selects."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from kustomize_engine.analysis.references.namespaces import ByNamespace, is_in
from kustomize_engine.analysis.references.slips import SlipIndex, slip_index
from kustomize_engine.kubernetes.conventions import CONTROLLER_POD_LABELS
from kustomize_engine.kubernetes.workloads import POD_TEMPLATES
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.tracked import Tracked, present
from kustomize_engine.yaml.nodes import Node, Path, fields_at, find, text_at

SELECTOR = ("spec", "selector")

Pairs = frozenset[tuple[str, str]]


class LabelIndex:
    """Objects by some labels: their own, or those of their pods."""

    def __init__(self, objects: Tracked[Resource], labels_of: Callable[[Resource], Pairs]) -> None:
        self._objects, self._labels_of = objects, labels_of
        self._by_pair = objects.index(labels_of)
        self._fitting: dict[Pairs, ByNamespace] = {}

    @cached_property
    def slips(self) -> tuple[SlipIndex, SlipIndex]:
        """Of the labels' keys, and of their values."""
        pairs = self._by_pair.places
        keys, values = (frozenset(pair[side] for pair in pairs) for side in (0, 1))
        return slip_index(keys), slip_index(values)

    def fitting(self, selector: Pairs, namespace: str = "") -> list[Resource]:
        fewest = (
            self._by_pair.having(self._by_pair.rarest(selector))
            if selector not in self._fitting
            else []
        )
        if len(fewest) == 1:
            is_fit = selector <= self._labels_of(fewest[0]) and is_in(fewest[0], namespace)
            return fewest if is_fit else []
        if selector not in self._fitting:
            found = [each for each in fewest if selector <= self._labels_of(each)]
            self._fitting[selector] = ByNamespace(found)
        return self._fitting[selector].within(namespace)

    def services(self, test: Callable[[Resource, list[Resource]], bool]) -> list[Resource]:
        """Those with a selector that pass a test, which also gets what they select."""

        def look(service: Resource) -> tuple[Resource | None, list[tuple[str, str]]]:
            is_service = service.id[:3] == ("", "v1", "Service")
            if not (is_service and (selector := selector_of(service))):
                return None, []
            passes = test(service, self.fitting(selector, service.id.namespace))
            return service if passes else None, self._by_pair.rarest(selector)

        return self._objects.join(test, look, self._labels_of).blockwise(present).items


def selects_none(_: Resource, selected: list[Resource]) -> bool:
    return not selected


def pod_template_path(root: Node) -> Path | None:
    """A Pod is its own template."""
    if text_at(root, "kind") == "Pod":
        return ()
    return next((path for path in POD_TEMPLATES if find(root, *path)), None)


def pod_labels(workload: Resource) -> Pairs:
    return workload.derived(_pod_labels, _pod_labels)


def own_labels(resource: Resource) -> Pairs:
    return pairs_at(resource.node, "metadata", "labels")


def selector_of(service: Resource) -> Pairs:
    """Without the labels that no template has."""
    return service.derived(_selector, _selector)


def pairs_at(root: Node, *path: str | int) -> Pairs:
    return frozenset((key, text_at(value)) for key, value in fields_at(root, *path).items())


def _pod_labels(workload: Resource) -> Pairs:
    path = pod_template_path(workload.node)
    return frozenset() if path is None else pairs_at(workload.node, *path, "metadata", "labels")


def _selector(service: Resource) -> Pairs:
    pairs = pairs_at(service.node, *SELECTOR)
    return frozenset(pair for pair in pairs if pair[0] not in CONTROLLER_POD_LABELS)
