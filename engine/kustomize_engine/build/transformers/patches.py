"""Reads the entries of `patches`, `patchesStrategicMerge` and `patchesJson6902`."""

from __future__ import annotations

import json

from kustomize_engine.build.loader import inline_documents, is_inline, read_documents
from kustomize_engine.build.manifests import manifests_of
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.run import Run, raise_syntax_error
from kustomize_engine.build.selector import Selector
from kustomize_engine.build.transformers.json_patches import apply_json_patch
from kustomize_engine.build.transformers.merge_patches import merge_into, merge_into_named
from kustomize_engine.workspace.decode import mapping_at, scalar_at
from kustomize_engine.workspace.files import first_document
from kustomize_engine.workspace.problems import Related, failure
from kustomize_engine.yaml.nodes import Mapping, Scalar, Sequence
from kustomize_engine.yaml.parse import Document
from kustomize_engine.yaml.spans import Span


def apply_patch(run: Run, entry: Mapping) -> None:
    """One `patches` entry, which may be of either kind."""
    holder, found = _load(run, entry, "patch")
    target = mapping_at(entry, "target")
    first = first_document(found)
    if first and isinstance(first.root, Sequence):
        step = run.step("json-patch", entry, holder.span)
        if target is None:
            if first.root.items:
                raise failure("invalid-patch", "A JSON patch needs a 'target'", _first_key(entry))
            return
        _check_json(holder, first)
        if first.root.items:
            apply_json_patch(run, step, first.root, _targets(run, target), is_legacy=False)
        return
    step = run.step("patch", entry, holder.span)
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
            found = (inline_documents if is_text else read_documents)(run, entry, "patch")
            for patch in _merge_patches(run, found):
                count += 1
                merge_into_named(run, run.step("patch", entry), patch, is_legacy=True)
    if listed and not count and run.layer.is_complete:
        raise failure("invalid-patch", "This patch is empty", listed[0].span)


def apply_legacy_json_patch(run: Run, entry: Mapping, inline_key: str) -> None:
    target = mapping_at(entry, "target")
    if target is None or not scalar_at(target, "name"):
        span = entry.key_span("target") if target else _first_key(entry)
        raise failure("invalid-patch", "This patch needs a 'target' with a 'name'", span)
    holder, found = _load(run, entry, inline_key)
    first = first_document(found)
    raise_syntax_error(first.error if first else None)
    if first is None or not isinstance(first.root, Sequence) or not first.root.items:
        raise failure("invalid-patch", "This must be a list of JSON patch operations", holder.span)
    _check_json(holder, first)
    step = run.step("json-patch", entry, holder.span)
    apply_json_patch(run, step, first.root, _targets(run, target), is_legacy=True)


def _load(run: Run, entry: Mapping, inline_key: str) -> tuple[Scalar, list[Document]]:
    path, text = scalar_at(entry, "path"), scalar_at(entry, inline_key)
    text = text if text and text.text.strip() else None
    if path and text:
        message = f"Give 'path' or '{inline_key}', not both"
        raise failure("invalid-patch", message, entry.key_span(inline_key))
    if path:
        return path, read_documents(run, path, "patch")
    if text:
        return text, inline_documents(run, text, "patch")
    raise failure("invalid-patch", f"A patch needs 'path' or '{inline_key}'", _first_key(entry))


def _first_key(entry: Mapping) -> Span:
    return min(entry.keys.values(), key=lambda key: key.start, default=entry).span


def _merge_patches(run: Run, found: list[Document]) -> tuple[Resource, ...]:
    patches, problems = manifests_of(run.workspace, found)
    for problem in problems:
        run.lose(problem)
    return patches


def _check_json(holder: Scalar, document: Document) -> None:
    """Text that starts with a bracket must be strict JSON."""
    text = document.source.text
    is_inline_text = text.strip() == holder.text.strip()
    if document.root and (text.lstrip() if is_inline_text else text).startswith("["):
        try:
            json.loads(text)
        except ValueError as error:
            offset = getattr(error, "pos", 0)
            span = document.root.span._replace(start=offset, end=min(offset + 1, len(text)))
            message = "A patch that starts with '[' must be strict JSON, with double quotes"
            raise failure("invalid-patch", message, span) from None


def _targets(run: Run, target: Mapping) -> list[Resource]:
    return run.reuse((Selector, target), lambda: Selector(target)).patch_targets(run.objects)
