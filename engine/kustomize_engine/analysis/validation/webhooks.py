"""Finds the mutating webhooks that can complete an object before its schema is checked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kustomize_engine.analysis.validation.definitions import DOTTED_NAME, yaml_files_in
from kustomize_engine.kubernetes.placeholders import is_placeholder
from kustomize_engine.kubernetes.plurals import plural
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.yaml.nodes import Node, items_at, text_at

WEBHOOKS = "MutatingWebhookConfiguration"

_IS_WEBHOOKS = re.compile(rf"""kind["']?: *["']?{WEBHOOKS}""").search
_API_GROUPS = re.compile(r"""apiGroups["']?:([^:]*)""")


def mutates(configurations: Iterable[Node], group: str, kind: str) -> bool:
    """Only one that names the group counts. One for `*` enforces a policy, and knows no kind."""
    resources = {"*", "*/*", kind.lower(), plural(kind)}
    return any(
        group in _texts(rule, "apiGroups")
        and _lists_any(rule, "operations", {"*", "CREATE"})
        and _lists_any(rule, "resources", resources)
        for configuration in configurations
        for webhook in items_at(configuration, "webhooks")
        for rule in items_at(webhook, "rules")
    )


def _texts(rule: Node, name: str) -> list[str]:
    return [*map(text_at, items_at(rule, name))]


def _lists_any(rule: Node, name: str, wanted: set[str]) -> bool:
    listed = _texts(rule, name)
    return not listed or any(text in wanted or is_placeholder(text) for text in listed)


@memoised
def is_mutated_in_project(workspace: Workspace, project: Project, group: str, kind: str) -> bool:
    paths = _files_with_webhooks(workspace, project)
    return any(_file_mutates(workspace, path, group, kind) for path in paths)


@memoised
def _files_with_webhooks(workspace: Workspace, project: Project) -> list[str]:
    paths = yaml_files_in(workspace, project)
    return [path for path in paths if summary(workspace, path, _groups_in)]


@memoised
def _file_mutates(workspace: Workspace, path: str, group: str, kind: str) -> bool:
    """Of a chart's template, only the groups are known."""
    if group not in summary(workspace, path, _groups_in):
        return False
    found = documents(workspace, path)
    roots = (document.root for document in found if document.root)
    return any(document.error for document in found) or mutates(_among(roots), group, kind)


def _among(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from [node] if text_at(node, "kind") == WEBHOOKS else _among(items_at(node, "items"))


def _groups_in(text: str) -> frozenset[str]:
    """By text, as parsing every file of a project would take seconds."""
    if WEBHOOKS not in text:
        return frozenset()
    webhooks = (part for part in text.split("\n---") if _IS_WEBHOOKS(part))
    lists = (listed for part in webhooks for listed in _API_GROUPS.findall(part))
    return frozenset(group for listed in lists for group in re.findall(DOTTED_NAME, listed))
