"""Moves an inline patch to a file, and a patch's file inline."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial

from kustomize_engine.edits.comments import comments_in
from kustomize_engine.edits.effects import SAME_OUTPUT, Effect
from kustomize_engine.edits.overriding.free_paths import free_path
from kustomize_engine.edits.overriding.habits import habits_of
from kustomize_engine.edits.overriding.values import Data, RefusedError, same
from kustomize_engine.edits.text import spell_string
from kustomize_engine.ide.refactorings.files import checked_name, movable_text
from kustomize_engine.ide.refactorings.kustomization_text import (
    Entry,
    KustomizationText,
    data_of,
    indented,
)
from kustomize_engine.ide.refactorings.proving import proved
from kustomize_engine.ide.refactorings.refactoring import (
    ActionKind,
    Refactoring,
    Selection,
    SourceChange,
)
from kustomize_engine.model.resource import id_of
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.tools.address import is_remote
from kustomize_engine.workspace.decode import scalar_at
from kustomize_engine.workspace.files import Kind, resolve
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, documents
from kustomize_engine.workspace.paths import join, relative_path
from kustomize_engine.yaml.json_text import to_data
from kustomize_engine.yaml.nodes import Mapping, Scalar, items_at, text_at, walk
from kustomize_engine.yaml.parse.documents import parse

PATCH_KEYS = ("patches", "patchesJson6902", "patchesStrategicMerge")

# kustomize gets the same patch either way, whatever a chart or a remote base gives it to work on.
_SAME_PATCH: Effect = SAME_OUTPUT._replace(is_moot=lambda unknown: True)
_KEEPS_LINE_BREAK = "# kustomize trims a patch, so this keeps the line break above.\n"


def offers(selection: Selection, text: KustomizationText) -> Iterator[Refactoring]:
    entries = text.selected(selection.location)
    if len(entries) != 1 or not (holder := patch_holder(entries[0])):
        return
    if not is_inline(entries[0], holder):
        if resolve(selection.workspace, join(text.directory, holder.text)).kind is Kind.FILE:
            make = partial(_inline, selection, text, entries[0], holder)
            yield Refactoring(f"Inline {holder.text}", ActionKind.INLINE, make)
    elif selection.can_create:
        make = partial(_extract, selection, text, entries[0], holder)
        yield Refactoring("Move this patch to a file", ActionKind.EXTRACT, make)


def patch_holder(entry: Entry) -> Scalar | None:
    """The text or the local path of a patch."""
    if entry.key not in PATCH_KEYS or entry.position is None:
        return None
    node = entry.node
    found = scalar_at(node) or scalar_at(node, "patch") or scalar_at(node, "path")
    return found if found and (is_inline(entry, found) or not is_remote(found.text)) else None


def is_inline(entry: Entry, holder: Scalar) -> bool:
    if holder is entry.node:
        return "\n" in holder.text or holder.text.startswith("{")
    return holder is scalar_at(entry.node, "patch")


def inline_patch(entry: Entry, value: str) -> str:
    """What kustomize reads of it."""
    return value.strip() if entry.key == "patches" else value


def patch_data(text: str) -> list[Data]:
    found = parse("", text.removeprefix(BYTE_ORDER_MARK))
    if any(document.error for document in found):
        raise RefusedError("the patch is not valid YAML")
    return [to_data(document.root) for document in found if document.root]


def subject_of(entry: Entry, patch: str) -> tuple[str, str]:
    """The kind and the name of what a patch is for. Either may be empty."""
    if isinstance(entry.node, Mapping) and "target" in entry.node.fields:
        return text_at(entry.node, "target", "kind"), text_at(entry.node, "target", "name")
    roots = (document.root for document in parse("", patch) if document.root)
    return next(((found.kind, found.name) for found in map(id_of, roots)), ("", ""))


def _extract(
    selection: Selection, text: KustomizationText, entry: Entry, holder: Scalar, name: str
) -> SourceChange:
    workspace, patch = selection.workspace, inline_patch(entry, holder.text)
    body = _as_file(patch)
    habits = habits_of(workspace, selection.project, text.directory)
    kind, subject = subject_of(entry, patch)
    names = [checked_name(name)] if name else habits.file_names(kind, subject or "all" * (not kind))
    path = free_path(workspace, text.directory, names)
    spelled = spell_string(relative_path(path, text.directory), in_flow=True)
    changed = text.replacing(entry, _with_holder(text, entry, "patch", "path", spelled))
    edits = [*text.edits_to(changed), text.new_file(path, body)]
    return proved(selection, edits, _SAME_PATCH, opens=path)


def _as_file(patch: str) -> str:
    """A file ends with a line break, which a last block of text would take for its own."""
    body, data = patch.rstrip("\n").removesuffix(_KEEPS_LINE_BREAK.rstrip()), patch_data(patch)
    body = body.rstrip("\n") + "\n"
    headers = list(re.finditer(r"(?m)(?<= [|>])\+?(?=\d? *(#.*)?$)", body))[::-1]
    stripping = (f"{body[: found.start()]}-{body[found.end() :]}" for found in headers)
    return next((each for each in (body, *stripping) if same(patch_data(each), data)), patch)


def _inline(
    selection: Selection, text: KustomizationText, entry: Entry, holder: Scalar, _: str
) -> SourceChange:
    path = join(text.directory, holder.text)
    patch = movable_text(selection, path)
    _check_for_secrets(selection, path)
    body = patch.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n")
    body = re.sub(r"\A(?:\s*\n)?(?:--- *\n)?(?:\s*\n)?", "", body).rstrip("\n") + "\n"
    if entry.key != "patchesStrategicMerge" or body.startswith(" "):
        body = _dedented(body)
    for ending in ("", _KEEPS_LINE_BREAK):
        value = f"|-\n{indented(body + ending, text.style.keys)}".rstrip("\n")
        item = _with_holder(text, entry, "path", "patch", value)
        data = data_of(item)[0]
        read = inline_patch(entry, data if isinstance(data, str) else data["patch"])
        if same(patch_data(read), patch_data(patch)):
            edits = text.edits_to(text.replacing(entry, item))
            return proved(selection, edits, _SAME_PATCH, leaves=[path])
    raise RefusedError(f"kustomize would read {os.path.basename(path)} differently inline")


def _dedented(body: str) -> str:
    """A block takes its margin from its first line, and kustomize trims that line's."""
    code = (line for line in body.splitlines() if line.strip()[:1] not in ("", "#"))
    margin = min((len(line) - len(line.lstrip(" ")) for line in code), default=0)
    return re.sub(f"(?m)^ {{0,{margin}}}", "", body).lstrip(" ")


