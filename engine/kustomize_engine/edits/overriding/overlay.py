"""The text that an entry point has to itself, and the places in it that take new instructions."""

from __future__ import annotations

import os
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from kustomize_engine.analysis.pairing import common_length
from kustomize_engine.edits.overriding.free_paths import free_path
from kustomize_engine.edits.overriding.reach import own_layers
from kustomize_engine.edits.overriding.rewriting import rewrite
from kustomize_engine.edits.overriding.style import Style, style_of
from kustomize_engine.edits.overriding.values import ABSENT, Data, RefusedError, appended, at, put
from kustomize_engine.edits.text import Edit, create_file
from kustomize_engine.evaluate.patterns import is_literal
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.argo.application import Application
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import relative_path
from kustomize_engine.yaml.json_text import to_data
from kustomize_engine.yaml.nodes import Node, Path, find, items_at, text_at, walk
from kustomize_engine.yaml.parse.documents import Document


class Draft(NamedTuple):
    """Some edits to try. `technique` reads like "an `images` entry"."""

    technique: str
    edits: list[Edit]


class Spot(NamedTuple):
    """A place in a parsed document."""

    document: Document
    path: Path

    @property
    def data(self) -> Data:
        assert self.document.root is not None
        return at(to_data(self.document.root), *self.path)

    def below(self, *path: str | int) -> Spot:
        return Spot(self.document, (*self.path, *path))


class Dialect(Enum):
    KUSTOMIZE = "kustomization"
    FLUX = "Flux Kustomization"
    ARGO = "Argo CD Application"


class Venue(NamedTuple):
    """A map that has `patches` and the like. Only a kustomization has a `directory` for files."""

    spot: Spot
    dialect: Dialect
    directory: str = ""


class Overlay:
    """An entry point as it is built at one point of the search."""

    def __init__(
        self, workspace: Workspace, entry_point: EntryPoint, build: Build, own_files: set[str]
    ) -> None:
        self.workspace, self.entry_point, self.build = workspace, entry_point, build
        self.own_files = own_files
        self.layers = own_layers(entry_point, build)

    def layer_of(self, resource: Resource) -> Layer:
        """The lowest of its own layers that has the object."""
        versions = set(resource.versions())
        having = [layer for layer in self.layers if not versions.isdisjoint(layer.resources)]
        return having[-1] if having else self.layers[0]

    @property
    def steps(self) -> list[Applied]:
        """Its own, the last to run first."""
        return [fact for layer in self.layers for fact in reversed(layer.facts_of(Applied))]

    def venues(self, resource: Resource | None) -> Iterator[Venue]:
        """Where instructions about an object can go, the best first."""
        layer = self.layer_of(resource) if resource else self.layers[0]
        own = layer.kustomization
        if own.document and own.document.root and own.path in self.own_files:
            yield Venue(Spot(own.document, ()), Dialect.KUSTOMIZE, own.directory)
        if not (declaration := self._declaration):
            return
        if not isinstance(self.entry_point, Application):
            yield Venue(Spot(declaration, ("spec",)), Dialect.FLUX)
            return
        sources = enumerate(items_at(declaration.root, "spec", "sources"))
        paths: list[Path] = [("spec", "sources", index) for index, _ in sources]
        for path in paths or [("spec", "source")]:
            if own.document and text_at(declaration.root, *path, "path"):
                yield Venue(Spot(declaration, (*path, "kustomize")), Dialect.ARGO)

    @cached_property
    def _declaration(self) -> Document | None:
        if not isinstance(self.entry_point, Deployment):
            return None
        found = self.entry_point.declaration(self.workspace)
        document = found.resource.document if found and found.node is found.resource.node else None
        return document if document and document.source.path in self.own_files else None

    @cached_property
    def _documents(self) -> dict[object, Document]:
        found = [d for layer in self.layers for f in layer.facts_of(Loaded) for d in f.documents]
        found += filter(None, (layer.kustomization.document for layer in self.layers))
        found += filter(None, [self._declaration])
        return {d.source: d for d in found if d.source.path in self.own_files}

    def spot_of(self, node: Node, like: Path = ()) -> Spot | None:
        """Where its own text gave a node. Among aliases, the one whose path ends most `like`."""
        document = self._documents.get(node.source)
        if document is None or document.root is None:
            return None
        paths = [
            path
            for path, parsed in walk(document.root)
            if (parsed.start, parsed.end, type(parsed)) == (node.start, node.end, type(node))
        ]
        likeness = {path: common_length(path[::-1], like[::-1]) for path in paths}
        return Spot(document, max(paths, key=likeness.__getitem__)) if paths else None

    def is_narrow(self, spot: Spot, resource: Resource) -> bool:
        """Whether text there is sure not to reach an object that is left out of the build."""
        if self.build.is_complete or spot.document is resource.document:
            return True
        patches = [
            fact.step.entry
            for fact in self.steps
            if fact.patch and fact.patch.source is spot.document.source
        ]
        if not patches:
            return spot.path[:1] == ("replicas",)
        names = [text_at(entry, "target", "name") for entry in patches if find(entry, "target")]
        return all(name and is_literal(name.replace(".", "")) for name in names)

    def style(self, near: Document | None = None) -> Style:
        roots = [near.root if near else None, *(d.root for d in self._documents.values())]
        return style_of([*roots, *(resource.first.node for resource in self.build.resources[:5])])

    def put(
        self, spot: Spot, value: Data, *, inserts: bool = False, keeps_aliases: bool = False
    ) -> list[Edit]:
        whole = put(Spot(spot.document, ()).data, spot.path, value, inserts=inserts)
        style, is_secret = self.style(spot.document), self.build.secrets.is_secret_text
        return rewrite(spot.document, whole, style, is_secret, keeps_aliases=keeps_aliases)

    def remove(self, spot: Spot) -> list[Edit]:
        """An entry of a kustomization goes with its list, if that holds nothing else."""
        holder = Spot(spot.document, spot.path[:-1])
        return self.put(holder if len(holder.data) == 1 and holder.path else spot, ABSENT)

    def append(self, spot: Spot, item: Data) -> list[Edit]:
        return self.put(spot, appended(spot.data, (), item))

    def new_file(self, venue: Venue, names: list[str], text: str) -> tuple[str, Edit]:
        """Under the first name that is free, and with the kustomization's line ends."""
        try:
            path = free_path(self.workspace, venue.directory, names)
        except RefusedError:  # A file or a link has the name of the usual folder.
            path = free_path(self.workspace, venue.directory, [*map(os.path.basename, names)])
        is_crlf = "\r\n" in venue.spot.document.source.text and path.endswith((".yaml", ".yml"))
        name = relative_path(path, venue.directory)
        return name, create_file(path, text.replace("\n", "\r\n") if is_crlf else text)
