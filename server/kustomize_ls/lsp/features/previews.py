"""The commands `preview` and `diff`, and keeping their files up to date."""

from __future__ import annotations

import logging
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from kustomize_engine.analysis.wording import one_line
from kustomize_engine.ide.diff.comparison import Side
from kustomize_engine.ide.preview import Part, source_of_line, typing_notes
from kustomize_engine.project.revisions.commits import RevisionError
from kustomize_engine.tools.background import NotReady
from kustomize_ls.lsp.dialogs import choose, known_root, optional, required, show
from kustomize_ls.lsp.features.navigation import Definitions, definition_in_source, stands_alone
from kustomize_ls.lsp.preview_files import PreviewFile
from kustomize_ls.lsp.roots import NamedRoot, named_roots
from kustomize_ls.lsp.server import RequestFailed, Server
from kustomize_ls.lsp.session import Session
from kustomize_ls.lsp.views import HeadRevisions, Request, View

logger = logging.getLogger(__name__)

Json = dict[str, Any]

_AGAINST = ("base", "entryPoint", "head")
_TOP = types.Range(start=types.Position(0, 0), end=types.Position(0, 0))


def register(server: Server) -> None:
    previews = _Previews(server)
    server.on_command("preview", previews.preview)
    server.on_command("diff", previews.diff)
    server.after_changes(previews.follow)
    server.on_open.append(partial(previews.set_live, True))
    server.on_close.append(partial(previews.set_live, False))
    server.on_exit.append(previews.folder.remove)
    server.query(types.TEXT_DOCUMENT_DEFINITION, previews.definition, is_local=stands_alone)


