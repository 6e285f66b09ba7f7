"""Flux's variables, and the paths and dependencies of Flux and Argo CD objects."""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.analysis.flux_dependencies import in_cluster
from kustomize_engine.analysis.wording import cut, one_line
from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.ide.completion.slot import Slot
from kustomize_engine.ide.completion.suggestion import Suggestion, values
from kustomize_engine.ide.hover.gitops import shown_value
from kustomize_engine.model.facts import Substituted
from kustomize_engine.model.options import Context
from kustomize_engine.project.discovery import builds_using, entry_points_near
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.flux.kustomization import FluxKustomization
from kustomize_engine.project.gitops.declarations import ARGO, FLUX, is_flux, written_declarations
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace, listing, resolve
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.nodes import text_at

_ARGO_PATHS = (("source", "path"), ("sources", "path"))


def flux_variable_suggestions(
    workspace: Workspace, project: Project, path: str
) -> list[Suggestion]:
    found: dict[str, Suggestion] = {}
    for _, build in builds_using(workspace, project, path):
        for fact in build.final.facts_of(Substituted):
            for name, variable in fact.variables.items():
                detail = one_line(cut(shown_value(build, variable) or "", 60))
                found.setdefault(name, Suggestion(name, "variable", detail))
    return sorted(found.values())


def declaration_values(workspace: Workspace, project: Project, slot: Slot) -> list[Suggestion]:
    keys = tuple(key for key in slot.path if isinstance(key, str))
    if slot.is_key:
        return []
    group = text_at(slot.root, "apiVersion").partition("/")[0]
    if group == ARGO and keys[-2:] in _ARGO_PATHS:
        return list(_directories(workspace, project, slot))
    if group != FLUX:
        return []
    if keys == ("spec", "dependsOn", "name"):
        return list(_dependencies(workspace, project, slot))
    is_in_artifact = text_at(slot.root, "spec", "sourceRef", "kind") == "ExternalArtifact"
    is_path = keys == ("spec", "path") and not is_in_artifact
    return list(_directories(workspace, project, slot)) if is_path else []


def _declared_here(workspace: Workspace, project: Project, file: str) -> list[FluxKustomization]:
    near = entry_points_near(workspace, project, file)
    return [one for one in near if isinstance(one, FluxKustomization) and one.name.file == file]


def _dependencies(workspace: Workspace, project: Project, slot: Slot) -> Iterator[Suggestion]:
    own = _declared_here(workspace, project, slot.cursor.file)
    known = in_cluster(workspace, own[0]) if own else written_declarations(workspace, project)
    taken = {text_at(entry, "name") for entry in records_at(slot.root, "spec", "dependsOn")}
    taken.add(text_at(slot.root, "metadata", "name"))
    names = {found.id.name for found in known if is_flux(found)} - taken
    for secrets in (build_of(workspace, flux).secrets for flux in own):
        names = {name for name in names if secrets.redact(name) == name}
    return values(names, "object")


def _directories(workspace: Workspace, project: Project, slot: Slot) -> Iterator[Suggestion]:
    file = slot.cursor.file
    own = (flux.checkout for flux in _declared_here(workspace, project, file))
    top = next(own, None) or git_top(workspace, os.path.dirname(file)) or project.root
    start = slot.before.rfind("/") + 1
    parent = resolve(workspace, join(top, slot.before[:start].lstrip("/"))).path
    if not may_read(workspace, Context(project.entry_point(top).options), parent):
        return
    for name, is_directory in listing(workspace, parent).items():
        if is_directory and not name.startswith("."):
            is_root = kustomization_in(workspace, os.path.join(parent, name)) is not None
            detail = "kustomization" if is_root else ""
            yield Suggestion(name, "folder", detail, start=start, stops="/")
