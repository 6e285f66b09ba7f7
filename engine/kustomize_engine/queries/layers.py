"""What an entry point is made of."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.build.entry_points import EntryPoint, build_of
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.project import Project
from kustomize_engine.build.resource import Resource
from kustomize_engine.external.address import without_credentials
from kustomize_engine.queries.comparison import Side
from kustomize_engine.queries.usage import label_of
from kustomize_engine.queries.wording import file_label
from kustomize_engine.rules.suggest import listed
from kustomize_engine.workspace.files import Workspace, is_within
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
        for label, inner in _included(project, layer, ("resource", "component", "plugin"))
    ]


def _included(
    project: Project, layer: Layer, roles: tuple[str, ...]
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


def present_side(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Side:
    return Side(label_of(project, entry_point), project.root, [build_of(workspace, entry_point)])


def base_side(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Side:
    """The kustomizations that an entry point lists under `resources`, each built alone.

    For Flux and Argo CD, it is their path without what they lay over it.
    """
    if type(entry_point) is not EntryPoint:
        label = file_label(entry_point.directory, project.root)
        return Side(label, project.root, entry_point.plain_builds(workspace))
    bases = dict(_included(project, build_of(workspace, entry_point).top, ("resource",)))
    builds = [build_of(workspace, project.entry_point(base.directory)) for base in bases.values()]
    return Side(listed(bases) or "no base", project.root, builds)
