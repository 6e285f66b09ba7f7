"""The projects and the entry point that a command-line argument names."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from kustomize_engine.model.options import Options
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.tools.address import git_address
from kustomize_engine.tools.program import ExternalError
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_ls.cli.common import printable

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.deployments import Deployment
    from kustomize_engine.project.project import Project

TARGET_HELP = "a directory, or a Flux Kustomization or Argo CD Application as FILE or PLACE:NAME"


def entry_point_named(workspace: Workspace, target: str, options: Options) -> EntryPoint:
    """As its project builds it. Exits where the target fits none, or several."""
    place = target if os.path.exists(target) else target.rpartition(":")[0]
    refuse_links_out(workspace, [place], options)
    found = build_target(workspace, target, options)
    if type(found) is not EntryPoint:
        return found
    from kustomize_engine.project.discovery import entry_points
    from kustomize_engine.project.evidence.restrictor import as_built

    project = project_around(workspace, found.directory, options)
    plain = as_built(workspace, project, found.directory)
    # Flux or Argo CD may be known to build this root without the load restrictor.
    known = (one for one in entry_points(workspace, project) if one.id == plain.id)
    return next(known, plain) if plain.options.root_only and not options.keeps_restrictor else plain


def build_target(workspace: Workspace, target: str, options: Options) -> EntryPoint:
    """A directory is built as kustomize builds it. Exits where the target fits none, or several."""
    if not os.path.exists(target) and (address := git_address(target)):
        from kustomize_engine.project.remote_root import remote_root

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
    from kustomize_engine.project.discovery import entry_points
    from kustomize_engine.project.gitops.deployments import Deployment

    path = os.path.realpath(place)
    project = project_around(workspace, path, options)
    there = [
        found
        for found in entry_points(workspace, project)
        if isinstance(found, Deployment)
        and (is_within(found.name.file, path) or found.home == path)
    ]
    label = f"{relative_path(path, project.root)}:{name}"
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


def refuse_links_out(workspace: Workspace, paths: list[str], options: Options) -> None:
    """The user chose the name, but the repository chose where it leads."""
    from kustomize_engine.workspace.boundary import leaves_by_link

    for path in paths:
        if options.root_only and leaves_by_link(workspace, os.path.abspath(path)):
            message = (
                f"'{path}' leads out of the repository by a symbolic link. Give the path that it"
                " leads to, or pass --load-restrictor LoadRestrictionsNone"
            )
            print(printable(message), file=sys.stderr)
            raise SystemExit(2)


def project_around(workspace: Workspace, path: str, options: Options) -> Project:
    """`path` has no links in it, and need not exist."""
    from kustomize_engine.project.lookup import project_of

    return project_of(workspace, path, options, [os.path.realpath(".")])


def projects_at(workspace: Workspace, path: str, options: Options) -> list[Project]:
    """The project around a path, and then those that start below it."""
    from kustomize_engine.project.lookup import projects_under

    return projects_under(workspace, path, options, [os.path.realpath(".")])
