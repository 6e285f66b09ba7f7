"""Whether a Kustomization may get a field from a parent that we do not see."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.flux.admission import injects_variables
from kustomize_engine.project.gitops.declarations import BOOTSTRAP, searched_files
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.workspace.problems import Unknown
from kustomize_engine.yaml.nodes import find

if TYPE_CHECKING:
    from kustomize_engine.project.flux.kustomization import FluxKustomization
    from kustomize_engine.project.project import Project

_FIELDS = "decryption|postBuild|targetNamespace"
_AS_PATH = re.compile(rf"spec[/.]({_FIELDS})\b")
_AS_KEY = re.compile(rf"\b({_FIELDS}):")


def surely_lacks(workspace: Workspace, flux: FluxKustomization, field: str) -> bool:
    """Whether the cluster's version of it has no such field in its `spec` either."""
    spec = flux.spec(workspace)
    return spec is not None and not find(spec, field) and is_settled(workspace, flux, field)


def is_settled(workspace: Workspace, flux: FluxKustomization, field: str) -> bool:
    """Not so if a holder fails, or if the project's patches of the field are all out of sight."""
    if field == "postBuild" and injects_variables(workspace, flux.project):
        return False
    files: set[str] = set()
    for holder in flux.holders():
        if not isinstance(holder, EntryPoint):
            files.update(holder.files)
            continue
        build = build_of(workspace, holder)
        if not all(isinstance(problem, Unknown) for problem in build.problems):
            return False
        files |= build.files
    patching = _patching_files(workspace, flux.project).get(field, set())
    return not patching or flux.first.name.name == BOOTSTRAP or not patching.isdisjoint(files)


def awaits_parent(workspace: Workspace, flux: FluxKustomization, field: str) -> bool:
    """Whether no parent lists it, in a project whose parents patch the field in.

    A cluster's own needs no parent, and lies apart from what it deploys.
    """
    is_with_its_app = is_within(flux.directory, os.path.dirname(flux.name.file))
    return flux.first is flux and is_with_its_app and not is_settled(workspace, flux, field)


def may_miss_patch(workspace: Workspace, flux: FluxKustomization, field: str) -> bool:
    """Whether a holder fails in a file with a patch of the field, which may not be applied."""
    builds = (build_of(workspace, up) for up in flux.holders() if isinstance(up, EntryPoint))
    return any(
        field in summary(workspace, path, _patched_fields)
        for build in builds
        for path in {p.span.path for p in build.problems if not isinstance(p, Unknown)}
    )


@memoised
def _patching_files(workspace: Workspace, project: Project) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for path in searched_files(workspace, project):
        for field in summary(workspace, path, _patched_fields):
            found.setdefault(field, set()).add(path)
    return found


def _patched_fields(text: str) -> frozenset[str]:
    if "kind: CustomResourceDefinition" in text:
        return frozenset()
    fields = _AS_PATH.findall(text)
    if "kustomize.toolkit.fluxcd.io/v" in text:
        _, _, patches = text.partition("patch:")
        fields += _AS_KEY.findall(patches if "sourceRef" in text else text)
    return frozenset(fields)
