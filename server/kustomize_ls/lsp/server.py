"""Joins pygls to the engine thread, and lets features plug in."""

from __future__ import annotations

import asyncio
import importlib
import logging
import os
import pkgutil
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from functools import partial
from itertools import filterfalse
from typing import Any, BinaryIO, NamedTuple, NoReturn, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, PyglsError
from pygls.lsp.server import LanguageServer

from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_ls import __version__
from kustomize_ls.lsp import features
from kustomize_ls.lsp.decoding import new_converter
from kustomize_ls.lsp.engine_thread import EngineThread
from kustomize_ls.lsp.preview_files import PreviewFolder
from kustomize_ls.lsp.programs import ContentModified, Programs
from kustomize_ls.lsp.protocol import Protocol
from kustomize_ls.lsp.scan import Scan
from kustomize_ls.lsp.session import Session
from kustomize_ls.lsp.transport import Writer, bodies
from kustomize_ls.lsp.upkeep import Upkeep

T = TypeVar("T")
Query = Callable[[Session, Any], Any]
IsLocal = Callable[[Session, str], bool]
Command = Callable[[dict[str, Any]], Awaitable[Any]]
ActionOffer = Callable[[Session, Project, Diagnostic], Iterable[types.CodeAction]]
LineOffer = Callable[[Session, Project, str, int], Iterable[types.CodeAction]]
RefactorOffer = Callable[[str, types.Position], Iterable[types.CodeAction]]

logger = logging.getLogger(__name__)


class RequestFailed(JsonRpcException):
    """A request that cannot be done. The message is for the user."""

    CODE = int(types.LSPErrorCodes.RequestFailed)
    MESSAGE = "Request failed"


class _Waiting(NamedTuple):
    end: Future[None]
    version: int | None


class Server(LanguageServer):
    """`on_open` and `on_close` get each path on the engine thread. `on_exit` runs at the end.

    `action_offers` add code actions to a diagnostic, beside its fix, and `line_offers` quick fixes
    to a line of a file. `refactor_offers` get a URI, which may be that of a preview.
    """

    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "kustomize-ls", __version__, protocol_cls=Protocol, converter_factory=new_converter
        )
        self.session = Session()
        self.previews = PreviewFolder(self.session)
        self.scan = Scan(self.session)
        self.upkeep = Upkeep(self.session)
        self.engine = EngineThread(self.upkeep)
        self.session.workspace.checkpoint = self.engine.checkpoint
        self.on_open: list[Callable[[str], None]] = []
        self.on_close: list[Callable[[str], None]] = []
        self.on_exit: list[Callable[[], None]] = []
        self.programs = Programs(self)
        self.action_offers: list[ActionOffer] = []
        self.line_offers: list[LineOffer] = []
        self.refactor_offers: list[RefactorOffer] = []
        for found in pkgutil.iter_modules(features.__path__):
            importlib.import_module(f"{features.__name__}.{found.name}").register(self)

    async def serve(self, source: BinaryIO, sink: BinaryIO) -> NoReturn:
        """Answer messages until `exit` or the end of the input, and then end the process."""
        protocol = self.protocol
        incoming = filterfalse(protocol.receive_edit, bodies(source))
        protocol.set_writer(Writer(sink, self._lose_client), include_headers=False)
        try:
            while not protocol.has_exited:
                await asyncio.sleep(0)  # A request must reach the engine before a later edit.
                body = await asyncio.to_thread(next, incoming, None)
                if body is None:
                    break
                protocol.receive(body)
        except OSError as error:
            self._lose_client(error)
        while protocol.unanswered:
            protocol.cancel_requests()
            await asyncio.sleep(0)
        self.stop(0 if protocol.is_shut_down else 1)

    def _lose_client(self, error: OSError) -> NoReturn:
        logger.error("The connection to the editor is lost: %s", error.strerror)
        self.stop(1)

    def warn(self, message: str) -> None:
        """Show plain text to the user."""
        params = types.ShowMessageParams(type=types.MessageType.Warning, message=message)
        self.window_show_message(params)

    def ask(self, job: Callable[[Session], T]) -> Awaitable[T]:
        """Run a job on the engine thread, after every edit that has arrived so far.

        It runs again if it has to wait for a program.
        """
        return self.programs.ask(job)

    def change(self, job: Callable[[Session], object]) -> None:
        """Change the session on the engine thread. Diagnostics and previews follow."""

        def run() -> None:
            self.session.revision += 1
            job(self.session)

        self.engine.submit(run).add_done_callback(_log_failure)

    async def ask_after_scan(
        self, job: Callable[[Session], T], uri: str = "", *, is_local: IsLocal | None = None
    ) -> T:
        """`ask` for what an editor requests by itself, which must not hold up edits and marks.

        It fails if the file `uri` is edited while it waits. Where `is_local` holds for that file,
        its neighbourhood is enough, and it does not wait.
        """

        def version(session: Session) -> int | None:
            return session.versions.get(session.uris.path_of(uri) or "") if uri else None

        def at_once(session: Session) -> T | _Waiting:
            if not (pending := self.scan.pending()):
                return job(session)
            path = session.uris.path_of(uri) if uri else None
            if is_local and path and pending.hold(path) and is_local(session, path):
                with session.near_only():
                    return job(session)
            return _Waiting(self.scan.end(), version(session))

        def later(seen: int | None, session: Session) -> T:
            if version(session) != seen:
                raise ContentModified("The file was edited while the workspace was read")
            return job(session)

        result = await self.ask(at_once)
        if not isinstance(result, _Waiting):
            return result
        await asyncio.wrap_future(result.end)
        return await self.ask(partial(later, result.version))

    def query(
        self, method: str, handler: Query, options: object = None, is_local: IsLocal | None = None
    ) -> None:
        """Answer a request with `handler(session, params)`, as in `ask_after_scan`."""

        async def answer(params: Any) -> Any:
            uri = params.text_document.uri if hasattr(params, "text_document") else ""
            return await self.ask_after_scan(
                lambda session: handler(session, params), uri, is_local=is_local
            )

        self.feature(method, options)(answer)

    def on_command(self, name: str, handler: Command) -> None:
        """Answer `kustomize-ls.<name>` on the event loop, where the client can be asked too."""

        async def run(*arguments: Any) -> Any:
            argument = arguments[0] if arguments and arguments[0] is not None else {}
            if len(arguments) > 1 or not isinstance(argument, dict):
                raise JsonRpcInvalidParams("The only argument must be an object")
            return await handler(argument)

        self.command(f"kustomize-ls.{name}")(run)

    def after_changes(self, follower: Callable[[], None]) -> None:
        """Run on the engine thread after changes. A checkpoint may interrupt and restart it."""
        self.upkeep.followers.append(follower)

    def notify_own_client(self, name: str, params: dict[str, Any]) -> None:
        """Send `kustomize-ls/<name>`, if the client has asked for our notifications."""
        if self.session.client_can("experimental.kustomize-ls"):
            self.protocol.notify(f"kustomize-ls/{name}", params)

    def stop(self, code: int) -> NoReturn:
        """End at once: threads may be busy or waiting for input, and freeing every node is slow."""
        try:
            for listener in self.on_exit:
                listener()
        finally:
            os._exit(code)

    def report_server_error(
        self, error: Exception, source: type[PyglsError] | type[JsonRpcException]
    ) -> None:
        """A pop-up for each would bury the user."""
        logger.error("A message could not be handled", exc_info=error)


def _log_failure(future: Future[None]) -> None:
    if error := future.exception():
        logger.error("A change could not be applied", exc_info=error)
