"""Which directories a repository builds by hand or by script, and which it has set aside."""

from __future__ import annotations

import os
import re

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.scripts import (
    build_arguments,
    build_commands,
    commands,
    commands_with,
    is_manifest,
    may_name,
    scripts_of,
    shown_commands,
    words,
)
from kustomize_engine.project.evidence.templates import template_folder
from kustomize_engine.project.gitops import globs
from kustomize_engine.project.gitops.aside import set_aside
from kustomize_engine.project.gitops.declarations import BOOTSTRAP, declaring_files
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.committed import is_committed
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import is_within, join, relative_path, way_down

SYNC_FILE = "gotk-sync.yaml"

_COMMENTED_ENTRY = re.compile(
    r"""(?m)^[ \t]*+#[ \t#]*+-[ \t]++["']?([\w./-]++)["']?[ \t]*+(#|-|\(|\r?$)"""
)
_PATH_SIGN = re.compile(r"""ath["']? *[:=]""")
_PATH_VALUE = re.compile(r"""(?m)^[^#\n]{0,200}?[pP]ath["']? *[:=] *["']?([\w./-][\w./*-]*)""")
_APPLICATION_SET = re.compile(r"(?i)application_?set")
_TEMPLATED_PATH = re.compile(r"(?m)^[ -]*+path: ++(.{1,200})")
_TAG = re.compile(r"\{\{.*?\}\}|<<.*?>>|\$\{.*?\}")
_PASSED_PATH = re.compile(r"\{\{-? *(tpl +)?[$\w.]*(?<!\.path)\.path( +[$.]| *\| *quote)? *-?\}\}")
_INLINE_VALUES = re.compile(r"\bvalues(Object)?:")
_APPLIES = re.compile(r"\b(apply|create)\b")
_APPLIED_SIGN = re.compile(r"-f(ilename|\b)")
_APPLIED_FILE = re.compile(r"\b(?:apply|create)\b.{0,200}?\s(?:-f|--filename)[ =](.*)")


def home_of(entry_point: EntryPoint) -> str:
    """The directory whose use decides whether an entry point is built."""
    return entry_point.home if isinstance(entry_point, Deployment) else entry_point.directory


def entry_of(deployment: Deployment) -> str:
    """What a kustomization would list to apply its declaration."""
    holder = deployment.holder
    return holder.directory if isinstance(holder, EntryPoint) else deployment.name.file


@memoised
def is_asked_for(workspace: Workspace, project: Project, directory: str) -> bool:
    """Whether the settings, or a command in a script or a guide, may build a directory.

    A bare `overlays/prod` is too common to tell against a folder of templates, or one set aside.
    """
    if any(join(project.root, path) == directory for path in project.settings.entry_points):
        return True
    if directory in _paths_beside_scripts(workspace, project):
        return True
    aside = set_aside(project, directory) or template_folder(workspace, project, directory)
    return any(
        may_name(word, directory) and (not aside or os.path.basename(aside) in word.split("/"))
        for word in _built_paths(workspace, project)
    )


@memoised
def _built_paths(workspace: Workspace, project: Project) -> set[str]:
    scripts = scripts_of(workspace, project)
    found: set[str] = set()
    for path in scripts.programs + scripts.yaml:
        if not set_aside(project, os.path.dirname(path)):
            found |= summary(workspace, path, _built)
    for path in scripts.guides:
        if not set_aside(project, folder := os.path.dirname(path)):
            for word, is_applied in summary(workspace, path, _shown):
                found.update([word] if is_applied else _rendered(workspace, project, folder, word))
    return found


@memoised
def _paths_beside_scripts(workspace: Workspace, project: Project) -> set[str]:
    """A script may run kustomize through a function. A path counts as seen from its own folder."""
    return {
        join(folder, word)
        for path in scripts_of(workspace, project).programs
        if not set_aside(project, folder := os.path.dirname(path))
        for word in summary(workspace, path, _paths_for_kustomize)
    }


def _paths_for_kustomize(text: str) -> frozenset[str]:
    lines = [command for _, command in commands(text)] if "ustomiz" in text else []
    if not any("ustomiz" in line for line in lines):
        return frozenset()
    return frozenset(word for line in lines for word in words(line) if "/" in word.strip("/."))


def _rendered(workspace: Workspace, project: Project, folder: str, word: str) -> list[str]:
    """How to render any `apps/<name>/dev` or `overlays/dev` says of none that it is in use."""
    word = word.rstrip("/")
    namesakes = _kustomizations_by_name(workspace, project).get(word.rpartition("/")[2], [])
    fitting = [each for each in namesakes if may_name(word, each)]
    if len(fitting) < 2:
        return [] if word.endswith("*") else [word]
    own = [each for each in fitting if folder != project.root and is_within(each, folder)]
    meant = own or [each for each in fitting if each == join(project.root, word)]
    return [relative_path(each, os.path.dirname(project.root)) for each in meant]


