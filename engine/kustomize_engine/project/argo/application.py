"""Renders an Argo CD Application as its repo server does."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kustomize_engine.evaluate.finalize.finish import finish
from kustomize_engine.evaluate.layers import top_layer
from kustomize_engine.evaluate.load.confinement import why_closed
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.model.layer import Inclusion, Layer
from kustomize_engine.model.options import Context
from kustomize_engine.project.argo.components import components_of
from kustomize_engine.project.argo.destination import destination_namespace, place_objects
from kustomize_engine.project.argo.directory import combined, directory_build
from kustomize_engine.project.argo.overrides import overridden
from kustomize_engine.project.argo.sources import rendered_sources, tools_of, with_own_overrides
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.addresses import argo_address, is_unfilled
from kustomize_engine.project.gitops.branches import follows_work_tree
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.project.gitops.deployments import (
    Declaration,
    Deployment,
    Name,
    UndeployedFiles,
    declarations_in,
)
from kustomize_engine.project.gitops.overrides import existing
from kustomize_engine.project.gitops.restrictor import argo_is_unrestricted
from kustomize_engine.tools.address import is_remote
from kustomize_engine.workspace.decode import mapping_at, scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve
from kustomize_engine.workspace.kustomization import (
    Kustomization,
    kustomization_files,
    kustomization_in,
)
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Inputs, Problem, Unknown
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.workspace.tracked import tracked
from kustomize_engine.yaml.nodes import Mapping, Node, find, mapping, string, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_ELSEWHERE = "This source is left out: it is a Helm chart, a plugin's, or in another repository"
_OTHER_REVISION = (
    "This source is left out: it follows another revision, and needs what this one lacks"
)


@dataclass(frozen=True, kw_only=True)
class Application(Deployment):
    """`directories` has one for each source, or None where that is not rendered here."""

    kind = "argocd"

    directories: tuple[str | None, ...]

    def evaluate(self, workspace: Workspace) -> Build:
        declaration = self.declaration(workspace)
        if declaration is None or declaration.unknowns:
            layer = self.failed(*declaration.unknowns) if declaration else self.gone()
            return finish(workspace, layer)
        builds = [_source_build(workspace, self, index) for index in range(len(self.directories))]
        if len(builds) == 1:
            return builds[0]
        span = declaration.resource.span
        run = self.bare_run(workspace, self.directory, declaration.node)
        for build in builds:
            place = string("", span)
            run.layer.inclusions.append(Inclusion(place, EntryRole.RESOURCE, build.final, ()))
            run.layer.is_complete &= build.is_complete
        whole = combined(run, [r for build in builds for r in build.resources], builds[0].top)
        whole.tracked_references = tracked(one for build in builds for one in build.references)
        return whole

    def roots(self, workspace: Workspace) -> list[str]:
        roots = []
        for index, directory in enumerate(self.directories):
            if directory:
                settings = find(self.source(workspace, index), "kustomize")
                components = components_of(workspace, Context(self.options), directory, settings)
                paths = (join(directory, entry.text) for entry in components)
                roots += [directory, *(resolve(workspace, path).path for path in paths)]
        return roots

    def plain_builds(self, workspace: Workspace) -> list[Build]:
        return [
            build_of(workspace, EntryPoint(directory, self.options))
            if kustomization_in(workspace, directory)
            else _source_build(workspace, self, index)
            for index, directory in enumerate(self.directories)
            if directory
        ]

    def source(self, workspace: Workspace, index: int) -> Mapping | None:
        """With the overrides that the source's own directory holds."""
        declaration = self.declaration(workspace)
        sources = rendered_sources(declaration.node) if declaration else []
        if index >= len(sources):
            return None
        source, directory = sources[index], self.directories[index]
        if directory is None:
            return source
        return with_own_overrides(workspace, self.options, source, directory, self.name.name)

    def has_plain_manifests(self, workspace: Workspace) -> bool:
        sources = (self.source(workspace, index) for index in range(len(self.directories)))
        return any(
            source and directory and _is_plain_manifests(workspace, source, directory)
            for source, directory in zip(sources, self.directories, strict=True)
        )

    def leaves_tool_open(self, workspace: Workspace) -> bool:
        """Whether a source names no tool, so that Argo CD picks one."""
        sources = (self.source(workspace, index) for index in range(len(self.directories)))
        return any(source and not tools_of(source) for source in sources)

    def bare_run(self, workspace: Workspace, directory: str, place: Node) -> Run:
        stand_in = Kustomization(directory, self.name.file, mapping({}, place.span))
        return Run(workspace, stand_in, Context(self.options))


