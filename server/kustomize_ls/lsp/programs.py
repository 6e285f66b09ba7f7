"""Joins helm and plugins, which run in the background, to changes, requests and the exit."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kustomize_engine.tools.background import Background, NotReady
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

T = TypeVar("T")


class ContentModified(JsonRpcException):
    CODE = int(types.LSPErrorCodes.ContentModified)
    MESSAGE = "A file was edited while helm or a plugin ran for this. Try again"


class Programs:
    def __init__(self, server: Server) -> None:
        self._server = server
        self.background = Background(server.session.workspace, self._on_finish)
        server.after_changes(self.background.stop_superseded)
        server.upkeep.idle_followers.append(self.background.forget_unused)
        server.on_exit.append(self.background.close)

    async def ask(self, job: Callable[[Session], T]) -> T:
        """A job that needs a program for a proof or a revision leaves the engine thread free."""
        engine, request = self._server.engine, _Request()
        try:
            while True:
                attempt = engine.submit(partial(self._attempt, request, job))
                result = await asyncio.wrap_future(attempt)
                if not isinstance(result, NotReady):
                    return result
                await asyncio.wrap_future(result.arrival)
        finally:
            # If it was cancelled, its job may be about to start a program.
            if request.has_waited or attempt.cancelled():
                engine.submit(partial(self.background.release, request))

    def _attempt(self, request: _Request, job: Callable[[Session], T]) -> T | NotReady:
        session = self._server.session
        if any(session.versions.get(path, seen) != seen for path, seen in request.versions.items()):
            raise ContentModified
        try:
            with self.background.claiming(request):
                return job(session)
        except NotReady as waiting:
            request.has_waited = True
            if waiting.is_trial:
                request.versions = dict(session.versions)
            return waiting

    def _on_finish(self) -> None:
        self._server.change(lambda _: self.background.take_in())


class _Request:
    """`versions` are those of the open files that its positions refer to."""

    def __init__(self) -> None:
        self.has_waited = False
        self.versions: dict[str, int] = {}
