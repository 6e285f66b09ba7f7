"""A first settings file, from what a repository shows.

A setting is in force only where a line of the repository backs it. The others are comments, so the
new file hides no finding.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator

from kustomize_engine.analysis.wording import file_label, one_line
from kustomize_engine.kubernetes.conventions import (
    DOCUMENTATION_DIRECTORIES,
    FIXTURE_DIRECTORIES,
)
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.evidence.builder import kustomize_for
from kustomize_engine.project.evidence.restrictor import built_without, restrictor_lifted_at
from kustomize_engine.project.evidence.scripts import (
    ScriptLine,
    build_arguments,
    commands,
    scripts_of,
)
from kustomize_engine.project.evidence.toolchain import toolchain_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.settings import LEVELS, SETTINGS, UNRESTRICTED
from kustomize_schemas.kubernetes import versions
from kustomize_schemas.releases import FOLLOWED

_HEADER = "# Settings of kustomize-ls, for its commands and for editors. Every key is optional."
_MOST_BUILDERS = 5
_GLOB_SIGN = re.compile(r"[\\*?\[]")


def draft_settings(workspace: Workspace, project: Project) -> str:
    built = _built_by_scripts(workspace, project)
    sections = {
        "kubernetesVersion": _version(workspace, project),
        "kustomizeVersion": _kustomize_version(workspace, project),
        "loadRestrictor": _restrictor(workspace, project, built),
        "entryPoints": _entry_points(workspace, project, built),
        "schemas": ["# schemas: [crds]"],
        "clusters": ["# clusters: [{name: prod, labels: {env: prod}}]"],
        "exclude": _exclude(workspace, project),
        "severities": [f"# severities:  # {', '.join(LEVELS)}", "#   deprecated-field: off"],
    }
    lines = [_HEADER]
    for key, section in sections.items():
        lines += ("", f"# {SETTINGS.fields[key].doc}", *section)
    return "".join(f"{line}\n" for line in lines)


def _version(workspace: Workspace, project: Project) -> Iterator[str]:
    pin, known = toolchain_of(workspace, project, project.root).kubernetes, versions()
    if pin and pin.text in known:
        yield f'kubernetesVersion: "{pin.text}"  # As in {_label(project, pin.place)}.'
        return
    if pin:
        place = _label(project, pin.place)
        yield f"# {place} has {pin.text}, but schemas exist only for {known[0]} to {known[-1]}."
    yield f'# kubernetesVersion: "{known[-1]}"'


def _kustomize_version(workspace: Workspace, project: Project) -> Iterator[str]:
    """Always a comment: in force, it would stay behind when the repository's own pin moves on."""
    found = {kustomize_for(workspace, project, each) for each in entry_points(workspace, project)}
    builders = sorted(each for each in found if each and each.version < FOLLOWED)
    for builder in builders[:_MOST_BUILDERS]:
        yield f"# Found: {builder.version} ({one_line(builder.origin)})."
    yield "# While this is unset, it follows what the repository pins or installs."
    yield f'# kustomizeVersion: "{builders[0].version if builders else FOLLOWED}"'


def _restrictor(
    workspace: Workspace, project: Project, built: dict[str, ScriptLine]
) -> Iterator[str]:
    setting, place = f"loadRestrictor: {UNRESTRICTED}", restrictor_lifted_at(workspace, project)
    if place is None:
        yield f"# {setting}"
    elif built_without(workspace, project).isdisjoint(built):
        yield f"{setting}  # As in {_label(project, place)}."
    else:
        yield f"# {_label(project, place)} passes the flag, but other commands do not."
        yield "# While this is unset, each directory is checked as it is built."
        yield f"# {setting}"


def _entry_points(
    workspace: Workspace, project: Project, built: dict[str, ScriptLine]
) -> Iterator[str]:
    known = {found.directory for found in entry_points(workspace, project)}
    missed = sorted(built.keys() - known)
    yield "entryPoints:" if missed else "# entryPoints: [apps/base]"
    for directory in missed:
        name = _quoted(file_label(directory, project.root))
        yield f"  - {name}  # Built in {_label(project, built[directory])}."


def _exclude(workspace: Workspace, project: Project) -> Iterator[str]:
    folders = set()
    for directory in _nameable(workspace, project):
        parts = file_label(directory, project.root).split("/")
        for end, part in enumerate(parts, 1):
            if part in FIXTURE_DIRECTORIES or part in DOCUMENTATION_DIRECTORIES:
                folders.add(_GLOB_SIGN.sub(r"\\\g<0>", "/".join(parts[:end])))
                break
    if folders:
        yield "# These folders have kustomizations that may not be yours to deploy."
    yield "# exclude:" if folders else "# exclude: [vendor/]"
    yield from (f"#   - {_quoted(f'/{folder}/')}" for folder in sorted(folders))


def _built_by_scripts(workspace: Workspace, project: Project) -> dict[str, ScriptLine]:
    """The kustomizations that a command names outright, each with the first such command."""
    scripts = scripts_of(workspace, project)
    own = _nameable(workspace, project)
    found: dict[str, ScriptLine] = {}
    for path in scripts.programs + scripts.yaml:
        for line, word in summary(workspace, path, _arguments_in):
            named = (join(start, word) for start in (os.path.dirname(path), project.root))
            if directory := next(filter(own.__contains__, named), None):
                found.setdefault(directory, ScriptLine(path, line))
    return found


def _arguments_in(text: str) -> tuple[tuple[int, str], ...]:
    """`.` is wherever the script has gone by then."""
    if "kustomize" not in text.lower() and " -k" not in text:
        return ()
    builds = ((line, build_arguments(command) or ()) for line, command in commands(text))
    return tuple((line, word) for line, words in builds for word in words if word.strip("./"))


def _nameable(workspace: Workspace, project: Project) -> set[str]:
    """The kustomizations whose paths YAML can hold on one line."""
    found = project.tree(workspace).kustomizations
    return {directory for directory in found if file_label(directory, project.root).isprintable()}


def _label(project: Project, place: ScriptLine) -> str:
    return one_line(place.label(project.root))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
