"""Finds the Flux and Argo CD objects of a project as they are written, without building."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.flux_instances import generated_from, may_have_sync
from kustomize_engine.workspace.files import Workspace, listing, summary
from kustomize_engine.workspace.graph import resource_files
from kustomize_engine.workspace.kustomization import FILE_NAMES, kustomization_in
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import Node, find, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.expansion import Expansion
    from kustomize_engine.project.project import Project

FLUX, ARGO = "kustomize.toolkit.fluxcd.io", "argoproj.io"
OPERATOR, PROVIDER = "fluxcd.controlplane.io", "ResourceSetInputProvider"
BOOTSTRAP = "flux-system"  # What Flux names its own source, Kustomization and directory.

Sources = dict[str, list[Resource]]

_FLUX_KUSTOMIZATION = re.compile(r"""apiVersion["']?: *["']?kustomize\.toolkit\.fluxcd\.io/""")
_APPLICATION = re.compile(r"""kind["']?: *["']?Application(Set)?\b""")
_PATH = re.compile(r"""\bpath["']?: *["']?([\w.][\w./-]*)""")
_FLUX_SOURCE = re.compile(r"""apiVersion["']?: *["']?source\.(toolkit|extensions)\.fluxcd\.io/""")


def is_flux(resource: Resource) -> bool:
    is_named_so = (resource.id.group, resource.id.kind) == (FLUX, "Kustomization")
    return is_named_so and find(resource.node, "spec") is not None


def is_argo(resource: Resource) -> bool:
    return resource.id.group == ARGO and resource.id.kind in ("Application", "ApplicationSet")


def is_resource_set(resource: Resource) -> bool:
    return resource.id.kind == "ResourceSet" and resource.id.group == OPERATOR


def resource_sets_among(
    workspace: Workspace, project: Project, objects: Sequence[Resource], build: Build | None = None
) -> dict[Resource, Expansion]:
    """`build` deploys the objects, unless they are as written."""
    if not any(map(is_resource_set, objects)):
        return {}
    from kustomize_engine.project.gitops.resource_sets.expansion import expansions

    return expansions(workspace, project, objects, build)


@memoised
def resource_sets_of(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> dict[Resource, Expansion]:
    build = build_of(workspace, entry_point)
    return resource_sets_among(workspace, project, build.of_kind("ResourceSet", PROVIDER), build)


@memoised
def written_resource_sets(
    workspace: Workspace, project: Project, path: str
) -> dict[Resource, Expansion]:
    return resource_sets_among(workspace, project, manifests_in(workspace, path).resources)


def file_of(resource: Resource) -> str:
    return resource.first.node.source.path


def may_share_namespace(one: str, other: str) -> bool:
    """One that is not stated fits any."""
    return one == other or not one or not other


def way_up(path: str) -> Iterator[str]:
    yield path
    while path != (path := os.path.dirname(path)):
        yield path


def _may_declare(text: str) -> bool:
    if (FLUX in text and _FLUX_KUSTOMIZATION.search(text)) or may_have_sync(text):
        return True
    return f"{ARGO}/" in text and _APPLICATION.search(text) is not None


def _may_have_sources(text: str) -> bool:
    return _FLUX_SOURCE.search(text) is not None or may_have_sync(text)


def _declared_in(workspace: Workspace, project: Project, path: str) -> list[Resource]:
    sets = written_resource_sets(workspace, project, path).values()
    made = (found for expansion in sets for found in expansion.objects)
    return [*manifests_in(workspace, path).resources, *generated_from(workspace, path), *made]


def searched_files(workspace: Workspace, project: Project) -> list[str]:
    """The project's YAML files, with its kustomizations."""
    tree = project.tree(workspace)
    own = (path for one in tree.kustomizations for path in _kustomization_files(workspace, one))
    return [*tree.yaml_files, *own]


@firewall
def _kustomization_files(workspace: Workspace, directory: str) -> list[str]:
    names = listing(workspace, directory)
    return [os.path.join(directory, name) for name in FILE_NAMES if name in names]


@memoised
def declaring_files(workspace: Workspace, project: Project) -> list[str]:
    """Told from their text, so that an edit to any other file changes nothing here."""
    files = project.tree(workspace).yaml_files
    found = [path for path in files if summary(workspace, path, _may_declare)]
    found += _declaring_json(workspace, project, tuple(found))
    return [*found, *flux_named_as_kustomizations(workspace, project).values()]


@firewall
def _declaring_json(workspace: Workspace, project: Project, yaml: tuple[str, ...]) -> list[str]:
    """Only what a kustomization lists or an Application may read. Other JSON is mostly data."""
    tree = project.tree(workspace)
    if not tree.json_files:
        return []
    read = {join(project.root, path) for file in yaml for path in summary(workspace, file, _paths)}
    read.update(path for each in tree.kustomizations for path in _listed_json(workspace, each))
    near = (path for path in tree.json_files if not read.isdisjoint(way_up(path)))
    return [path for path in near if summary(workspace, path, _may_declare)]


def _paths(text: str) -> tuple[str, ...]:
    return tuple(_PATH.findall(text)) if f"{ARGO}/" in text else ()


@firewall
def _listed_json(workspace: Workspace, directory: str) -> list[str]:
    return [path for path in resource_files(workspace, directory) if path.endswith(".json")]


@firewall
def flux_named_as_kustomizations(workspace: Workspace, project: Project) -> dict[str, str]:
    """By directory. A `kustomization.yaml` that is listed as a file is a manifest like any."""
    directories = project.tree(workspace).kustomizations
    found = {each: path for each in directories if (path := _flux_file_in(workspace, each))}
    if not found:
        return {}
    listed = {path for each in directories for path in resource_files(workspace, each)}
    return {directory: path for directory, path in found.items() if path in listed}


@firewall
def _flux_file_in(workspace: Workspace, directory: str) -> str | None:
    own = kustomization_in(workspace, directory)
    return own.path if own and text_at(own.spec, "apiVersion").startswith(f"{FLUX}/") else None


@memoised
def written_declarations(workspace: Workspace, project: Project) -> list[Resource]:
    files = declaring_files(workspace, project)
    found = (resource for path in files for resource in _declared_in(workspace, project, path))
    return [resource for resource in found if is_flux(resource) or is_argo(resource)]


@memoised
def written_sources(workspace: Workspace, project: Project) -> Sources:
    """Flux's GitRepository, ArtifactGenerator and the like, by kind."""
    found: Sources = {}
    for path in _files_with_sources(workspace, project):
        for resource in _declared_in(workspace, project, path):
            found.setdefault(resource.id.kind, []).append(resource)
    return found


@memoised
def _files_with_sources(workspace: Workspace, project: Project) -> list[str]:
    files = project.tree(workspace).yaml_files
    return [path for path in files if summary(workspace, path, _may_have_sources)]


def source_named(sources: Sources, reference: Node | None, file: str) -> Resource | None:
    """What a `sourceRef` in a file means."""
    of_kind = sources.get(text_at(reference, "kind"), ())
    return closest((s for s in of_kind if s.id.name == text_at(reference, "name")), file)


def closest(resources: Iterable[Resource], path: str) -> Resource | None:
    """Of several namesakes, the one in the same cluster's folder is the one that is meant."""
    return max(resources, key=lambda r: len(os.path.commonpath([path, file_of(r)])), default=None)
