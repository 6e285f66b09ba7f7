"""Reads the entries of `patches`, `patchesStrategicMerge` and `patchesJson6902`."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import NamedTuple

from kustomize_engine.evaluate.load.loader import (
    as_loaded,
    inline_documents,
    is_inline,
    locate_file,
    read_documents,
)
from kustomize_engine.evaluate.load.manifests import manifests_of
from kustomize_engine.evaluate.run import Run, raise_syntax_error
from kustomize_engine.evaluate.selector import Selector
from kustomize_engine.evaluate.transformers.json_patches import apply_json_patch
from kustomize_engine.evaluate.transformers.merge_patches import merge_into, merge_into_named
from kustomize_engine.model.facts import EntryRole, Loaded, SkippedPatch
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import mapping_at, scalar_at
from kustomize_engine.workspace.parsing import (
    configuration_in,
    documents,
    first_document,
    plain_source,
)
from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.json_text import strict_json
from kustomize_engine.yaml.nodes import Mapping, Scalar, Sequence
from kustomize_engine.yaml.parse.documents import (
    Document,
    embedded_source,
    parse_embedded,
    parse_yaml11,
    reads_alike_in_yaml11,
)
from kustomize_engine.yaml.spans import LocatedError, Source, Span
from kustomize_engine.yaml.step_kinds import StepKind

_STRING_OR_SPACE = re.compile(r'"(?:[^"\\]|\\.)*+"|\s+')
_NOT_IN_YAML = re.compile(
    r'"(?:[^\\]|\\.)*?(?:\\/|\\u[dD][89a-fA-F]|[\x7f-\x9f\ufffe\uffff])'
).match


def apply_patch(run: Run, entry: Mapping) -> None:
    """One `patches` entry, which may be of either kind."""
    holder, found, operations, is_blank_at_first = _load(run, entry, "patch", trimmed=True)
    target = mapping_at(entry, "target")
    if operations:
        step = run.step(StepKind.JSON_PATCH, entry, holder.span)
        if operations.items and target is None:
            raise failure("invalid-patch", "A JSON patch needs a 'target'", _first_key(entry))
        if operations.items and target:
            apply_json_patch(run, step, operations, _targets(run, target), is_legacy=False)
        return
    step = run.step(StepKind.PATCH, entry, holder.span)
    if is_blank_at_first and manifests_of(run.workspace, found).problems:
        run.record(SkippedPatch(found))
        return
    patches = _merge_patches(run, found)
    if target is None:
        for patch in patches:
            merge_into_named(run, step, patch, is_legacy=False)
    elif len(patches) > 1:
        message = f"A patch with a 'target' must be one document, and this has {len(patches)}"
        second = Related(patches[1].span, "The second")
        raise failure("invalid-patch", message, entry.key_span("target"), second)
    elif patches:
        merge_into(run, step, patches[0], _targets(run, target), as_text=True)


def apply_legacy_merges(run: Run, entries: list[Scalar], inline: Scalar | None = None) -> None:
    """`patchesStrategicMerge`, whose entries are paths or the patches themselves."""
    listed = [*entries, inline] if inline else entries
    count = 0
    for entry in listed:
        with run:
            is_text = entry is inline or is_inline(run, entry)
            found = (inline_documents if is_text else read_documents)(run, entry, EntryRole.PATCH)
            for patch in _merge_patches(run, found):
                count += 1
                merge_into_named(run, run.step(StepKind.PATCH, entry), patch, is_legacy=True)
    if listed and not count and run.layer.is_complete:
        raise failure("invalid-patch", "This patch is empty", listed[0].span)


def apply_legacy_json_patch(run: Run, entry: Mapping, inline_key: str) -> None:
    target = mapping_at(entry, "target")
    if target is None or not scalar_at(target, "name"):
        span = entry.key_span("target") if target else _first_key(entry)
        raise failure("invalid-patch", "This patch needs a 'target' with a 'name'", span)
    holder, found, operations, _ = _load(run, entry, inline_key, trimmed=False)
    if operations is None or not operations.items:
        first = first_document(found)
        raise_syntax_error(first.error if first else None)
        raise failure("invalid-patch", "This must be a list of JSON patch operations", holder.span)
    step = run.step(StepKind.JSON_PATCH, entry, holder.span)
    apply_json_patch(run, step, operations, _targets(run, target), is_legacy=True)


class _Patch(NamedTuple):
    """`operations` is None unless it is a JSON patch."""

    holder: Scalar
    documents: list[Document]
    operations: Sequence | None
    is_blank_at_first: bool


def _load(run: Run, entry: Mapping, inline_key: str, *, trimmed: bool) -> _Patch:
    path, text = scalar_at(entry, "path"), scalar_at(entry, inline_key)
    text = text if text and text.text.strip() else None
    if path and text:
        message = f"Give 'path' or '{inline_key}', not both"
        raise failure("invalid-patch", message, entry.key_span(inline_key))
    file = None
    if path:
        holder, file = path, locate_file(run, path)
        found, source = documents(run.workspace, file), plain_source(run.workspace, file)
        whole = configuration_in(run.workspace, file)
    elif text:
        holder = text
        found, source, whole = run.reuse((_inline, text), lambda: _inline(text, trimmed))
    else:
        raise failure("invalid-patch", f"A patch needs 'path' or '{inline_key}'", _first_key(entry))
    if source.text.startswith("["):
        whole = run.reuse((_as_json, source), lambda: _as_json(source, whole))
    operations = whole.root if whole and isinstance(whole.root, Sequence) else None
    run.record(
        Loaded(holder, EntryRole.PATCH, file, as_loaded(whole, found) if operations else found)
    )
    if source.text.startswith("["):
        _check_json(source)
    return _Patch(holder, found, operations, whole is None or not (whole.root or whole.error))


def _inline(text: Scalar, trimmed: bool) -> tuple[list[Document], Source, Document | None]:
    """Trimming takes the last line break from a block that ends the patch."""
    found, source = parse_embedded(text, trimmed=trimmed), embedded_source(text, trimmed=trimmed)
    whole = first_document(found) if reads_alike_in_yaml11(found) else parse_yaml11(source)
    return found, source, whole


def _first_key(entry: Mapping) -> Span:
    return min(entry.keys.values(), key=lambda key: key.start, default=entry).span


def _merge_patches(run: Run, found: list[Document]) -> tuple[Resource, ...]:
    patches, problems = manifests_of(run.workspace, found)
    for problem in problems:
        run.report_incomplete(problem)
    return patches


def _as_json(source: Source, document: Document | None) -> Document | None:
    """JSON has escapes that go-yaml lacks, such as `\\/`. Such a patch is spelled anew."""
    if document and document.error:
        with suppress(ValueError, RecursionError):
            json.loads(source.text)
            text = _STRING_OR_SPACE.sub(_for_yaml, source.text)
            return parse_embedded(Scalar(text, "", "", source, 0, len(source.text)))[0]
    return document


def _for_yaml(token: re.Match[str]) -> str:
    """A string with such escapes keeps some, as a `test` tells it from one without."""
    if not _NOT_IN_YAML(token[0]):
        return token[0].strip()
    text = json.loads(token[0]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return '"' + "".join(f"\\U{ord(character):08x}" for character in text) + '"'


def _check_json(source: Source) -> None:
    try:
        strict_json(source, "A patch that starts with '['")
    except LocatedError as error:
        raise failure("invalid-patch", error.message, error.span) from None


def _targets(run: Run, target: Mapping) -> list[Resource]:
    return run.reuse((Selector, target), lambda: Selector(target)).patch_targets(run.objects)
