"""What Flux deploys from a directory that has no kustomization."""

from __future__ import annotations

import os
from typing import NamedTuple

from kustomize_engine.project.flux.artifact import Artifact, Cause, exclusion_of
from kustomize_engine.workspace.files import Kind, Workspace, irregular_names, listing, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import firewall


class Gathered(NamedTuple):
    """`paths` has, in order, the YAML files at any depth and (True) the directories of bases.

    `links` would be among them, if Flux packed links.
    """

    paths: dict[str, bool]
    links: list[str]


@firewall
def gathered(workspace: Workspace, artifact: Artifact, directory: str) -> Gathered:
    found = Gathered({}, [])

    def visit(folder: str) -> None:
        for name, is_directory in listing(workspace, folder).items():
            path, is_yaml = os.path.join(folder, name), name.endswith((".yaml", ".yml"))
            is_irregular = name in irregular_names(workspace, folder)
            if name == ".git" or not (is_directory or is_yaml or is_irregular):
                continue
            exclusion = exclusion_of(workspace, artifact, path)
            cause = exclusion and exclusion.cause
            if cause is Cause.LINK:
                if is_yaml or resolve(workspace, path).kind is Kind.DIRECTORY:
                    found.links.append(path)
            elif not is_directory:
                if is_yaml and cause is None:
                    found.paths[path] = False
            elif cause is not Cause.GIT_IGNORED:  # A pattern can bring back what lies in others.
                if has_kustomization(workspace, artifact, path):
                    found.paths[path] = True
                else:
                    visit(path)

    visit(directory)
    return found


@firewall
def has_kustomization(workspace: Workspace, artifact: Artifact, directory: str) -> bool:
    names = listing(workspace, directory)
    files = (os.path.join(directory, name) for name in FILE_NAMES if name in names)
    return any(not exclusion_of(workspace, artifact, file) for file in files)
