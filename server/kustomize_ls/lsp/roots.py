"""The entry points of the whole workspace, as commands name them."""

from __future__ import annotations

import os
from collections import Counter
from typing import NamedTuple

from kustomize_engine.build.entry_points import EntryPoint, build_of
from kustomize_engine.build.project import Project, entry_points, entry_points_near
from kustomize_engine.queries.usage import label_of
from kustomize_ls.lsp.session import Session


class Named(NamedTuple):
    label: str
    project: Project
    entry_point: EntryPoint

    @property
    def id(self) -> str:
        return self.entry_point.id


def named_roots(session: Session, path: str | None = None) -> list[Named]:
    """By label: all, or those that use a file. Labels that clash get more of their path."""
    by_id: dict[str, Named] = {}
    for project in session.projects():
        for one in entry_points(session.workspace, project):
            by_id.setdefault(one.id, Named(label_of(project, one), project, one))
    roots = list(by_id.values())
    for longer in (_with_folder, lambda root: root.id):
        counts = Counter(root.label for root in roots)
        roots = [r._replace(label=longer(r)) if counts[r.label] > 1 else r for r in roots]
    if path is not None:
        projects = {root.project for root in roots}
        near = {one for p in projects for one in entry_points_near(session.workspace, p, path)}
        roots = [
            root
            for root in roots
            if root.entry_point in near
            and path in build_of(session.workspace, root.entry_point).files
        ]
    return sorted(roots, key=lambda root: root.label)


def _with_folder(root: Named) -> str:
    return f"{os.path.basename(root.project.root)}: {root.label}"


def root_with(session: Session, wanted: str) -> Named | None:
    return next((root for root in named_roots(session) if root.id == wanted), None)
