"""Flux Kustomizations that may deploy a plain directory, by a path that cannot be filled in."""

from __future__ import annotations

from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import PLACEHOLDER, is_unfilled, written_path
from kustomize_engine.project.gitops.declarations import file_of, is_flux, written_declarations
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import RuleContext
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import relative_path
from kustomize_engine.yaml.nodes import text_at


def why_in_one_namespace(context: RuleContext) -> str | None:
    """Where a `targetNamespace` that this build lacks may move all its objects together."""
    if isinstance(context.entry_point, Deployment):
        return None
    root = context.project.root
    directory = relative_path(context.entry_point.directory, root)
    for pattern, file in _moving_patterns(context.workspace, context.project):
        if globs.matches(pattern, directory):
            return f"'targetNamespace' in {relative_path(file, root)} may put both in one namespace"
    return None


@firewall
def _moving_patterns(workspace: Workspace, project: Project) -> list[tuple[str, str]]:
    return [
        (PLACEHOLDER.sub("*", path), file_of(flux))
        for flux in written_declarations(workspace, project)
        if is_flux(flux) and text_at(flux.node, "spec", "targetNamespace")
        if is_unfilled(path := written_path(flux))
    ]
