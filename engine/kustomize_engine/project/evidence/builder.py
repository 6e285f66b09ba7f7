"""Which kustomize really builds an entry point."""

from __future__ import annotations

import os
import re
from itertools import pairwise
from typing import NamedTuple

from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.evidence.scripts import (
    SCRIPT_FOLDERS,
    build_arguments,
    commands_with,
    may_name,
    scripts_of,
)
from kustomize_engine.project.evidence.toolchain import Pin, toolchain_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, content, summary
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import is_within, join, relative_path, way_down
from kustomize_engine.yaml.nodes import text_at
from kustomize_schemas.releases import (
    ARGO_CD,
    KUBECTL,
    KUSTOMIZE_CONTROLLER,
    LAST,
    Version,
    bundled_in,
    parse_version,
)

_SIGN = re.compile("k(ustomize|(?<= -k))")
_STANDALONE = re.compile(r"""(?i)kustomize[\w)}"' ]{0,12}?\s+build\b""")


class Builder(NamedTuple):
    """`origin` says how the version is known. `is_stated` if the user gave it."""

    version: Version
    origin: str
    is_stated: bool = False


def kustomize_for(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> Builder | None:
    """None without evidence. What scripts pin says nothing about Flux's or Argo CD's own."""
    if stated := project.settings.kustomize_version:
        return Builder(stated, "set as kustomizeVersion", is_stated=True)
    if entry_point.kind == "argocd":
        return _of_argo(workspace, project, entry_point)
    if entry_point.kind == "flux":
        return _of_flux(workspace, project, entry_point)
    return _of_scripts(workspace, project, entry_point.directory)


def _of_argo(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Builder | None:
    from kustomize_engine.project.argo.application import Application
    from kustomize_engine.project.evidence.argo_release import installed_argo

    assert isinstance(entry_point, Application)
    sources = (entry_point.source(workspace, at) for at in range(len(entry_point.directories)))
    if chosen := {text_at(source, "kustomize", "version") for source in sources} - {""}:
        # It is any name that the operator registered, and by custom the version.
        version = parse_version(chosen.pop())
        is_clear = version and not chosen and version.minor != LAST
        return Builder(version, "the Application's choice") if version and is_clear else None
    installed = installed_argo(workspace, project)
    if installed and (version := bundled_in(ARGO_CD, installed.release)):
        origin = f"in Argo CD {installed.release}, {installed.place.label(project.root)}"
        return Builder(version, origin)
    return None


def _of_flux(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Builder | None:
    from kustomize_engine.project.flux.kustomization import FluxKustomization

    assert isinstance(entry_point, FluxKustomization)
    installed = entry_point.installation(workspace)
    version = bundled_in(KUSTOMIZE_CONTROLLER, Version(*installed.controller))
    if installed.file is None or version is None:
        return None
    file = relative_path(installed.file, project.root)
    return Builder(version, f"in Flux {installed.release}, {file}")


def _of_scripts(workspace: Workspace, project: Project, directory: str) -> Builder | None:
    """The older of the tools that name the directory, else the one that the scripts build with."""
    toolchain = toolchain_of(workspace, project, directory)
    builders = {}
    if pin := _if_around(toolchain.kustomize, project, directory):
        builders["kustomize"] = Builder(pin.release, pin.place.label(project.root))
    pin = _if_around(toolchain.kubectl, project, directory)
    if pin and (version := bundled_in(KUBECTL, pin.release)):
        origin = f"in kubectl {pin.release}, {pin.place.label(project.root)}"
        builders["kubectl"] = Builder(version, origin)
    if not builders:
        return None
    by_directory = _tools_by_directory(workspace, project)
    if tools := by_directory.get(directory):
        return min((builders[tool] for tool in tools & builders.keys()), default=None)
    if by_directory.get("") != {"kubectl"}:
        return builders.get("kustomize")
    spelt = _built_by_job(workspace, project, pin.place.path) if pin else []
    is_for_others = spelt and not any(may_name(word, directory) for word in spelt)
    return None if is_for_others else builders.get("kubectl")


@firewall
def _built_by_job(workspace: Workspace, project: Project, job: str) -> list[str]:
    """A CI job installs kubectl for its own commands and scripts. Empty if one may build any."""
    text = content(workspace, job)
    if not job.endswith((".yaml", ".yml")) or not isinstance(text, str):
        return []
    called = [path for path in scripts_of(workspace, project).programs if _calls(text, path)]
    builds = [words for path in (job, *called) for _, words in summary(workspace, path, _builds_in)]
    paths = [[word for word in words if not word.startswith("-")] for words in builds]
    found = [word for each in paths for word in each]
    return found if all(paths) and not any("*" in word or _is_here(word) for word in found) else []


def _calls(text: str, script: str) -> bool:
    """`make` runs a Makefile, and `just` a justfile."""
    name = os.path.basename(script)
    return name in text or f"{name.lower().removesuffix('file')} " in text


def _is_here(word: str) -> bool:
    """`.` is wherever the script has gone by then."""
    return not word.strip("./")


def _if_around(pin: Pin | None, project: Project, directory: str) -> Pin | None:
    """A subproject's pin holds only there. One in a folder of CI or scripts holds beside that."""
    if pin is None:
        return None
    way = way_down(project.root, os.path.dirname(pin.place.path))
    for above, folder in pairwise(way):
        name = os.path.basename(folder)
        # A `ci` that holds the directory too is a tree of subprojects, like any other.
        if name.startswith(".") or (name in SCRIPT_FOLDERS and not is_within(directory, folder)):
            return pin if is_within(directory, above) else None
    return pin if not way or is_within(directory, way[-1]) else None


@firewall
def _tools_by_directory(workspace: Workspace, project: Project) -> dict[str, set[str]]:
    """Under the empty name are all that build anything."""
    scripts = scripts_of(workspace, project)
    found: dict[str, set[str]] = {}
    for path in scripts.programs + scripts.yaml:
        for tool, words in summary(workspace, path, _builds_in):
            starts = (project.root, os.path.dirname(path))
            named = [word for word in words if not _is_here(word)]
            for directory in ("", *(join(start, word) for start in starts for word in named)):
                found.setdefault(directory, set()).add(tool)
    return found


def _builds_in(text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    found = []
    for _, command in commands_with(_SIGN, text):
        if (arguments := build_arguments(command)) is not None:
            is_kubectl = "kubectl" in command.lower() and not _STANDALONE.search(command)
            found.append(("kubectl" if is_kubectl else "kustomize", tuple(arguments)))
    return tuple(found)
