"""Offers a finding's fix, an edit that silences it, and all safe fixes of a file at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types

from kustomize_engine.analysis.wording import one_line
from kustomize_engine.edits.text import Edit, edits_between
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.assessment import assess, cost_of, evident_doubt, plan_of
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.fixer import Fixer
from kustomize_engine.rules.framework.silencing import silencers
from kustomize_engine.workspace.parsing import plain_source
from kustomize_ls.lsp.dialogs import apply_edit, optional, required
from kustomize_ls.lsp.features import refactorings
from kustomize_ls.lsp.findings import diagnostics_in, roots_near, to_lsp
from kustomize_ls.lsp.server import RequestFailed
from kustomize_ls.lsp.session import Session
from kustomize_ls.lsp.workspace_edits import workspace_edit

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_QUICK_FIX = types.CodeActionKind.QuickFix
_FIX_ALL = "source.fixAll.kustomize-ls"
_REWRITE = types.CodeActionKind.RefactorRewrite
_APPLY = "applyCodeAction"
_MOST_OBJECTS = 300  # Built again for a request that the user did not make.


class _Offer(NamedTuple):
    """Without `edits`, it is proved when it is chosen. Without `found`, it is for the file."""

    title: str
    edits: Sequence[Edit] | None
    found: Diagnostic | None = None
    is_preferred: bool = False
    silences: bool = False


def register(server: Server) -> None:
    actions = _CodeActions(server)
    options = types.CodeActionOptions(code_action_kinds=[*refactorings.KINDS, _FIX_ALL])
    server.query(types.TEXT_DOCUMENT_CODE_ACTION, actions.answer, options)
    server.on_command(_APPLY, actions.apply)


class _CodeActions:
    """Editors ask at each move of the cursor, so what was proved is kept until the next change."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._revision = -1
        self._proved: dict[tuple[str, str], list[_Offer]] = {}

    def answer(
        self, session: Session, params: types.CodeActionParams
    ) -> list[types.CodeAction | types.Command]:
        actions = list(self._actions(session, params))
        if _includes(params.context.only or [_REWRITE], _REWRITE.value):
            for offer in self._server.refactor_offers:
                actions += offer(params.text_document.uri, params.range.start)
        kinds = [k for k in refactorings.KINDS if _includes(params.context.only or [k], k)]
        actions += refactorings.offers(session, params, kinds)
        if _takes_literals(session):
            return list(actions)
        return [action.command for action in actions if action.command]

    def _actions(
        self, session: Session, params: types.CodeActionParams
    ) -> Iterator[types.CodeAction]:
        file = session.file(params.text_document.uri)
        if file is None:
            return
        project, path = file
        present = partial(_as_action, session, project, params.text_document.uri)
        wanted = params.context.only or [_QUICK_FIX]
        if _includes(wanted, _FIX_ALL):
            yield from filter(None, map(present, _fix_all(session, project, path)))
        if _QUICK_FIX not in wanted:
            return
        first, last = params.range.start.line, params.range.end.line
        here = [
            found
            for found in _diagnostics(session, project, path)
            if found.location.start.line <= last and first <= found.location.end.line
        ]
        is_costly = (
            params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
            and bool(here)
            and len(here) * cost_of(session.workspace, project, path) > _MOST_OBJECTS
        )
        offers = [
            offer
            for found in here
            for offer in self._offers(session, project, found, is_costly=is_costly)
        ]
        yield from filter(None, (present(offer) for offer in offers if not offer.silences))
        for found in here:
            for other in self._server.action_offers:
                yield from other(session, project, found)
        for at_line in self._server.line_offers:
            yield from at_line(session, project, path, first)
        yield from filter(None, (present(offer) for offer in offers if offer.silences))

    def _offers(
        self, session: Session, project: Project, found: Diagnostic, *, is_costly: bool = False
    ) -> list[_Offer]:
        if self._revision != session.revision:
            self._revision, self._proved = session.revision, {}
        key = found.location.path, _key_of(found)
        if key not in self._proved:
            if is_costly:
                return list(_unproved(session, project, found))
            self._proved[key] = list(_proved(session, project, found))
        return self._proved[key]

    async def apply(self, argument: dict[str, Any]) -> None:
        """Made anew, as the file may have changed since the action was offered."""
        uri, title = required(argument, "uri"), required(argument, "title")
        find = partial(self._edit_for, uri, optional(argument, "finding", ""), title)
        await apply_edit(self._server, await self._server.ask(find), title)

    def _edit_for(self, uri: str, key: str, title: str, session: Session) -> types.WorkspaceEdit:
        offers: list[_Offer] = []
        if (file := session.file(uri)) and not key:
            offers += _fix_all(session, *file)
        elif file:
            for found in _diagnostics(session, *file):
                offers += self._offers(session, file[0], found) if _key_of(found) == key else ()
        for offer in offers:
            if offer.title == title and (edit := workspace_edit(session, offer.edits or ())):
                return edit
        raise RequestFailed(
            f"'{one_line(title)}' does not apply any more, or would change the output."
            " Ask for the code actions again"
        )


