"""What is at a position of a file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from kustomize_engine.edits.trial import trial
from kustomize_engine.ide.contents import (
    GENERATOR_INPUTS,
    NOT_OURS,
    OBJECTS,
    Content,
    content_of,
    deployer_patch_keys,
    inline_use,
    schema_of,
    use_of,
)
from kustomize_engine.ide.error_recovery import recovered_file
from kustomize_engine.ide.paths import quick_use_of
from kustomize_engine.project.project import Project
from kustomize_engine.tools.background import without_waiting
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Sequence
from kustomize_engine.yaml.parse.documents import Document, EmbeddedSource, parse_embedded
from kustomize_engine.yaml.scalar_text import index_at
from kustomize_engine.yaml.spans import Location, Position, Span
from kustomize_schemas.fields import Field


@dataclass(frozen=True, slots=True)
class Cursor:
    """`nodes` go from the root of `document` to the innermost node, and `path` names their steps.

    On a `key`, they end with that key's value. `nodes` is empty where the document is empty or
    broken, and `document` is None in env and data files. `index` is the place within `scalar.text`.
    In an inline patch or plugin config all is about the inner document, and `outer` is the cursor
    on the string that holds it. Compare inner nodes with a build's by `is_same_text`, not by `is`.
    """

    file: str
    position: Position
    content: Content
    document: Document | None = None
    nodes: tuple[Node, ...] = ()
    path: Path = ()
    key: Scalar | None = None
    index: int = 0
    outer: Cursor | None = None

    @property
    def root(self) -> Node | None:
        return self.nodes[0] if self.nodes else None

    @property
    def node(self) -> Node | None:
        return self.nodes[-1] if self.nodes else None

    @property
    def parent(self) -> Node | None:
        return self.nodes[-2] if len(self.nodes) > 1 else None

    @property
    def value(self) -> Scalar | None:
        """The scalar value under the cursor; None on a key and between nodes."""
        return self.node if self.key is None and isinstance(self.node, Scalar) else None

    @property
    def scalar(self) -> Scalar | None:
        return self.key or self.value

    @property
    def schema(self) -> Field | None:
        """That of the whole document, where it is one of kustomize's own."""
        return schema_of(self.root, self.content)

    @property
    def field(self) -> Field | None:
        schema = self.schema
        return schema and schema.at(*self.path)

    @property
    def canonical_path(self) -> Path:
        """`path`, with kustomize's own keys in their usual letter case."""
        field, steps = self.schema, []
        for step in self.path:
            steps.append((field and isinstance(step, str) and field.canonical(step)) or step)
            field = field and field.at(step)
        return tuple(steps)

    def inline_use(self, text: str) -> Content | None:
        """What the string at the cursor holds, if that is YAML that kustomize reads."""
        if self.content in OBJECTS and deployer_patch_keys(self.root, self.path) == ("patch",):
            return Content.PATCH
        return inline_use(self.field, str(self.canonical_path[0]), text) if self.path else None


def cursor_at(workspace: Workspace, project: Project, path: str, position: Position) -> Cursor:
    use = use_of(workspace, project, path)
    found = [] if use in GENERATOR_INPUTS else documents(workspace, path)
    if not found:
        return Cursor(path, position, use or Content.OTHER)
    return cursor_in(document_at(found, position), position, use)


def is_half_typed(workspace: Workspace, project: Project, path: str) -> bool:
    is_yaml = quick_use_of(workspace, project, path) not in NOT_OURS
    return is_yaml and any(document.error for document in documents(workspace, path))


@contextmanager
def despite_errors(workspace: Workspace, project: Project, path: str) -> Iterator[None]:
    """A half-typed line would otherwise take its whole document out of the builds."""
    is_broken = is_half_typed(workspace, project, path)
    texts = recovered_file(workspace, path) if is_broken else {}
    with without_waiting(workspace), trial(workspace, texts):
        yield


def holds(place: Location, path: str, position: Position) -> bool:
    return place.path == path and place.start <= position <= place.end


def document_at(found: list[Document], position: Position) -> Document:
    above = bisect_right(found, position.line, key=lambda document: document.source.first_line)
    return found[max(above - 1, 0)]


def cursor_in(
    document: Document, position: Position, use: Content | None, outer: Cursor | None = None
) -> Cursor:
    """The same for a document that need not be the workspace's, given the use of its file."""
    content = content_of(document.root, use)
    cursor = Cursor(document.source.path, position, content, document, outer=outer)
    offset = document.source.offset(position)
    if document.root is None or offset is None:
        return cursor
    cursor = _descend(replace(cursor, nodes=(document.root,)), document, offset)
    if cursor.scalar:
        index = index_at(cursor.scalar, offset)
        cursor = replace(cursor, index=len(cursor.scalar.text) if index is None else index)
    return _enter(cursor) or cursor


@lru_cache(maxsize=64)
def embedded_documents(host: Scalar) -> list[Document]:
    return parse_embedded(host)


def is_same_text(one: Span, other: Span) -> bool:
    """Inline text is parsed once for each reader, so equal places there have different sources."""
    if one[1:] != other[1:]:
        return False
    first, second = one.source, other.source
    if isinstance(first, EmbeddedSource) and isinstance(second, EmbeddedSource):
        return first.base == second.base and is_same_text(first.host.span, second.host.span)
    return first is second


def _descend(cursor: Cursor, document: Document, offset: int) -> Cursor:
    aliases = {alias.node: alias.span for alias in document.aliases}
    nodes, path = list(cursor.nodes), []

    def holds(node: Node) -> bool:
        _, start, end = aliases.get(node) or node.span
        return start <= offset <= end

    while nodes[-1] not in aliases:
        for step, key, child in _children(nodes[-1]):
            is_on_key = key is not None and holds(key)
            if is_on_key or holds(child):
                nodes.append(child)
                path.append(step)
                if is_on_key:
                    return replace(cursor, nodes=tuple(nodes), path=tuple(path), key=key)
                break
        else:
            break
    return replace(cursor, nodes=tuple(nodes), path=tuple(path))


def _children(node: Node) -> Iterator[tuple[str | int, Scalar | None, Node]]:
    if isinstance(node, Mapping):
        yield from ((name, node.keys.get(name), child) for name, child in node.fields.items())
    elif isinstance(node, Sequence):
        yield from ((at, None, item) for at, item in enumerate(node.items))


def _enter(cursor: Cursor) -> Cursor | None:
    host = cursor.value
    if host is None:
        return None
    use = cursor.inline_use(host.text)
    is_on_header = (
        host.style in ("|", ">") and cursor.position.line == host.span.locate().start.line
    )
    if use is None or is_on_header:
        return None
    for document in embedded_documents(host):
        if document.source.offset(cursor.position) is not None:
            return cursor_in(document, cursor.position, use, cursor)
    return None
