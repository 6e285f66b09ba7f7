"""Saves the comments that edits would remove along with the text around them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from kustomize_engine.edits.text import Edit, replace
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Source, Span

# Told from the text, as that may be an env file, an inline patch, or YAML that does not parse.
_QUOTED_OR_COMMENT = re.compile(
    r"""(?<![^\s\[{,\ufeff])(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
    r"""|(?<![^\s\ufeff])(?P<comment>\#[^\r\n]*)"""
)


def keeping_comments(workspace: Workspace, edits: Iterable[Edit]) -> list[Edit]:
    """A comment that no edit writes again goes on a line of its own, above where it was."""
    by_path = groupby(sorted(edits, key=lambda edit: edit.location), lambda e: e.location.path)
    return [e for path, own in by_path for e in _in_file(plain_source(workspace, path), list(own))]


def comments_in(text: str) -> list[str]:
    return [comment for _, comment in _comments(text, 0, len(text))]


def _in_file(source: Source, edits: list[Edit]) -> Iterator[Edit]:
    written = Counter(text for edit in edits for _, text in _comments(edit.text, 0, len(edit.text)))
    for edit in edits:
        start, end = (source.offset(position) or 0 for position in edit.location[1:])
        line = source.line_starts[source.position(start).line]
        lost = []
        for offset, text in _comments(source.text, line, end):
            if offset >= start:
                written[text] -= 1
                # An edit may also put it in quotes, as a part of a value.
                if written[text] < 0 and text not in edit.text:
                    lost.append(text)
        if lost:
            first = source.line(edit.location.start.line)
            margin = first.removesuffix(first.lstrip(" "))
            above = replace(Span(source, line, line), "".join(f"{margin}{c}\n" for c in lost))
            if line < start:
                yield above
            else:
                edit = edit._replace(text=above.text + edit.text)
        yield edit


def _comments(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    for match in _QUOTED_OR_COMMENT.finditer(text, start, end):
        if match["comment"]:
            yield match.start(), match["comment"].rstrip()
