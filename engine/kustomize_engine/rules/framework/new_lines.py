"""Tells text that was just written from text that HEAD has."""

from __future__ import annotations

from kustomize_engine.analysis.changes.lines import hunks_between
from kustomize_engine.workspace.committed import committed_text, is_as_committed
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Source, Span


def is_on_new_line(workspace: Workspace, span: Span) -> bool:
    """Without a commit, every line is new."""
    path, start, _ = span.locate()
    if is_as_committed(workspace, path):
        return False
    return any(start.line in lines for lines in _new_lines(workspace, path))


@memoised
def _new_lines(workspace: Workspace, path: str) -> list[range]:
    committed = Source(path, committed_text(workspace, path))
    return [hunk.new for hunk in hunks_between(committed, plain_source(workspace, path))]
