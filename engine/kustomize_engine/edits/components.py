"""Tries a component that nothing lists on the kustomization that it seems to be written for."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

from kustomize_engine.evaluate.finalize.finish import finish
from kustomize_engine.evaluate.layers import top_layer
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, EntryRole, Targeted
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.options import Context
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops.declarations import way_up
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import sequence, string

_MOST_TRIES = 30
_MOST_FAR_TRIES = 2


@dataclass(frozen=True, kw_only=True)
class WithComponent(EntryPoint):
    """A directory, built as if it listed one more component."""

    component: str

    @property
    def id(self) -> str:
        return f"{self.directory}+{self.component}"

    def label(self, root: str) -> str:
        return f"{super().label(root)} with the component {EntryPoint(self.component).label(root)}"

    def roots(self, workspace: Workspace) -> list[str]:
        return [self.directory, self.component]

    def evaluate(self, workspace: Workspace) -> Build:
        return finish(workspace, _top_layer(workspace, self) or self._missing())

    def matches(self, workspace: Workspace) -> list[bool]:
        """Whether each of the component's steps finds an object. Empty if it fails here."""
        top = _top_layer(workspace, self)
        own = (
            next((i.layer for i in top.inclusions[::-1] if i.role is EntryRole.COMPONENT), None)
            if top
            else None
        )
        if own is None or own.directory != self.component:
            return []
        layers = list(own.layers())
        if any(layer.problems for layer in layers):
            return []
        facts = (
            fact for layer in layers if layer.kustomization.is_component for fact in layer.facts
        )
        return [bool(f.selected) for f in facts if isinstance(f, Applied | Targeted)] or [True]


@memoised
def _top_layer(workspace: Workspace, root: WithComponent) -> Layer | None:
    written = kustomization_in(workspace, root.directory)
    if written is None:
        return None
    span = written.spec.span
    entry = string(os.path.relpath(root.component, root.directory), span)
    entries = sequence([*scalars_at(written.spec, "components"), entry], span)
    listing = replace(written, spec=written.spec.set("components", entries))
    return top_layer(workspace, listing, Context(root.options))


@firewall
def is_component(workspace: Workspace, directory: str) -> bool:
    kustomization = kustomization_in(workspace, directory)
    return kustomization is not None and kustomization.is_component


def best_fit(
    workspace: Workspace,
    component: EntryPoint,
    directories: Iterable[str],
    tries: int = _MOST_TRIES,
) -> WithComponent | None:
    """The nearest and smallest in which all its steps find objects, or else in which some do."""

    def distance(directory: str) -> tuple[int, int, str]:
        shared = os.path.commonpath([directory, component.directory])
        return -len(shared), len(reachable(workspace, directory)), directory

    own = reachable(workspace, component.directory)
    others = (d for d in directories if d not in own and not is_component(workspace, d))
    partial = None
    for directory in islice(sorted(others, key=distance), tries):
        root = WithComponent(directory, component.options, component=component.directory)
        matches = root.matches(workspace)
        if matches and all(matches):
            return root
        partial = partial or (root if any(matches) else None)
    return partial


@memoised
def home_of(workspace: Workspace, project: Project, component: EntryPoint) -> WithComponent | None:
    return best_fit(workspace, component, project.tree(workspace).kustomizations)


@memoised
def _holding_kustomizations(workspace: Workspace, project: Project) -> set[str]:
    found = (d for d in project.tree(workspace).kustomizations if not is_component(workspace, d))
    return {above for directory in found for above in way_up(directory)}


def fit_among(
    workspace: Workspace, project: Project, component: EntryPoint, directories: list[str]
) -> WithComponent | None:
    """Only those count that lie as near to the component as its best fit in the project."""
    holding = _holding_kustomizations(workspace, project)
    near = next((above for above in way_up(component.directory) if above in holding), project.root)
    is_far = not any(is_within(directory, near) for directory in directories)
    if is_far and not best_fit(workspace, component, directories, _MOST_FAR_TRIES):
        return None
    home = home_of(workspace, project, component)
    if home is None or home.directory in directories:
        return home
    around = os.path.commonpath([home.directory, component.directory])
    return best_fit(workspace, component, (d for d in directories if is_within(d, around)))
