"""Renames the object at a position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kustomize_engine.analysis.references.confidence import Confidence
from kustomize_engine.analysis.references.search import references_of
from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import prove
from kustomize_engine.edits.text import Edit
from kustomize_engine.edits.users import repository_of, users_of
from kustomize_engine.ide.cursor import document_at, holds
from kustomize_engine.ide.renaming.aliases import aliases_of
from kustomize_engine.ide.renaming.effect import only_renames
from kustomize_engine.ide.renaming.names import Stem, name_uses, stems_of
from kustomize_engine.ide.renaming.other_builds import places_elsewhere
from kustomize_engine.ide.renaming.possible_references import doubtful_places
from kustomize_engine.ide.renaming.refusals import (
    RefusedError,
    refuse_fixed_name,
    refuse_invalid_name,
    refuse_undefined,
    refuse_unread,
)
from kustomize_engine.ide.renaming.spellings import Spellings, all_objects
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import is_within
from kustomize_engine.yaml.spans import Location, Position


class Subject(NamedTuple):
    """The `name` at `place` is that of `resource`, and is defined at `definition`."""

    name: str
    place: Location
    definition: Location
    resource: Resource


class Renaming(NamedTuple):
    """`edits` are sure, and `offered` are for the user to confirm. The places that are `left` may
    mean the object too. `doubt` says why there is no proof, or is empty. The `aliases` repeat an
    edited text, so they change too, whatever they stand for."""

    subject: Subject
    edits: list[Edit]
    offered: list[Edit]
    left: list[Location]
    doubt: str = ""
    aliases: Sequence[Location] = ()


def subject_at(workspace: Workspace, project: Project, path: str, position: Position) -> Subject:
    """Raises RefusedError where nothing can be renamed."""
    builds = [user.build for user in users_of(workspace, project, [path])]
    found = _defined(builds, path, position) or _referred_to(builds, path, position)
    if not found:
        raise RefusedError(_why_not(workspace, builds, path, position))
    kinds = sorted({subject.resource.id.kind for subject in found})
    if len(kinds) > 1 and len({subject.definition for subject in found}) > 1:
        raise RefusedError(
            f"This name fits several kinds ({listed(kinds)}): rename the object itself"
        )
    refuse_fixed_name(found[0].resource)
    return found[0]


def rename(
    workspace: Workspace,
    project: Project,
    path: str,
    position: Position,
    new: str,
    *,
    can_confirm: bool = False,
) -> Renaming:
    """Raises RefusedError where the rename would do more, or less, than change the name."""
    subject = subject_at(workspace, project, path, position)
    new = new.strip()
    if new == subject.name:
        return Renaming(subject, [], [], [])
    refuse_invalid_name(project, subject.resource, new)
    spellings = Spellings(workspace, project, subject.name, subject.definition)
    edits, doubtful = spellings.edits(new), doubtful_places(spellings)
    for place, confidence in places_elsewhere(workspace, project, spellings).items():
        if confidence is Confidence.POSSIBLE or place in doubtful:
            doubtful[place] = True
        else:
            edits.append(Edit(place, new))
    refuse_unread(workspace, project, spellings, {edit.location for edit in edits})
    refuse_undefined(project, spellings)
    effect = only_renames(subject.name, new)
    proof = prove(workspace, project, Plan(edits), effect)
    if proof.harm:
        raise RefusedError(f"'{subject.name}' cannot be renamed: {proof.harm}")
    root = repository_of(workspace, project).root
    editable = (p for p, is_name in doubtful.items() if is_name and is_within(p.path, root))
    offered = [Edit(place, new) for place in sorted(editable)] if can_confirm else []
    if offered and prove(workspace, project, Plan([*edits, *offered]), effect).harm:
        offered = []
    left = sorted(doubtful.keys() - {edit.location for edit in offered})
    aliases = aliases_of(workspace, [edit.location for edit in edits])
    return Renaming(subject, sorted(edits), offered, left, proof.doubt, aliases)


def _defined(builds: list[Build], path: str, position: Position) -> list[Subject]:
    return [
        Subject(stem.node.text, stem.place, stem.place, resource)
        for build in builds
        for resource in all_objects(build)
        for _, stem in stems_of(resource)
        if stem.node.source.path == path and _is_spelled(stem)
        if holds(stem.node.span.locate(), path, position)
    ]


def _is_spelled(stem: Stem) -> bool:
    """A name that a replacement pieced together stands nowhere as a whole."""
    return stem.node.span.text.strip("'\"") == stem.node.text


def _referred_to(builds: list[Build], path: str, position: Position) -> list[Subject]:
    return [
        Subject(use.stem.node.text, use.place, use.stem.place, use.resource)
        for build in builds
        for reference in references_of(build)
        if reference.name
        and reference.is_sure
        and holds(reference.name.span.locate(), path, position)
        for use in name_uses(reference)
        if holds(use.whole, path, position) or reference.name.text == use.name
        if use.place.path == path and _is_spelled(use.stem)
    ]


def _why_not(workspace: Workspace, builds: list[Build], path: str, position: Position) -> str:
    found = documents(workspace, path)
    if builds and found and (error := document_at(found, position).error):
        return f"Line {error.span.locate().start.line + 1} is not valid YAML. Fix it first"
    if not builds:
        return "No kustomization uses this file"
    return "There is no object's name here, or the object is not defined in this project"
