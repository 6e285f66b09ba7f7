"""Which builds are meant to follow an override, and so which files it may touch."""

from __future__ import annotations

from functools import cached_property

from kustomize_engine.edits.users import possible_paths_in, users_of
from kustomize_engine.kubernetes.conventions import GENERATED_FILE
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import EntryRole, Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.project.argo.application import Application
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.parsing import documents, plain_source
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import find


def own_layers(entry_point: EntryPoint, build: Build) -> list[Layer]:
    """The top one, or one for each source of an Argo CD Application.

    Where Flux makes up the top kustomization, those that it gathers follow.
    """
    if isinstance(entry_point, Application) and len(entry_point.directories) > 1:
        return [top for final in _included(build.final) for top in _included(final)[:1]]
    return [build.top, *([] if build.top.kustomization.document else _included(build.top))]


def _included(layer: Layer) -> list[Layer]:
    return [i.layer for i in layer.inclusions if i.layer and i.role is EntryRole.RESOURCE]


def _files_of(layer: Layer) -> set[str]:
    own = layer.kustomization
    loaded = {fact.path for fact in layer.facts_of(Loaded) if fact.path}
    return loaded | {own.path} if own.document else loaded


class Reach:
    """Decided before any edit, as finding a file's users builds them all."""

    def __init__(self, workspace: Workspace, project: Project, entry_point: EntryPoint) -> None:
        self._workspace, self._project, self._entry_point = workspace, project, entry_point
        self._build = build_of(workspace, entry_point)
        self._layers = own_layers(entry_point, self._build)
        found = entry_point.declaration(workspace) if isinstance(entry_point, Deployment) else None
        self._declared = found.resource.first if found else None
        files = self._unshared_files()
        if found and found.node is found.resource.node and not found.maker:  # No set's template.
            files.add(found.resource.span.path)
        self.own_files = set(filter(self._is_editable, files))

    def _unshared_files(self) -> set[str]:
        workspace, read = self._workspace, {p for x in self._layers for p in _files_of(x)}
        for user in users_of(workspace, self._project, read):
            if self.follows(user.root):
                continue
            read -= user.build.files
            # A build that fails, or is left out, may not have got to all that it would read.
            reached = user.root.reach(workspace)
            read -= {p for x in self._layers if x.directory in reached for p in _files_of(x)}
            for layer in user.build.layers if user.build.problems else ():
                named = possible_paths_in(workspace, layer.kustomization)
                read -= {resolve(workspace, path).path for _, path in named}
        return read

    def _is_editable(self, path: str) -> bool:
        text = plain_source(self._workspace, path).text
        return (
            is_within(path, self._project.root)
            and not GENERATED_FILE.match(text)
            and "\0" not in text
            # The checksum of SOPS covers all documents of a file.
            and not any(find(d.root, "sops") for d in documents(self._workspace, path))
        )

    def follows(self, root: EntryPoint) -> bool:
        """It is the entry point, includes or declares it, or is deployed by what it renders."""
        if self._includes(root):
            return True
        build = build_of(self._workspace, root)
        if self._declared and build.finals_of(self._declared):
            return True
        if not isinstance(root, Deployment):
            return False
        holders = (holder for holder in root.holders() if isinstance(holder, EntryPoint))
        borrowed = (resource.span for layer in build.layers for resource in layer.borrowed)
        return any(map(self._includes, holders)) or not self._objects.isdisjoint(borrowed)

    @cached_property
    def _objects(self) -> set[object]:
        return {resource.span for resource in self._build.resources}

    def _includes(self, root: EntryPoint) -> bool:
        own = self._entry_point
        if not isinstance(own, Deployment):
            return own.directory in root.reach(self._workspace)
        if isinstance(root, Deployment):
            return root.id == own.id
        return any(root.directory == layer.directory for layer in self._layers)
