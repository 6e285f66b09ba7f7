"""`kustomize-ls serve`."""

from __future__ import annotations

import argparse
import asyncio
import gc
import logging
import signal
import sys

from kustomize_ls.tracebacks import LogFormatter

# While the engine computes, reading a message takes several turns at the interpreter's lock.
_SWITCH_SECONDS = 0.0005


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(_: argparse.Namespace) -> None:
    if sys.stdin is None:
        raise OSError("standard input is closed")
    gc.disable()  # The server collects between keystrokes.
    from kustomize_ls.lsp.server import Server

    sys.setswitchinterval(_SWITCH_SECONDS)
    log = logging.StreamHandler()
    log.setFormatter(LogFormatter("%(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.ERROR, handlers=[log])
    server = Server()
    gc.freeze()  # Modules are never garbage, and scanning them would delay the first diagnostics.
    for stopping in (s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")):
        signal.signal(stopping, lambda *_: server.stop(1))
    asyncio.run(server.serve(sys.stdin.buffer, sys.stdout.buffer))