def _includes(wanted: Sequence[types.CodeActionKind | str], kind: str) -> bool:
    return any(f"{kind}.".startswith(f"{getattr(one, 'value', one)}.") for one in wanted)


def _key_of(found: Diagnostic) -> str:
    return "{}:{}:{}".format(found.code, *found.location.start)


def _diagnostics(session: Session, project: Project, path: str) -> list[Diagnostic]:
    found = diagnostics_in(session, project, path, roots_near(session, session.projects(), path))
    return [*found, *(one for _, one in session.changes.findings_in(path))]


def _proved(session: Session, project: Project, found: Diagnostic) -> Iterator[_Offer]:
    workspace = session.workspace
    if found.fix and (plan := plan_of(workspace, found)).edits:
        harm, doubt, change = assess(workspace, project, found, plan).proof
        if change:
            caveat = f" (changes the output: {change})"
        elif harm:
            caveat = f" (not safe: {harm})"
        else:
            caveat = f" (not proved to keep the output: {doubt})" if doubt else ""
        yield _Offer(found.fix.title + caveat, plan.edits, found, is_preferred=not caveat)
    for silencer in silencers(workspace, project, found):
        if silencer.keeps_output(workspace, project):
            yield _Offer(silencer.title, [silencer.edit], found, silences=True)
            break


def _unproved(session: Session, project: Project, found: Diagnostic) -> Iterator[_Offer]:
    """Where a proof would hold up the keystrokes that follow."""
    if found.fix and (edits := plan_of(session.workspace, found).edits):
        doubt = evident_doubt(session.workspace, project, found) or "it was not tried"
        title = f"{found.fix.title} (not proved to keep the output: {doubt})"
        yield _Offer(title, edits, found)
    if silencer := next(silencers(session.workspace, project, found), None):
        yield _Offer(silencer.title, None, found, silences=True)


def _fix_all(session: Session, project: Project, path: str) -> Iterator[_Offer]:
    fixer = Fixer(session.workspace, project, unsafe=False)
    try:
        fixer.run(
            lambda: diagnostics_in(
                session, project, path, roots_near(session, session.projects(), path)
            )
        )
    finally:
        fixer.restore()
        session.revision += bool(fixer.texts)
    edits = [
        edit._replace(creates_file=fixer.originals[changed] is None)
        for changed, text in fixer.texts.items()
        for edit in edits_between(plain_source(session.workspace, changed), text)
    ]
    if edits:
        yield _Offer("Apply all safe kustomize fixes", edits)


def _as_action(
    session: Session, project: Project, uri: str, offer: _Offer
) -> types.CodeAction | None:
    """With an edit, or else a command that sends one. None if the client takes neither."""
    title, found = one_line(offer.title), offer.found
    action = types.CodeAction(
        title=title,
        kind=_QUICK_FIX if found else _FIX_ALL,
        diagnostics=[to_lsp(session, project, found)] if found else None,
        is_preferred=offer.is_preferred,
    )
    if offer.edits is not None:
        edit = workspace_edit(session, offer.edits)
        if edit is None or _takes_literals(session):
            action.edit = edit
            return action if edit else None
    argument = {"uri": uri, "title": offer.title, "finding": _key_of(found) if found else ""}
    action.command = types.Command(
        title=title, command=f"kustomize-ls.{_APPLY}", arguments=[argument]
    )
    return action if session.client_can("workspace.apply_edit") else None


def _takes_literals(session: Session) -> bool:
    return session.client_can("text_document.code_action.code_action_literal_support")
