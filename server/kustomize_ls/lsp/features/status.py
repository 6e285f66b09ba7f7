"""Tells the editor what was checked and what was left out, for its status line."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.wording import one_line
from kustomize_engine.rules.framework.coverage import Coverage, by_omission, coverage_of
from kustomize_engine.workspace.paths import Paths, is_within, relative_path
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_MOST_PATHS = 5


def register(server: Server) -> None:
    sent: dict[str, Any] = {}

    def send_if_changed() -> None:
        session = server.session
        if session.client_can("experimental.kustomize-ls") and (now := _status(session)) != sent:
            server.notify_own_client("status", now)
            sent.update(now)

    server.upkeep.idle_followers.append(send_if_changed)


def _status(session: Session) -> dict[str, Any]:
    coverage, label = Coverage(), partial(_label, session.folders)
    for project in session.projects():
        inner = [folder for folder in session.folders if is_within(folder, project.root)]
        chosen, paths = session.entry_points_in_view(project), Paths(inner or [project.root])
        coverage.update(coverage_of(session.workspace, project, chosen, paths))
    gaps = [
        {
            "label": omission.counted(len(some)),
            "count": len(some),
            "where": listed(map(label, sorted({each.path for each in some})), _MOST_PATHS),
            "remedy": omission.remedy,
        }
        for omission, some in by_omission(coverage.left_out).items()
    ]
    return {"checked": coverage.checked, "gaps": gaps}


def _label(folders: list[str], path: str) -> str:
    folder = next((folder for folder in folders if is_within(path, folder)), None)
    name = relative_path(path, folder) if folder else path
    return one_line(name.encode(errors="replace").decode())
