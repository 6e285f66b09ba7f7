"""Finds the project of a path, in the same way for every command and for the editor."""

from __future__ import annotations

import os
from collections.abc import Sequence

from kustomize_engine.model.options import Options
from kustomize_engine.project.discovery import entry_points_within
from kustomize_engine.project.project import Project
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.boundary import boundary_of, marked_root
from kustomize_engine.workspace.discovery import is_walked, kustomizations_in_few
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.ignores import Patterns
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_in_work_tree, is_within, way_down
from kustomize_engine.workspace.settings import settings_file

LARGE_TREE, NEAR_TREE = 1000, 100  # In directories.


def project_of(
    workspace: Workspace, path: str, options: Options, opened: Sequence[str] = ()
) -> Project:
    """It starts at the nearest settings file or git repository. `path` need not exist.

    Without either, it is the nearest of the `opened` folders, else the path's own kustomization.
    Unless the user's `options` lift the load restrictor, the workspace is confined to the
    repositories of the projects that were found in it. So no memoised function may call this.
    """
    return _project_at(workspace, root_of(workspace, path, opened), options)


def root_of(workspace: Workspace, path: str, opened: Sequence[str] = ()) -> str:
    """That of `project_of`, found without a walk."""
    is_directory = resolve(workspace, path).kind is Kind.DIRECTORY
    directory = path if is_directory else os.path.dirname(path)
    root = marked_root(workspace, directory)
    if root is None:
        own = path if is_directory else kustomization_above(workspace, path) or directory
        root = max((top for top in opened if is_within(own, top)), key=len, default=own)
    return root


def is_large(workspace: Workspace, root: str, options: Options) -> bool:
    """Whether finding the entry points at and below a root takes long enough to be felt."""
    exclude = Patterns.of(root, _confined(workspace, root, options).settings.exclude)
    return kustomizations_in_few(workspace, root, exclude, LARGE_TREE) is None


def neighbourhood_of(
    workspace: Workspace, path: str, options: Options, opened: Sequence[str] = ()
) -> Project:
    """A file's project, with only the kustomizations in the widest small folder around it.

    Its cost does not grow with the project. Like `project_of`, it confines the workspace.
    """
    project = _confined(workspace, root_of(workspace, path, opened), options)
    exclude = Patterns.of(project.root, project.settings.exclude)
    near: tuple[str, ...] = ()
    for folder in reversed(way_down(project.root, os.path.dirname(path))):
        wider = kustomizations_in_few(workspace, folder, exclude, NEAR_TREE)
        if wider is None:
            break
        near = wider
    own = kustomization_above(workspace, path)
    if own and is_within(own, project.root):
        near = tuple(sorted({own, *near}))
    settings = project.settings._replace(entry_points=())
    return _with_bases(workspace, project._replace(only=near, settings=settings))


def projects_under(
    workspace: Workspace, path: str, options: Options, opened: Sequence[str] = ()
) -> list[Project]:
    """The project of a path, and then those that start below the path, at any depth.

    A directory that the walk leaves out and that nothing includes stands for itself.
    """
    own = project_of(workspace, path, options, opened)
    is_left_out = not is_walked(workspace, own.root, own.settings.exclude, path)
    is_directory = resolve(workspace, path).kind is Kind.DIRECTORY
    if is_left_out and is_directory and not entry_points_within(workspace, own, path):
        own = own.narrowed_to(path)
    found = [own]
    for project in found:
        nested = (root for root in project.tree(workspace).nested if is_within(root, path))
        found += (_project_at(workspace, root, options) for root in nested)
    return found


def kustomization_above(workspace: Workspace, path: str) -> str | None:
    """The nearest directory that has one. It is not read."""
    while path != (path := os.path.dirname(path)):
        files = (resolve(workspace, os.path.join(path, name)) for name in FILE_NAMES)
        if any(file.kind is Kind.FILE for file in files):
            return path
    return None


def _project_at(workspace: Workspace, root: str, options: Options) -> Project:
    return _with_bases(workspace, _confined(workspace, root, options))


def _confined(workspace: Workspace, root: str, options: Options) -> Project:
    # An entry point's options may be lifted by the repository, and must not pass for the user's.
    assert options.confined_to is None
    boundary = boundary_of(workspace, root)
    if options.root_only:
        workspace.is_exempt = is_cached
        workspace.confine(boundary.directory)
    else:
        workspace.unconfine()
    return Project(root, settings_file(workspace, root).settings, options)


def _with_bases(workspace: Workspace, project: Project) -> Project:
    """Where nothing marks the repository's end, it admits the bases that lie beside the root."""
    if project.options.root_only and not boundary_of(workspace, project.root).is_marked:
        admitted: set[str] = set()
        # Only once a base may be read does it show which further ones it includes.
        while bases := _bases_beside(workspace, project) - admitted:
            admitted |= bases
            for base in bases:
                workspace.confine(base)
    return project


@memoised
def _bases_beside(workspace: Workspace, project: Project) -> set[str]:
    own = project.tree(workspace).kustomizations
    return {
        base
        for base in {below for directory in own for below in reachable(workspace, directory)}
        if not is_within(base, project.root)
        and is_in_work_tree(base, (os.path.splitdrive(base)[0] + os.sep,))
        and kustomization_above(workspace, os.path.join(base, FILE_NAMES[0])) == base
    }
