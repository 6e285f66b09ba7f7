"""Keeps a build inside its repository, and a remote base inside its clone."""

from __future__ import annotations

import os

from kustomize_engine.model.options import Context
from kustomize_engine.workspace.boundary import boundary_of
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import is_in_work_tree, is_within
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.spans import Span

_HOW = (
    "To allow that, pass --load-restrictor LoadRestrictionsNone, or set loadRestrictor in your"
    " editor's user settings"
)


def may_read(workspace: Workspace, context: Context, path: str, base: str | None = None) -> bool:
    """`base` is the kustomization's directory, for a path that kustomize reads on its behalf."""
    path = resolve(workspace, path).path
    if context.clone:
        return is_within(path, context.clone.root)
    if context.options.confined_to is None:
        return True
    boundary = boundary_of(workspace, context.options.confined_to)
    if boundary.holds(path):
        return True
    if boundary.is_marked or base is None or is_within(base, boundary.directory):
        return False
    return is_in_work_tree(path, (base,))


def why_closed(
    workspace: Workspace, context: Context, name: str, directory: str, span: Span, *, is_base: bool
) -> Problem | None:
    """Why a directory that `name` leads to, or its kustomization file, must not be read."""
    base = directory if is_base else None
    if not may_read(workspace, context, directory, base):
        return not_read(workspace, context, name, directory, span)
    found = kustomization_in(workspace, directory)
    if found is None or may_read(workspace, context, found.path, base):
        return None
    link = os.path.join(name, found.name)
    if not context.options.root_only:
        return not_read(workspace, context, link, found.path, span)
    message = (
        f"'{link}' is a link to a file outside its directory. kustomize follows such a link only"
        " with --load-restrictor LoadRestrictionsNone"
    )
    return Problem("invalid-kustomization", message, span)


def not_read(workspace: Workspace, context: Context, name: str, path: str, span: Span) -> Problem:
    """Why `may_read` said no. kustomize may well read it, so mostly this is an unknown."""
    root = context.options.confined_to
    if context.clone or root is None:
        message = f"'{name}' leads out of the remote base's repository"
        return Problem("invalid-entry", message, span)
    boundary = boundary_of(workspace, root)
    is_gits = is_within(resolve(workspace, path).path, boundary.directory)
    where = "is one of git's own files" if is_gits else "lies outside the repository"
    if context.options.deployer:
        message = f"'{name}' {where}, so {context.options.deployer} cannot read it"
        return Problem("unreadable-file", message, span)
    message = f"'{name}' {where}, so it is not read. {_HOW}"
    return Unknown("not-evaluated", message, span, omission=Omission.OUTSIDE)


def from_another_repository(name: str, span: Span) -> Unknown:
    message = f"The source's 'include' takes '{name}' from another repository, so it is left out"
    return Unknown("not-evaluated", message, span, omission=Omission.FOREIGN_SOURCE)
