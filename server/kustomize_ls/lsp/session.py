"""What the server knows. Use it only on the engine thread: in a query, or in `Server.ask`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lsprotocol import types

from kustomize_engine.project.discovery import entry_points, entry_points_near, entry_points_within
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.lookup import (
    kustomization_above,
    neighbourhood_of,
    project_of,
    projects_under,
)
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.spans import Location, Position
from kustomize_ls.lsp.changes import LiveChanges
from kustomize_ls.lsp.editor_settings import EditorSettings
from kustomize_ls.lsp.positions import Positions
from kustomize_ls.lsp.uris import Uris


class Place(NamedTuple):
    project: Project
    path: str
    position: Position


class Session:
    """`revision` grows with every change to a file, a folder or a setting.

    `versions` has the open files, the latest edited last. `pinned` is an entry point's id.
    Files under `private_folders`, such as previews, belong to no project and get no buffer.
    """

    def __init__(self) -> None:
        self.workspace = Workspace()
        self.changes = LiveChanges(self.workspace)
        self.capabilities = types.ClientCapabilities()
        self.positions = Positions()
        self.uris = Uris()
        self.settings = EditorSettings()
        self.folders: list[str] = []
        self.private_folders: list[str] = []
        self.versions: dict[str, int] = {}
        self.out_of_sync: set[str] = set()  # Open files of which a change was lost.
        self.planned_moves: dict[str, str] = {}  # Of a refactoring, which updates the paths.
        self.pinned: str | None = None
        self.failing: set[str] = set()  # The ids of the entry points that failed when last checked.
        self.revision = 0
        self.is_near_only = False

    def client_can(self, dotted: str) -> bool:
        """Whether a capability is set, such as `window.show_document.support`."""
        found: object = self.capabilities
        for name in dotted.split("."):
            found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
        return bool(found)

    def is_private(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self.private_folders)

    def projects(self) -> list[Project]:
        """Those around and in the workspace folders, and those of other open files."""
        found = [*self._folder_projects(), *map(self.project_for, self.versions)]
        return list(dict.fromkeys(filter(None, found)))

    def project_for(self, path: str) -> Project | None:
        """None for a file outside the folders with no kustomization above it, that none uses."""
        if self.is_private(path):
            return None
        if project := self.folder_project_using(path):
            return project
        if directory := kustomization_above(self.workspace, path):
            options = self.settings.options
            project = self._overridden(project_of(self.workspace, path, options, self.folders))
            is_seen = entry_points_near(self.workspace, project, path)
            is_own = is_within(directory, project.root)
            return project.narrowed_to(directory) if is_own and not is_seen else project
        around = (project for project in self._folder_projects() if is_within(path, project.root))
        return max(around, key=lambda project: len(project.root), default=None)

    def folder_project_using(self, path: str) -> Project | None:
        projects = self._folder_projects()
        projects.sort(key=lambda one: (not is_within(path, one.root), -len(one.root)))
        return next((one for one in projects if entry_points_near(self.workspace, one, path)), None)

    def neighbourhood_of(self, path: str) -> Project:
        project = neighbourhood_of(self.workspace, path, self.settings.options, self.folders)
        return self._overridden(project)

    @contextmanager
    def near_only(self) -> Iterator[None]:
        """Within it, `file` and `place` give a file's neighbourhood, and so start no scan."""
        self.is_near_only = True
        try:
            yield
        finally:
            self.is_near_only = False

    def entry_points_in_view(self, project: Project) -> Sequence[EntryPoint]:
        """Of a project that starts above the folders, only those that bear on the folders."""
        inner = [folder for folder in self.folders if is_within(folder, project.root)]
        if not inner or any(is_within(project.root, folder) for folder in self.folders):
            return entry_points(self.workspace, project)
        found = (entry_points_within(self.workspace, project, folder) for folder in inner)
        return list(dict.fromkeys(one for some in found for one in some))

    def _folder_projects(self) -> list[Project]:
        return [
            self._overridden(project)
            for folder in self.folders
            for project in projects_under(self.workspace, folder, self.settings.options, [folder])
        ]

    def _overridden(self, project: Project) -> Project:
        return project._replace(settings=self.settings.over(project.settings))

    def file(self, uri: str) -> tuple[Project, str] | None:
        """The project and path of a source file."""
        path = self.uris.path_of(uri)
        find = self.neighbourhood_of if self.is_near_only else self.project_for
        project = find(path) if path and not self.is_private(path) else None
        return (project, path) if project and path else None

    def place(self, uri: str, position: types.Position) -> Place | None:
        found = self.file(uri)
        return Place(*found, self.position_in(found[1], position)) if found else None

    def position_in(self, path: str, position: types.Position) -> Position:
        return self.positions.from_client(plain_source(self.workspace, path), position)

    def range_of(self, location: Location) -> types.Range:
        source = plain_source(self.workspace, location.path)
        start, end = (self.positions.to_client(source, position) for position in location[1:])
        return types.Range(start=start, end=end)

    def location_of(self, location: Location) -> types.Location:
        return types.Location(uri=self.uris.uri_of(location.path), range=self.range_of(location))
