"""Finds the Flux variables and ResourceSet inputs that fill a Secret, from text alone.

Their values lie in the output of other entry points than the Secret does, and are secret there too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.kinds import Role
from kustomize_engine.model.secrets.set_inputs import SET_KINDS, secret_keys
from kustomize_engine.model.secrets.spans import secret_spans
from kustomize_engine.model.secrets.values import OutsideSecrets, variables_in
from kustomize_engine.project.gitops.declarations import (
    file_of,
    is_flux,
    searched_files,
    way_up,
    written_declarations,
)
from kustomize_engine.workspace.boundary import marked_root
from kustomize_engine.workspace.files import Kind, Workspace, resolve, summary
from kustomize_engine.workspace.graph import resource_files
from kustomize_engine.workspace.memo import firewall, memoised
from kustomize_engine.workspace.parsing import from_utf16
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.settings import settings_file
from kustomize_engine.yaml.nodes import fields_at, text_at
from kustomize_engine.yaml.parse.documents import parse

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_MAY_BE_SECRET = re.compile(r"(?i)kind\W+secret\b|stringData|^data:|secretGenerator", re.M).search
_SOURCES = re.compile(r"substituteFrom:.*(?:\n(?!---).*)*").findall
_NAMES = re.compile(r"""\bname["']?: *["']?([a-z0-9.-]+)""").findall


@firewall
def secret_variables(workspace: Workspace, project: Project) -> OutsideSecrets:
    declared = list(filter(is_flux, written_declarations(workspace, project)))
    found = _summaries(workspace, project) if declared else []
    names = [name for one in found for name in one.variables]
    for name in names:  # A parent may fill in the value that a child is given.
        values = (text_at(flux.node, "spec", "postBuild", "substitute", name) for flux in declared)
        names += {inner for value in values for inner in variables_in(value)}.difference(names)
    config_maps = frozenset(name for one in found for name in one.config_maps)
    given = (fields_at(flux.node, "spec", "postBuild", "substitute") for flux in declared)
    wanted = frozenset(names)
    filled = (node.span for fields in given for name, node in fields.items() if name in wanted)
    inputs = secret_keys(filled).union(*(one.inputs for one in found))
    return OutsideSecrets(None, wanted, config_maps, inputs)


@memoised
def _summaries(workspace: Workspace, project: Project) -> list[OutsideSecrets]:
    found = (summary(workspace, path, _summarised) for path in _manifest_files(workspace, project))
    return [one for one in found if any(one)]


def _manifest_files(workspace: Workspace, project: Project) -> set[str]:
    """A kustomization may list what the walk passes over: JSON, or an excluded file."""
    directories = project.tree(workspace).kustomizations
    listed = (path for directory in directories for path in resource_files(workspace, directory))
    return {*searched_files(workspace, project), *listed}


def _summarised(text: str) -> OutsideSecrets:
    """A file need not be valid to count, so that a slip in one does not lay open another."""
    text = (from_utf16(text) or text).replace("\0", "")
    sources = frozenset(name for part in _SOURCES(text) for name in _NAMES(part))
    parts = re.split(r"(?m)^---.*\n", text) if "${" in text else ()
    names = (name for part in parts if "${" in part for name in _variables_in_secrets(part))
    documents = parse("", text) if "<<" in text and SET_KINDS[0] in text else ()
    inputs = secret_keys(span for document in documents for span in secret_spans(document))
    return OutsideSecrets(None, frozenset(names), sources, inputs)


@lru_cache(maxsize=512)
def _variables_in_secrets(text: str) -> list[str]:
    names: list[str] = []
    for document in parse("", text) if _MAY_BE_SECRET(text) else ():
        role = Role.ANY if "metadata" in fields_at(document.root) else Role.OPEN_PATCH
        values = (span.text for span in secret_spans(document, role))
        names += (name for value in values if value[0] != "#" for name in variables_in(value))
    return names


def secret_variables_around(workspace: Workspace, objects: Iterable[Resource]) -> OutsideSecrets:
    """For a plain directory with Kustomizations or ResourceSets, whose project is not known."""
    from kustomize_engine.project.project import Project

    for flux in (each for each in objects if is_flux(each) or each.id.kind in SET_KINDS):
        path = text_at(flux.node, "spec", "path")
        above = list(way_up(file_of(flux)))[1:]
        fitting = (d for d in above if resolve(workspace, join(d, path)).kind is Kind.DIRECTORY)
        if root := marked_root(workspace, above[0]) or next(fitting, None):
            project = Project(root, settings_file(workspace, root).settings)
            return secret_variables(workspace, project)
    return OutsideSecrets()
