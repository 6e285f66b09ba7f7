"""A comment beside a key whose block a step has emptied.

kustomize writes the `[]` or `{}` below the comment without indenting it, and cannot read that back.
"""

from __future__ import annotations

import re

from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, find, walk
from kustomize_engine.yaml.spans import Span

_COMMENT = re.compile(r"[ \t]*:[ \t]+(#[^\r\n]*)").match


def stranded_comment(holder: Mapping, name: str, value: Node) -> Span | None:
    """A key that a patch adds to a map comes without its comment."""
    key = holder.keys.get(name)
    if key is None or key.source is not holder.source or isinstance(value, Scalar) or value.flow:
        return None
    is_filled = value.fields if isinstance(value, Mapping) else value.items
    comment = None if is_filled else _COMMENT(key.source.text, key.end)
    return comment and Span(key.source, *comment.span(1))


def raise_if_stranded(root: Mapping) -> None:
    for path, value in walk(root):
        holder = find(root, *path[:-1])
        if not path or not isinstance(holder, Mapping) or holder.flow:
            continue
        if span := stranded_comment(holder, str(path[-1]), value):
            message = (
                f"A patch empties '{path[-1]}', and kustomize then fails on this comment beside"
                " it. Move the comment to a line of its own"
            )
            related = [Related(value.write.step.span, "The patch")] if value.write else []
            raise failure("stranded-comment", message, span, *related)
