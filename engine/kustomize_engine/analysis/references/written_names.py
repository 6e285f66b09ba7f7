"""Which files of a project spell a name, told from their text without parsing it."""

from __future__ import annotations

import re
from typing import NamedTuple

from kustomize_engine.analysis.references.inventory import SECRET_MAKERS
from kustomize_engine.analysis.references.slips import slip_index
from kustomize_engine.project.gitops.declarations import searched_files
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_schemas.kustomization import GENERATED_KINDS

_DOCUMENT_START = re.compile(r"\n---")
_KIND = re.compile(r"""^\ufeff?["']?kind["']?: *["']?(\w+)""", re.M)
# Names, the labels by which pods are usually selected, and what an alias may make either.
_NAME = re.compile(
    r"""(?:(?:ame|app|instance|component)["']?:|&[\w-]++) +["']?([a-z0-9][\w.:-]*)"""
)


class _Files:
    """A cheap key for a long list, which lets the firewalls below avoid reading the file tree."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


class _Index(NamedTuple):
    by_name: dict[str, list[tuple[str, str]]]
    by_kind: dict[str, frozenset[str]]


class WrittenNames:
    """An edit to a name concerns only those who asked about that name."""

    def __init__(self, workspace: Workspace, project: Project) -> None:
        self._workspace, self._files = workspace, _files_of(workspace, project)

    def spelling(self, name: str) -> list[tuple[str, str]]:
        """Each file that spells a name, with the kind of the document that does."""
        return _spelling(self._workspace, self._files, name)

    def defining(self, kind: str, name: str) -> list[str]:
        """The files that may define such an object."""
        return _defining(self._workspace, self._files, kind, name)

    def near(self, kind: str, name: str) -> list[str]:
        """The names one slip from this that such an object may have."""
        return _near(self._workspace, self._files, kind, name)


@memoised
def _files_of(workspace: Workspace, project: Project) -> _Files:
    return _Files(searched_files(workspace, project))


@memoised
def _index(workspace: Workspace, files: _Files) -> _Index:
    by_name: dict[str, list[tuple[str, str]]] = {}
    by_kind: dict[str, set[str]] = {}
    for path in files.paths:
        for kind, name in summary(workspace, path, _spelled):
            by_name.setdefault(name, []).append((path, kind))
            by_kind.setdefault(kind, set()).add(name)
    return _Index(by_name, {kind: frozenset(names) for kind, names in by_kind.items()})


@firewall
def _spelling(workspace: Workspace, files: _Files, name: str) -> list[tuple[str, str]]:
    return _index(workspace, files).by_name.get(name, [])


@firewall
def _defining(workspace: Workspace, files: _Files, kind: str, name: str) -> list[str]:
    kinds, places = _with_makers(kind), _index(workspace, files).by_name.get(name, ())
    return list(dict.fromkeys(path for path, stated in places if stated in kinds))


@firewall
def _near(workspace: Workspace, files: _Files, kind: str, name: str) -> list[str]:
    by_kind = _index(workspace, files).by_kind
    indexes = (slip_index(by_kind[each]) for each in _with_makers(kind) if each in by_kind)
    return sorted({meant for index in indexes for meant in index.near(name)})


def _with_makers(kind: str) -> tuple[str, ...]:
    return (kind, *SECRET_MAKERS) if kind == "Secret" else (kind,)


def _spelled(text: str) -> list[tuple[str, str]]:
    found: set[tuple[str, str]] = set()
    for document in _DOCUMENT_START.split(text):
        stated = _KIND.search(document)
        if stated and stated[1] == "CustomResourceDefinition":
            continue
        kinds = [kind for key, kind in GENERATED_KINDS.items() if key in document]
        names = _NAME.findall(document)
        found.update((k, n) for k in kinds or [stated[1] if stated else ""] for n in names)
    return sorted(found)