@memoised
def applications(
    workspace: Workspace, project: Project, holder: EntryPoint | UndeployedFiles
) -> list[Application]:
    """Those of a holder with a source that is, or should be, in the workspace."""
    found = []
    for name, declaration in declarations_in(workspace, project, holder).items():
        if name.kind != "Kustomization":
            directories = _directories(workspace, project, name, declaration)
            if directory := next(filter(None, directories), None):
                options = project.entry_point(directory).options
                if argo_is_unrestricted(workspace, project):
                    options = options._replace(root_only=False)
                directories = () if declaration.unknowns else directories
                application = Application(
                    directory,
                    options,
                    project=project,
                    holder=holder,
                    name=name,
                    directories=directories,
                )
                found.append(application)
    return found


def _directories(
    workspace: Workspace, project: Project, name: Name, declaration: Declaration
) -> tuple[str | None, ...]:
    is_unknown = bool(declaration.unknowns)
    node = find(declaration.node, "spec", "template") if is_unknown else declaration.node

    def directory_of(source: Mapping) -> str | None:
        if "chart" in source.fields or _has_other_tool(source):
            return None
        address = argo_address(source)
        checkout = checkout_of(workspace, project, address, name.file)
        if is_unknown:
            return checkout
        if checkout is None or is_unfilled(address.path):
            return None
        kind, directory = resolve(workspace, join(checkout, address.path))
        if kind is not Kind.DIRECTORY:
            return directory if follows_work_tree(workspace, address, checkout) else None
        options = project.entry_point(directory).options
        if _has_other_tool(with_own_overrides(workspace, options, source, directory, name.name)):
            return None
        is_chart = "Chart.yaml" in listing(workspace, directory)
        return None if is_chart and not kustomization_files(workspace, directory) else directory

    sources = rendered_sources(node) if node else []
    if is_unknown and not sources:  # A patch or a generator gives them, so they may be here.
        return (project.root,)
    return tuple(map(directory_of, sources))


def _has_other_tool(source: Mapping) -> bool:
    return "helm" in source.fields or "plugin" in source.fields


@memoised
def _source_build(workspace: Workspace, application: Application, index: int) -> Build:
    declaration, source = application.declaration(workspace), application.source(workspace, index)
    if declaration is None or source is None:
        return finish(workspace, application.gone())
    directory = application.directories[index]
    if directory and resolve(workspace, directory).kind is Kind.DIRECTORY:
        context, span = Context(application.options), (find(source, "path") or source).span
        name = text_at(source, "path")
        if why := why_closed(workspace, context, name, directory, span, is_base=False):
            return finish(workspace, application.failed(why))
    namespace = destination_namespace(declaration.node)
    if directory and _is_plain_manifests(workspace, source, directory):
        run = application.bare_run(workspace, directory, source)
        run.layer.borrowed.append(declaration.resource)
        is_work_tree = _is_work_tree(workspace, application, source)
        return directory_build(run, source, namespace, is_work_tree=is_work_tree)

    def deploy(run: Run) -> None:
        run.layer.borrowed.append(declaration.resource)
        place_objects(run, namespace)

    return finish(workspace, _top_layer(workspace, application, index), deploy)