def _check_for_secrets(selection: Selection, path: str) -> None:
    """git-crypt and its like encrypt by path, which the text does not show."""
    roots = (document.root for document in documents(selection.workspace, path) if document.root)
    spans = [node.span for root in roots for _, node in walk(root) if isinstance(node, Scalar)]
    for _, build in builds_using(selection.workspace, selection.project, path):
        if any(map(build.secrets.is_secret_text, spans)):
            raise RefusedError(f"{selection.label(path)} holds a Secret's values")


def _with_holder(text: KustomizationText, entry: Entry, old: str, new: str, value: str) -> str:
    """The entry's text with `new: value` where it has `old`. A bare item just becomes the value."""
    item = text.text_of(entry)
    root = parse("", item)[0].root
    if root is None:
        raise RefusedError("it has an alias whose anchor lies elsewhere")
    node = items_at(root)[0]
    if isinstance(node, Mapping) and node.flow:
        notes = "".join(f"{comment}\n" for comment in comments_in(item))
        item = f"{notes}{text.style.block(to_data(root))}\n"
        node = items_at(parse("", item)[0].root)[0]
    holder, start = node, node.start
    if isinstance(node, Mapping):
        if old not in node.keys or node.keys[old].start < node.start:
            raise RefusedError("the entry takes its patch from an anchor")
        holder, start, value = node.fields[old], node.keys[old].start, f"{new}: {value}"
    column = start - item.rfind("\n", 0, start) - 1 if holder is not node else 0
    first, _, rest = value.partition("\n")
    end = item.index("\n", holder.end - item.endswith("\n", 0, holder.end))
    header = item[start : item.index("\n", holder.start)]
    is_block = isinstance(holder, Scalar) and holder.style in ("|", ">")
    after = re.sub(r"^[^#]*?(?= +#|$)", "", header) if is_block else item[holder.end : end]
    return item[:start] + first + after + (rest and "\n" + indented(rest, column)) + item[end:]
