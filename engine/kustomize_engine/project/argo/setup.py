"""What a repository shows of how its Argo CD renders sources."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from kustomize_engine.project.argo.sources import OVERRIDES
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.workspace.files import Workspace, listing, summary
from kustomize_engine.workspace.memo import firewall

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

# What has the build options, or would have them: each with a word that is quick to look for.
_SETTINGS = {
    "uildOptions": r"kustomize\.?[bB]uildOptions",
    # The ConfigMap, its generator, or a patch of it.
    "argocd-cm": r"""\bname["']?: *["']?argocd-cm(?![\w-])""",
    # The operator's object.
    "ArgoCD": r"""(?<![^\n])kind: *["']?ArgoCD\b""",
    # The upstream install as an entry of a list, and not in a command.
    "argoproj/argo-cd": r"""(?:- |[\[,]) *["']?[^\s#]{0,80}argoproj/argo-cd\b\S{0,80}"""
    r"manifests/(?:ha/)?(?:\w+-)?install\b",
    # Its chart, in a release, in `helmCharts` or among another chart's dependencies.
    "argo-cd": r"""(?:\bchart: *["']?(?:\S{0,80}/)?|- +\{?name: *["']?)argo-cd(?![\w/-])""",
    # That chart's values.
    "configs:": r"(?<![^\s{])configs:(?: *\{ *|\s*\n(?:[ #].*\n|\n){0,200}? +)cm:",
}
# As a manifest, in an older `argocd-cm`, or among the values of Argo CD's chart.
_PLUGIN = re.compile(r"(?m)^[^#\n]{0,200}\b[cC]onfigManagementPlugins?\b|^ +cmp:")
_DISCOVERS = re.compile(
    r"""(?m)^ +discover:(?:[\s{]*+fileName: *["']?(?:\./)?([\w.*?-]++)(?![^\s"',}]))?"""
)


@firewall
def shows_build_options(workspace: Workspace, project: Project) -> bool:
    return any(summary(workspace, p, _has_settings) for p in searched_files(workspace, project))


def _has_settings(text: str) -> bool:
    return any(
        "#" not in text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        for word, pattern in _SETTINGS.items()
        if word in text
        for found in re.finditer(pattern, text)
    )


@firewall
def plugin_files(workspace: Workspace, project: Project) -> list[str]:
    return [p for p in searched_files(workspace, project) if summary(workspace, p, _has_plugin)]


def _has_plugin(text: str) -> bool:
    return ("ManagementPlugin" in text or "cmp:" in text) and _PLUGIN.search(text) is not None


def chooses_plugin(workspace: Workspace, directory: str) -> bool:
    """Whether a directory asks for a plugin, whichever Application names it."""
    names = (name for name in listing(workspace, directory) if name.startswith(OVERRIDES))
    return any(summary(workspace, os.path.join(directory, name), _names_plugin) for name in names)


def _names_plugin(text: str) -> bool:
    return "\nplugin:" in f"\n{text}"


def discovering_plugins(workspace: Workspace, project: Project, directory: str) -> list[str]:
    """The files of the plugins that may pick a source. Argo CD asks them before its own tools."""
    names = listing(workspace, directory)
    return [
        path
        for path, patterns in _discoveries(workspace, project).items()
        if any(fnmatchcase(name, pattern) for pattern in patterns for name in names)
    ]


@firewall
def _discoveries(workspace: Workspace, project: Project) -> dict[str, tuple[str, ...]]:
    files = searched_files(workspace, project)
    return {path: found for path in files if (found := summary(workspace, path, _sought_names))}


def _sought_names(text: str) -> tuple[str, ...]:
    """A command, or a pattern for deeper files, may find anything."""
    if "discover:" not in text or not _has_plugin(text):
        return ()
    return tuple(name or "*" for name in _DISCOVERS.findall(text))
