"""Chooses what to say about the text under the cursor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from kustomize_engine.analysis.outcomes import outcomes_of
from kustomize_engine.analysis.pairing import pointed_at
from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.usage import effects_in, net_changes, usage_of
from kustomize_engine.ide.contents import GENERATOR_INPUTS, Content
from kustomize_engine.ide.cursor import Cursor, cursor_at, despite_errors
from kustomize_engine.ide.hover import objects, selectors
from kustomize_engine.ide.hover.answers import Answer, popup_text
from kustomize_engine.ide.hover.fields import field_answers, picked_values
from kustomize_engine.ide.hover.gitops import gitops_popup
from kustomize_engine.ide.hover.instructions import instruction_answers
from kustomize_engine.ide.hover.manuals import manual, patched_path
from kustomize_engine.ide.hover.markdown import Links, code, paragraphs
from kustomize_engine.ide.written import (
    Target,
    patches_at,
    targets_in_patch,
    targets_in_resource,
    targets_of_pair,
)
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Generated
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.yaml.nodes import Scalar
from kustomize_engine.yaml.spans import Location, Position

_NAME = ("metadata", "name")
_PATCHES = (Content.PATCH, Content.JSON_PATCH)


class Popup(NamedTuple):
    markdown: str
    location: Location | None = None


def hover_at(
    workspace: Workspace,
    project: Project,
    path: str,
    position: Position,
    uri_of: Callable[[str], str],
    pinned: str | None = None,
) -> Popup | None:
    with despite_errors(workspace, project, path):
        return _popup(workspace, project, path, position, Links(uri_of), pinned)


def _popup(
    workspace: Workspace,
    project: Project,
    path: str,
    position: Position,
    links: Links,
    pinned: str | None,
) -> Popup | None:
    usage = usage_of(workspace, project, path, pinned)
    cursor = cursor_at(workspace, project, path, position)
    if found := gitops_popup(workspace, project, path, position, usage, links):
        return Popup(*found)
    if cursor.content in GENERATOR_INPUTS:
        text = popup_text(usage, lambda build: _of_input(build, cursor, links))
        return Popup(text) if text else None
    if cursor.scalar is None or not cursor.path:
        return None
    text = popup_text(usage, lambda build: _answers(build, cursor, links))
    is_pointer = bool(cursor.value and cursor.field and cursor.field.role == "json-pointer")
    if cursor.key or is_pointer or (not text and cursor.field):
        targets = (target for user in usage.users for target in _described(user.build, cursor))
        about = manual(workspace, project, cursor, next(targets, None))
        is_value_first = is_pointer or (isinstance(cursor.node, Scalar) and cursor.schema is None)
        parts = (text, about) if is_value_first else (about, text)
        text = "\n\n---\n\n".join(filter(None, parts))
    return Popup(text, cursor.scalar.span.locate()) if text else None


def _described(build: Build, cursor: Cursor) -> Iterator[Target]:
    """The fields whose documentation fits the cursor, also where a patch did not get to them."""
    if cursor.content is Content.RESOURCE:
        yield from targets_in_resource(build, cursor)
    for _, applied in patches_at(build, cursor) if cursor.content in _PATCHES else ():
        paths = ((found, patched_path(cursor, found.node)) for found in applied.selected)
        yield from (Target(found, path) for found, path in paths if path)


def _targets(build: Build, cursor: Cursor) -> list[Target]:
    return [
        t for _, applied in patches_at(build, cursor) for t in targets_in_patch(applied, cursor)
    ]


def _answers(build: Build, cursor: Cursor, links: Links) -> Iterator[Answer]:
    if cursor.content in _PATCHES:
        return _of_patch(build, cursor, links)
    # A Flux Kustomization or an Application is both an object and a list of instructions.
    answers = list(instruction_answers(build, cursor, links))
    if answers or cursor.content is not Content.RESOURCE:
        return iter(answers)
    targets = targets_in_resource(build, cursor)
    if targets and targets[0].path == _NAME:
        return _of_name(build, targets, links)
    picked = [answer for target in targets for answer in picked_values(build, target, links)]
    return iter(picked) if picked else field_answers(build, targets, links)


def _of_name(build: Build, targets: list[Target], links: Links) -> Iterator[Answer]:
    """The object, after the steps that renamed it if there are any."""
    version = targets[0].version
    is_renamed = any(
        outcome.last.id.name != version.id.name for outcome in outcomes_of(build, version)
    )
    steps = [
        paragraphs(f"{listed(answer.subjects)}:" if answer.subjects else "", answer.details)
        for answer in (field_answers(build, targets, links) if is_renamed else ())
        if answer.details
    ]
    for answer in objects.rendered(build, [version], links):
        yield Answer(answer.headline, paragraphs(*steps[:1], answer.details), not is_renamed)


def _of_patch(build: Build, cursor: Cursor, links: Links) -> Iterator[Answer]:
    """What names the patch's target is about the whole patch, and so is what it sets nothing by."""
    is_header = cursor.path in (("apiVersion",), ("kind",), _NAME, ("metadata", "namespace"))
    if not is_header and (targets := _targets(build, cursor)):
        yield from field_answers(build, targets, links)
        return
    patches = [applied for _, applied in patches_at(build, cursor)]
    preface = ""
    if cursor.field and cursor.field.role == "json-pointer" and isinstance(cursor.node, Scalar):
        if dead_ends := list(selectors.dead_ends(build, cursor.node.span)):
            yield from dead_ends
            return
        found = [(r, pointed_at(r.node, cursor.node.text)) for a in patches for r in a.selected]
        values = selectors.values_at(build, [(r, path) for r, path in found if path])
        preface = values and paragraphs("Before the patch:", values)
    if patches:
        yield objects.changed(build, net_changes(patches), preface)


def _of_input(build: Build, cursor: Cursor, links: Links) -> Iterator[Answer]:
    """A line of an env file is one value, and any other file is one as a whole."""
    for layer, fact in effects_in(build, cursor.file):
        if not isinstance(fact, Generated):
            continue
        for pair in (pair for pair in fact.pairs if pair.value.source.path == cursor.file):
            targets = targets_of_pair(layer, fact, pair)
            if pair.field == "files":
                for outcome in (
                    outcome for version, _ in targets for outcome in outcomes_of(build, version)
                ):
                    name = objects.name_of(build, outcome.last)
                    about = f"Read by the generator at {links.to(fact.step.span)}"
                    yield Answer(f"Key {code(pair.key.text)} of {name}", about)
            elif pair.value.source.position(pair.value.start).line == cursor.position.line:
                yield from field_answers(build, targets, links)