@memoised
def _kustomizations_by_name(workspace: Workspace, project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for directory in project.tree(workspace).kustomizations:
        found.setdefault(os.path.basename(directory), []).append(directory)
    return found


def _built(text: str) -> frozenset[str]:
    if not any(sign in text for sign in ("ustomize", "KUSTOMIZE", " -k")) or is_manifest(text):
        return frozenset()
    return frozenset(word for _, arguments in build_commands(text) for word in arguments)


def _shown(text: str) -> frozenset[tuple[str, bool]]:
    """The arguments of a guide's commands, each with whether it is applied, or only rendered."""
    return frozenset(
        (word, bool(_APPLIES.search(line)))
        for _, line in shown_commands(text)
        for word in build_arguments(line) or ()
    )


def is_given_as_path(workspace: Workspace, project: Project, directory: str) -> bool:
    """Such as in Terraform, or in the values of a chart that makes Applications."""
    given, relative = _given_paths(workspace, project), relative_path(directory, project.root)
    return relative in given or any(globs.matches(path, relative) for path in given if "*" in path)


@memoised
def _given_paths(workspace: Workspace, project: Project) -> set[str]:
    scripts = scripts_of(workspace, project)
    return {
        relative_path(join(project.root, value), project.root)
        for path in scripts.programs + scripts.yaml
        if not set_aside(project, os.path.dirname(path))
        for value in summary(workspace, path, _path_values)
    }


def _path_values(text: str) -> frozenset[str]:
    """A pattern counts as that of a git generator. Elsewhere it picks files, as for a cache."""
    signs = () if is_manifest(text) else _PATH_SIGN.finditer(text)
    lines = {text.rfind("\n", max(sign.start() - 202, 0), sign.start()) + 1 for sign in signs}
    values = frozenset(found[1] for line in lines if (found := _PATH_VALUE.match(text, line)))
    patterns = {value for value in values if "*" in value}
    return values if patterns and _APPLICATION_SET.search(text) else values - patterns


def path_patterns(text: str) -> frozenset[str]:
    """The `path` values of a template, with `*` for each variable."""
    values = (_TAG.sub("*", value) for value in _TEMPLATED_PATH.findall(text))
    paths = (value.partition(" #")[0].strip("\"' \r").removeprefix("./") for value in values)
    return frozenset(path.rstrip("/") for path in paths if not path.startswith("/"))


def passes_path_on(text: str) -> bool:
    """Whether each `path` that is all variable is just a value that is itself called `path`."""
    return "*" not in path_patterns(_PASSED_PATH.sub("passed", text))


@memoised
def paths_in_values(workspace: Workspace, project: Project) -> frozenset[str]:
    """The `path` values in files of Helm values, and in manifests that have some inside."""
    found: set[str] = set()
    for file in project.tree(workspace).yaml_files:
        is_named_so = "values" in relative_path(file, project.root)
        found |= summary(workspace, file, path_patterns if is_named_so else _inline_paths)
    return frozenset(found)


def _inline_paths(text: str) -> frozenset[str]:
    start = _INLINE_VALUES.search(text)
    return path_patterns(text[start.end() :]) if start else frozenset()


def is_applied_by_hand(workspace: Workspace, project: Project, path: str) -> bool:
    """Whether a script or a guide passes this very file or directory to `kubectl apply -f`."""
    return any(may_name(word, path) for word in _applied_files(workspace, project))


@memoised
def _applied_files(workspace: Workspace, project: Project) -> set[str]:
    scripts = scripts_of(workspace, project)
    return {
        word
        for path in scripts.programs + scripts.yaml + scripts.guides
        if not set_aside(project, os.path.dirname(path))
        for word in summary(workspace, path, _applied)
    }


def _applied(text: str) -> frozenset[str]:
    """A bare `app.yaml` or a pattern could be any folder's."""
    if not (" -f" in text or "--filename" in text) or is_manifest(text):
        return frozenset()
    found = (_APPLIED_FILE.search(command) for _, command in commands_with(_APPLIED_SIGN, text))
    named = (word.lstrip("*./") for each in found if each for word in words(each[1])[:1])
    return frozenset(word for word in named if "/" in word and "*" not in word)


def commented_out_in(workspace: Workspace, project: Project, path: str) -> str | None:
    """A kustomization that lists a path, or the `ks.yaml` above it, only in a comment."""
    entries = _commented_entries(workspace, project)
    return next((entries[p] for p in way_down(project.root, path)[1:] if p in entries), None)


@memoised
def _commented_entries(workspace: Workspace, project: Project) -> dict[str, str]:
    found = {}
    declaring = set(declaring_files(workspace, project))
    for directory in project.tree(workspace).kustomizations:
        for path, file in _commented_in(workspace, directory):
            for parked in (path, os.path.dirname(path)) if path in declaring else (path,):
                if not is_within(directory, parked):
                    found[parked] = file
    return found


@firewall
def _commented_in(workspace: Workspace, directory: str) -> list[tuple[str, str]]:
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return []
    entries = summary(workspace, kustomization.path, commented_entries)
    return [(join(directory, entry), kustomization.path) for entry in entries]


def commented_entries(text: str) -> tuple[str, ...]:
    return tuple(match[1] for match in _COMMENTED_ENTRY.finditer(text))


def has_committed_sync(workspace: Workspace, home: str) -> bool:
    return is_committed(workspace, os.path.join(home, BOOTSTRAP, SYNC_FILE))
