"""Completion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from kustomize_engine.queries.completion.complete import Completion, completions
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_KINDS = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "object": types.CompletionItemKind.Reference,
    "kind": types.CompletionItemKind.Class,
    "variable": types.CompletionItemKind.Variable,
}
_TRIGGERS = ["/", ".", "=", "(", "[", "{"]


def register(server: Server) -> None:
    options = types.CompletionOptions(trigger_characters=_TRIGGERS)
    server.query(types.TEXT_DOCUMENT_COMPLETION, _complete, options)


def _complete(session: Session, params: types.CompletionParams) -> types.CompletionList | None:
    place = session.place(params.text_document.uri, params.position)
    if place is None:
        return None
    found = completions(session.workspace, *place)
    items = [_item(session, completion, rank) for rank, completion in enumerate(found)]
    return types.CompletionList(is_incomplete=False, items=items)


def _item(session: Session, completion: Completion, rank: int) -> types.CompletionItem:
    suggestion = completion.suggestion
    can = "text_document.completion.completion_item"
    snippet = completion.snippet if session.client_can(f"{can}.snippet_support") else ""
    is_markdown = suggestion.is_markdown and session.client_can(f"{can}.documentation_format")
    markdown = types.MarkupContent(kind=types.MarkupKind.Markdown, value=suggestion.documentation)
    is_struck = suggestion.is_deprecated and session.client_can(f"{can}.tag_support")
    return types.CompletionItem(
        label=suggestion.text,
        kind=_KINDS[suggestion.sort],
        detail=suggestion.detail or None,
        documentation=markdown if is_markdown else suggestion.documentation or None,
        tags=[types.CompletionItemTag.Deprecated] if is_struck else None,
        sort_text=f"{rank:05}",
        filter_text=completion.match if completion.match != suggestion.text else None,
        insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
        text_edit=types.TextEdit(
            range=session.range_of(completion.location), new_text=snippet or completion.text
        ),
    )
