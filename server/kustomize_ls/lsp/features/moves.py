"""Updates the paths that lead to a file or folder when the editor moves it."""

from __future__ import annotations

import os
from functools import partial

from lsprotocol import types
from pygls.uris import to_fs_path

from kustomize_engine.analysis.wording import one_line
from kustomize_engine.edits.users import repository_of
from kustomize_engine.ide.moving.plan import plan_move
from kustomize_ls.lsp.server import Server
from kustomize_ls.lsp.session import Session
from kustomize_ls.lsp.workspace_edits import workspace_edit

# A generator can read any file.
_ANY_PATH = types.FileOperationRegistrationOptions(
    filters=[types.FileOperationFilter(scheme="file", pattern=types.FileOperationPattern("**"))]
)
_MOST_WARNINGS = 5


def register(server: Server) -> None:
    server.query(types.WORKSPACE_WILL_RENAME_FILES, partial(_will_move, server), _ANY_PATH)

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_PATH)
    def moved(params: types.RenameFilesParams) -> None:
        paths = [path for move in _moves(params).items() for path in move]
        server.change(lambda session: session.workspace.refresh_trees(paths))


def _will_move(
    server: Server, session: Session, params: types.RenameFilesParams
) -> types.WorkspaceEdit | None:
    workspace, moves = session.workspace, _moves(params)
    moves = {old: new for old, new in moves.items() if session.planned_moves.pop(old, "") != new}
    session.revision += 1  # The trial leaves builds to be done again.
    # One plan covers a repository. It is made under the settings that hold for what moves.
    owners = filter(None, map(session.project_for, moves))
    projects = {repository_of(workspace, one).root: one for one in (*session.projects(), *owners)}
    plans = [plan_move(workspace, project, moves) for project in projects.values() if moves]
    edits = dict.fromkeys(edit for plan in plans for edit in plan.edits)
    warnings = list(dict.fromkeys(warning for plan in plans for warning in plan.warnings))
    result = workspace_edit(session, edits) if edits else None
    if edits and result is None:
        warnings.insert(0, "No path was updated, as the text of an open file is not known.")
    if more := len(warnings[_MOST_WARNINGS:]):
        warnings[_MOST_WARNINGS:] = [f"There are {more} more."]
    if warnings:
        server.warn(one_line(" ".join(warnings)))
    return result


def _moves(params: types.RenameFilesParams) -> dict[str, str]:
    pairs = ((_path_of(file.old_uri), _path_of(file.new_uri)) for file in params.files)
    return {old: new for old, new in pairs if old and new and old != new}


def _path_of(uri: str) -> str:
    """Moving a link moves the link, and not what it leads to."""
    try:
        parent, name = os.path.split((to_fs_path(uri) or "").rstrip(os.sep))
        return os.path.join(os.path.realpath(parent), name) if name and "\0" not in name else ""
    except ValueError:
        return ""
