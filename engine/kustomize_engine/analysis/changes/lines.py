"""Which lines of a file were edited since a revision, and where the others are now."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from kustomize_engine.analysis.pairing import common_length
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, plain_source
from kustomize_engine.yaml.spans import Source

Opcode = tuple[str, int, int, int, int]

_LINE_END = re.compile(r"\r\n|\r|\n")


class Hunk(NamedTuple):
    """The `old` lines gave way to the `new`. Either may be empty."""

    old: range
    new: range


@memoised
def hunks_in(workspace: Workspace, past: Revision, path: str) -> list[Hunk]:
    new, old = plain_source(workspace, path), plain_source(past, path)
    return hunks_between(old, new)


def hunks_between(old: Source, new: Source) -> list[Hunk]:
    if old.text == new.text:
        return []
    lines = (_LINE_END.split(s.text.removeprefix(BYTE_ORDER_MARK)) for s in (old, new))
    return [
        Hunk(range(a, b), range(c, d))
        for group in line_changes(next(lines), next(lines), 0)
        for tag, a, b, c, d in group
        if tag != "equal"
    ]


def line_now(hunks: list[Hunk], old_line: int) -> int | None:
    """None for a line that was edited or removed."""
    shift = 0
    for old, new in hunks:
        if old_line < old.stop:
            return None if old_line in old else old_line + shift
        shift = new.stop - old.stop
    return old_line + shift


def line_changes(old: list[str], new: list[str], context: int) -> Iterator[list[Opcode]]:
    """Groups of difflib's opcodes. The ends that are equal, most of a large CRD, are spared it."""
    start = max(common_length(old, new) - context, 0)
    tail = max(common_length(old[start:][::-1], new[start:][::-1]) - 2 * context, 0)
    matcher = SequenceMatcher(None, old[start : len(old) - tail], new[start : len(new) - tail])
    for group in matcher.get_grouped_opcodes(context):
        yield [(tag, a + start, b + start, c + start, d + start) for tag, a, b, c, d in group]
