"""Code lenses and inlay hints, and the command `showLocations` that lenses invoke."""

from __future__ import annotations

import os
import time
from collections.abc import Awaitable, Callable, Iterator
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from kustomize_engine.analysis.usage import UsingEntryPoint, usage_of
from kustomize_engine.analysis.wording import file_label, one_line, short_labels
from kustomize_engine.ide.cursor import despite_errors, is_half_typed
from kustomize_engine.ide.error_recovery import unchanged_lines
from kustomize_engine.ide.hints import hints_in
from kustomize_engine.ide.layers import origin_of
from kustomize_engine.ide.lenses import change_lenses, users_lens
from kustomize_engine.model.facts import EntryRole
from kustomize_engine.project.discovery import builds_using, entry_points_near
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.spans import Location, Position
from kustomize_ls.lsp.dialogs import choose, show
from kustomize_ls.lsp.server import Query, Server
from kustomize_ls.lsp.session import Session

T = TypeVar("T")
NewLine = Callable[[int], int | None]

_MOST_PREVIEWS = 4
_TURN_SECONDS = 0.01
_TOP = types.Range(start=types.Position(0, 0), end=types.Position(0, 0))


def register(server: Server) -> None:
    steady_lenses = _steady(server, _lenses, _moved_lens)
    steady_hints = _steady(server, _hints, _moved_hint)
    lenses = _Refreshed(server, steady_lenses, "code_lens", server.workspace_code_lens_refresh)
    hints = _Refreshed(server, steady_hints, "inlay_hint", server.workspace_inlay_hint_refresh)

    server.feature(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions())(
        _in_turns(server, lenses.answer)
    )
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT, types.InlayHintOptions())(
        _in_turns(server, hints.answer)
    )
    server.on_command("showLocations", lambda argument: _show_locations(server, argument))


def _in_turns(server: Server, query: Query) -> Callable[[Any], Awaitable[Any]]:
    """A base may have hundreds of overlays. Other requests get a turn between their builds."""

    def turn(params: Any, session: Session) -> Any:
        return query(session, params) if _build_some(session, params.text_document.uri) else None

    async def answer(params: Any) -> Any:
        result = await server.ask_after_scan(partial(turn, params), params.text_document.uri)
        while result is None:
            result = await server.ask(partial(turn, params))
        return result

    return answer


def _steady(
    server: Server,
    query: Callable[[Session, Any], list[T]],
    move: Callable[[T, NewLine], T | None],
) -> Query:
    """While a file does not parse, its last answer follows the lines, so that nothing jumps.

    Building a mended text at each keystroke would keep completion waiting. The same holds while
    helm or a plugin runs, without which values and counts are not final.
    """
    kept: dict[str, tuple[str, list[T]]] = {}

    def forget(path: str) -> None:
        kept.pop(path, None)

    def answer(session: Session, params: Any) -> list[T]:
        file, workspace = session.file(params.text_document.uri), session.workspace
        if file is None:
            return []
        path, text = file[1], plain_source(workspace, file[1]).text
        is_broken = is_half_typed(workspace, *file)
        if path in kept and (is_broken or _is_pending(workspace, *file)):
            earlier, items = kept[path]
            new_line = unchanged_lines(earlier, text)
            return list(filter(None, (move(item, new_line) for item in items)))
        with despite_errors(workspace, *file):
            items = query(session, params)
        if not is_broken and path in session.versions:
            kept[path] = text, items
        return items

    server.on_close.append(forget)
    return answer


def _is_pending(workspace: Workspace, project: Project, path: str) -> bool:
    return any(build.pending for _, build in builds_using(workspace, project, path))


def _moved_hint(hint: types.InlayHint, new_line: NewLine) -> types.InlayHint | None:
    line = new_line(hint.position.line)
    if line is None:
        return None
    moved = copy(hint)
    moved.position = types.Position(line, hint.position.character)
    return moved


def _moved_lens(lens: types.CodeLens, new_line: NewLine) -> types.CodeLens | None:
    if lens.range == _TOP:
        return lens
    line = new_line(lens.range.start.line)
    if line is None:
        return None
    start = types.Position(line, lens.range.start.character)
    return types.CodeLens(range=types.Range(start=start, end=start), command=lens.command)


class _Refreshed:
    """A client asks again after an edit to the file itself. Of other changes it must be told."""

    def __init__(
        self, server: Server, query: Query, capability: str, refresh: Callable[[None], object]
    ) -> None:
        self._session = server.session
        self._query = query
        self._capability = f"workspace.{capability}.refresh_support"
        self._refresh = refresh
        self._given: dict[str, tuple[int, int, Any, Any]] = {}
        server.upkeep.slow_followers.append(self._check)

    def answer(self, session: Session, params: Any) -> Any:
        result = self._query(session, params)
        path = session.uris.path_of(params.text_document.uri)
        if path and path in session.versions and session.client_can(self._capability):
            self._given[path] = session.versions[path], session.revision, params, result
        return result

    def _check(self) -> None:
        session = self._session
        for path, (version, revision, params, result) in list(self._given.items()):
            if session.versions.get(path) != version:
                del self._given[path]
            elif revision != session.revision and self._query(session, params) != result:
                self._given.clear()
                self._refresh(None)
                return


