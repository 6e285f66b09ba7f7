"""Where the text of Flux and Argo CD objects leads: variables, paths and dependencies."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.flux_dependencies import in_cluster, named_by, neighbours
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Loaded, Substituted
from kustomize_engine.project.argo.application import Application
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.flux.substitution import Use, uses_in
from kustomize_engine.project.gitops.declarations import source_named, written_sources
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import records_at, scalar_at, scalars_at
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import Node, Scalar, find
from kustomize_engine.yaml.spans import Position, Span


class Pointer(NamedTuple):
    """A path or a name in a declaration, and what it stands for."""

    origin: Scalar
    targets: list[Span]


def variable_uses(build: Build) -> Iterator[tuple[Substituted, Use]]:
    for fact in build.final.facts_of(Substituted):
        yield from ((fact, use) for subject in fact.subjects for use in uses_in(subject))


def variable_at(build: Build, path: str, position: Position) -> tuple[Substituted, Use] | None:
    """The innermost `${…}` at a position, if this build fills it in."""
    found = [pair for pair in variable_uses(build) if _is_at(pair[1].span, path, position)]
    return min(found, key=lambda pair: pair[1].span.end - pair[1].span.start, default=None)


def pointers_at(
    workspace: Workspace, project: Project, path: str, position: Position
) -> list[Pointer]:
    """One for each entry point that the text under the cursor declares."""
    found: list[Pointer] = []
    for entry_point in entry_points_near(workspace, project, path):
        if path in entry_point.own_files(workspace):
            if isinstance(entry_point, FluxKustomization):
                found += _of_flux(workspace, entry_point)
            elif isinstance(entry_point, Application):
                found += _of_argo(workspace, entry_point)
    return [one for one in found if one.targets and _is_at(one.origin.span, path, position)]


def _is_at(span: Span, path: str, position: Position) -> bool:
    return span.path == path and span.locate().start <= position <= span.locate().end


def _of_flux(workspace: Workspace, flux: FluxKustomization) -> Iterator[Pointer]:
    spec, build = flux.spec(workspace), build_of(workspace, flux)
    yield from _of_paths(workspace, build, flux.directory, spec, scalars_at(spec, "components"))
    for entry in records_at(spec, "dependsOn"):
        if name := scalar_at(entry, "name"):
            near = neighbours(workspace, flux, name.text)
            found = list(named_by(entry, flux.name.namespace, near))
            found = found or list(named_by(entry, flux.name.namespace, in_cluster(workspace, flux)))
            yield Pointer(name, [resource.span for resource in found])
    for fact in build.final.facts_of(Substituted):
        yield from (Pointer(name, [source.span]) for name, source in fact.sources.items())
    if name := scalar_at(spec, "sourceRef", "name"):
        sources = written_sources(workspace, flux.project)
        source = source_named(sources, find(spec, "sourceRef"), flux.name.file)
        yield Pointer(name, [source.span] if source else [])


def _of_argo(workspace: Workspace, application: Application) -> Iterator[Pointer]:
    build = build_of(workspace, application)
    for index, directory in enumerate(application.directories):
        source = application.source(workspace, index)
        if directory:
            components = scalars_at(source, "kustomize", "components")
            yield from _of_paths(workspace, build, directory, source, components)


def _of_paths(
    workspace: Workspace,
    build: Build,
    directory: str,
    holder: Node | None,
    components: list[Scalar],
) -> Iterator[Pointer]:
    if path := scalar_at(holder, "path"):
        yield Pointer(path, _kustomization(workspace, directory) or _gathered(build, directory))
    for entry in components:
        component = resolve(workspace, join(directory, entry.text)).path
        yield Pointer(entry, _kustomization(workspace, component))


def _kustomization(workspace: Workspace, directory: str) -> list[Span]:
    kustomization = kustomization_in(workspace, directory)
    return [start_of(kustomization.path)] if kustomization else []


def _gathered(build: Build, directory: str) -> list[Span]:
    """An editor cannot open a directory, so a bare one stands for what is taken from it."""
    layers = [layer for layer in build.layers if layer.directory == directory]
    paths = [loaded.path for layer in layers for loaded in layer.facts_of(Loaded)]
    paths += (i.layer.kustomization.path for one in layers for i in one.inclusions if i.layer)
    return [start_of(path) for path in paths if path and path.startswith(directory + os.sep)]
