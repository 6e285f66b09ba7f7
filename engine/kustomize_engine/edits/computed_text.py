"""Keeps fixes off text of which a rule saw only the result, such as a ResourceSet's `<< >>`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kustomize_engine.edits.text import Edit, apply_edits, in_file
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.yaml.parse.documents import EmbeddedSource
from kustomize_engine.yaml.scalar_text import index_at
from kustomize_engine.yaml.spans import Span

_ACTIONS = re.compile(r"<<(?:(?!<<|>>).)*+>>", re.S).findall
_SET = "ResourceSet"


def is_computed(span: Span) -> bool:
    """In an inline patch that was filled in, each place is the whole patch."""
    source = span.current.source
    while isinstance(source, EmbeddedSource):
        if index_at(source.host, source.host.start) is None:
            return True
        source = source.host.source
    return bool(_ACTIONS(in_file(span).text)) and _SET in source.text


def changes_action(workspace: Workspace, edits: Sequence[Edit]) -> bool:
    for path in {edit.location.path for edit in edits}:
        text = content(workspace, path)
        if isinstance(text, str) and _SET in text:
            edited = apply_edits(text, (edit for edit in edits if edit.location.path == path))
            if _ACTIONS(edited) != _ACTIONS(text):
                return True
    return False
