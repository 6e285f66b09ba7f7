"""Who includes whom, read from the kustomization files alone."""

from __future__ import annotations

import os
from functools import lru_cache

from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.kustomization import Kustomization, kustomization_in
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.tracked import flattened
from kustomize_engine.yaml.nodes import Node, Scalar, walk

_GATHERING_KEYS = ("resources", "bases", "components")
_INCLUDING_KEYS = (*_GATHERING_KEYS, "generators", "transformers", "validators")


@firewall
def includes(workspace: Workspace, directory: str) -> tuple[str, ...]:
    """The directories that a directory's kustomization names."""
    return _listed_under(workspace, directory, _INCLUDING_KEYS)


@firewall
def gathers(workspace: Workspace, directory: str) -> tuple[str, ...]:
    """Those of its `includes` whose objects become its own, and do not configure plugins."""
    return _listed_under(workspace, directory, _GATHERING_KEYS)


def _listed_under(workspace: Workspace, directory: str, keys: tuple[str, ...]) -> tuple[str, ...]:
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return ()
    lists = filter(None, map(kustomization.spec.fields.get, keys))
    return tuple(flattened(_directories(workspace, directory, each) for each in lists))


@memoised
def _directories(workspace: Workspace, directory: str, listed: Node) -> list[str]:
    """A field stays the same node while others are edited, and is then not looked at again."""
    texts = (entry.text for entry in scalars_at(listed))
    paths = (text for text in texts if text and "\n" not in text and not os.path.isabs(text))
    entries = (resolve(workspace, join(directory, path)) for path in paths)
    return [entry.path for entry in entries if entry.kind is Kind.DIRECTORY]


@firewall
def resource_files(workspace: Workspace, directory: str) -> tuple[str, ...]:
    """The files under `resources` in a directory's kustomization."""
    kustomization = kustomization_in(workspace, directory)
    lists = map(kustomization.spec.fields.get, ("resources", "bases")) if kustomization else ()
    return tuple(flattened(_files(workspace, directory, each) for each in lists if each))


@memoised
def _files(workspace: Workspace, directory: str, listed: Node) -> list[str]:
    entries = (resolve(workspace, join(directory, entry.text)) for entry in scalars_at(listed))
    return [entry.path for entry in entries if entry.kind is Kind.FILE]


@memoised
def reachable(workspace: Workspace, directory: str) -> dict[str, str | None]:
    """A directory and all that it includes in the end, each with one that includes it."""
    found: dict[str, str | None] = {directory: None}
    pending = [directory]
    for parent in pending:
        for child in includes(workspace, parent):
            if child not in found:
                found[child] = parent
                pending.append(child)
    return found


def cycle_through(workspace: Workspace, parent: str, child: str) -> list[str]:
    """The includes that lead from `child` to `parent` or a directory above it, if any do.

    kustomize refuses both, as one is a cycle and the other could become one.
    """
    below = reachable(workspace, child)
    above = next(filter(below.__contains__, _way_up(parent)), None)
    if above is None:
        return []
    chain = [above]
    while includer := below[chain[-1]]:
        chain.append(includer)
    return chain[::-1]


@lru_cache(maxsize=256)
def _way_up(directory: str) -> list[str]:
    above = os.path.dirname(directory)
    return [directory, *(_way_up(above) if above != directory else ())]


@firewall
def named_files(workspace: Workspace, directory: str) -> tuple[str, ...]:
    """The files outside its own directory that a kustomization names, or is a link to."""
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return ()
    return (kustomization.path, *files_spelled_in(workspace, kustomization, "../"))


def files_spelled_in(workspace: Workspace, kustomization: Kustomization, part: str) -> list[str]:
    """The files to which any of its texts that has `part` in it leads. `part` has a slash."""
    directory, fields = kustomization.directory, kustomization.spec.fields.values()
    values = (value for value in fields if _with_slash(workspace, value))
    return [path for value in values for path in _spelled_in(workspace, directory, value, part)]


@memoised
def _with_slash(workspace: Workspace, value: Node) -> list[str]:
    texts = (node.text for _, node in walk(value) if isinstance(node, Scalar))
    return [text for text in texts if "/" in text and "\n" not in text]


@memoised
def _spelled_in(workspace: Workspace, directory: str, value: Node, part: str) -> list[str]:
    paths = (text.rpartition("=")[2] for text in _with_slash(workspace, value) if part in text)
    entries = (resolve(workspace, join(directory, path)) for path in paths)
    return [entry.path for entry in entries if entry.kind is Kind.FILE]
