"""The `# yaml-language-server: $schema=` comments, by which a document names its schema."""

from __future__ import annotations

import os
import re

from kustomize_engine.analysis.suggestions import slip_of
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import Node, fields_at
from kustomize_engine.yaml.spans import Source
from kustomize_schemas.resource_schema import Schema

_MARK = "yaml-language-server"
# Not indented, as there it could be part of a block of text, such as a ConfigMap's file.
_COMMENT = re.compile(rf"^(?:--- +)?#\s*{_MARK}\s*:.*?\$schema=(\S+)", re.M)
_HEADER = ("apiVersion", "kind", "metadata", "status", "sops")


def is_url(address: str) -> bool:
    return address.startswith(("https://", "http://"))


def schema_comment(workspace: Workspace, source: Source) -> str:
    """The URL or absolute path that a document names, or "" for none."""
    return _comments_in(workspace, source.path).get(source, "")


@memoised
def _comments_in(workspace: Workspace, path: str) -> dict[Source, str]:
    """A comment above a `---`, with nothing else, is for the document below it."""
    found: dict[Source, str] = {}
    address = ""
    # A remote base's author does not choose what is downloaded here.
    for document in () if is_cached(path) else documents(workspace, path):
        text = document.source.text
        if _MARK in text and (comment := _COMMENT.search(text)):
            address = comment[1] if is_url(comment[1]) else join(os.path.dirname(path), comment[1])
        if address and (document.root or document.error):
            found[document.source], address = address, ""
    return found


def resembles(root: Node, schema: Schema) -> bool:
    """Whether a schema knows most of an object's fields, as that of another kind would not."""
    spec = schema.field("spec") if "spec" in fields_at(root) else None
    known = (spec or schema).field_names
    names = [name for name in fields_at(root, *["spec"] * bool(spec)) if name not in _HEADER]
    fitting = sum(name in known or slip_of(name, known) is not None for name in names)
    return not names or 2 * fitting >= len(names)
