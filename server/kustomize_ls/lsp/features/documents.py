"""Keeps the workspace's buffers in step with the editor, and notices changes on disk."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from kustomize_engine.analysis.wording import one_line
from kustomize_engine.workspace.files import content
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, plain_source
from kustomize_engine.yaml.spans import Source
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server


def register(server: Server) -> None:
    def changing(handler: Callable[[Any, Session], None]) -> Callable[[Any], None]:
        return lambda params: server.change(partial(handler, params))

    # These replace pygls's own store of documents, which also splits lines at U+2028 and U+0085.
    replace = server.protocol.replace_builtin
    replace(types.TEXT_DOCUMENT_DID_OPEN, changing(partial(_opened, server)))
    replace(types.TEXT_DOCUMENT_DID_CHANGE, changing(_changed))
    replace(types.TEXT_DOCUMENT_DID_CLOSE, changing(partial(_closed, server)))
    server.protocol.on_lost_text.append(changing(partial(_lost, server)))
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(changing(_saved))
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(changing(_changed_on_disk))


def _opened(server: Server, params: types.DidOpenTextDocumentParams, session: Session) -> None:
    document = params.text_document
    path = session.uris.path_of(document.uri)
    if path is None:
        return
    if not session.is_private(path):
        session.uris.remember(document.uri, path)
        session.workspace.refresh(path)
        saved, text = content(session.workspace, path), document.text
        # Editors hide a byte-order mark, but it is part of what a generator reads.
        if isinstance(saved, str) and saved.startswith(BYTE_ORDER_MARK):
            text = BYTE_ORDER_MARK + text.removeprefix(BYTE_ORDER_MARK)
        _set_text(session, path, text, document.version)
        session.out_of_sync.discard(path)
    for listener in server.on_open:
        listener(path)


def _changed(params: types.DidChangeTextDocumentParams, session: Session) -> None:
    path = session.uris.path_of_open(params.text_document.uri)
    if path is not None and path in session.versions:
        source, text = plain_source(session.workspace, path), session.workspace.buffers[path]
        source = source if source.text == text else Source(path, text)
        text = session.positions.changed(source, params.content_changes)
        _set_text(session, path, text, params.text_document.version)
        whole = types.TextDocumentContentChangeWholeDocument
        if any(isinstance(change, whole) for change in params.content_changes):
            session.out_of_sync.discard(path)


def _lost(server: Server, uri: str | None, session: Session) -> None:
    """A change that names no file may have been to any that is open."""
    paths = list(session.versions) if uri is None else [session.uris.path_of(uri)]
    for path in paths:
        if path and path not in session.out_of_sync and not session.is_private(path):
            session.out_of_sync.add(path)
            if path not in session.versions:
                _set_text(session, path, plain_source(session.workspace, path).text, 0)
            server.warn(
                f"kustomize-ls could not read the editor's change to {one_line(path)}, so its "
                "findings there may be wrong and it will not edit it. Save or reopen the file."
            )


def _set_text(session: Session, path: str, text: str, version: int) -> None:
    session.workspace.set_buffer(path, text)
    session.versions.pop(path, None)
    session.versions[path] = version


def _closed(server: Server, params: types.DidCloseTextDocumentParams, session: Session) -> None:
    if path := session.uris.path_of_open(params.text_document.uri):
        session.uris.close(params.text_document.uri)
        session.versions.pop(path, None)
        session.out_of_sync.discard(path)
        session.workspace.set_buffer(path, None)
        for listener in server.on_close:
            listener(path)


def _saved(params: types.DidSaveTextDocumentParams, session: Session) -> None:
    if path := session.uris.path_of(params.text_document.uri):
        session.workspace.refresh(path)
        if path in session.out_of_sync:
            session.out_of_sync.remove(path)
            session.workspace.set_buffer(path, None)
            saved = content(session.workspace, path)
            session.workspace.set_buffer(path, saved if isinstance(saved, str) else "")


def _changed_on_disk(params: types.DidChangeWatchedFilesParams, session: Session) -> None:
    came_or_went = set()
    for event in params.changes:
        if (path := session.uris.path_of(event.uri)) and event.type == types.FileChangeType.Changed:
            session.workspace.refresh(path)
        elif path:
            came_or_went.add(path)
    session.workspace.refresh_trees(came_or_went)
