"""Keeps the workspace's buffers in step with the editor, and notices changes on disk."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from kustomize_engine.workspace.files import BYTE_ORDER_MARK, content, plain_source
from kustomize_engine.yaml.spans import Source
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server


def register(server: Server) -> None:
    def changing(handler: Callable[[Any, Session], None]) -> Callable[[Any], None]:
        return lambda params: server.change(partial(handler, params))

    # These replace pygls's own store of documents, which also splits lines at U+2028 and U+0085.
    built_in = server.protocol.fm.builtin_features
    built_in[types.TEXT_DOCUMENT_DID_OPEN] = changing(partial(_opened, server))
    built_in[types.TEXT_DOCUMENT_DID_CHANGE] = changing(_changed)
    built_in[types.TEXT_DOCUMENT_DID_CLOSE] = changing(partial(_closed, server))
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
    for listener in server.on_open:
        listener(path)


def _changed(params: types.DidChangeTextDocumentParams, session: Session) -> None:
    path = session.uris.path_of(params.text_document.uri)
    if path is not None and path in session.versions:
        source, text = plain_source(session.workspace, path), session.workspace.buffers[path]
        source = source if source.text == text else Source(path, text)
        text = session.positions.changed(source, params.content_changes)
        _set_text(session, path, text, params.text_document.version)


def _set_text(session: Session, path: str, text: str, version: int) -> None:
    session.workspace.set_buffer(path, text)
    session.versions.pop(path, None)
    session.versions[path] = version


def _closed(server: Server, params: types.DidCloseTextDocumentParams, session: Session) -> None:
    if path := session.uris.path_of(params.text_document.uri):
        session.versions.pop(path, None)
        session.workspace.set_buffer(path, None)
        for listener in server.on_close:
            listener(path)


def _saved(params: types.DidSaveTextDocumentParams, session: Session) -> None:
    if path := session.uris.path_of(params.text_document.uri):
        session.workspace.refresh(path)


def _changed_on_disk(params: types.DidChangeWatchedFilesParams, session: Session) -> None:
    for event in params.changes:
        if path := session.uris.path_of(event.uri):
            session.workspace.refresh(path)
