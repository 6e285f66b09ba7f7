"""Counts a kustomization's objects from the text, so that too many are refused before any is read.

It may count too few, as in JSON or from a chart. `Run.add` then meets the limit later.
"""

from __future__ import annotations

from typing import NamedTuple

from kustomize_engine.model.options import MAX_OBJECTS
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.workspace.graph import includes, resource_files
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import text_at

# With so few in its first part, a file has large objects such as CRDs, and is not worth a search.
_SAMPLE, _FEW = 64 * 1024, 32


class Excess(NamedTuple):
    """`path` is the file or base with which the kustomization in `directory` passes the limit."""

    directory: str
    path: str


@firewall
def excess_in(workspace: Workspace, top: str) -> Excess | None:
    """The first and lowest, in a directory or among all that it includes."""
    counts = {top: 0}  # One that is still being counted is in a cycle, and adds nothing.
    pending = [(top, iter(includes(workspace, top)))]
    while pending:
        directory, bases = pending[-1]
        if base := next((base for base in bases if base not in counts), None):
            counts[base] = 0
            pending.append((base, iter(includes(workspace, base))))
            continue
        pending.pop()
        count, path = _own_objects(workspace, directory)
        for base in includes(workspace, directory) if count <= MAX_OBJECTS else ():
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
    first = _count(text[:_SAMPLE])
    return _count(text) if first > _FEW and len(text) > _SAMPLE else first


def _count(text: str) -> int:
    listed = text.count("\n- apiVersion:") if "\nitems:" in text else 0
    return max(listed, text.count("\nkind:") + text.startswith("kind:"))
