"""Shows the progress of work that turns out to be long."""

from __future__ import annotations

import time
import uuid
from typing import TYPE_CHECKING

from lsprotocol import types

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_QUIET_SECONDS = 0.3


class Progress:
    """Says nothing about work that ends within a moment."""

    def __init__(self, server: Server, title: str) -> None:
        self._server = server
        self._title = title
        self._due: float | None = None
        self._token = ""
        self._has_begun = False

    def report(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + _QUIET_SECONDS
        if now < self._due or not self._server.session.client_can("window.work_done_progress"):
            return
        self._due = now + _QUIET_SECONDS
        if not self._token:
            self._token = str(uuid.uuid4())
            self._request = self._server.window_work_done_progress_create(
                types.WorkDoneProgressCreateParams(token=self._token)
            )
            self._due = now
        elif self._request.done() and not self._request.exception():
            state = {"message": f"{done} of {total}", "percentage": 100 * done // total}
            kind = (
                {"kind": "report"} if self._has_begun else {"kind": "begin", "title": self._title}
            )
            self._has_begun = True
            self._send(kind | state)

    def end(self) -> None:
        if self._has_begun:
            self._send({"kind": "end"})
        self._due, self._token, self._has_begun = None, "", False

    def _send(self, value: object) -> None:
        self._server.progress(types.ProgressParams(token=self._token, value=value))
