"""Completion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lsprotocol import types

from kustomize_engine.ide.completion.complete import Completion, completions
from kustomize_ls.lsp.markup import markup
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

Wishes = types.CompletionClientCapabilities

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
_SUGGEST = types.Command(title="Suggest", command="editor.action.triggerSuggest")


def register(server: Server) -> None:
    options = types.CompletionOptions(trigger_characters=_TRIGGERS)
    server.query(types.TEXT_DOCUMENT_COMPLETION, _complete, options, is_local=lambda *_: True)


def _complete(session: Session, params: types.CompletionParams) -> types.CompletionList | None:
    place = session.place(params.text_document.uri, params.position)
    if place is None:
        return None
    found = completions(session.workspace, *place)
    if session.is_near_only:
        found = _without_values(found)
    document = session.capabilities.text_document
    wishes = (document.completion if document else None) or Wishes()
    items = [_item(session, wishes, completion, rank) for rank, completion in enumerate(found)]
    return types.CompletionList(is_incomplete=session.is_near_only, items=items)


def _without_values(found: list[Completion]) -> list[Completion]:
    """Only the whole project can tell which are secret, such as those that Flux fills in."""
    names = (one for one in found if one.suggestion.sort in ("key", "file", "folder", "kind"))
    return [one._replace(suggestion=one.suggestion._replace(detail="")) for one in names]


def _kind(wishes: Wishes, kind: types.CompletionItemKind) -> types.CompletionItemKind:
    """A client that lists no kinds knows those of the first LSP, which had no folder."""
    listed = wishes.completion_item_kind.value_set if wishes.completion_item_kind else None
    is_known = kind in listed if listed else kind <= types.CompletionItemKind.Reference
    is_folder = kind is types.CompletionItemKind.Folder
    return types.CompletionItemKind.File if is_folder and not is_known else kind


def _item(
    session: Session, wishes: Wishes, completion: Completion, rank: int
) -> types.CompletionItem:
    suggestion = completion.suggestion
    can = wishes.completion_item or types.ClientCompletionItemOptions()
    snippet = completion.snippet if can.snippet_support else ""
    documentation: str | types.MarkupContent = suggestion.documentation
    if suggestion.is_markdown:
        content = markup(suggestion.documentation, can.documentation_format or ())
        documentation = content if content.kind is types.MarkupKind.Markdown else content.value
    tags = can.tag_support.value_set if can.tag_support else ()
    is_tagged = suggestion.is_deprecated and types.CompletionItemTag.Deprecated in tags
    is_flagged = suggestion.is_deprecated and can.deprecated_support and not is_tagged
    # Without its snippet, a key that opens a block leaves the cursor on its own line.
    goes_on = completion.goes_on and snippet == completion.snippet
    return types.CompletionItem(
        label=suggestion.text,
        kind=_kind(wishes, _KINDS[suggestion.sort]),
        detail=suggestion.detail or None,
        documentation=documentation or None,
        tags=[types.CompletionItemTag.Deprecated] if is_tagged else None,
        deprecated=is_flagged or None,
        sort_text=f"{rank:05}",
        filter_text=completion.match if completion.match != suggestion.text else None,
        insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
        text_edit=types.TextEdit(
            range=session.range_of(completion.location), new_text=snippet or completion.text
        ),
        command=_SUGGEST if goes_on and session.client_can("experimental.triggerSuggest") else None,
    )
