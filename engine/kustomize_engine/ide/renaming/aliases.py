"""The YAML aliases that repeat a renamed text, and so change with it wherever they stand."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress

from yaml import AliasToken, AnchorToken, ScalarToken

from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.events import SYNTAX_ERRORS, tokens
from kustomize_engine.yaml.spans import Location, Source


def aliases_of(workspace: Workspace, places: Collection[Location]) -> list[Location]:
    paths = {place.path for place in places}
    sources = (d.source for path in paths for d in documents(workspace, path))
    return sorted(a for source in sources if "&" in source.text for a in _aliases(source, places))


def _aliases(source: Source, places: Collection[Location]) -> Iterator[Location]:
    own = [place for place in places if place.path == source.path]
    is_renamed: dict[str, bool] = {}
    anchor = None
    with suppress(*SYNTAX_ERRORS):
        for token in tokens(source.text):
            found = source.locate(token.start_mark.index, token.end_mark.index)
            if anchor:
                is_renamed[anchor] = isinstance(token, ScalarToken) and any(
                    found.start <= place.start and place.end <= found.end for place in own
                )
            elif isinstance(token, AliasToken) and is_renamed.get(token.value):
                yield found
            anchor = token.value if isinstance(token, AnchorToken) else None
