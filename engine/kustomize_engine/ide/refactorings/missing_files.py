"""Creates the file or the directory that an entry names, with the least text that builds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.effects import STILL_BUILDS
from kustomize_engine.edits.overriding.free_paths import is_free
from kustomize_engine.edits.overriding.values import Data, RefusedError
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import prove
from kustomize_engine.edits.text import Edit
from kustomize_engine.ide.paths import PathEntry, entries_of
from kustomize_engine.ide.refactorings.kustomization_text import KustomizationText, covers
from kustomize_engine.ide.refactorings.patch_files import PATCH_KEYS
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
)
from kustomize_engine.model.resource import ResId
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.workspace.files import Kind
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.nodes import find, text_at
from kustomize_schemas.kustomization import KUSTOMIZATION

_IS_PATH = re.compile(r"[\w./@+-]+(?: [\w./@+]+)*").fullmatch  # No wildcard, variable or URL.
_INCLUDING = {"resources": "Kustomization", "bases": "Kustomization", "components": "Component"}


def offers(selection: Selection, text: KustomizationText) -> Iterator[Refactoring]:
    """A generator's entry may be a secret value under the wrong key, so no title quotes one."""
    workspace, selected = selection.workspace, text.selected(selection.location)
    for named in entries_of(text.root, KUSTOMIZATION, text.directory) if selected else ():
        _, start, end = named.span.locate()
        if not (start.line <= selection.location.start.line <= end.line and selection.can_create):
            continue
        if not any(covers(entry, start) for entry in selected) or not _IS_PATH(named.text):
            continue
        is_missing = named.target(workspace).kind is Kind.MISSING and is_free(workspace, named.path)
        if is_missing and not named.is_remote and is_within(named.path, selection.project.root):
            name = "this file" if named.keys[0] == "secretGenerator" else named.text
            make = partial(_create, selection, text, named)
            yield Refactoring(f"Create {name}", ActionKind.QUICK_FIX, make)


def _create(
    selection: Selection, text: KustomizationText, named: PathEntry, _: str
) -> SourceChange:
    """What uses the entry fails as it is, so only harm to other builds stands against this."""
    edit = _new_file(selection, text, named)
    if harm := prove(selection.workspace, selection.project, Plan([edit]), STILL_BUILDS).harm:
        raise RefusedError(harm)
    return SourceChange([edit], opens=edit.location.path)


def _new_file(selection: Selection, text: KustomizationText, named: PathEntry) -> Edit:
    key = str(named.keys[0])
    is_file = named.text.endswith((".yaml", ".yml", ".json"))
    if key in _INCLUDING and (key != "resources" or not is_file):
        return text.new_kustomization(named.path, _INCLUDING[key], "resources: []\n")
    if key in PATCH_KEYS:
        return text.new_file(named.path, text.style.block(_patch(selection, text, named)) + "\n")
    return text.new_file(named.path, "[]\n" if key == "replacements" else "")


def _patch(selection: Selection, text: KustomizationText, named: PathEntry) -> Data:
    """One that changes nothing, for its target or the object that its name suggests."""
    target = find(text.root, *named.keys[:-1], "target")
    hint = " ".join([text_at(target, "kind"), text_at(target, "name")]) if target else named.text
    words = set(re.findall(r"[a-z0-9]+", hint.lower()))

    def likeness(found: ResId) -> tuple[float, bool]:
        own = re.findall(r"[a-z0-9]+", f"{found.kind} {found.name}".lower())
        return sum(1 if word in words else -0.1 for word in own), found.kind == "Deployment"

    builds = builds_using(selection.workspace, selection.project, text.path)
    layers = (layer for _, b in builds for layer in b.layers if layer.directory == text.directory)
    objects = [resource.first.id for layer in layers for resource in layer.resources]
    if not objects:
        raise RefusedError("this kustomization has no object to patch")
    best = max(objects, key=likeness)
    if named.keys[0] == "patchesJson6902":
        return [{"op": "test", "path": "/kind", "value": text_at(target, "kind") or best.kind}]
    metadata = {"name": best.name} | ({"namespace": best.namespace} if best.namespace else {})
    return {"apiVersion": best.api_version, "kind": best.kind, "metadata": metadata}
