"""A project as it was at a git commit."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator

from kustomize_engine.build.entry_points import EntryPoint, build_of
from kustomize_engine.build.finish import Build
from kustomize_engine.build.gitops.checkouts import remotes_config
from kustomize_engine.build.project import Project, entry_points
from kustomize_engine.external.revision import Commit
from kustomize_engine.queries.comparison import Side
from kustomize_engine.queries.usage import label_of
from kustomize_engine.workspace.files import Workspace, is_within, join
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.yaml.nodes import Scalar


class Past:
    """`folder` is empty and has no links in its path. The caller removes it in the end."""

    def __init__(
        self, commit: Commit, folder: str, checkpoint: Callable[[], None] | None = None
    ) -> None:
        self.commit = commit
        # The name stays, as it is the label of an entry point at the top.
        self._folder = os.path.join(folder, os.path.basename(commit.work_tree))
        self._workspace = Workspace()
        if checkpoint:
            self._workspace.checkpoint = checkpoint
        self._looked_for: set[str] = set()
        commit.copy_to(self._folder)
        # The remotes tell which Flux and Argo CD sources are this repository.
        config = os.path.join(self._folder, ".git", "config")
        os.makedirs(os.path.dirname(config), exist_ok=True)
        with open(config, "w", encoding="utf-8", errors="replace") as file:
            file.write(remotes_config(Workspace(), commit.work_tree))

    def side(self, project: Project, entry_point: EntryPoint, revision: str) -> Side:
        """What one of today's entry points gave then: nothing, if it is new."""
        earlier, label = self._then(project), label_of(project, entry_point)
        if type(entry_point) is EntryPoint:
            # It need not have been an entry point then.
            directory = self._path_then(entry_point.directory)
            is_there = kustomization_in(self._workspace, directory) is not None
            found = [earlier.entry_point(directory)] if is_there else []
        else:
            known = entry_points(self._workspace, earlier)
            found = [one for one in known if label_of(earlier, one) == label]
        return Side(f"{label} at {revision}", earlier.root, list(map(self._build, found)))

    def gone(
        self, workspace: Workspace, project: Project, within: str, revision: str
    ) -> Iterator[tuple[Side, Side]]:
        """Both sides for each entry point that no longer exists, and that concerned a directory."""
        earlier = self._then(project)
        labels = {label_of(project, one) for one in entry_points(workspace, project)}
        for entry_point in entry_points(self._workspace, earlier):
            label = label_of(earlier, entry_point)
            is_included_now = type(entry_point) is EntryPoint and kustomization_in(
                workspace, self._path_now(entry_point.directory)
            )
            is_gone = label not in labels and not is_included_now
            if is_gone and concerns(self._workspace, entry_point, self._path_then(within)):
                then = Side(f"{label} at {revision}", earlier.root, [self._build(entry_point)])
                yield then, Side(label, project.root, [])

    def _then(self, project: Project) -> Project:
        return project._replace(root=self._path_then(project.root))

    def _path_then(self, path: str) -> str:
        return join(self._folder, os.path.relpath(path, self.commit.work_tree))

    def _path_now(self, path: str) -> str:
        return join(self.commit.work_tree, os.path.relpath(path, self._folder))

    def _build(self, entry_point: EntryPoint) -> Build:
        while True:
            build = build_of(self._workspace, entry_point)
            if not [path for path in _missing_paths(build) if self._borrow(path)]:
                return build

    def _borrow(self, path: str) -> bool:
        """What git ignores, such as a file of secrets, is taken to have been as it is now."""
        if path in self._looked_for or not is_within(path, self._folder):
            return False
        self._looked_for.add(path)
        present = self._path_now(path)
        is_inside = os.path.realpath(path) == path
        if not (is_inside and os.path.exists(present) and self.commit.ignores(present)):
            return False
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if os.path.isdir(present):
                shutil.copytree(present, path, symlinks=True)
            elif os.path.isfile(present):
                shutil.copyfile(present, path)
        return self._workspace.refresh(path)


def concerns(workspace: Workspace, entry_point: EntryPoint, directory: str) -> bool:
    """Whether an entry point is declared in a directory, or includes something in or around it."""
    places = [entry_point.span(workspace).path, *entry_point.reach(workspace)]
    return any(is_within(place, directory) or is_within(directory, place) for place in places)


def _missing_paths(build: Build) -> list[str]:
    return [
        join(layer.directory, problem.detail.text)
        for layer in build.layers
        for problem in layer.problems
        if problem.code == "missing-file" and isinstance(problem.detail, Scalar)
    ]
