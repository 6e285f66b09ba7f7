"""The objects that a build would have, but for entries that are commented out."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import NamedTuple

from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.evidence.use import commented_entries
from kustomize_engine.project.gitops.addresses import written_path
from kustomize_engine.project.gitops.declarations import is_flux
from kustomize_engine.rules.common.elsewhere import shown_path
from kustomize_engine.rules.common.scope import Scope
from kustomize_engine.rules.common.target_choice import Choice
from kustomize_engine.rules.framework.rule import RuleContext
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.graph import reachable, resource_files
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import join
from kustomize_engine.yaml.nodes import text_at
from kustomize_schemas.kustomization import KUSTOMIZATION

_FIELD = re.compile(rf"(?m)^(?:#+ ?)?({'|'.join(KUSTOMIZATION.fields)}):")
_OF_OBJECTS = ("resources", "bases", "components")


class _Parked(NamedTuple):
    """`holders` has each object's entry, and `blank` the entries without objects, by name."""

    objects: Scope
    holders: dict[Resource, str]
    blank: dict[str, str]


def why_commented_out(context: RuleContext, choice: Choice) -> str | None:
    """An entry holds what the target selects, in any namespace, as a step may set that.

    Of one that is gone, or shows no objects, only its name tells.
    """
    is_component = choice.layer.kustomization.is_component
    layer = context.build.top if is_component else choice.layer
    entries = layer.derived(_Parked, lambda top: tuple(from_each(top.tracked_layers(), _entries)))
    parked = _parked(context.workspace, context.project.root, entries)
    held = next(choice.fitting(parked.objects, "namespace"), None)
    entry = parked.holders[held] if held else parked.blank.get(text_at(choice.entry, "name"))
    return entry and f"it may be for {shown_path(context, entry)}, which is commented out"


@memoised
def _parked(workspace: Workspace, root: str, entries: tuple[str, ...]) -> _Parked:
    holders: dict[Resource, str] = {}
    blank: dict[str, str] = {}
    for entry in entries:
        held = _held_by(workspace, root, entry)
        holders.update((one, entry) for one in held if one not in holders)
        if not held:
            blank.setdefault(PurePath(entry).stem, entry)
    return _Parked(Scope.of(holders), holders, blank)


def _entries(layer: Layer) -> list[str]:
    """A list in the opening comment is prose, and a patch is no object."""
    _, *parts = _FIELD.split(layer.kustomization.spec.source.text)
    lists = (text for key, text in zip(parts[::2], parts[1::2], strict=True) if key in _OF_OBJECTS)
    return [join(layer.directory, entry) for text in lists for entry in commented_entries(text)]


@memoised
def _held_by(workspace: Workspace, root: str, entry: str) -> list[Resource]:
    """Its own objects, and those that its Flux Kustomizations would deploy."""
    own = _written_in(workspace, entry)
    paths = [join(root, written_path(one)) for one in own if is_flux(one)]
    return own + [one for path in paths for one in _written_in(workspace, path)]


def _written_in(workspace: Workspace, entry: str) -> list[Resource]:
    """To build it could start helm or a plugin."""
    kind, path = resolve(workspace, entry)
    files = [path] if kind is Kind.FILE else []
    for directory in reachable(workspace, path) if kind is Kind.DIRECTORY else ():
        files += resource_files(workspace, directory)
    return [resource for file in files for resource in manifests_in(workspace, file).resources]
