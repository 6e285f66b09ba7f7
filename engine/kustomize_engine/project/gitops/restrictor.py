"""Which plain roots are built without kustomize's load restrictor, by Flux or by Argo CD.

These are roots that no known entry point deploys, such as a cluster's own directory, or one whose
path has a variable in it. Judged as `kustomize build` judges them, they would get false errors.
"""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.addresses import addresses_in, written_path
from kustomize_engine.project.gitops.checkouts import checkout_of
from kustomize_engine.project.gitops.declarations import (
    file_of,
    is_flux,
    searched_files,
    written_declarations,
)
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.repository import git_top

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_PLACEHOLDER = re.compile(r"\$\{[^}]*\}|\{\{.*?\}\}")
# In argocd-cm, its Helm values or its generator, a JSON patch, or its operator's ArgoCD object.
_BUILD_OPTIONS = re.compile(
    r"""^[^#\n]{0,200}kustomize\.?[bB]uildOptions[\w.]*["']?(?:[:=]|,?\s+["']?value["']?:)"""
    r"""[\s>|"'-]*"""
    r"""[^#:]{0,200}load-restrictor[\s=]+LoadRestrictionsNone""",
    re.M,
)


def unrestricted(root: EntryPoint) -> EntryPoint:
    return replace(root, options=root.options._replace(root_only=False))


@memoised
def argo_is_unrestricted(workspace: Workspace, project: Project) -> bool:
    """Whether the repository configures Argo CD so."""
    files = searched_files(workspace, project)
    return any(summary(workspace, path, _lifts_restrictor) for path in files)


def _lifts_restrictor(text: str) -> bool:
    return "LoadRestrictionsNone" in text and _BUILD_OPTIONS.search(text) is not None


def named_unrestricted(workspace: Workspace, project: Project, directories: set[str]) -> set[str]:
    """Those that a path names as it is written, with anything for its variables."""
    found = set()
    for checkout, pattern in _unrestricted_paths(workspace, project):
        if "*" not in pattern:
            found.add(join(checkout, pattern))
            continue
        for directory in directories:
            relative = directory.removeprefix(checkout + os.sep).replace(os.sep, "/")
            if globs.matches(pattern, relative, across_slashes=True):
                found.add(directory)
    return found & directories


def _unrestricted_paths(workspace: Workspace, project: Project) -> set[tuple[str, str]]:
    found = set()
    for resource in written_declarations(workspace, project):
        if is_flux(resource) or argo_is_unrestricted(workspace, project):
            for checkout, path in _places(workspace, project, resource):
                if checkout:
                    found.add((checkout, _PLACEHOLDER.sub("*", path)))
    return found


@memoised
def _places(
    workspace: Workspace, project: Project, resource: Resource
) -> list[tuple[str | None, str]]:
    file = file_of(resource)
    addresses = list(addresses_in(workspace, project, resource))
    if not addresses and (path := written_path(resource)):
        # A patch, or an object that gets its source from one.
        return [(git_top(workspace, os.path.dirname(file)) or project.root, path)]
    return [(checkout_of(workspace, project, address, file), address.path) for address in addresses]
