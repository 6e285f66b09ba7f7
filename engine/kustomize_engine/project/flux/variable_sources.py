"""Finds the ConfigMap or Secret that a `substituteFrom` entry names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.conventions import (
    COPIED_BY_RESOURCE_SET,
    COPIED_FROM_ANNOTATIONS,
    FLUX_RECONCILE_ANNOTATION,
    FLUX_SSA_ANNOTATION,
)
from kustomize_engine.kubernetes.secret_makers import secret_made_of
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.aside import is_example
from kustomize_engine.project.gitops.declarations import (
    BOOTSTRAP,
    declaring_files,
    may_share_namespace,
    searched_files,
    way_up,
    written_declarations,
)
from kustomize_engine.project.gitops.deployments import UndeployedFiles, applied_with
from kustomize_engine.project.gitops.secret_variables import secret_variables
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import fields_at, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.entry_points import EntryPoint
    from kustomize_engine.project.flux.kustomization import FluxKustomization
    from kustomize_engine.project.project import Project

_HAS_CONFIG = re.compile(
    r"""(^|[{,]\s*)["']?kind["']?: *["']?(ConfigMap|Secret)\b|(configMap|secret)Generator""", re.M
)
_HAS_MAKER = re.compile(r"""kind["']?: *["']?(External|Sealed)Secret\b""")
_NAME = re.compile(r"""name["']?: *["']?([a-z0-9.-]+)""")


def find_config(
    workspace: Workspace, flux: FluxKustomization, own: Iterable[Resource], kind: str, name: str
) -> tuple[Resource, bool] | None:
    """The object, and whether its own `${…}` are still to be filled in."""

    def named(namespace: str, name: str) -> tuple[Resource, bool] | None:
        for objects, is_raw in _places(workspace, flux, own, name):
            namesakes = (found for found in objects if found.id[:4] == ("", "v1", kind, name))
            matches = [one for one in namesakes if may_share_namespace(one.id.namespace, namespace)]
            if len(matches) == 1:
                return matches[0], is_raw
        return None

    found = named(flux.name.namespace, name)
    notes = found[0].metadata_texts("annotations") if found else {}
    namespace, _, original = notes.get(COPIED_BY_RESOURCE_SET, "").partition("/")
    return (named(namespace, original) if original else None) or found


def find_makers(workspace: Workspace, flux: FluxKustomization, name: str) -> list[Resource]:
    """The objects of which a controller makes that Secret, in any file of the cluster."""
    files = _files_by_name(workspace, flux.project, _maker_names).get(name, [])
    return [
        found
        for file in _of_this_cluster(workspace, flux, files)
        for found in manifests_in(workspace, file).resources
        if secret_made_of(found) == name
        if may_share_namespace(found.id.namespace, flux.name.namespace)
    ]


def is_filled_in_cluster(source: Resource) -> bool:
    """A stub, to which a replicator, Terraform or a person adds the keys."""
    notes = {k: text_at(v) for k, v in fields_at(source.node, "metadata", "annotations").items()}
    is_shared = notes.get(FLUX_SSA_ANNOTATION, "").lower() in ("merge", "ifnotpresent", "ignore")
    is_left_alone = notes.get(FLUX_RECONCILE_ANNOTATION, "").lower() == "disabled"
    return is_shared or is_left_alone or not notes.keys().isdisjoint(COPIED_FROM_ANNOTATIONS)


@memoised
def _configs_in(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> dict[str, list[Resource]]:
    found: dict[str, list[Resource]] = {}
    for resource in applied_with(workspace, project, holder):
        if resource.id.kind in ("ConfigMap", "Secret"):
            found.setdefault(resource.id.name, []).append(resource)
    return found


def _places(
    workspace: Workspace, flux: FluxKustomization, own: Iterable[Resource], name: str
) -> Iterator[tuple[Iterable[Resource], bool]]:
    """The cluster's own output comes first, as another cluster may have a namesake."""
    for holder in flux.holders():
        yield _configs_in(workspace, flux.project, holder).get(name, ()), False
    yield own, True
    files = _files_by_name(workspace, flux.project, _config_names).get(name, [])
    if not files:
        return
    for relative in flux.relatives(workspace):
        reached = relative.reach(workspace)
        if relative != flux and any(is_within(file, d) for file in files for d in reached):
            yield relative.unsubstituted(workspace), True
    files = _of_this_cluster(workspace, flux, files)
    for folder in way_up(flux.home):
        near = (file for file in files if is_within(file, folder))
        yield [found for file in near for found in manifests_in(workspace, file).resources], True


def _of_this_cluster(workspace: Workspace, flux: FluxKustomization, files: list[str]) -> list[str]:
    return [
        file
        for file in files
        if not _is_another_clusters(file, flux.home, declaring_files(workspace, flux.project))
        if not is_example(flux.project, file)
    ]


def _is_another_clusters(file: str, home: str, declaring: list[str]) -> bool:
    """Whether it lies in a folder beside this cluster's that declares Kustomizations too."""
    clusters = os.path.dirname(home)
    if is_within(file, home) or not is_within(os.path.dirname(os.path.dirname(file)), clusters):
        return False
    folder = os.path.join(clusters, os.path.relpath(file, clusters).split(os.sep)[0])
    return any(is_within(path, folder) for path in declaring)


def _config_names(text: str) -> frozenset[str]:
    return frozenset(_NAME.findall(text) if _HAS_CONFIG.search(text) else ())


def _maker_names(text: str) -> frozenset[str]:
    return frozenset(_NAME.findall(text) if _HAS_MAKER.search(text) else ())


@memoised
def _files_by_name(
    workspace: Workspace, project: Project, names_in: Callable[[str], frozenset[str]]
) -> dict[str, list[str]]:
    """The files that may lead to a ConfigMap or Secret of each name."""
    found: dict[str, list[str]] = {}
    for path in searched_files(workspace, project):
        for name in summary(workspace, path, names_in):
            found.setdefault(name, []).append(path)
    return found


@memoised
def variable_names(workspace: Workspace, project: Project) -> frozenset[str]:
    """Those of `substitute`, of the sources, and of the ConfigMaps and Secrets beside Flux.

    They are told without building anything.
    """
    names: set[str] = set()
    for flux in written_declarations(workspace, project):
        given = fields_at(flux.node, "spec", "postBuild", "substitute")
        # `A: ${A}` only passes on what something else must define.
        names.update(name for name, value in given.items() if text_at(value) != f"${{{name}}}")
    sources = secret_variables(workspace, project).config_maps
    by_name = _files_by_name(workspace, project, _config_names)
    files = {file for name in sources for file in by_name.get(name, ())}
    files.update(f for f in project.tree(workspace).yaml_files if summary(workspace, f, _is_beside))
    for found in (found for file in files for found in manifests_in(workspace, file).resources):
        if found.id.name in sources or found.id.namespace == BOOTSTRAP:
            keys = [*fields_at(found.node, "data"), *fields_at(found.node, "stringData")]
            # Flux's own Secrets have keys such as `password`, which other programs expand too.
            names.update(key for key in keys if found.id.name in sources or key.isupper())
    return frozenset(names)


def _is_beside(text: str) -> bool:
    return f"namespace: {BOOTSTRAP}" in text and _HAS_CONFIG.search(text) is not None
