"""Times whole processes, and a server as an editor meets it. Memory is read from Linux's /proc."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.client import LanguageClient

TOOL = (sys.executable, "-m", "kustomize_ls")
PATIENCE_SECONDS = 300

Row = tuple[str, ...]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command: Sequence[str], directory: Path, *, may_find: bool = False) -> Cost:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=directory, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in ((0, 1) if may_find else (0,)):
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def p95(seconds: list[float]) -> float:
    return sorted(seconds)[round(0.95 * len(seconds)) - 1]


class Editor:
    def __init__(self, client: LanguageClient) -> None:
        self.client = client
        self._version = 0
        self._diagnostics: dict[str, Sequence[types.Diagnostic]] = {}
        self._news = asyncio.Event()

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: types.PublishDiagnosticsParams) -> None:
            self._diagnostics[params.uri] = params.diagnostics
            self._news.set()

    def open(self, path: Path) -> None:
        item = types.TextDocumentItem(path.as_uri(), "yaml", self._version, path.read_text())
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def replace_line(self, path: Path, line: int, text: str) -> None:
        self._version += 1
        whole_line = types.Range(types.Position(line, 0), types.Position(line + 1, 0))
        change = types.TextDocumentContentChangePartial(range=whole_line, text=f"{text}\n")
        document = types.VersionedTextDocumentIdentifier(self._version, path.as_uri())
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def until(self, path: Path, holds: Callable[[Sequence[types.Diagnostic]], bool]) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (found := self._diagnostics.get(path.as_uri())) is None or not holds(found):
                self._news.clear()
                await self._news.wait()

    async def seconds_for(self, method: str, path: Path, line: int, character: int) -> float:
        """An empty answer would be fast for the wrong reason, and so is an error."""
        kind = types.METHOD_TO_TYPES[method][2]
        place = types.TextDocumentIdentifier(path.as_uri()), types.Position(line, character)
        start = time.perf_counter()
        answer = await self.client.protocol.send_request_async(method, kind(*place))
        if not getattr(answer, "items", answer):
            raise ValueError(f"{method} has no answer at {path.name}:{line + 1}")
        return time.perf_counter() - start

    def megabytes(self, field: str) -> float:
        """VmHWM is the peak, and VmRSS the present size."""
        status = Path(f"/proc/{self.client._server.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024


@asynccontextmanager
async def editor_in(root: Path) -> AsyncIterator[Editor]:
    client = LanguageClient("benchmark", "1")
    editor = Editor(client)
    await client.start_io(*TOOL, "serve")
    try:
        folders = [types.WorkspaceFolder(root.as_uri(), root.name)]
        hello = types.InitializeParams(types.ClientCapabilities(), workspace_folders=folders)
        await client.initialize_async(hello)
        client.initialized(types.InitializedParams())
        yield editor
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
