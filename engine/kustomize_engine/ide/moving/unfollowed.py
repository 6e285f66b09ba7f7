"""The paths that a move affects, but that cannot be rewritten from here."""

from __future__ import annotations

import os
import re

from kustomize_engine.edits.unseen import own_directory
from kustomize_engine.ide.moving.respelling import Respelling
from kustomize_engine.ide.paths import PathEntry
from kustomize_engine.project.gitops.declarations import declaring_files, way_up
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import listing
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.yaml.nodes import string
from kustomize_engine.yaml.spans import Span

_PATH = re.compile(r"""[pP]ath["']?:[ \t]+(["']?([^\s"',{}]+)["']?)""")


def check_remote(respelling: Respelling, repository: Project, entry: PathEntry) -> None:
    """A base that is fetched from this repository's main branch moves once the move is pushed."""
    target = own_directory(respelling.workspace, repository, entry.node)
    if target and respelling.moved(target) != target:
        respelling.leave(entry.node, "it is fetched from this repository, at the old path")


def check_charts(respelling: Respelling, repository: Project) -> None:
    """A chart that makes Flux or Argo CD objects has their paths in its templates or values."""
    workspace = respelling.workspace
    folders = {
        above
        for path in declaring_files(workspace, repository)
        for above in way_up(os.path.dirname(path))
        if is_within(above, repository.root)
    }
    charts = {folder for folder in folders if "Chart.yaml" in listing(workspace, folder)}
    for path in repository.tree(workspace).yaml_files if charts else ():
        if charts.isdisjoint(way_up(path)):
            continue
        source = plain_source(workspace, path)
        for found in _PATH.finditer(source.text):
            node = string(found[2], Span(source, *found.span(1)))
            target = join(repository.root, node.text)
            if respelling.moved(target) != target and not respelling.is_changed(node):
                respelling.leave(node, "it is in a Helm chart, and may be one that moves")
