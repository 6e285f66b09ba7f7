"""The release of Argo CD that a repository installs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.project.evidence.scripts import ScriptLine, commands_with, scripts_of
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.nodes import Mapping, Scalar, text_at, walk
from kustomize_schemas.releases import ARGO_CD_CHART, LAST, Version, bundled_in, parse_version

_FLOATING = Version(LAST)  # `stable`, a range or a variable: whatever is newest.

_SIGN = re.compile("argo(-cd|proj/argocd)")
_IMAGE_OR_URL = re.compile(
    r"argoproj/(?:argocd:|argo-cd/(?:refs/tags/)?(?=[^/\s]+/manifests/)"
    r"|argo-cd(?:\.git)?/+manifests\S*?[?&](?:ref|version)=)([\w.$-]+)"
)
_HELM_COMMAND = re.compile(r"""\bhelm\b(?=.*[ /]argo-cd\b).*--version[ ="']+([\w.$-]+)""")
_NAMED = re.compile(
    r"""(?m)(name|chart|url|repository)["']?: *["']?(\S*/)?(argo-cd|argoproj/argocd)\b"""
)
# Argo CD's guide to custom tools mounts or copies another binary over the built-in one.
_REPLACED = re.compile(r"(?m)(mountPath:|^COPY .*) +\W?/usr/local/bin/kustomize\W?\s*$")


class Installed(NamedTuple):
    release: Version
    place: ScriptLine


class _Mentions(NamedTuple):
    """`is_named` says that a name and its version may lie on separate lines."""

    releases: tuple[tuple[Version, int], ...] = ()
    is_named: bool = False
    replaces_kustomize: bool = False


@firewall
def installed_argo(workspace: Workspace, project: Project) -> Installed | None:
    """The newest. Manifests come before scripts, which often only install it the first time.

    None also where it follows the newest release, or has its kustomize replaced.
    """
    groups = []
    programs = scripts_of(workspace, project).programs
    for paths in (searched_files(workspace, project), programs):
        found = []
        for path in paths:
            mentions = summary(workspace, path, _mentions_in)
            if mentions.replaces_kustomize:
                return None
            releases = [*mentions.releases]
            if mentions.is_named and paths is not programs:
                releases += _declared_in(workspace, path)
            found += [Installed(release, ScriptLine(path, line)) for release, line in releases]
        groups.append(found)
    newest = max(groups[0] or groups[1], key=lambda each: each.release, default=None)
    return newest if newest and newest.release != _FLOATING else None


def _mentions_in(text: str) -> _Mentions:
    is_replaced = "bin/kustomize" in text and _REPLACED.search(text) is not None
    is_replaced = is_replaced and re.search("(?i)argo-?cd|repo-?server", text) is not None
    if "argo-cd" not in text and "argoproj/argocd" not in text:
        return _Mentions(replaces_kustomize=is_replaced)
    releases = []
    for line, command in commands_with(_SIGN, text):
        if found := _IMAGE_OR_URL.search(command):
            releases.append((parse_version(found[1]) or _FLOATING, line))
        elif (found := _HELM_COMMAND.search(command)) and (release := _in_chart(found[1])):
            releases.append((release, line))
    return _Mentions(tuple(releases), _NAMED.search(text) is not None, is_replaced)


def _in_chart(text: str) -> Version | None:
    version = parse_version(text)
    return bundled_in(ARGO_CD_CHART, version) if version else _FLOATING


@memoised
def _declared_in(workspace: Workspace, path: str) -> list[tuple[Version, int]]:
    roots = (document.root for document in documents(workspace, path))
    nodes = (node for root in roots if root for _, node in walk(root))
    return [
        (release, place.span.locate().start.line + 1)
        for node in nodes
        if isinstance(node, Mapping)
        for release, place in _declared_by(node)
    ]


def _declared_by(node: Mapping) -> Iterator[tuple[Version, Scalar]]:
    """An entry of `images`, an image in a chart's values, or any way to name the chart."""
    names = [text_at(node, key) for key in ("chart", "name", "url", "repository", "repo")]
    if any(name.endswith("argoproj/argocd") for name in names):
        if tag := scalar_at(node, "newTag") or scalar_at(node, "tag"):
            yield parse_version(tag.text.partition("@")[0]) or _FLOATING, tag
        return
    is_chart = any(name.rpartition("/")[2] == "argo-cd" for name in names[:3])
    # A Chart.yaml of that name wraps the chart. Bitnami's has numbers of its own.
    if is_chart and "apiVersion" not in node.fields and "bitnami" not in node.span.text:
        version = scalar_at(node, "version") or scalar_at(node, "targetRevision")
        version = version or scalar_at(node, "ref", "tag") or scalar_at(node, "ref", "semver")
        if version and (release := _in_chart(version.text)):
            yield release, version
