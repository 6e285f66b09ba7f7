"""Start-up, workspace folders, settings, and the end of a client that does not say goodbye."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kustomize_ls.lsp.editor_settings import SECTION, EditorSettings, read_settings
from kustomize_ls.lsp.positions import Positions
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_CLIENT_CHECK_SECONDS = 3


def register(server: Server) -> None:
    lifecycle = _Lifecycle(server)
    server.feature(types.INITIALIZE)(lambda params: lifecycle.initialize(params))
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(lambda _: lifecycle.read_folders())

    @server.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        lifecycle.read_folders()
        await asyncio.gather(lifecycle.ask_for_settings(), lifecycle.watch_files())

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def settings_changed(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and SECTION in params.settings:
            lifecycle.apply_settings(params.settings[SECTION])
        else:
            await lifecycle.ask_for_settings()


class _Lifecycle:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._initial: object = None
        self._complaints: list[str] = []
        self._has_folders = False

    def initialize(self, params: types.InitializeParams) -> None:
        session = self._server.session
        session.capabilities = params.capabilities
        encoding = self._server.workspace.position_encoding or "utf-16"
        session.positions = Positions(getattr(encoding, "value", encoding))
        self._initial, self._has_folders = (
            params.initialization_options,
            bool(params.workspace_folders),
        )
        self.apply_settings(None)
        self._server.engine.start()
        if params.process_id and _is_alive(params.process_id):
            self._outlive_no_client(params.process_id)

    def read_folders(self) -> None:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()]
        if workspace.root_uri and not self._has_folders:
            uris.append(workspace.root_uri)
        self._server.change(lambda session: _set_folders(session, uris))

    def apply_settings(self, latest: object) -> None:
        settings, complaints = read_settings(self._initial, latest)
        for complaint in complaints:
            if complaint not in self._complaints:
                self._server.warn(complaint)
        self._complaints = complaints
        self._server.change(partial(self._adopt, settings))

    def _adopt(self, settings: EditorSettings, session: Session) -> None:
        """Builds under former options are not asked for again, so they never let go of a run."""
        if settings.options != session.settings.options:
            self._server.programs.background.stop_all()
        session.settings = settings

    async def ask_for_settings(self) -> None:
        if self._server.session.client_can("workspace.configuration"):
            params = types.ConfigurationParams(items=[types.ConfigurationItem(section=SECTION)])
            with suppress(JsonRpcException):
                answer = await self._server.workspace_configuration_async(params)
                self.apply_settings(answer[0] if answer else None)

    async def watch_files(self) -> None:
        """Generators can read any file, so all are watched."""
        session = self._server.session
        if not session.client_can("workspace.did_change_watched_files.dynamic_registration"):
            return
        watchers = [types.FileSystemWatcher(glob_pattern="**/*")]
        registration = types.Registration(
            id="files",
            method=types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            register_options=types.DidChangeWatchedFilesRegistrationOptions(watchers=watchers),
        )
        with suppress(JsonRpcException):
            params = types.RegistrationParams(registrations=[registration])
            await self._server.client_register_capability_async(params)
            self._server.upkeep.is_watched = True

    def _outlive_no_client(self, process_id: int) -> None:
        """A dead client usually closes our input, but a child of it may hold that open."""
        if not _is_alive(process_id):
            self._server.stop(1)
        loop = asyncio.get_running_loop()
        loop.call_later(_CLIENT_CHECK_SECONDS, self._outlive_no_client, process_id)


def _set_folders(session: Session, uris: Iterable[str]) -> None:
    session.folders = []
    for uri in uris:
        if (path := session.uris.path_of(uri)) and path not in session.folders:
            session.uris.remember_folder(uri, path)
            session.folders.append(path)


def _is_alive(process_id: int) -> bool:
    if sys.platform == "win32":  # There, any signal ends the process.
        return True
    try:
        os.kill(process_id, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