class _Previews:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._session = server.session
        self.folder = server.previews
        self._heads = HeadRevisions(server.session)
        self._views: dict[Request, View] = {}
        self._parsed: dict[PreviewFile, list[Part]] = {}  # Each live file, before a syntax error.

    async def preview(self, argument: Json) -> Json | None:
        is_shown, is_narrow = (
            optional(argument, "show", True),
            optional(argument, "onlyFile", False),
        )
        only = self._path(required(argument, "uri")) if is_narrow else ""
        wanted = await self._entry_point(argument)
        if wanted is None:
            return None
        # What a Flux or Argo CD object renders is all that it deploys.
        if await self._server.ask(partial(_is_declared_in, only, wanted)):
            only = ""
        (result,) = await self._server.ask(lambda _: self._open(Request(wanted, only), 1))
        if is_shown:
            await self._show(result["uri"])
        return result

    async def diff(self, argument: Json) -> Json | None:
        is_shown, against = optional(argument, "show", True), optional(argument, "against", "base")
        if against not in _AGAINST:
            raise JsonRpcInvalidParams(f"'against' must be one of {', '.join(_AGAINST)}")
        other = required(argument, "other") if against == "entryPoint" else ""
        wanted = await self._entry_point(argument)
        if wanted is None:
            return None
        path = against == "base" and self._session.uris.path_of(optional(argument, "uri", ""))
        is_declared = not path or await self._server.ask(partial(_is_declared_in, path, wanted))
        request = Request(wanted, "", against, other, of_overlay=not is_declared)
        left, right, *unified = await self._server.ask(lambda _: self._open(request, 2 + is_shown))
        if unified:
            await self._show(unified[0]["uri"])
        return {"left": left, "right": right}

    async def _show(self, uri: str) -> None:
        """An editor returns to where a file was last read, which may be past a note at its top."""
        parts = self.folder.files[self._path(uri)].parts
        has_note = bool(parts and parts[0].text.startswith("#"))
        await show(self._server, uri, _TOP if has_note else None)

    def _path(self, uri: str) -> str:
        if path := self._session.uris.path_of(uri):
            return path
        raise RequestFailed("Only a file on disk can be rendered")

    async def _entry_point(self, argument: Json) -> str | None:
        wanted, uri = optional(argument, "entryPoint", ""), optional(argument, "uri", "")
        if wanted:
            return wanted
        if not uri:
            raise JsonRpcInvalidParams("This command needs 'entryPoint' or 'uri'")
        roots = await self._server.ask(partial(_candidates, self._path(uri)))
        at = await choose(self._server, "Which entry point?", [root.label for root in roots])
        return None if at is None else roots[at].id

    def _open(self, request: Request, count: int) -> list[Json]:
        """Brings the first `count` files of a view up to date, and keeps them so."""
        ids = filter(None, (request.entry_point, request.other))
        roots = [known_root(self._session, wanted) for wanted in ids]
        view = self._views.get(request) or View(self._session, self._heads, request, roots)
        try:
            sides = view.sides(at_once=True)
            if request.against == "base" and not sides[0].builds:
                raise RequestFailed(f"{one_line(sides[1].label)} has no base to compare it with")
            if not view.files:
                view.files = self._new_files(sides)
                view.files[len(sides) - 1].entry_point = request.entry_point
                self._views[request] = view
            for file in view.files[:count]:
                file.is_live = True
            self._update(view, sides)
        except (RevisionError, OSError) as error:
            raise RequestFailed(one_line(str(error))) from None
        labels = [side.label for side in (*sides, sides[-1])]
        return [
            {"uri": self._session.uris.uri_of(file.path), "label": label}
            for file, label in zip(view.files[:count], labels, strict=False)
        ]

    def follow(self) -> None:
        live = [view for view in self._views.values() if any(f.is_live for f in view.files)]
        for view in self._views.values():
            if view not in live or view.is_revoked:
                view.rest()
                continue
            try:
                self._update(view, view.sides())
            except NotReady:
                continue  # It keeps its text until the revision's program has finished.
            except (RevisionError, OSError) as error:
                logger.error("A preview could not be updated: %s", error)
        if not any(view.request.against == "head" for view in live):
            self._heads.clear()

    def _new_files(self, sides: list[Side]) -> list[PreviewFile]:
        names = [*((s.label, "yaml") for s in sides), *((s.label, "diff") for s in sides[1:])]
        with self.folder.lock:
            return [self.folder.new_file(*name) for name in names]

    def _update(self, view: View, sides: list[Side]) -> None:
        builds = [build for side in sides for build in side.builds]
        notes = typing_notes(builds, sides[-1].root, self._session.versions)
        live = [file for file in view.files if file.is_live]
        with self.folder.lock:
            if notes and all(file in self._parsed for file in live):
                # The first letter of a new key would empty the preview, and lose the user's place.
                view.rest()
                replaced = [file for file in live if file.write([*notes, *self._parsed[file]])]
            else:
                replaced = view.update(sides)
                self._parsed |= {file: file.parts or [] for file in live if not notes}
        for file in replaced:
            uri = self._session.uris.uri_of(file.path)
            self._server.notify_own_client("previewChanged", {"uri": uri})

    def set_live(self, is_live: bool, path: str) -> None:
        if file := self.folder.files.get(path):
            file.is_live = is_live
            if not is_live:
                self._parsed.pop(file, None)

    def definition(self, session: Session, params: types.DefinitionParams) -> Definitions:
        """In a preview file, a line's definition is its source."""
        file = self.folder.files.get(session.uris.path_of(params.text_document.uri) or "")
        if file is None:
            return definition_in_source(session, params)
        source = source_of_line(file.parts or (), params.position.line)
        return [session.location_of(source)] if source else None


def _is_declared_in(path: str, wanted: str, session: Session) -> bool:
    return path in known_root(session, wanted).entry_point.own_files(session.workspace)


def _candidates(path: str, session: Session) -> list[NamedRoot]:
    roots = named_roots(session, path)
    if not roots:
        raise RequestFailed("No kustomization uses this file")
    return [root for root in roots if root.id == session.pinned] or roots
