"""Finds every build that a change to some files can reach, in the whole repository."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kustomize_engine.edits.components import fit_among, home_of, is_component
from kustomize_engine.model.build import Build
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.boundary import boundary_of
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, listing, resolve
from kustomize_engine.workspace.graph import includes
from kustomize_engine.workspace.kustomization import (
    FILE_NAMES,
    PLUGIN_KEYS,
    Kustomization,
    kustomization_in,
)
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import Paths, is_within, join
from kustomize_engine.workspace.problems import Inputs
from kustomize_engine.workspace.settings import settings_file
from kustomize_engine.yaml.nodes import Node, Scalar, walk
from kustomize_engine.yaml.parse.documents import parse_embedded


class User(NamedTuple):
    """A base or a component that is built alone `is_part`: it need not build by itself."""

    root: EntryPoint
    build: Build
    is_part: bool


@memoised
def repository_of(workspace: Workspace, project: Project) -> Project:
    """All that lies around a project, with what the settings exclude and what git ignores.

    The user allowed programs and fetches for the project, and not for these.
    """
    root = boundary_of(workspace, project.root).directory
    settings = project.settings if root == project.root else settings_file(workspace, root).settings
    root_only = settings.root_only and project.settings.root_only
    options = project.options._replace(enable_plugins=False, enable_exec=False, fetches=False)
    whole = project._replace(
        root=root,
        settings=settings._replace(root_only=root_only),
        options=options,
        includes_ignored=True,
    )
    own, everything = project.tree(workspace), whole.tree(workspace)
    is_same = (own.kustomizations, own.yaml_files) == (
        everything.kustomizations,
        everything.yaml_files,
    )
    return project if is_same and root == project.root else whole


@memoised
def all_entry_points(workspace: Workspace, project: Project) -> list[EntryPoint]:
    """The project's own, and those that only the whole repository has."""
    own = entry_points(workspace, project)
    known = {entry_point.id for entry_point in own}
    around = entry_points(workspace, repository_of(workspace, project))
    return [*own, *(entry_point for entry_point in around if entry_point.id not in known)]


def input_files(workspace: Workspace, repository: Project) -> list[str]:
    """Its YAML files and kustomizations, and the files in it that generators read."""
    paths = searched_files(workspace, repository)
    for directory in repository.tree(workspace).kustomizations:
        kustomization = kustomization_in(workspace, directory)
        spec = kustomization.spec if kustomization else None
        for key in ("configMapGenerator", "secretGenerator"):
            for generator in records_at(spec, key):
                for entry in (*scalars_at(generator, "envs"), *scalars_at(generator, "files")):
                    path = join(directory, entry.text.rpartition("=")[2])
                    paths.append(resolve(workspace, path).path)
    return [path for path in dict.fromkeys(paths) if is_within(path, repository.root)]


def users_of(workspace: Workspace, project: Project, paths: Iterable[str]) -> list[User]:
    """The builds that read any of some files or directories, or would if they did not fail."""
    paths = set(paths)
    new = {path for path in paths if resolve(workspace, path).kind is Kind.MISSING}
    paths |= {os.path.dirname(path) for path in new if os.path.basename(path) in FILE_NAMES}
    index = _index(workspace, project)
    naming = {directory for path in paths for directory in index.naming.get(path, ())}
    around = Paths(paths).with_parents()
    near = _with_includers(index, naming | around)
    naming = _with_includers(index, naming)
    roots = {root: False for place in sorted(near | paths) for root in index.roots.get(place, ())}
    for root in list(roots):
        for directory in near.intersection(root.reach(workspace)):
            if kustomization_in(workspace, directory) and not is_component(workspace, directory):
                roots.setdefault(EntryPoint(directory, root.options), True)
    users = []
    for root, is_part in roots.items():
        build = build_of(workspace, root)
        own = (*root.roots(workspace), *root.own_files(workspace))
        is_named = not (naming.isdisjoint(own) and paths.isdisjoint(Paths(own).with_parents()))
        # Flux and Argo CD take what they find in a directory without a kustomization.
        would_gather = root.directory in Paths(new).with_parents() and not kustomization_in(
            workspace, root.directory
        )
        is_read = not paths.isdisjoint(_read_by(workspace, root))
        if is_named or would_gather or is_read or not around.isdisjoint(_inputs_of(build)):
            users.append(User(root, build, is_part))
    users = with_unlisted_components(workspace, project, users)
    return sorted(users, key=lambda user: (user.is_part, user.root.id))


