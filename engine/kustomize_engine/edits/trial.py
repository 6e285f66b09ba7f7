"""Lays a change over the workspace for a while. The disk is never written."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.layout import Layout
from kustomize_engine.workspace.parsing import documents


@contextmanager
def trial(
    workspace: Workspace, texts: Mapping[str, str], moves: Mapping[str, str] | None = None
) -> Iterator[None]:
    """`texts` go by the paths before the moves. Spans that were found meanwhile keep to them.

    All that was computed before stays, so the next keystroke does not pay for a trial.
    """
    if not texts and not moves:
        yield
        return
    moving = Layout(tuple((moves or {}).items()))
    carried = {path: text for path, text in workspace.buffers.items() if moving.moved(path) != path}
    laid: dict[str, str | None] = dict.fromkeys(carried)
    laid |= {moving.moved(path): text for path, text in {**carried, **texts}.items()}
    placed = [*map(moving.moved, texts), *(new for _, new in moving.moves)]
    layout, buffers = workspace.layout, dict(workspace.buffers)
    new_directories = {above for path in placed for above in _missing_above(moving, path)}
    # A document that keeps its text is the same object, at another line.
    lines = [(d.source, d.source.first_line) for path in laid for d in documents(workspace, path)]
    with workspace.undone():
        try:
            workspace.set_layout(Layout(moving.moves, layout.new_directories | new_directories))
            for path, text in laid.items():
                workspace.set_buffer(path, text)
            yield
        finally:
            workspace.layout, workspace.buffers = layout, buffers
            for source, line in lines:
                source.first_line = line


def _missing_above(layout: Layout, path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        try:
            os.lstat(layout.on_disk(path))
        except OSError:
            yield path
        else:
            return
