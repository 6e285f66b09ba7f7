"""What an entry point is made of."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.wording import file_label
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.project import Project
from kustomize_engine.tools.address import without_credentials
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.spans import Span


class Branch(NamedTuple):
    label: str
    layer: Layer
    branches: list[Branch]


def branches_of(project: Project, layer: Layer, seen: set[Layer] | None = None) -> list[Branch]:
    """A layer that is included again is listed again, but its own branches only once."""
    seen = set() if seen is None else seen
    if layer in seen:
        return []
    seen.add(layer)
    return [
        Branch(label, inner, branches_of(project, inner, seen))
        for label, inner in included_layers(
            project, layer, (EntryRole.RESOURCE, EntryRole.COMPONENT, EntryRole.PLUGIN)
        )
    ]


def included_layers(
    project: Project, layer: Layer, roles: tuple[EntryRole, ...]
) -> Iterator[tuple[str, Layer]]:
    """What lies outside the project, such as a remote base, goes by the entry that names it."""
    for entry, role, inner, _ in layer.inclusions:
        if inner and role in roles:
            is_own = is_within(inner.directory, project.root)
            yield (
                file_label(inner.directory, project.root)
                if is_own
                else without_credentials(entry.text),
                inner,
            )


def origin_of(resource: Resource) -> Span:
    """The document or generator that an object began as."""
    return resource.first.node.span
