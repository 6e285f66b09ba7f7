"""Updates the paths into this repository that Flux and Argo CD objects hold."""

from __future__ import annotations

import os
from typing import NamedTuple

from kustomize_engine.edits.components import WithComponent
from kustomize_engine.edits.users import repository_of, users_of
from kustomize_engine.ide.moving.respelling import Respelling, path_like
from kustomize_engine.ide.moving.source_paths import SourcePath, other_readers, source_paths
from kustomize_engine.ide.paths import PathEntry
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import PLACEHOLDER, VARYING_TAIL, is_unfilled
from kustomize_engine.project.gitops.branches import follows_work_tree
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.project.gitops.declarations import (
    declaring_files,
    file_of,
    is_argo,
    is_flux,
    written_declarations,
    written_sources,
)
from kustomize_engine.project.project import Project
from kustomize_engine.tools.address import is_remote
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.repository import checked_out_branch
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.scalar_text import span_within


def follow_deployers(respelling: Respelling, project: Project) -> None:
    """What gets deployed decides: a patch may have set the path, or changed the repository."""
    workspace = respelling.workspace
    repository = repository_of(workspace, project)
    rendered = [
        resource
        for user in users_of(workspace, project, declaring_files(workspace, repository))
        if not user.is_part or isinstance(user.root, WithComponent)
        for resource in user.build.resources
        if is_flux(resource) or is_argo(resource)
    ]
    follower = _Follower(respelling, repository)
    for resource in rendered:
        for source in source_paths(workspace, repository, resource):
            follower.follow(resource, source)
    earlier = (version for resource in rendered for version in resource.versions())
    written = written_declarations(workspace, repository)
    generators = written_sources(workspace, repository).get("ArtifactGenerator", ())
    others = other_readers(workspace, repository)
    built = {resource.first for resource in rendered}
    for resource in dict.fromkeys((*earlier, *written, *generators, *others)):
        for source in source_paths(workspace, repository, resource):
            is_rendered = source.is_rendered or resource.first in built
            follower.follow(resource, source._replace(is_rendered=is_rendered), only_new=True)


class _Follower(NamedTuple):
    respelling: Respelling
    project: Project

    def follow(self, resource: Resource, source: SourcePath, *, only_new: bool = False) -> None:
        respelling, address = self.respelling, source.address
        checkout = checkout_of(respelling.workspace, self.project, address, file_of(resource))
        nodes = [
            node
            for node in (source.path, *source.relative)
            if isinstance(node, Scalar)
            and _is_as_written(node)
            and not (only_new and respelling.has_seen(node))
        ]
        for node in nodes:
            if checkout is None:
                respelling.set(node, node.text)
                continue
            obstacle = self._obstacle(source, checkout)
            directory = join(checkout, address.path)
            if node is source.path:
                self._follow_path(source, node, checkout, obstacle)
            elif obstacle:
                target = join(directory, node.text)
                if respelling.moved(target) != target:
                    respelling.leave(node, obstacle)
            elif not is_remote(node.text):
                respelling.follow(PathEntry(directory, node, 0, (), "component"))

    def _obstacle(self, source: SourcePath, checkout: str) -> str:
        workspace, address = self.respelling.workspace, source.address
        # The move is committed to this branch, whether or not the clone knows its default one.
        is_checked_out = address.branch == checked_out_branch(workspace, checkout)
        if is_checked_out or follows_work_tree(workspace, address, checkout):
            return ""
        return "it deploys another revision or an artifact, which has not moved yet"

    def _follow_path(self, source: SourcePath, node: Scalar, checkout: str, obstacle: str) -> None:
        respelling, text = self.respelling, node.text.removeprefix(source.prefix)
        fixed = VARYING_TAIL.sub("", text)
        inside, tail = fixed.lstrip("/"), text[len(fixed) :]
        base = join(checkout, source.base)
        old, top = join(base, inside), respelling.layout.moved(base)
        new = respelling.layout.moved(old) if tail else respelling.moved(old)
        if tail and (reason := self._escape(source, old, tail)):
            respelling.leave(node, reason)
        elif os.path.relpath(new, top) == os.path.relpath(old, base):
            respelling.set(node, node.text)
        elif obstacle or not is_within(new, top):
            whole = "artifact" if source.base else "repository"
            respelling.leave(node, obstacle or f"what it names would leave the {whole}")
        else:
            start = source.prefix + fixed.removesuffix(inside)
            respelling.set(node, start + path_like(inside, top, new) + tail)

    def _escape(self, source: SourcePath, directory: str, tail: str) -> str:
        """Why the varying part of a path may no longer name something that moves."""
        is_template = is_unfilled(tail) or "<<" in tail
        if is_template and source.is_rendered:
            return ""
        layout, segments = self.respelling.layout, PLACEHOLDER.sub("*", tail).strip("/").split("/")

        def fitting(path: str, top: str) -> int:
            """How many segments it has, if they all fit."""
            names = os.path.relpath(path, top).split(os.sep) if is_within(path, top) else []
            if segments == ["**"]:
                return min(len(names), 1)
            fits = len(names) <= len(segments) and all(map(globs.matches, segments, names))
            return len(names) if fits and path != top else 0

        for old, new in layout.moves:
            depth = fitting(old, directory)
            if not depth or not (os.path.isdir(old) or source.names_files):
                continue
            if is_template:
                return "it is a template, which may match what moves"
            if fitting(new, layout.moved(directory)) != depth:
                return "this pattern would no longer match what moves"
        return ""


def _is_as_written(node: Scalar) -> bool:
    """False for a value that a step computed, such as by substitution."""
    return span_within(node, 0, len(node.text)).text == node.text
