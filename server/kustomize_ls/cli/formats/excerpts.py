"""A finding's line of source, as a terminal may show it."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from kustomize_engine.tools.address import without_credentials
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Location
from kustomize_ls.cli.common import printable

_WIDEST = 120


class Excerpt(NamedTuple):
    before: str
    marked: str
    after: str

    def shortened(self) -> Excerpt:
        line, start = "".join(self), len(self.before)
        stop = start + len(self.marked)
        first = max(0, start - _WIDEST // 2) if stop > _WIDEST else 0
        last = first + _WIDEST
        parts = (line[first:start], line[start : min(stop, last)], line[stop:last])
        before, marked, after = (printable(part).replace("\t", "    ") for part in parts)
        return Excerpt("…" * bool(first) + before, marked, after + "…" * (len(line) > last))


def excerpt_at(workspace: Workspace, location: Location) -> Excerpt:
    """The whole first line, without the credentials of its URLs."""
    path, start, end = location
    written = plain_source(workspace, path).line(start.line)
    line = without_credentials(written)
    first, last = start.column, end.column if end.line == start.line else len(written)
    if line != written:
        first, last = (len(without_credentials(written[:column])) for column in (first, last))
        last = max(first, last)
    return Excerpt(line[:first], line[first:last], line[last:])


def width_of(text: str) -> int:
    visible = (char for char in text if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in visible)
