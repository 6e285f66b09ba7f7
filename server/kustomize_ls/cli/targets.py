"""The entry point that a command-line argument names."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from kustomize_engine.build.entry_points import EntryPoint
from kustomize_engine.build.options import Options
from kustomize_engine.external.address import git_address
from kustomize_engine.external.program import ExternalError
from kustomize_engine.workspace.files import Workspace, is_within
from kustomize_ls.cli.common import printable

if TYPE_CHECKING:
    from kustomize_engine.build.gitops.deployments import Deployment
    from kustomize_engine.build.project import Project

TARGET_HELP = "a directory, or a Flux Kustomization or Argo CD Application as FILE or PLACE:NAME"


def entry_point_named(workspace: Workspace, target: str, options: Options) -> EntryPoint:
    """A directory is built as kustomize builds it. Exits where the target fits none, or several."""
    if not os.path.exists(target) and (address := git_address(target)):
        from kustomize_engine.build.external.remote_root import remote_root

        try:
            return remote_root(workspace, target, address, options)
        except ExternalError as error:
            raise SystemExit(printable(str(error))) from None
    place, _, name = (target, "", "") if os.path.exists(target) else target.rpartition(":")
    if not os.path.isfile(place) and not (name and os.path.isdir(place)):
        return EntryPoint(os.path.realpath(target), options)
    # Finding it builds other roots too, whose remote bases nobody has asked for.
    found = _deployment_named(workspace, place, name, options._replace(fetches=False))
    return found.fetching() if options.fetches else found


def _deployment_named(workspace: Workspace, place: str, name: str, options: Options) -> Deployment:
    from kustomize_engine.build.gitops.deployments import Deployment
    from kustomize_engine.build.project import entry_points

    path = os.path.realpath(place)
    project = project_around(workspace, folder_of(path), options)
    there = [
        found
        for found in entry_points(workspace, project)
        if isinstance(found, Deployment)
        and (is_within(found.name.file, path) or found.home == path)
    ]
    label = f"{os.path.relpath(path, project.root).replace(os.sep, '/')}:{name}"
    fitting = [found for found in there if found.title == label] or [
        found
        for found in there
        if name in ("", found.name.name, f"{found.name.namespace}/{found.name.name}")
    ]
    if len(fitting) == 1:
        return fitting[0]
    if not there:
        message = (
            f"'{place}' declares no Flux Kustomization or Argo CD Application of this repository"
        )
        raise SystemExit(printable(message))
    target = f"{place}:{name}" if name else place
    lines = [f"'{target}' fits {'several' if fitting else 'none'} of these entry points:"]
    lines += (f"  {found.title}" for found in fitting or there)
    raise SystemExit("\n".join(map(printable, lines)))


def folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path)


def project_around(workspace: Workspace, directory: str, options: Options) -> Project:
    from kustomize_engine.build.project import Project
    from kustomize_engine.workspace.settings import marked_root, settings_file

    working = os.path.realpath(".")
    unmarked = working if is_within(directory, working) else directory
    root = marked_root(workspace, directory) or unmarked
    return Project(root, settings_file(workspace, root).settings, options)
