"""What a move may change in a build: the paths that it edits, and the order of the objects."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from kustomize_engine.edits.effects import Effect, changed_output
from kustomize_engine.edits.plan import moved_root
from kustomize_engine.edits.text import Edit
from kustomize_engine.model.build import Build
from kustomize_engine.model.marks import ORIGIN, TRANSFORMATIONS
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import differences
from kustomize_engine.project.gitops.declarations import is_argo, is_resource_set
from kustomize_engine.workspace.layout import Layout
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.workspace.problems import Inputs, Unknown
from kustomize_engine.workspace.tracked import tracked
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, put
from kustomize_engine.yaml.spans import Location

_PROVENANCE = [("metadata", "annotations", key) for key in (ORIGIN, TRANSFORMATIONS)]


def same_but_for(edits: Iterable[Edit], layout: Layout) -> Effect:
    """Flux reads a folder in the order of its names, and sorts again before it applies."""
    edited: dict[str, list[Location]] = {}
    for edit in edits:
        edited.setdefault(edit.location.path, []).append(edit.location)

    def is_edited(node: Node | None) -> bool:
        """Also true of an inline patch that holds an edit."""
        if not isinstance(node, Scalar):
            return False
        path, start, end = node.span.locate()
        return any(place.start < end and start < place.end for place in edited.get(path, ()))

    def restored(old: Resource, new: Resource) -> Resource:
        paths: list[Path] = [*_PROVENANCE]
        if is_argo(old) or is_resource_set(old) or old.id.group.endswith(".fluxcd.io"):
            paths += (path for path, was, _ in differences(old.node, new.node) if is_edited(was))
        node: Node = new.node
        for path in paths:
            if (was := find(old.node, *path)) and find(node, *path):
                node = put(node, path, was)
        return Resource(node) if node is not new.node and isinstance(node, Mapping) else new

    def compare(before: Build, after: Build) -> str:
        olds, news = (sorted(b.resources, key=lambda r: r.id) for b in (before, after))
        if len(olds) == len(news):
            news = list(map(restored, olds, news))
        elif gone := {old.id for old in olds} - {new.id for new in news}:
            return f"{min(gone).label} would no longer be deployed"
        return changed_output(_printing(before, olds), _printing(after, news))

    return Effect(compare, is_moot=partial(_is_untouched, layout))


def _printing(build: Build, resources: list[Resource]) -> Build:
    return replace(build, final=replace(build.final, resources=tracked(resources)))


def _is_untouched(layout: Layout, unknown: Unknown) -> bool:
    """What comes from elsewhere reads no file here, and a chart reads only what it is given."""
    if unknown.omission is not Omission.CHART or not isinstance(unknown.detail, Inputs):
        return unknown.omission in (Omission.REMOTE, Omission.VARIABLES)
    directory = os.path.dirname(unknown.span.path)
    now = moved_root(layout, directory)
    return all(
        os.path.relpath(path, directory) == os.path.relpath(layout.moved(path), now)
        and not any(is_within(end, path) for move in layout.moves for end in move)
        for path in unknown.detail.paths
    )
