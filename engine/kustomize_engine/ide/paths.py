"""The paths that kustomizations and plugin configs list."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.ide.contents import Content, inline_use, schema_of, use_of
from kustomize_engine.ide.error_recovery import readable
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.project.project import Project
from kustomize_engine.tools.address import is_remote
from kustomize_engine.workspace.files import Entry, Workspace, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES, PLUGIN_KEYS, kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, text_at
from kustomize_engine.yaml.parse.documents import parse_embedded
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import Span
from kustomize_schemas.fields import Field, FieldRole
from kustomize_schemas.kustomization import KUSTOMIZATION

PATH_ROLES = ("path", "directory", "resource", "component", "path-or-inline", "keyed-path")
_USES: dict[str | int, Content] = {
    "resources": Content.RESOURCE,
    "patches": Content.PATCH,
    "patchesStrategicMerge": Content.PATCH,
    "patchesJson6902": Content.PATCH,
    "replacements": Content.REPLACEMENTS,
    "configurations": Content.CONFIGURATION,
}


class PathEntry(NamedTuple):
    """`node.text[start:]` is a path from `directory`. `keys` lead to the node in its document."""

    directory: str
    node: Scalar
    start: int
    keys: Path
    role: FieldRole

    @property
    def text(self) -> str:
        return self.node.text[self.start :]

    @property
    def span(self) -> Span:
        return span_within(self.node, self.start, len(self.node.text))

    @property
    def path(self) -> str:
        return join(self.directory, self.text)

    def target(self, workspace: Workspace) -> Entry:
        return resolve(workspace, self.path)

    @property
    def is_remote(self) -> bool:
        return is_remote(self.text) and not os.path.lexists(self.path)


@memoised
def listed_in(workspace: Workspace, directory: str) -> tuple[PathEntry, ...]:
    """The paths of a directory's kustomization, even of a half-typed one."""
    return tuple(entries_of(written_root(workspace, directory), KUSTOMIZATION, directory))


@memoised
def written_root(workspace: Workspace, directory: str) -> Node | None:
    """A directory's kustomization, as far as it parses."""
    kustomization = kustomization_in(workspace, directory)
    document = kustomization.document if kustomization else None
    return readable(document).root if document else None


def entries_of(
    node: Node | None, field: Field | None, directory: str, keys: Path = ()
) -> Iterator[PathEntry]:
    if field is None or field.type == "any" or keys == ("openapi", "version"):
        return
    if isinstance(node, Mapping):
        for key, value in node.fields.items():
            name = field.canonical(key) or key
            yield from entries_of(value, field.at(key), directory, (*keys, name))
    elif isinstance(node, Sequence):
        for at, item in enumerate(node.items):
            yield from entries_of(item, field.at(at), directory, (*keys, at))
    elif node and field.role in PATH_ROLES and node.text and not is_null(node):
        use = inline_use(field, str(keys[0]), node.text)
        if use is None:
            start = node.text.find("=") + 1 if field.role == "keyed-path" else 0
            yield PathEntry(directory, node, start, keys, field.role)
        elif use is Content.PLUGIN:
            for inner in parse_embedded(node):
                yield from entries_of(inner.root, schema_of(inner.root, use), directory, keys)


def paths_in(workspace: Workspace, project: Project, path: str) -> list[PathEntry]:
    """The paths in a kustomization file or a file of plugin configs."""
    if os.path.basename(path) in FILE_NAMES:
        entries = listed_in(workspace, os.path.dirname(path))
        return [entry for entry in entries if entry.node.source.path == path]
    roots = [readable(document).root for document in documents(workspace, path)]
    configs = [root for root in roots if text_at(root, "apiVersion") == "builtin"]
    return [
        entry
        for directory in (runners_of(workspace, project, path) if configs else ())
        for root in configs
        for entry in entries_of(root, schema_of(root, Content.PLUGIN), directory)
    ]


def runners_of(workspace: Workspace, project: Project, path: str) -> list[str]:
    """A plugin config's paths start at the kustomization that runs it, wherever the config is."""
    found = [
        layer.directory
        for _, build in builds_using(workspace, project, path)
        for layer in build.layers
        for inclusion in layer.inclusions
        if inclusion.role is EntryRole.PLUGIN
        and any(config.first.node.source.path == path for config in inclusion.resources)
    ]
    found = found or [entry.directory for entry in listings_above(workspace, path)]
    return list(dict.fromkeys(found)) or [os.path.dirname(path)]


def listings_above(workspace: Workspace, path: str) -> list[PathEntry]:
    """Where the kustomizations of a file's own and higher directories list it. Builds nothing."""
    found: list[PathEntry] = []
    directory = path
    while directory != (directory := os.path.dirname(directory)):
        found += _by_path(workspace, directory).get(path, ())
    return found


def quick_use_of(workspace: Workspace, project: Project, path: str) -> Content | None:
    """`use_of`, without building anything where a kustomization above the file lists it."""
    uses = (_USES.get(entry.keys[0]) for entry in listings_above(workspace, path))
    return next(filter(None, uses), None) or use_of(workspace, project, path)


@memoised
def _by_path(workspace: Workspace, directory: str) -> dict[str, list[PathEntry]]:
    found: dict[str, list[PathEntry]] = {}
    for entry in listed_in(workspace, directory):
        found.setdefault(entry.target(workspace).path, []).append(entry)
    return found


def listings_of(workspace: Workspace, project: Project, path: str) -> list[PathEntry]:
    """Where any kustomization of the project lists a file or directory."""
    directories = project.tree(workspace).kustomizations
    return [entry for above in directories for entry in _by_path(workspace, above).get(path, ())]


def all_paths(workspace: Workspace, project: Project) -> list[PathEntry]:
    """Those of every kustomization, and of the plugin configs that they run."""
    found: list[PathEntry] = []
    for directory in project.tree(workspace).kustomizations:
        entries = listed_in(workspace, directory)
        found += entries
        plugins = [entry for entry in entries if len(entry.keys) == 2]
        plugins = [entry for entry in plugins if entry.keys[0] in PLUGIN_KEYS]
        for root in _configs(workspace, plugins, {directory}):
            found += entries_of(root, schema_of(root, Content.PLUGIN), directory)
    return found


def _configs(workspace: Workspace, entries: list[PathEntry], seen: set[str]) -> Iterator[Node]:
    for path in (entry.target(workspace).path for entry in entries):
        if path not in seen:
            seen.add(path)
            below = [e for e in listed_in(workspace, path) if e.role == "resource"]
            yield from _configs(workspace, below, seen)
            yield from filter(None, (document.root for document in documents(workspace, path)))
