"""Definitions, references, document links and symbols."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lsprotocol import types

from kustomize_engine.ide import navigation, symbols
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_ls.lsp.session import Session

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

Definitions = list[types.Location] | list[types.LocationLink] | None

_SYMBOL_KINDS = {
    "object": types.SymbolKind.Class,
    "map": types.SymbolKind.Module,
    "list": types.SymbolKind.Array,
    "value": types.SymbolKind.Field,
    "file": types.SymbolKind.File,
    "variable": types.SymbolKind.Variable,
}


def register(server: Server) -> None:
    """`previews` registers definitions, as it answers those in its own files."""
    server.query(types.TEXT_DOCUMENT_REFERENCES, _references)
    options = types.DocumentLinkOptions()
    server.query(types.TEXT_DOCUMENT_DOCUMENT_LINK, _links, options, is_local=stands_alone)
    server.query(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _document_symbols, is_local=stands_alone)
    server.query(types.WORKSPACE_SYMBOL, _workspace_symbols)


def stands_alone(session: Session, path: str) -> bool:
    """A kustomization means the same whoever includes it. A Component or another file may not."""
    own = kustomization_in(session.workspace, os.path.dirname(path))
    return own is not None and own.path == path and not own.is_component


def definition_in_source(session: Session, params: types.DefinitionParams) -> Definitions:
    place = session.place(params.text_document.uri, params.position)
    found = navigation.definition(session.workspace, *place, session.pinned) if place else None
    if found is None:
        return None
    targets = [session.location_of(target) for target in found.targets]
    if not session.client_can("text_document.definition.link_support"):
        return targets
    return [
        types.LocationLink(
            origin_selection_range=session.range_of(found.origin),
            target_uri=target.uri,
            target_range=target.range,
            target_selection_range=target.range,
        )
        for target in targets
    ]


def _references(session: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    place = session.place(params.text_document.uri, params.position)
    if place is None:
        return None
    declaration = params.context.include_declaration
    found = navigation.references(session.workspace, *place, declaration=declaration)
    return [session.location_of(location) for location in found]


def _links(session: Session, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    file = session.file(params.text_document.uri)
    return [
        types.DocumentLink(
            range=session.range_of(link.location),
            target=link.target if link.is_remote else session.uris.uri_of(link.target),
        )
        for link in (navigation.document_links(session.workspace, *file) if file else ())
    ]


def _document_symbols(
    session: Session, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    file = session.file(params.text_document.uri)
    found = symbols.document_symbols(session.workspace, *file) if file else []
    if session.client_can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_nested(session, symbol) for symbol in found]
    return [_flat(session, symbol) for symbol in found]


def _workspace_symbols(
    session: Session, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    return [
        _flat(session, symbol)
        for project in session.projects()
        for symbol in symbols.workspace_symbols(session.workspace, project, params.query)
    ]


def _nested(session: Session, symbol: symbols.Symbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=symbol.name,
        kind=_SYMBOL_KINDS[symbol.shape],
        detail=symbol.detail or None,
        range=session.range_of(symbol.whole),
        selection_range=session.range_of(symbol.location),
        children=[_nested(session, child) for child in symbol.children] or None,
    )


def _flat(session: Session, symbol: symbols.Symbol) -> types.SymbolInformation:
    return types.SymbolInformation(
        name=symbol.name,
        kind=_SYMBOL_KINDS[symbol.shape],
        location=session.location_of(symbol.location),
        container_name=symbol.detail or None,
    )
