"""Collects the new text of each path that a move affects, and what cannot be updated."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Mapping

from kustomize_engine.edits.plan import moved_root
from kustomize_engine.edits.text import Edit, replace, replace_scalar
from kustomize_engine.ide.paths import PathEntry
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.layout import Layout
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Location

_FITS_ANY_QUOTES = re.compile(r"""[^"'\\\x00-\x1f]*""").fullmatch


class Respelling:
    """`root` is the repository's. `left` says for each place why it stays as it is."""

    def __init__(self, workspace: Workspace, root: str, moves: Mapping[str, str]) -> None:
        self.workspace = workspace
        self.root = root
        self.layout = Layout(tuple(moves.items()))
        self.additions: list[Edit] = []
        self.left: dict[Location, str] = {}
        self._texts: dict[Location, tuple[Scalar, str]] = {}

    @property
    def edits(self) -> list[Edit]:
        changed = (self._texts[place] for place in self._texts if place not in self.left)
        edits = [_edit(node, text) for node, text in changed if text != node.text]
        return edits + self.additions

    def has_seen(self, node: Scalar) -> bool:
        place = node.span.locate()
        return place in self._texts or place in self.left

    def is_changed(self, node: Scalar) -> bool:
        return self._texts.get(node.span.locate(), (node, node.text))[1] != node.text

    def set(self, node: Scalar, text: str) -> None:
        """Also for a text that must stay, so that no other user of the node changes it."""
        place = node.span.locate()
        if self._texts.setdefault(place, (node, text))[1] != text:
            self.leave(node, "it is shared by users that would need different paths")
        elif text != node.text and not is_within(place.path, self.root):
            self.leave(node, "it is not in this repository")

    def leave(self, node: Scalar, reason: str) -> None:
        self.left.setdefault(node.span.locate(), reason)

    def moved(self, path: str) -> str:
        """Where it goes, also if the path leads there through a link."""
        parent, name = os.path.split(path)
        for spelling in (path, os.path.join(resolve(self.workspace, parent).path, name)):
            if (target := moved_root(self.layout, spelling)) != spelling:
                return target
        return path

    def follow(self, entry: PathEntry) -> None:
        """For a path that starts at a kustomization, which may itself move."""
        directory = moved_root(self.layout, entry.directory)
        text = path_like(entry.text, directory, self.moved(entry.path))
        self.set(entry.node, entry.node.text if text == entry.text else _key_of(entry, text) + text)


def path_like(text: str, directory: str, target: str) -> str:
    """A path from `directory` to `target`, in the style of `text`."""
    if join(directory, text) == target:
        return text
    if os.path.isabs(text):
        return target
    new = relative_path(target, directory)
    dot = "./" if text.startswith("./") and new.partition("/")[0] not in (".", "..") else ""
    return dot + new + "/" * text.endswith("/")


def _edit(node: Scalar, text: str) -> Edit:
    """Quotes stay untouched, as JSON needs them and an inline patch may have escaped them."""
    inner = span_within(node, 0, len(node.text))
    if inner.text == node.text and inner != node.span and _FITS_ANY_QUOTES(text):
        return replace(inner, text)
    return replace_scalar(node, text)


def _key_of(entry: PathEntry, text: str) -> str:
    """A generator's file gives its name to a key, which pods go on asking for."""
    name = posixpath.basename(entry.text)
    if entry.role == "keyed-path" and not entry.start and posixpath.basename(text) != name:
        return f"{name}="
    return entry.node.text[: entry.start]