def users_by_file(workspace: Workspace, project: Project, files: set[str]) -> dict[str, list[User]]:
    """The `users_of` each of some files that exist, for the cost of asking once.

    An unlisted component is tried on only one of them all. See `with_unlisted_components`.
    """
    found: dict[str, list[User]] = {file: [] for file in files}
    for user in users_of(workspace, project, files):
        root, build, _ = user
        named = (_named_by(workspace, directory) for directory in root.reach(workspace))
        known = (_read_by(workspace, root), set(root.own_files(workspace)), *named)
        own = {file for paths in known for file in paths & files}
        if inputs := [*_inputs_of(build)]:
            own.update(filter(Paths(inputs).hold, files))
        for file in own or files:
            found[file].append(user)
    return found


def _inputs_of(build: Build) -> Iterator[str]:
    """What a chart or a plugin that is left out would read."""
    details = (problem.detail for problem in build.problems)
    return (path for detail in details if isinstance(detail, Inputs) for path in detail.paths)


@memoised
def _read_by(workspace: Workspace, root: EntryPoint) -> set[str]:
    """The files that it read, and the directories that hold them."""
    return Paths(build_of(workspace, root).files).with_parents()


def with_unlisted_components(
    workspace: Workspace, project: Project, users: list[User]
) -> list[User]:
    """Alone, a component has no objects to work on."""
    repository = repository_of(workspace, project)
    directories = list(dict.fromkeys(u.root.directory for u in users if type(u.root) is EntryPoint))
    found = {user.root: user for user in users}
    for component in _index(workspace, project).components if users else ():
        if component in found:
            root = home_of(workspace, repository, component)
            found[component] = found[component]._replace(is_part=root is not None)
        else:
            root = fit_among(workspace, repository, component, directories)
        if root:
            is_part = component not in found
            found[root] = User(root, build_of(workspace, root), is_part)
    return list(found.values())


class _Index(NamedTuple):
    """By path: who names it or a path in it, who includes it, and the entry points in it."""

    naming: dict[str, list[str]]
    includers: dict[str, list[str]]
    roots: dict[str, list[EntryPoint]]
    components: list[EntryPoint]


@memoised
def _index(workspace: Workspace, project: Project) -> _Index:
    index = _Index({}, {}, {}, [])
    directories: dict[str, None] = {}
    for root in all_entry_points(workspace, project):
        directories |= dict.fromkeys(root.reach(workspace))
        for path in Paths((*root.roots(workspace), *root.own_files(workspace))).with_parents():
            index.roots.setdefault(path, []).append(root)
        if not isinstance(root, Deployment) and is_component(workspace, root.directory):
            index.components.append(root)
    for directory in directories:
        for path in _named_by(workspace, directory):
            index.naming.setdefault(path, []).append(directory)
        for child in includes(workspace, directory):
            index.includers.setdefault(child, []).append(directory)
    return index


def _with_includers(index: _Index, directories: set[str]) -> set[str]:
    found, pending = set(directories), list(directories)
    while pending:
        new = set(index.includers.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


@firewall
def _named_by(workspace: Workspace, directory: str) -> frozenset[str]:
    """Its kustomization file and the paths in that, with links followed too, and their parents."""
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return frozenset()
    named = {kustomization.path, os.path.join(directory, kustomization.name)}
    for _, path in possible_paths_in(workspace, kustomization):
        named |= {path, resolve(workspace, path).path}
    if "helmCharts" in kustomization.spec.fields:
        named.add(os.path.join(directory, "charts"))
    return frozenset(Paths(named).with_parents())


def possible_paths_in(
    workspace: Workspace, kustomization: Kustomization
) -> Iterator[tuple[Scalar, str]]:
    """Each value that may be a path, whatever its key, also in the configs of its plugins."""
    directory = kustomization.directory
    nodes: list[Node | None] = [kustomization.spec]
    for entry in (e for key in PLUGIN_KEYS for e in scalars_at(kustomization.spec, key)):
        if "\n" in entry.text:
            nodes += (document.root for document in parse_embedded(entry))
        elif (found := resolve(workspace, join(directory, entry.text))).kind is Kind.FILE:
            nodes += (document.root for document in documents(workspace, found.path))
    for node in (inner for root in nodes if root for _, inner in walk(root)):
        if isinstance(node, Scalar) and node.text and "\n" not in node.text:
            text = node.text.rpartition("=")[2]
            first = text.removeprefix("./").partition("/")[0]
            if text and (first in ("", "..") or first in listing(workspace, directory)):
                yield node, join(directory, text)
