"""A comment beside a key whose block a step has emptied, or has put within brackets.

kustomize writes the `[` or `{` below the comment without indenting it, and cannot read that back.
"""

from __future__ import annotations

import re
from itertools import takewhile

from kustomize_engine.build.resource import Resource
from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.json_text import to_json
from kustomize_engine.yaml.nodes import Node, Scalar, Sequence, find
from kustomize_engine.yaml.parse import parse
from kustomize_engine.yaml.spans import LocatedError, Span

_COMMENT = re.compile(r":[ \t]+(#[^\r\n]*)")
_ABOVE_A_BRACKET = re.compile(r"(?<![^\s{])([^\s{:]*+):,? (#.*+)\n[\[{]")
_LONGEST_KEY = 256


def raise_if_stranded(resource: Resource) -> None:
    """Only printing the object tells, which is slow, so most are ruled out first."""
    has_aliases = resource.document and resource.document.aliases
    sound = None if has_aliases else resource.first.node
    block = _block_in_brackets(sound, resource.node, flow=False)
    comments = _comments_beside_keys(resource) if block else []
    if not block or not comments or (text := _misprint_of(resource)) is None:
        return
    message = (
        "kustomize writes the list or map below this comment in brackets, as it has been emptied"
        " or put within brackets, and then fails on the comment. Move it to a line of its own"
    )
    related = [Related(block.write.step.span, "The step")] if block.write else []
    raise failure("stranded-comment", message, _culprit(comments, text), *related)


def _block_in_brackets(before: Node | None, after: Node, *, flow: bool) -> Node | None:
    """A list or map that was not written in brackets, and will be printed in them."""
    if before is after or isinstance(after, Scalar):
        return None
    parts = dict(enumerate(after.items)) if isinstance(after, Sequence) else after.fields
    if not after.flow and (flow or not parts):
        return after
    found = (
        _block_in_brackets(find(before, at), part, flow=after.flow) for at, part in parts.items()
    )
    return next(filter(None, found), None)


def _comments_beside_keys(resource: Resource) -> list[Span]:
    """A JSON patch takes the comments from the whole object."""
    versions = takewhile(lambda v: not v.step or v.step.kind != "json-patch", resource.versions())
    nodes = (v.given.node if v.given else v.node for v in versions if v.given or not v.previous)
    sources = dict.fromkeys(node.source for node in nodes)
    return [Span(s, *found.span(1)) for s in sources for found in _COMMENT.finditer(s.text)]


def _misprint_of(resource: Resource) -> str | None:
    from kustomize_engine.build.parse_trees.printing import printed
    from kustomize_engine.build.parse_trees.replay import tree_of
    from kustomize_engine.build.parse_trees.tree import UnknownTracesError

    try:
        text = printed(tree_of(resource))
    except UnknownTracesError:
        return None
    root = parse("", text)[0].root
    try:
        return None if root and to_json(root) else text
    except LocatedError:
        return text


def _culprit(comments: list[Span], text: str) -> Span:
    """The comment that the text has above a bracket: at best, beside the same key."""
    stranded = {comment: key for key, comment in _ABOVE_A_BRACKET.findall(text)}

    def fit(comment: Span) -> tuple[bool, bool]:
        key = stranded.get(comment.text)
        above = comment.source.text[max(comment.start - _LONGEST_KEY, 0) : comment.start]
        return key is not None, above.rstrip().endswith(f"{key}:")

    return max(comments, key=fit)
