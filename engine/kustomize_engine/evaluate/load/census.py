"""Counts a kustomization's objects from the text, so that too many are refused before any is read.

It may count too few, as from a chart or in nested lists. `Run.add` then meets the limit later.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import NamedTuple

from kustomize_engine.model.options import MAX_OBJECTS
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.workspace.graph import gathers, resource_files
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import text_at

# With so few in its first part, a file has large objects such as CRDs, and is not worth a search.
_SAMPLE, _FEW = 64 * 1024, 32
_FLOW_DOCUMENT = re.compile(r"\n---\s+\{\s*[\w\"]")
_ITEMS = re.compile(r"\nitems:[ \r]*(\n *- )")
_AFTER_ITEMS = re.compile(r"\n(?:[^\s#-]|---)")
_LIST_KIND = re.compile(r"\nkind: \w*List\s")


class Excess(NamedTuple):
    """`path` is the file or base with which the kustomization in `directory` passes the limit."""

    directory: str
    path: str


@firewall
def excess_in(workspace: Workspace, top: str) -> Excess | None:
    """The first and lowest, in a directory or among all that it includes."""
    counts = {top: 0}  # One that is still being counted is in a cycle, and adds nothing.
    pending = [(top, iter(gathers(workspace, top)))]
    while pending:
        directory, bases = pending[-1]
        if base := next((base for base in bases if base not in counts), None):
            counts[base] = 0
            pending.append((base, iter(gathers(workspace, base))))
            continue
        pending.pop()
        count, path = _own_objects(workspace, directory)
        for base in gathers(workspace, directory) if count <= MAX_OBJECTS else ():
            count, path = count + counts[base], base
            if count > MAX_OBJECTS:
                break
        if count > MAX_OBJECTS:
            return Excess(directory, path)
        counts[directory] = count
    return None


@firewall
def _own_objects(workspace: Workspace, directory: str) -> tuple[int, str]:
    """And the file at which they became too many, if they did."""
    count = _generated(workspace, directory)
    for path in resource_files(workspace, directory):
        if is_within(path, directory):  # Others may be closed to the build.
            count += _objects_in(workspace, path)
            if count > MAX_OBJECTS:
                return count, path
    return count, ""


@firewall
def _generated(workspace: Workspace, directory: str) -> int:
    kustomization = kustomization_in(workspace, directory)
    spec = kustomization.spec if kustomization else None
    entries = (
        e for key in ("configMapGenerator", "secretGenerator") for e in records_at(spec, key)
    )
    return sum(text_at(entry, "behavior") not in ("merge", "replace") for entry in entries)


@firewall
def _objects_in(workspace: Workspace, path: str) -> int:
    text = content(workspace, path)
    if not isinstance(text, str):
        return 0
    sample = text[:_SAMPLE]
    count = _documents(sample)
    if count > _FEW and len(text) > _SAMPLE:
        return _documents(text)
    if "\nitems:" in sample:
        return max(count, _block_items(text))
    is_json_list = sample.startswith("{") and '"items"' in sample
    return max(count, _json_items(text)) if is_json_list else count


def _documents(text: str) -> int:
    text = f"\n---\n{text}"
    return max(text.count("\nkind:"), len(_FLOW_DOCUMENT.findall(text)))


def _block_items(text: str) -> int:
    """Of a file that is one List."""
    items = _ITEMS.search(text)
    if items is None or text.count("\nkind:") > 1 or not _LIST_KIND.search(f"\n{text}\n"):
        return 0
    after = _AFTER_ITEMS.search(text, items.end())
    return text.count(items[1], items.start(), after.start() if after else None)


def _json_items(text: str) -> int:
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"kind": str(kind), "items": list(items)} if kind.endswith("List"):
                return len(items)
    return 0