def _hints(session: Session, params: types.InlayHintParams) -> list[types.InlayHint]:
    file = session.file(params.text_document.uri)
    if file is None:
        return []
    path, lines = file[1], range(params.range.start.line, params.range.end.line + 1)
    return [
        types.InlayHint(
            position=_range_at(session, path, hint.position).start,
            label=hint.label,
            tooltip=hint.tooltip,
            padding_left=True,
        )
        for hint in hints_in(path, usage_of(session.workspace, *file, session.pinned), lines)
    ]


def _range_at(session: Session, path: str, position: Position) -> types.Range:
    return session.range_of(Location(path, position, position))


def _build_some(session: Session, uri: str) -> bool:
    """Whether all that a file's answer needs is built. A half-typed one keeps its last answer."""
    file, workspace = session.file(uri), session.workspace
    if file is None or is_half_typed(workspace, *file):
        return True
    near = entry_points_near(workspace, *file)
    unbuilt = [one for one in near if not workspace.is_fresh(build_of, one)]
    deadline = time.thread_time() + _TURN_SECONDS
    while unbuilt and time.thread_time() < deadline:
        build_of(workspace, unbuilt.pop())
    return not unbuilt


def _lenses(session: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    file = session.file(uri)
    users = usage_of(session.workspace, *file).users if file else []
    if not file or not users:
        return []
    project, path = file
    lenses = list(_actions(session, project, path, uri, users))
    for lens in filter(None, [users_lens(project, path, users), *change_lenses(path, users)]):
        place = _range_at(session, path, lens.position)
        locations = list(map(session.location_of, lens.locations))
        argument = {"uri": uri, "position": place.start, "locations": locations}
        lenses.append(_lens(place, lens.title, "showLocations", argument))
    return lenses


def _actions(
    session: Session, project: Project, path: str, uri: str, users: list[UsingEntryPoint]
) -> Iterator[types.CodeLens]:
    workspace = session.workspace
    declared: dict[Position, list[UsingEntryPoint]] = {}
    for user in users:
        one = user.entry_point
        if isinstance(one, Deployment) and (declaration := one.declaration(workspace)):
            place = origin_of(declaration.resource).locate()
            if place.path == path:
                declared.setdefault(place.start, []).append(user)
    deployed = [user for group in declared.values() for user in group]
    # A directory that Flux or Argo CD gathers has the declaring file for its kustomization.
    own = [] if declared else [u for u in users if u.build.top.kustomization.path == path]
    subject: dict[str, Any] = {"uri": uri}
    if len(own or deployed) == 1:
        subject["entryPoint"] = (own or deployed)[0].entry_point.id
    if not declared:
        yield _lens(_TOP, "Preview", "preview", {**subject, "onlyFile": not own})
    for position, group in sorted(declared.items()):
        yield from _previews(_range_at(session, path, position), uri, group)
    if holders := [user for user in users if declared and user not in deployed]:
        holder = {"entryPoint": holders[0].entry_point.id} if len(holders) == 1 else {}
        yield _lens(_TOP, "Preview this file", "preview", {"uri": uri, **holder, "onlyFile": True})
    if any(
        i.layer and i.role is EntryRole.RESOURCE for user in own for i in user.build.top.inclusions
    ):
        yield _lens(_TOP, "Diff against base", "diff", {**subject, "against": "base"})
    if _is_in_git(workspace, project.root):
        yield _lens(_TOP, "Diff against HEAD", "diff", {**subject, "against": "head"})


def _previews(
    place: types.Range, uri: str, deployed: list[UsingEntryPoint]
) -> Iterator[types.CodeLens]:
    """An ApplicationSet has several entry points, and so has an object that clusters share."""
    if len(deployed) > _MOST_PREVIEWS:
        yield _lens(place, "Preview", "preview", {"uri": uri, "onlyFile": False})
        return
    labels = short_labels([user.label for user in deployed])
    for user in deployed:
        title = one_line(f"Preview {labels[user.label]}") if len(deployed) > 1 else "Preview"
        argument = {"uri": uri, "entryPoint": user.entry_point.id, "onlyFile": False}
        yield _lens(place, title, "preview", argument)


def _is_in_git(workspace: Workspace, root: str) -> bool:
    folders = (Path(root), *Path(root).parents)
    return any(resolve(workspace, str(one / ".git")).kind is not Kind.MISSING for one in folders)


def _lens(place: types.Range, title: str, name: str, argument: dict[str, Any]) -> types.CodeLens:
    command = types.Command(title=title, command=f"kustomize-ls.{name}", arguments=[argument])
    return types.CodeLens(range=place, command=command)


async def _show_locations(server: Server, argument: dict[str, Any]) -> None:
    session = server.session
    given = argument.get("locations")
    locations = server.protocol.decoder.decode(given, list[types.Location], "locations")
    paths = [session.uris.path_of(location.uri) for location in locations]
    if not all(paths):
        raise JsonRpcInvalidParams("Each location must be in a file")
    root = session.folders[0] if session.folders else os.sep
    titles = [
        f"{file_label(path or '', root)}:{location.range.start.line + 1}"
        for path, location in zip(paths, locations, strict=True)
    ]
    if locations and (at := await choose(server, "Go to", titles)) is not None:
        await show(server, locations[at].uri, locations[at].range)
