"""Which files may be copied, and which can be deleted afterwards."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from kustomize_engine.edits.overriding.values import RefusedError
from kustomize_engine.edits.users import repository_of, users_of
from kustomize_engine.ide.refactorings.refactoring import Selection
from kustomize_engine.kubernetes.conventions import GENERATED_FILE, SOPS_CIPHERTEXT
from kustomize_engine.project.evidence.scripts import may_name, scripts_of, words
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.work_tree import is_filtered
from kustomize_engine.workspace.files import Kind, Workspace, content, irregular_names, resolve
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.paths import is_within, join

_NOT_TEXT = re.compile(r"[\0\udc80-\udcff]").search
_NAME = re.compile(r"\w[\w.-]{0,99}").fullmatch


def checked_name(name: str) -> str:
    if not _NAME(name):
        raise RefusedError("a name may have only letters, digits, dots, dashes and underscores")
    return name


def movable_text(selection: Selection, path: str) -> str:
    """A file's text, if that may go elsewhere."""
    workspace, label = selection.workspace, selection.label(path)
    found, text = resolve(workspace, path), content(workspace, path)
    if found.kind is not Kind.FILE or not isinstance(text, str):
        raise RefusedError(f"{label} cannot be read")
    if found.path != path:
        raise RefusedError(f"{label} is reached through a link")
    if _NOT_TEXT(text):
        raise RefusedError(f"{label} is not UTF-8 text")
    if SOPS_CIPHERTEXT in text:
        raise RefusedError(f"{label} is encrypted, and the rules for that go by its path")
    if GENERATED_FILE.match(text):
        raise RefusedError(f"a tool writes {label}, and would undo this")
    if is_ignored_by_git(workspace, path):
        raise RefusedError(f"git ignores {label}, so its text must stay there")
    check_unfiltered(selection, path)
    return text


def check_unfiltered(selection: Selection, path: str) -> None:
    """Such a file is plain text in the work tree, and would be committed so from another path."""
    if is_filtered(selection.workspace, path):
        label = selection.label(path)
        raise RefusedError(f"a git filter may encrypt {label}, so its text must stay there")


def why_kept(selection: Selection, path: str) -> str:
    """Ask in the trial of the edits that leave a file behind. Empty if it can be deleted."""
    workspace, project = selection.workspace, selection.project
    repository = repository_of(workspace, project)
    scripts = scripts_of(workspace, repository)
    users = [u for u in users_of(workspace, project, [path]) if not u.is_part]
    read = {file for user in users for file in user.build.files}
    programs = (p for p in (*scripts.programs, *scripts.yaml) if p != path and p not in read)
    for script in _naming(workspace, programs, path):
        raise RefusedError(
            f"{selection.label(script)} names {selection.label(path)}, and may read or write it"
        )
    for user in users:
        return f"{project.label(user.root)} uses it"
    others = chain(
        _naming(workspace, scripts.guides, path),
        _kustomizations_naming(workspace, repository, path),
        _links_to(workspace, repository, path),
    )
    for other in others:
        return f"{selection.label(other)} names it"
    if not is_within(path, project.root):
        return "it is not in this project"
    return "" if selection.can_delete else "this editor cannot delete files. Nothing uses it now"


def _naming(workspace: Workspace, files: Iterable[str], path: str) -> Iterator[str]:
    for file in files:
        if any(may_name(word, path) for word in _words_for(workspace, file, path)):
            yield file


def _words_for(workspace: Workspace, file: str, path: str) -> Iterator[str]:
    name, text = os.path.basename(path), plain_source(workspace, file).text
    for line in text.splitlines() if name in text else ():
        for word in words(re.sub(r"[\[\]`,:=]", " ", line)) if name in line else ():
            if os.path.basename(word) == name:
                yield word


def _kustomizations_naming(workspace: Workspace, repository: Project, path: str) -> Iterator[str]:
    """Also in a comment, or in one that does not parse."""
    for directory in repository.tree(workspace).kustomizations:
        found = kustomization_in(workspace, directory)
        named = _words_for(workspace, found.path, path) if found else ()
        if found and any(join(directory, word) == path for word in named):
            yield found.path


def _links_to(workspace: Workspace, repository: Project, path: str) -> Iterator[str]:
    tree = repository.tree(workspace)
    for directory in {*tree.kustomizations, *map(os.path.dirname, tree.yaml_files)}:
        links = (os.path.join(directory, name) for name in irregular_names(workspace, directory))
        yield from (link for link in links if resolve(workspace, link).path == path)
