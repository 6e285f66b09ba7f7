"""The entry points that some changed files may bear on, found without building the others."""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.analysis.changes.owners import Owner, OwnerPair, owner_pairs
from kustomize_engine.project.discovery import entry_points_near
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.parsing import documents, plain_source
from kustomize_engine.workspace.paths import Paths
from kustomize_engine.workspace.problems import Inputs
from kustomize_engine.yaml.nodes import text_at

_CRD = "CustomResourceDefinition"
# What these list can name further files, anywhere.
_INDIRECT_KEYS = ("generators", "transformers", "validators", "helmCharts", "helmGlobals")


def reached_pairs(past: Revision, project: Project, changed: Paths) -> list[OwnerPair]:
    """Those whose builds differ, the rest of their clusters, and the users of a changed CRD.

    New settings reach all.
    """
    present = past.original
    every = owner_pairs(present, past, project)
    if not changed or os.path.join(project.root, SETTINGS_FILE) in changed:
        return every if changed else []
    sides = (present, project), (past, past.earlier(project))
    near = {e for side in sides for path in changed for e in entry_points_near(*side, path)}
    around, folders = changed.with_parents(), set(map(os.path.dirname, changed))

    def may_differ(owner: Owner | None) -> bool:
        return owner is None or owner.entry_point in near or _may_read(owner, around)

    found = {p for p in every if any(map(may_differ, p)) and _is_touched(p, folders, around)}
    clusters = {owner.destination for pair in found for owner in pair if owner}
    found.update(pair for pair in every if pair.latest.destination in clusters)
    if kinds := {kind for path in changed for kind in _redefined_kinds(present, past, path)}:
        for pair in every:
            if not kinds.isdisjoint((r.id.group, r.id.kind) for r in pair.latest.build.resources):
                found.add(pair)
    return [pair for pair in every if pair in found]


def _may_read(owner: Owner, around: set[str]) -> bool:
    """Whether only a build can tell that it does not read a changed file."""
    workspace, _, entry_point = owner
    if isinstance(entry_point, Deployment) or not entry_point.options.root_only:
        return True
    for directory in entry_point.reach(workspace):
        kustomization = kustomization_in(workspace, directory)
        keys = kustomization.spec.fields if kustomization else {}
        if directory in around or any(key in keys for key in _INDIRECT_KEYS):
            return True
    return False


def _is_touched(pair: OwnerPair, folders: set[str], around: set[str]) -> bool:
    """Also where its build stays the same: a new file beside a kustomization may be one to list,
    and a chart that is not rendered has inputs too."""
    for layer in pair.latest.build.layers:
        inputs = (p.detail.paths for p in layer.problems if isinstance(p.detail, Inputs))
        if layer.directory in folders or not all(map(around.isdisjoint, inputs)):
            return True
    return pair.differs


def _redefined_kinds(present: Workspace, past: Revision, path: str) -> Iterator[tuple[str, str]]:
    if not path.endswith((".yaml", ".yml", ".json")):
        return
    new, old = (
        {
            found.source.text: found.root
            for found in (documents(side, path) if _CRD in plain_source(side, path).text else ())
            if text_at(found.root, "kind") == _CRD
        }
        for side in (present, past)
    )
    for text in old.keys() ^ new.keys():
        root = new.get(text) or old[text]
        yield text_at(root, "spec", "group"), text_at(root, "spec", "names", "kind")
