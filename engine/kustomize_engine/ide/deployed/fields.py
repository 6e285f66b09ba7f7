"""The rendered field that a place in a source file or in a preview stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kustomize_engine.analysis.masking import shown
from kustomize_engine.analysis.pairing import counterpart
from kustomize_engine.analysis.usage import effects_in
from kustomize_engine.ide.contents import Content
from kustomize_engine.ide.cursor import Cursor, cursor_at, cursor_in
from kustomize_engine.ide.preview import SEPARATOR, Part
from kustomize_engine.ide.written import (
    Target,
    patches_at,
    targets_in_patch,
    targets_in_resource,
    targets_of_pair,
)
from kustomize_engine.kubernetes.merge_keys import MERGE_KEYS
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Generated
from kustomize_engine.model.resource import Resource, id_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.nodes import Mapping, Path, Scalar, find
from kustomize_engine.yaml.parse.documents import Document, parse
from kustomize_engine.yaml.spans import Position

_IDENTITY = (("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace"))


class RenderedField(NamedTuple):
    """`resource` is one that the build prints. An empty `path` stands for all of it."""

    resource: Resource
    path: Path


def field_cursor(workspace: Workspace, project: Project, path: str, position: Position) -> Cursor:
    """On a scalar if the line has one, even from its indentation or its comment."""
    line = plain_source(workspace, path).line(position.line)
    return _best(cursor_at(workspace, project, path, at) for at in _places(line, position))


def fields_in_source(build: Build, cursor: Cursor) -> list[RenderedField]:
    """Several where a patch selects several objects, or a base is included twice."""
    found = (
        _followed(target, final)
        for target in _targets(build, cursor)
        for final in build.finals_of(target.version)
    )
    return list(dict.fromkeys(found))


def field_in_preview(
    build: Build, parts: Iterable[Part], position: Position
) -> RenderedField | None:
    line = position.line
    for part in parts:
        count = part.text.count("\n")
        if line < count and part is not SEPARATOR:
            return _field_in_part(build, part, Position(max(line, 0), position.column))
        line -= count
    return None


def can_override(build: Build, field: RenderedField) -> bool:
    """A value to type over: not what names an object or an item, and not a secret one."""
    resource, path = field
    if path in _IDENTITY or not isinstance(find(resource.node, *path), Scalar):
        return False
    names_item = path[-1] in MERGE_KEYS and len(path) > 1 and isinstance(path[-2], int)
    visible = shown(build, resource)
    return not (names_item or path in visible.hidden or visible.hidden_keys)


def _places(line: str, position: Position) -> tuple[Position, Position]:
    return position, Position(position.line, len(line) - len(line.lstrip(" -")))


def _best(cursors: Iterator[Cursor]) -> Cursor:
    first = next(cursors)
    return first if first.scalar else next(cursors)


def _targets(build: Build, cursor: Cursor) -> Iterator[Target]:
    yield from targets_in_resource(build, cursor.outer or cursor)
    for _, applied in patches_at(build, cursor):
        yield from targets_in_patch(applied, cursor)
    for layer, effect in effects_in(build, cursor.file):
        for pair in effect.pairs if isinstance(effect, Generated) else ():
            assert isinstance(effect, Generated)
            path, start, _ = pair.value.span.locate()
            if pair.field != "files" and (path, start.line) == (cursor.file, cursor.position.line):
                yield from targets_of_pair(layer, effect, pair)


def _followed(target: Target, final: Resource) -> RenderedField:
    """Step by step, as the name by which an item is known may change on the way."""
    versions = list(final.versions())[::-1]
    if target.version not in versions:
        return RenderedField(final, ())
    known, path = target
    for version in versions[versions.index(known) + 1 :]:
        if (found := counterpart(known.node, version.node, path)) is not None:
            known, path = version, found
    return RenderedField(final, path if known is final else ())


def _field_in_part(build: Build, part: Part, position: Position) -> RenderedField | None:
    if not isinstance(part.origin, Mapping):
        return None
    identity = id_of(part.origin)
    printed = (r for r in build.resources if r.id.kind == identity.kind)
    resource = next((r for r in printed if id_of(shown(build, r).node) == identity), None)
    if resource is None:
        return None
    document = _parsed(part.text)
    places = _places(document.source.line(position.line), position)
    cursor = _best(cursor_in(document, at, Content.OTHER) for at in places)
    return RenderedField(resource, (cursor.outer or cursor).path)


@lru_cache(maxsize=1)
def _parsed(text: str) -> Document:
    """The cursor moves many times within one object."""
    return parse("", text)[0]
