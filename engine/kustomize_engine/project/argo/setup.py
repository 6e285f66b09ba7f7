"""What a repository shows of how its Argo CD renders sources."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

# The options themselves, or the ConfigMap that would have them.
_SETTINGS = re.compile(
    r"""(?m)^[^#\n]{0,200}kustomize\.?[bB]uildOptions|^(  |metadata: *\{)name: *["']?argocd-cm\b"""
)
# As a manifest, or among the values of Argo CD's chart.
_PLUGIN = re.compile(r"(?m)^[^#\n]{0,200}\bConfigManagementPlugin\b|^ +cmp:")
_DISCOVERS = re.compile(r"(?m)^ +discover:")


@firewall
def shows_build_options(workspace: Workspace, project: Project) -> bool:
    return any(summary(workspace, p, _has_settings) for p in searched_files(workspace, project))


def _has_settings(text: str) -> bool:
    return ("uildOptions" in text or "argocd-cm" in text) and _SETTINGS.search(text) is not None


@firewall
def discovering_plugin(workspace: Workspace, project: Project) -> str | None:
    """The file of a plugin that picks its own sources. Argo CD asks it before its own tools."""
    files = searched_files(workspace, project)
    return next((path for path in files if summary(workspace, path, _has_discovery)), None)


def _has_discovery(text: str) -> bool:
    return "discover:" in text and bool(_DISCOVERS.search(text) and _PLUGIN.search(text))
