"""Updates `entryPoints`, `schemas` and `exclude` in the repository's settings files."""

from __future__ import annotations

import os
import re

from kustomize_engine.edits.text import add_item, spell_string
from kustomize_engine.ide.moving.respelling import Respelling, path_like
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.discovery import whole_tree
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.workspace.paths import is_within, join, relative_path, way_down
from kustomize_engine.yaml.nodes import Scalar, Sequence, find

# A gitignore pattern: its negation and anchor, its literal directories, and the rest.
_PATTERN = re.compile(r"(!?)(/?)([^*?\[\\]*[^*?\[\\/])(/.*|)", re.S)
_SPECIAL = re.compile(r"[*?\[\\]|^[!#]")


def follow_settings(respelling: Respelling) -> None:
    workspace = respelling.workspace
    for path in whole_tree(workspace, respelling.root).yaml_files:
        directory, name = os.path.split(path)
        document = first_document(documents(workspace, path)) if name == SETTINGS_FILE else None
        if document is None:
            continue
        top = os.path.dirname(respelling.layout.moved(path))
        named = (scalars_at(document.root, key) for key in ("entryPoints", "schemas"))
        for node in (node for nodes in named for node in nodes):
            target = respelling.moved(join(directory, node.text))
            respelling.set(node, path_like(node.text, top, target))
        patterns = find(document.root, "exclude")
        if isinstance(patterns, Sequence):
            for node in scalars_at(patterns):
                _follow_pattern(respelling, patterns, node, directory, top)


def _follow_pattern(
    respelling: Respelling, patterns: Sequence, node: Scalar, directory: str, top: str
) -> None:
    """`directory` has the settings file now, and `top` after the move."""
    parts = _PATTERN.fullmatch(node.text)
    if parts is None:
        return
    negation, slash, literal, rest = parts.groups()
    is_name = "/" not in node.text.rstrip("/")  # It matches at any depth.
    olds = _named(respelling, directory, literal) if is_name else [join(directory, literal)]
    texts, is_needed = [], False
    for old in olds:
        new = respelling.layout.moved(old)
        relative = relative_path(new, top)
        is_matched = (os.path.basename(new) if is_name else relative) == literal
        if is_matched or not is_within(new, top):
            is_needed = True
            continue
        is_anchored = "/" in (relative + rest).rstrip("/")
        may_float = is_name and not _named(respelling, directory, relative)
        anchor = slash if is_anchored or may_float else "/"
        texts.append(negation + anchor + _SPECIAL.sub(r"\\\g<0>", relative) + rest)
    if texts and not is_needed:
        respelling.set(node, texts.pop(0))
    for text in texts:
        respelling.additions.append(add_item(patterns, spell_string(text, in_flow=patterns.flow)))


def _named(respelling: Respelling, directory: str, name: str) -> list[str]:
    """The YAML files of a name, and the directories of that name that hold any."""
    tree = whole_tree(respelling.workspace, respelling.root)
    paths = (path for path in (*tree.kustomizations, *tree.yaml_files) if name in path)
    below = (step for path in paths for step in way_down(directory, path)[1:])
    return list(dict.fromkeys(step for step in below if os.path.basename(step) == name))
