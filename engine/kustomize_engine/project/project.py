"""A folder of kustomizations: its entry points, and which of them use a file."""

from __future__ import annotations

import os
from typing import NamedTuple

from kustomize_engine.model.options import Options
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.workspace.boundary import boundary_of, marked_root
from kustomize_engine.workspace.discovery import FileTree, tree_of, whole_tree
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.settings import Settings, settings_file


class Project(NamedTuple):
    """`root` has no links in its path. `options` are the user's own, never the repository's.

    With `only`, it has those kustomizations and no other file: no Flux, Argo CD, CRD or script.
    """

    root: str
    settings: Settings = Settings()
    options: Options = Options()
    includes_ignored: bool = False  # Also what the settings exclude and git ignores.
    only: tuple[str, ...] | None = None

    def entry_point(self, directory: str) -> EntryPoint:
        """Only the user can lift the load restrictor beyond the repository."""
        own = self.options
        if own.root_only:
            root_only = own.keeps_restrictor or self.settings.root_only
            own = own._replace(root_only=root_only, confined_to=self.root)
        return EntryPoint(directory, own)

    def unrestricted(self) -> Project:
        """As with `LoadRestrictionsNone` in the settings file: anywhere inside the repository."""
        return self._replace(settings=self.settings._replace(root_only=False))

    def narrowed_to(self, directory: str) -> Project:
        """For a directory that was asked for, although the walk leaves it out."""
        if directory == self.root:
            return self
        return self._replace(root=directory, settings=self.settings._replace(entry_points=()))

    def owner_of(self, workspace: Workspace, path: str) -> Project:
        """Whose settings judge a file: those nearest to it, also where this project includes it."""
        root = marked_root(workspace, os.path.dirname(path))
        if root is None or root == marked_root(workspace, self.root):
            return self
        if not boundary_of(workspace, self.root).holds(root):
            return self
        return self._replace(root=root, settings=settings_file(workspace, root).settings)

    def tree(self, workspace: Workspace) -> FileTree:
        if self.only is not None:
            return FileTree(self.only, (), (), ())
        if self.includes_ignored:
            return whole_tree(workspace, self.root)
        return tree_of(workspace, self.root, self.settings.exclude)

    def label(self, entry_point: EntryPoint) -> str:
        return entry_point.label(self.root)
