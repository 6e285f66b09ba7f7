"""Chooses what to suggest at a position, and spells it to fit the YAML around it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from kustomize_engine.edits.text import spell_string
from kustomize_engine.ide.completion import gitops, own_fields, settings
from kustomize_engine.ide.completion.object_fields import ObjectFields
from kustomize_engine.ide.completion.scope import Scope
from kustomize_engine.ide.completion.slot import MARK, Slot, slot_at
from kustomize_engine.ide.completion.suggestion import Suggestion
from kustomize_engine.ide.contents import NOT_OURS, OBJECTS, Content, deployer_patch_keys
from kustomize_engine.ide.paths import quick_use_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents, plain_source
from kustomize_engine.yaml.nodes import fields_at
from kustomize_engine.yaml.spans import Location, Position
from kustomize_schemas.instructions import PATCH

_OPEN_VARIABLE = re.compile(r"(?<!\$)(?:\$\$)*\$\{#?(\w*)$")
_REST_OF_VARIABLE = re.compile(r"(\w*)([^\s$}]*\}|:[-=])?")


class Completion(NamedTuple):
    """`text`, or else `snippet` in LSP's syntax, replaces `location`, which reads like `match`.

    Later lines of a snippet are indented as seen from the start of the cursor's line's text.
    One that `goes_on` leaves the cursor where there is more to complete.
    """

    suggestion: Suggestion
    location: Location
    match: str
    text: str
    snippet: str = ""
    goes_on: bool = False


def completions(
    workspace: Workspace, project: Project, path: str, position: Position
) -> list[Completion]:
    if variables := _flux_variables(workspace, project, path, position):
        return variables
    use = quick_use_of(workspace, project, path)
    found = [] if use in NOT_OURS else documents(workspace, path)
    slot = slot_at(found, position, use) if found else None
    if slot is None:
        return []
    scope = Scope(workspace, project, slot)
    slot, suggestions = _suggest(scope)
    distinct: dict[str, Suggestion] = {}
    for suggestion in scope.without_secrets(list(suggestions)):
        if suggestion.text and suggestion.text.isprintable():
            distinct.setdefault(suggestion.text, suggestion)
    return [_spelled(slot, position, suggestion) for suggestion in distinct.values()]


def _flux_variables(
    workspace: Workspace, project: Project, path: str, position: Position
) -> list[Completion]:
    """Flux fills in text, so this needs no YAML around it."""
    source, (line, column) = plain_source(workspace, path), position
    offset = source.offset(position) or 0
    offset += line == 0 and source.text.startswith("\ufeff")
    opened = _OPEN_VARIABLE.search(source.text[max(offset - column, 0) : offset])
    rest = _REST_OF_VARIABLE.match(source.text, offset)
    if opened is None or rest is None:
        return []
    start, end = Position(line, column - len(opened[1])), Position(line, column + len(rest[1]))
    closing = "" if rest[2] else "}"
    return [
        Completion(found, Location(path, start, end), found.text, found.text + closing)
        for found in gitops.flux_variable_suggestions(workspace, project, path)
    ]


def _suggest(scope: Scope) -> tuple[Slot, Iterable[Suggestion]]:
    slot = scope.slot
    if declared := gitops.declaration_values(scope.workspace, scope.project, slot):
        return slot, declared
    content, schema = slot.cursor.content, slot.cursor.schema
    keys = deployer_patch_keys(slot.root, slot.path)
    if keys[:1] == ("target",) and keys[1:] and (field := PATCH["target"].at(*keys[1:])):
        return slot, own_fields.own_values(scope, field)
    is_patch_value = content is Content.JSON_PATCH and slot.path[1:2] == ("value",)
    is_new = content is Content.OTHER and all(MARK in key for key in fields_at(slot.root))
    if content in OBJECTS or is_patch_value or (is_new and slot.is_key and not slot.path):
        return ObjectFields(scope).suggestions()
    slot, field = own_fields.settled(slot, schema) if schema else (slot, None)
    if field is None:
        return slot, ()
    if content is Content.SETTINGS:
        return slot, settings.suggestions(scope.workspace, slot, field)
    if slot.is_key:
        return slot, own_fields.keys(slot, field)
    scope.slot = slot
    return slot, own_fields.own_values(scope, field)


def _spelled(slot: Slot, position: Position, suggestion: Suggestion) -> Completion:
    head, typed = slot.before[: suggestion.start], slot.before[suggestion.start :]
    stop = re.search(f"[{re.escape(suggestion.stops)}]|$" if suggestion.stops else "$", slot.after)
    rest, tail = (slot.after[: stop.start()], slot.after[stop.start() :]) if stop else ("", "")
    text = match = suggestion.text
    whole = head + text + tail
    if slot.style:
        text, typed, rest = (_escaped(part, slot.style) for part in (text, typed, rest))
    elif not suggestion.is_typed and (quoted := _quoted(whole, slot)) != whole:
        text, match, typed, rest = quoted, head + match, slot.before, slot.after
    snippet = ""
    if slot.is_undecided and not slot.style:
        if suggestion.snippet and not slot.in_flow:
            margin = "\n" + " " * (slot.margin + 2 * slot.needs_dash)
            snippet = (
                re.sub(r"[$\\}]", r"\\\g<0>", text) + ":" + suggestion.snippet.replace("\n", margin)
            )
        text += ": "
    if slot.needs_dash:
        if len(typed) < len(slot.before):
            text, match, typed = head + text, head + match, slot.before
        text, snippet = f"- {text}", snippet and f"- {snippet}"
    if slot.needs_space:
        text = f" {text}"
    line, column = position
    start, end = Position(line, max(column - len(typed), 0)), Position(line, column + len(rest))
    location = Location(slot.cursor.file, start, end)
    return Completion(suggestion, location, match, text, snippet, _goes_on(slot, suggestion))


def _goes_on(slot: Slot, suggestion: Suggestion) -> bool:
    """A key does only if it brings its colon, and has no placeholder to be typed over."""
    if suggestion.sort != "key":
        return suggestion.goes_on
    opens_block = bool(suggestion.snippet) and not slot.in_flow
    has_placeholder = bool(re.search(r"\$\{\d:", suggestion.snippet))
    brings_colon = slot.is_undecided and not slot.style
    return brings_colon and (suggestion.goes_on or opens_block) and not has_placeholder


def _escaped(text: str, quote: str) -> str:
    return text.replace("'", "''") if quote == "'" else re.sub(r'["\\]', r"\\\g<0>", text)


def _quoted(text: str, slot: Slot) -> str:
    spelled = spell_string(text, in_flow=slot.in_flow)
    return (
        _escaped(spelled, '"')
        if slot.outer and slot.outer.style == '"' and spelled != text
        else spelled
    )
