"""A file's text as a source of spans, and as YAML documents."""

from __future__ import annotations

import os
from functools import partial

from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.yaml.parse.documents import (
    Document,
    Seen,
    parse,
    parse_yaml11,
    reads_alike_in_yaml11,
)
from kustomize_engine.yaml.parse.edited import read_edited
from kustomize_engine.yaml.spans import Source, Span

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
BYTE_ORDER_MARK = "\ufeff"
_UTF16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")


@memoised
def plain_source(workspace: Workspace, path: str) -> Source:
    """A file that is not read as YAML."""
    text = content(workspace, path)
    return Source(path, text if isinstance(text, str) else "")


@memoised
def documents(workspace: Workspace, path: str) -> list[Document]:
    """A file's YAML documents. Those whose text did not change stay the same objects."""
    text = content(workspace, path)
    if not isinstance(text, str):
        return []
    previous, move = workspace.previous() or (), workspace.may_move_documents
    if previous:  # Else each edit would keep the text before it alive.
        _seen(workspace).forget()
    read = partial(parse, previous=previous, move=move, seen=_seen(workspace))
    if os.path.basename(path) in FILE_NAMES:
        read = partial(read, reread=partial(_reread, workspace))
    if (decoded := from_utf16(text)) is not None:
        # kustomize finds no `---` in UTF-16, and so reads only the first document.
        return [found for found in read(path, decoded) if found.root or found.error][:1]
    return read(path, text.removeprefix(BYTE_ORDER_MARK))


@memoised
def _seen(workspace: Workspace) -> Seen:
    """One for all files, as a repository has many copies of a vendored CRD."""
    return Seen({}, {})


def _reread(workspace: Workspace, earlier: Document | None, source: Source) -> Document:
    """A kustomization keeps its unchanged entries, and so its steps keep their results."""
    notes = workspace.notes(_reread)
    if earlier and earlier.error is None:
        notes["last parsed"] = earlier
    document = read_edited(None if workspace.is_sideline else notes.get("last parsed"), source)
    if document.error is None:
        notes.clear()
    return document


def from_utf16(text: str) -> str | None:
    """What a file's content says, if it starts with a byte-order mark of UTF-16."""
    if not text.startswith(_UTF16_MARKS):
        return None
    return text.encode("utf-8", "surrogateescape").decode("utf-16", "replace")


@memoised
def configuration_in(workspace: Workspace, path: str) -> Document | None:
    """A file as go-yaml v2 reads it. Where that changes nothing, it is one of `documents`."""
    found = documents(workspace, path)
    if not found or reads_alike_in_yaml11(found):
        return first_document(found)
    text = plain_source(workspace, path).text.removeprefix(BYTE_ORDER_MARK)
    if text.startswith(_UTF16_MARKS):
        text = found[0].source.text
    return first_document([parse_yaml11(Source(path, text))])


def first_document(found: list[Document]) -> Document | None:
    """What kustomize reads of a file that should hold one document."""
    return next((document for document in found if document.root or document.error), None)


def start_of(path: str) -> Span:
    """The place for a finding about a file as a whole."""
    return Span(Source(path, ""), 0, 0)
