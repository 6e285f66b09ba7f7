"""Builds the bases that use a file, each on its own."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from kustomize_engine.ide.contents import loads_of
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.model.layer import Layer
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within


def bases_using(
    workspace: Workspace, project: Project, path: str, skip: Container[EntryPoint] = ()
) -> Iterator[tuple[EntryPoint, Build]]:
    """The included kustomizations that use a file, each built alone.

    They show what an overlay hides: a reference that it overwrites, or an object that it deletes.
    """
    uses: dict[Layer, bool] = {}
    builds = builds_using(workspace, project, path)
    layers = [layer for _, build in builds for layer in _bases_with(build.top, path, uses)]
    for base in dict.fromkeys(EntryPoint(k.directory, k.context.options) for k in layers):
        if is_within(base.directory, project.root) and base not in skip:
            yield base, build_of(workspace, base)


def builds_around(workspace: Workspace, project: Project, paths: Iterable[str]) -> list[Build]:
    """The entry points and the bases that use any of some files."""
    found: dict[EntryPoint, Build] = {}
    for path in paths:
        found |= builds_using(workspace, project, path)
        found |= list(bases_using(workspace, project, path, skip=found))
    return list(found.values())


def _bases_with(layer: Layer, path: str, uses: dict[Layer, bool]) -> Iterator[Layer]:
    uses[layer] = layer.kustomization.path == path or bool(loads_of(layer, path))
    for _, role, below, _ in layer.inclusions:
        if below and below not in uses:
            found = list(_bases_with(below, path, uses))
            yield from found if role is not EntryRole.PLUGIN else ()
            yield from [below] if uses[below] and role is EntryRole.RESOURCE else ()
        uses[layer] |= below is not None and uses[below]
