"""References to a renamed object from text that no output shows."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from itertools import chain

from kustomize_engine.analysis.references.confidence import Confidence
from kustomize_engine.analysis.references.fields import written_name
from kustomize_engine.analysis.references.mentions import mentions_by_name
from kustomize_engine.analysis.references.objects import gathered_objects
from kustomize_engine.analysis.references.reference import ObjectReference
from kustomize_engine.analysis.references.unrendered import in_document, in_instructions, in_layer
from kustomize_engine.edits.unseen import own_directory, unexpanded_around
from kustomize_engine.edits.users import User, repository_of, users_of
from kustomize_engine.ide.renaming.names import name_uses, stem_of
from kustomize_engine.ide.renaming.spellings import Spellings, all_objects
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Location


def unrendered_places(
    workspace: Workspace,
    project: Project,
    spellings: Spellings,
    paths: list[str],
    with_namesakes: set[EntryPoint],
) -> dict[Location, Confidence]:
    """`paths` are the files that have the name, and `with_namesakes` build another object of it."""
    users = users_of(workspace, project, paths)
    repository = repository_of(workspace, project)
    holders: list[User] = []
    by_layer: dict[Layer, list[Resource]] = {}
    for user in spellings.users.values():
        if own := list(filter(spellings.is_renamed, all_objects(user.build))):
            holders.append(user)
            for layer in user.build.layers:
                by_layer.setdefault(layer, []).extend(own)
    objects = list(dict.fromkeys(chain.from_iterable(by_layer.values())))
    directories = {layer.directory for layer in by_layer}
    rendered = set(_rendered_mentions(users, spellings.old))
    found: dict[Location, Confidence] = {}

    def note(references: Iterator[ObjectReference], may_be_other: Callable[[str], bool]) -> None:
        for use in (use for reference in references for use in name_uses(reference)):
            is_new = use.place not in rendered and is_within(use.place.path, repository.root)
            if is_new and use.stem.place in spellings.places:
                most = Confidence.POSSIBLE if may_be_other(use.place.path) else Confidence.LIKELY
                found.setdefault(use.place, min(most, use.reference.confidence))

    def is_shared(path: str) -> bool:
        return any(user.root in with_namesakes for user in users_of(workspace, project, [path]))

    for layer, own in by_layer.items():
        note(in_layer(workspace, layer, own), is_shared)
    for spec in unexpanded_around(workspace, project, holders):
        note(in_instructions(spec, objects), lambda _: bool(with_namesakes))
    note(_in_unlisted(workspace, users, paths, directories, objects), lambda _: True)
    note(_in_detached(workspace, repository, users, directories, objects), lambda _: True)
    return found


def _in_unlisted(
    workspace: Workspace,
    users: list[User],
    paths: list[str],
    directories: set[str],
    objects: list[Resource],
) -> Iterator[ObjectReference]:
    """A file beside a kustomization that does not list it may be listed again some day."""
    for path in set(paths).difference(*(user.build.files for user in users)):
        for document in documents(workspace, path) if os.path.dirname(path) in directories else ():
            yield from in_document(document.root, objects)


def _in_detached(
    workspace: Workspace,
    repository: Project,
    users: list[User],
    directories: set[str],
    objects: list[Resource],
) -> Iterator[ObjectReference]:
    """In components that fit nowhere, and in overlays that fetch the object by its URL."""
    for _, build, is_part in users:
        entries = (entry for layer in build.layers for entry in layer.kustomization.resources)
        is_fetched = any(own_directory(workspace, repository, e) in directories for e in entries)
        if is_fetched or (build.top.kustomization.is_component and not is_part):
            for layer in build.layers:
                yield from in_instructions(layer.kustomization.spec, objects)
                yield from in_layer(workspace, layer, objects)


def _rendered_mentions(users: list[User], old: str) -> Iterator[Location]:
    """The builds that show these have already judged them."""
    for referrer in (resource for user in users for resource in gathered_objects(user.build)):
        for name, mentions in mentions_by_name(referrer).items():
            for mention in mentions if old in name else ():
                written = stem_of(written_name(mention.node, mention.start, name)).node
                if (at := written.text.find(old)) >= 0:
                    yield span_within(written, at, at + len(old)).locate()
