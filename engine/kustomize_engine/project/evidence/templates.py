"""Evidence that a directory is a template, which another tool renders and puts elsewhere."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from kustomize_engine.kubernetes.conventions import SKILL_FILE, TEMPLATE_DIRECTORY
from kustomize_engine.project.evidence.scripts import (
    commands_with,
    is_manifest,
    may_name,
    scripts_of,
    words,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.committed import is_as_committed
from kustomize_engine.workspace.files import Workspace, listing, summary
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join, way_down

_BLOCK_START = re.compile(r"[:-]\s+[|>][-+\d]*\s*(#.*)?$")
# Where a tag starts a line or a value, the file is not the YAML that it seems to be.
_BARE_TAG = re.compile(r"\s*(- +)*([\w./-]+: +)?(\$?\{\{|\{%|<%)")
_ANY_TAG = re.compile(r"[^#]*(\{\{|\{%|<%)")
_STATEMENT = re.compile(r"\s*\{%")
_FREE_TEXT = (
    "commonAnnotations",
    "configMapGenerator",
    "generatorOptions",
    "helmCharts",
    "patches",
    "secretGenerator",
)
_COPY_SIGN = re.compile(r"cp\b|src:")
_COPY = re.compile(r"(?:(?<![\w-])cp(?: +-\w+)*|^[ -]*src:) +(.*)")
_GO_EMBED = re.compile(r"(?m)^\s*//go:embed (.*)")


@memoised
def template_of(workspace: Workspace, project: Project, directory: str) -> str | None:
    """A file with template syntax which shows that, in the directory or in the same tree."""
    for folder in way_down(project.root, directory)[1:]:
        is_named_so = TEMPLATE_DIRECTORY.fullmatch(os.path.basename(folder))
        if is_named_so and (found := _first_within(workspace, project, folder)):
            return found
    if found := _own_template(workspace, directory):
        return found
    parent = os.path.dirname(directory)
    return _among_most(workspace, project, parent) if is_within(parent, project.root) else None


@memoised
def _among_most(workspace: Workspace, project: Project, parent: str) -> str | None:
    """A template, where most kustomizations in a folder have one."""
    directories = (join(parent, name) for name in listing(workspace, parent))
    siblings = sorted(_kustomizations(workspace, project).intersection(directories))
    templates = [found for sibling in siblings if (found := _own_template(workspace, sibling))]
    return templates[0] if 2 * len(templates) > len(siblings) else None


@memoised
def _kustomizations(workspace: Workspace, project: Project) -> set[str]:
    return set(project.tree(workspace).kustomizations)


def template_folder(workspace: Workspace, project: Project, directory: str) -> str | None:
    """The folder at or above a directory that holds templates, by its name or as a skill."""
    for folder in way_down(project.root, directory)[1:]:
        if TEMPLATE_DIRECTORY.fullmatch(os.path.basename(folder)):
            return folder
        if folder != directory and SKILL_FILE in listing(workspace, folder):
            return folder
    return None


def embedded_by(workspace: Workspace, project: Project, path: str) -> str | None:
    """A Go file that compiles this file into its program. It can only lie above it."""
    for folder in way_down(project.root, os.path.dirname(path)):
        sources = (join(folder, n) for n in listing(workspace, folder) if n.endswith(".go"))
        for source in sources:
            if any(join(folder, name) == path for name in summary(workspace, source, _embedded)):
                return source
    return None


def copied_by(workspace: Workspace, project: Project, path: str) -> str | None:
    """A script or a playbook that copies this very file."""
    scripts = scripts_of(workspace, project)
    for script in scripts.programs + scripts.yaml:
        if any(may_name(word, path) for word in summary(workspace, script, _copied)):
            return script
    return None


def _copied(text: str) -> tuple[str, ...]:
    """A bare name, or one under a variable, could be any folder's."""
    if "/kustomization.y" not in text or is_manifest(text):
        return ()
    found = (_COPY.search(command) for _, command in commands_with(_COPY_SIGN, text))
    sources = (word for each in found if each for word in words(each[1])[:1])
    return tuple(word for word in sources if os.path.basename(os.path.dirname(word)).strip("*."))


def _embedded(text: str) -> tuple[str, ...]:
    return tuple(name for line in _GO_EMBED.findall(text) for name in line.split())


@memoised
def _first_within(workspace: Workspace, project: Project, folder: str) -> str | None:
    tree = project.tree(workspace)
    directories = {*tree.kustomizations, *map(os.path.dirname, tree.yaml_files)}
    inside = sorted(directory for directory in directories if is_within(directory, folder))
    return next((path for directory in inside for path in _tagged(workspace, directory)), None)


def _own_template(workspace: Workspace, directory: str) -> str | None:
    """Outside a folder of templates, `{{` is also what people paste from a chart by mistake."""
    for path in _tagged(workspace, directory):
        if summary(workspace, path, _has_statement):
            return path
        is_sign = os.path.basename(path) in FILE_NAMES and summary(workspace, path, _has_own_tag)
        if is_sign and is_as_committed(workspace, path):
            return path
    return None


def may_be_pasted(workspace: Workspace, project: Project, path: str) -> bool:
    """Whether only having been committed tells a file's template syntax from a mistake."""
    is_in_folder = template_folder(workspace, project, os.path.dirname(path))
    return not is_in_folder and not summary(workspace, path, _has_statement)


def _tagged(workspace: Workspace, directory: str) -> Iterator[str]:
    for name, is_directory in listing(workspace, directory).items():
        if not is_directory and (".yaml" in name or ".yml" in name or name in FILE_NAMES):
            path = os.path.join(directory, name)
            if summary(workspace, path, _has_tag if name in FILE_NAMES else _has_bare_tag):
                yield path


def _has_tag(text: str) -> bool:
    return any(map(_ANY_TAG.match, _structure(text)))


def _has_own_tag(text: str) -> bool:
    """In a kustomization's free text, a tag may be for Vault, Grafana or a chart to render."""
    key = ""
    for line in _structure(text):
        key = line.partition(":")[0] if line[0].isalpha() else key
        if (_BARE_TAG if key in _FREE_TEXT else _ANY_TAG).match(line):
            return True
    return False


def _has_bare_tag(text: str) -> bool:
    """Manifests have templates as text too, for Prometheus or External Secrets to render."""
    return any(map(_BARE_TAG.match, _structure(text)))


def _has_statement(text: str) -> bool:
    return any(map(_STATEMENT.match, _structure(text)))


def _structure(text: str) -> Iterator[str]:
    """The lines outside block scalars. A template is no YAML, so no parser can tell them."""
    if not any(sign in text for sign in ("{{", "{%", "<%")):
        return
    margin = None
    for line in text.removeprefix("\ufeff").splitlines():
        indent = len(line) - len(line.lstrip(" -"))
        if line.strip() and (margin is None or indent <= margin):
            margin = indent if _BLOCK_START.search(line[-200:]) else None
            yield line[:2000]
