"""What a `.sops.yaml` asks of a file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from kustomize_engine.evaluate.patterns import searcher
from kustomize_engine.kubernetes.conventions import ENCRYPTED_FILE_NAME, SOPS_PLAIN_SUFFIX
from kustomize_engine.workspace.decode import records_at, scalar_at
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.memo import firewall
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_engine.workspace.problems import BuildError
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.nodes import Mapping, Node, text_at
from kustomize_engine.yaml.spans import Span

CONFIG_FILE = ".sops.yaml"


class CreationRule(NamedTuple):
    """`is_by_name` says that the rule singles the file out from its folder, or its name does."""

    node: Mapping
    is_by_name: bool

    @property
    def names_paths(self) -> bool:
        """One that does not says only how to encrypt, and leaves open what."""
        return scalar_at(self.node, "path_regex") is not None

    @property
    def span(self) -> Span:
        return self.node.key_span(next(iter(self.node.fields)))


@firewall
def configured_folder(workspace: Workspace, root: str, directory: str) -> str | None:
    """The nearest with a config, up to the top of the repository."""
    if CONFIG_FILE in listing(workspace, directory):
        return directory
    top, parent = git_top(workspace, root) or root, os.path.dirname(directory)
    is_below = directory != top and is_within(directory, top)
    return configured_folder(workspace, root, parent) if is_below else None


def creation_rule(workspace: Workspace, root: str, path: str) -> CreationRule | None:
    """The first that fits in the nearest config, which is what sops takes when run there."""
    folder = configured_folder(workspace, root, os.path.dirname(path))
    if folder is None:
        return None
    document = first_document(documents(workspace, os.path.join(folder, CONFIG_FILE)))
    relative = relative_path(path, folder)
    sibling = relative.removesuffix(os.path.basename(path)) + "x" + os.path.splitext(path)[1]
    for rule in records_at(document.root if document else None, "creation_rules"):
        if rule.fields and (
            not scalar_at(rule, "path_regex") or _finds(rule, "path_regex", [relative])
        ):
            is_general = not scalar_at(rule, "path_regex") or _finds(rule, "path_regex", [sibling])
            is_marked = ENCRYPTED_FILE_NAME.search(os.path.basename(path)) is not None
            return CreationRule(rule, is_marked or not is_general)
    return None


def encrypts(options: Node, keys: tuple[str, ...]) -> bool:
    """Whether a rule, or the `sops` field of a file, covers the value under some nested keys."""
    if scalar_at(options, "encrypted_regex"):
        return _finds(options, "encrypted_regex", keys)
    if scalar_at(options, "unencrypted_regex"):
        return not _finds(options, "unencrypted_regex", keys)
    if suffix := text_at(options, "encrypted_suffix"):
        return any(key.endswith(suffix) for key in keys)
    if scalar_at(options, "encrypted_comment_regex") or scalar_at(
        options, "unencrypted_comment_regex"
    ):
        return False
    suffix = text_at(options, "unencrypted_suffix") or SOPS_PLAIN_SUFFIX
    return not any(key.endswith(suffix) for key in keys)


def _finds(options: Node, key: str, texts: Iterable[str]) -> bool:
    """A pattern that sops refuses finds nothing."""
    with suppress(BuildError):
        return any(map(searcher(text_at(options, key), options.span), texts))
    return False
