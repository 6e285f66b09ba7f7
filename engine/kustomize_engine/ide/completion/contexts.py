"""Which of a file's many users a completion asks, as it cannot wait for hundreds of builds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from kustomize_engine.model.build import Build
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.graph import reachable, resource_files
from kustomize_engine.workspace.kustomization import kustomization_in

T = TypeVar("T")

_ALWAYS_ASKED = 8
_BUDGET = 500  # In objects.
_COST_OF_A_BUILD = 10
MOST_CONTEXTS = _BUDGET // _COST_OF_A_BUILD
_NAMING_KEYS = ("configMapGenerator", "secretGenerator", "helmCharts", "generators", "vars")


def affordable(contexts: Iterable[T], size_of: Callable[[T], int]) -> Iterator[T]:
    """A few, and more for as long as they are small."""
    spent = 0
    for count, context in enumerate(contexts, 1):
        yield context
        spent += _COST_OF_A_BUILD + size_of(context)
        if count >= _ALWAYS_ASKED and spent >= _BUDGET:
            return


def telling_builds(workspace: Workspace, project: Project, path: str) -> list[Build]:
    """The first that use a file, and those of the others that have names of their own to offer."""
    return list(affordable(_telling(workspace, project, path), lambda b: len(b.resources)))


def _telling(workspace: Workspace, project: Project, path: str) -> Iterator[Build]:
    seen: set[str] = set()
    count = 0
    for entry_point in entry_points_near(workspace, project, path):
        own = _directories(workspace, entry_point) - seen
        if count < _ALWAYS_ASKED or any(_adds_names(workspace, each) for each in own):
            build = build_of(workspace, entry_point)
            if path in build.files:
                seen |= own
                count += 1
                yield build


def _directories(workspace: Workspace, entry_point: EntryPoint) -> set[str]:
    return {below for root in entry_point.roots(workspace) for below in reachable(workspace, root)}


def _adds_names(workspace: Workspace, directory: str) -> bool:
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None or resource_files(workspace, directory):
        return True
    return any(key in kustomization.spec.fields for key in _NAMING_KEYS)
