"""Downloads remote bases, files, charts and schemas when the user asks for it."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from kustomize_engine.analysis.validation.builds import validation_of
from kustomize_engine.analysis.validation.fetching import SchemaFetcher
from kustomize_engine.analysis.wording import one_line
from kustomize_engine.ide.cursor import document_at
from kustomize_engine.project.fetching import entry_points_at, fetch_all, for_fetching
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.tools.program import Stopped, Stopper
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import find
from kustomize_engine.yaml.spans import Location, Position
from kustomize_ls.lsp.dialogs import optional
from kustomize_ls.lsp.findings import roots_near, to_lsp
from kustomize_ls.lsp.progress import Progress
from kustomize_ls.lsp.server import RequestFailed
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_TITLE = "Fetch remote bases and charts"
_SCHEMA_ACTIONS: dict[str, dict[str, bool]] = {
    "Fetch schemas": {},
    "Fetch schemas from kubectl's current cluster": {"fromCluster": True},
}


def register(server: Server) -> None:
    server.on_command("fetch", partial(_fetch, server))
    server.action_offers.append(_offer)
    server.line_offers.append(_offer_schemas)


def _offer(session: Session, project: Project, found: Diagnostic) -> Iterator[types.CodeAction]:
    if found.code == "not-fetched":
        argument = {"uri": session.uris.uri_of(found.location.path), "schemas": False}
        yield types.CodeAction(
            title=_TITLE,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[to_lsp(session, project, found)],
            is_preferred=True,
            command=types.Command(title=_TITLE, command="kustomize-ls.fetch", arguments=[argument]),
        )


def _offer_schemas(
    session: Session, project: Project, path: str, line: int
) -> Iterator[types.CodeAction]:
    """From the top of an object that has no schema down to its `kind`."""
    document = document_at(documents(session.workspace, path), Position(line, 0))
    kind = find(document.root, "kind")
    if kind is None or line > kind.span.locate().start.line:
        return
    roots = roots_near(session, session.projects(), path)
    lacking = (r for root in roots for r in validation_of(session.workspace, *root).schemaless)
    if any(resource.first.node.source is document.source for resource in lacking):
        for title, more in _SCHEMA_ACTIONS.items():
            argument = {"uri": session.uris.uri_of(path), **more}
            command = types.Command(title=title, command="kustomize-ls.fetch", arguments=[argument])
            yield types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)


async def _fetch(server: Server, argument: dict[str, Any]) -> None:
    """On a thread and a workspace of its own, so that editing goes on meanwhile."""
    uri = argument.get("uri")
    if not isinstance(uri, str | None):
        raise JsonRpcInvalidParams("'uri' must be a string")
    context = "" if optional(argument, "fromCluster", False) else None
    wants_schemas = optional(argument, "schemas", True)
    workspace, targets = await server.ask(partial(_plan, uri))
    schemas = SchemaFetcher(workspace, context)
    progress, state = Progress(server, "Fetch remote bases, charts and schemas"), [0, 1]

    def note(done: int, total: int) -> None:
        state[:] = done, total

    def fetch() -> list[Problem]:
        problems = []
        with suppress(Stopped), stopper.watching():
            for found, path in targets:
                project = for_fetching(found)
                problems += fetch_all(workspace, project, path, note)
                if wants_schemas:
                    schemas.fetch(project, entry_points_at(workspace, project, path))
        return problems

    stopper = Stopper()
    server.on_exit.append(stopper.stop)
    work = asyncio.ensure_future(asyncio.to_thread(fetch))
    try:
        while not (await asyncio.wait([work], timeout=0.1))[0]:
            progress.report(*state)
    finally:
        progress.end()
        stopper.stop()
        server.on_exit.remove(stopper.stop)
    server.change(lambda session: list(session.workspace.poll()))
    failures = [_placed(problem.message, problem.span.locate()) for problem in work.result()]
    minor: list[str] = []
    for message, place, is_fatal in schemas.result.failures:
        (failures if is_fatal else minor).append(_placed(message, place))
    if failures:
        more = f" ({len(failures) - 1} more failed)" if failures[1:] else ""
        raise RequestFailed(failures[0] + more)
    if schemas.result.missing:
        server.warn(one_line(" ".join([*(f"{m}." for m in minor[:1]), *schemas.result.sentences])))


def _placed(message: str, place: Location | None) -> str:
    return f"{os.path.basename(place.path)}:{place.start.line + 1}: {message}" if place else message


def _plan(uri: str | None, session: Session) -> tuple[Workspace, list[tuple[Project, str]]]:
    workspace = Workspace()
    workspace.buffers.update(session.workspace.buffers)
    if uri is None:
        return workspace, [(project, project.root) for project in session.projects()]
    file = session.file(uri)
    if file is None:
        raise RequestFailed("No kustomization uses this file")
    return workspace, [file]
