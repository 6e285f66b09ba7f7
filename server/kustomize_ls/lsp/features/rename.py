"""Renames objects, and updates kustomizations when files move."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.uris import to_fs_path

from kustomize_engine.queries.renaming.moves import edits_for_moves
from kustomize_engine.queries.renaming.plan import RefusedError
from kustomize_engine.queries.renaming.rename import rename, subject_at
from kustomize_ls.lsp.server import RequestFailed, Server
from kustomize_ls.lsp.session import Place, Session

# A generator can read any file.
_ANY_PATH = types.FileOperationRegistrationOptions(
    filters=[types.FileOperationFilter(scheme="file", pattern=types.FileOperationPattern("**"))]
)


def register(server: Server) -> None:
    server.query(types.TEXT_DOCUMENT_PREPARE_RENAME, _prepare)
    server.query(types.TEXT_DOCUMENT_RENAME, _rename)
    server.query(types.WORKSPACE_WILL_RENAME_FILES, _will_move, _ANY_PATH)

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_PATH)
    def moved(params: types.RenameFilesParams) -> None:
        paths = [path for move in _moves(params).items() for path in move]
        server.change(lambda session: [session.workspace.refresh(path) for path in paths])


@contextmanager
def _refusing(session: Session, uri: str, position: types.Position) -> Iterator[Place]:
    place = session.place(uri, position)
    if place is None:
        raise RequestFailed("No kustomization uses this file")
    try:
        yield place
    except RefusedError as error:
        raise RequestFailed(str(error)) from None


def _prepare(session: Session, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
    with _refusing(session, params.text_document.uri, params.position) as place:
        subject = subject_at(session.workspace, *place)
    return types.PrepareRenamePlaceholder(session.range_of(subject.place), subject.name)


def _rename(session: Session, params: types.RenameParams) -> types.WorkspaceEdit | None:
    session.revision += 1  # The trial leaves builds to be done again.
    with _refusing(session, params.text_document.uri, params.position) as place:
        return session.workspace_edit(rename(session.workspace, *place, params.new_name))


def _will_move(session: Session, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    moves = _moves(params)
    found = (edits_for_moves(session.workspace, project, moves) for project in session.projects())
    edits = dict.fromkeys(edit for edits in found for edit in edits)
    return session.workspace_edit(edits) if edits else None


def _moves(params: types.RenameFilesParams) -> dict[str, str]:
    pairs = ((_path_of(file.old_uri), _path_of(file.new_uri)) for file in params.files)
    return {old: new for old, new in pairs if old and new}


def _path_of(uri: str) -> str:
    """Moving a link moves the link, and not what it leads to."""
    parent, name = os.path.split((to_fs_path(uri) or "").rstrip(os.sep))
    return os.path.join(os.path.realpath(parent), name) if name and "\0" not in parent else ""