def _is_work_tree(workspace: Workspace, application: Application, source: Mapping) -> bool:
    # The source's own directory may lie in a submodule, which has other branches.
    home = os.path.dirname(application.name.file)
    return follows_work_tree(workspace, argo_address(source), home)


def _is_plain_manifests(workspace: Workspace, source: Mapping, directory: str) -> bool:
    if "kustomize" in source.fields or resolve(workspace, directory).kind is not Kind.DIRECTORY:
        return False
    return "directory" in source.fields or not kustomization_files(workspace, directory)


@memoised
def _top_layer(workspace: Workspace, application: Application, index: int) -> Layer:
    declaration, source = application.declaration(workspace), application.source(workspace, index)
    assert declaration is not None and source is not None
    directory = application.directories[index]
    if directory is None:
        span = (find(source, "chart") or find(source, "repoURL") or source).span
        inputs = _inputs(workspace, application, source)
        return application.failed(
            Unknown(
                "not-evaluated", _ELSEWHERE, span, detail=inputs, omission=Omission.FOREIGN_SOURCE
            )
        )
    if resolve(workspace, directory).kind is not Kind.DIRECTORY:
        return application.missing_path(source, directory)
    written = kustomization_in(workspace, directory)
    settings = mapping_at(source, "kustomize") or mapping({}, source.span)
    components = components_of(workspace, Context(application.options), directory, settings)
    if not _is_work_tree(workspace, application, source):
        present = existing(workspace, directory, components)
        absent = [c.span for c in components if c not in present and not is_remote(c.text)]
        if absent or written is None:
            span = absent[0] if absent else source.key_span("kustomize")
            return application.failed(
                Unknown("not-evaluated", _OTHER_REVISION, span, omission=Omission.FOREIGN_SOURCE)
            )
    if written is None:
        message = "'kustomize' needs a kustomization.yaml in the source's directory"
        return application.failed(
            Problem("invalid-override", message, source.key_span("kustomize"))
        )
    environment = _environment(application.name, declaration.node, source)
    known: dict[Node, Node] = workspace.reuse((overridden, settings), dict)
    kustomization = workspace.reuse(
        (written, settings, *(entry.text for entry in components), *environment.values()),
        lambda: overridden(written, settings, components, environment, known),
    )
    own = application.options
    versions = tuple(entry.text for entry in scalars_at(settings, "apiVersions"))
    options = own._replace(
        helm_kube_version=text_at(settings, "kubeVersion") or own.helm_kube_version,
        helm_api_versions=versions or own.helm_api_versions,
    )
    return top_layer(workspace, kustomization, Context(options))


def _inputs(workspace: Workspace, application: Application, source: Mapping) -> Inputs:
    """A values file that starts with `$ref/` lies in another source, which may be this project."""
    project, file, address = application.project, application.name.file, argo_address(source)
    checkout = None if find(source, "chart") else checkout_of(workspace, project, address, file)
    paths = [join(checkout, address.path)] if checkout else []
    top = git_top(workspace, os.path.dirname(file)) or project.root
    for entry in scalars_at(source, "helm", "valueFiles"):
        if entry.text.startswith("$"):
            paths.append(join(top, entry.text.partition("/")[2]))
        elif checkout:
            paths.append(join(paths[0], entry.text))
    name = text_at(source, "chart") or address.path
    return Inputs(f"the source '{name}'", source, tuple(paths))


def _environment(name: Name, application: Node, source: Node) -> dict[str, str]:
    return {
        "ARGOCD_APP_NAME": name.name,
        "ARGOCD_APP_NAMESPACE": text_at(application, "spec", "destination", "namespace"),
        "ARGOCD_APP_PROJECT_NAME": text_at(application, "spec", "project"),
        "ARGOCD_APP_SOURCE_REPO_URL": text_at(source, "repoURL"),
        "ARGOCD_APP_SOURCE_PATH": text_at(source, "path"),
        "ARGOCD_APP_SOURCE_TARGET_REVISION": text_at(source, "targetRevision"),
    }
