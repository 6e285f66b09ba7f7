"""The annotations that `buildMetadata` asks for: where an object came from, and what ran on it."""

from __future__ import annotations

import posixpath
import textwrap
from functools import cache

from kustomize_engine.evaluate.json_values import as_go_writes
from kustomize_engine.evaluate.patch.json_patch import split_pointer
from kustomize_engine.evaluate.paths.field_specs import wrong_shape
from kustomize_engine.evaluate.run import Run
from kustomize_engine.evaluate.transformers.hashes import is_hashed_whole
from kustomize_engine.model.facts import Applied, Read
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.marks import ORIGIN, TRANSFORMATIONS
from kustomize_engine.model.options import Provenance
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.writes import STRING, as_strings, is_blank, set_metadata
from kustomize_engine.tools.address import git_address
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Step,
    Write,
    fields_at,
    find,
    items_at,
    mapping,
    text_at,
)
from kustomize_engine.yaml.parse.documents import parse
from kustomize_engine.yaml.roundtrip import encode_part
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind


def provenance_below(provenance: Provenance | None, path: str) -> Provenance | None:
    if provenance is None:
        return None
    if address := git_address(path):
        # For a repository's top, kustomize lets the name of a placeholder slip through.
        inner = posixpath.normpath(address.directory).strip("/")
        inner = "notCloned" if inner in ("", ".") else inner
        return provenance._replace(path=inner, repo=address.url, ref=address.ref)
    joined = posixpath.normpath("/".join(filter(None, (provenance.path, path))))
    return provenance._replace(path=joined)


def _lines(span: Span, **fields: str) -> str:
    given: dict[str, Node] = {key: as_go_writes(text, span) for key, text in fields.items() if text}
    return encode_part(mapping(given, span), with_comments=False) if given else ""


def _configured(span: Span, place: Provenance, **plugin: str) -> str:
    head = _lines(span, repo=place.repo, ref=place.ref, configuredIn=place.path)
    return f"{head}configuredBy:\n{textwrap.indent(_lines(span, **plugin), '  ')}"


def file_origin(run: Run, entry: Scalar) -> str:
    place = provenance_below(run.layer.context.provenance, entry.text)
    return _lines(entry.span, path=place.path, repo=place.repo, ref=place.ref) if place else ""


def builtin_origin(run: Run, kind: str) -> str:
    place = provenance_below(run.layer.context.provenance, run.kustomization.name)
    if not place:
        return ""
    return _configured(run.kustomization.spec.span, place, apiVersion="builtin", kind=kind)


def plugin_origin(config: Resource) -> str:
    text = text_at(config.node, "metadata", "annotations", ORIGIN)
    if not text:
        return ""
    origin = parse("", text)[0].root
    place = Provenance(text_at(origin, "path"), text_at(origin, "repo"), text_at(origin, "ref"))
    _, _, kind, name, namespace = config.id
    plugin = {"apiVersion": config.id.api_version, "kind": kind, "name": name}
    return _configured(config.span, place, **plugin, namespace=namespace)


def with_origin(run: Run, resource: Resource, origin: str, *, force: bool = False) -> Resource:
    if not origin or (not force and text_at(resource.node, "metadata", "annotations", ORIGIN)):
        return resource
    step = run.lasting_step(StepKind.PROVENANCE)
    return run.reuse(
        (resource, origin), lambda: _annotated(resource, ORIGIN, origin, step, rewrites=not force)
    )


def note_transformer(run: Run, origin: str) -> None:
    """kustomize lists a transformer on every object, whether it changed that or not."""
    provenance = run.layer.context.provenance
    if not origin or provenance is None:
        return
    step = run.lasting_step(StepKind.PROVENANCE)
    item = "- " + textwrap.indent(origin, "  ")[2:]
    extended = cache(lambda listed: listed + item)  # Most objects can share one long text.

    def noted(resource: Resource) -> Resource:
        annotations = find(resource.node, "metadata", "annotations")
        if not text_at(annotations, ORIGIN):
            return _annotated(resource, ORIGIN, origin, step)
        if not provenance.lists_transformers:
            return _with_annotations(resource, step, as_strings(resource.node, "annotations"))
        listed = extended(text_at(annotations, TRANSFORMATIONS))
        return _annotated(resource, TRANSFORMATIONS, listed, step)

    earlier, results = run.workspace.tables((step, origin, provenance.lists_transformers))
    for resource in list(run.objects):
        with run:
            results[resource] = earlier.get(resource) or noted(resource)
            if results[resource] is not resource:
                run.objects.replace(resource, results[resource])


def reveals_annotations(top: Layer) -> bool:
    """Whether a hash or a copy takes in all annotations of an object.

    For any `buildMetadata`, kustomize lists the transformers among those, and drops the list at the
    end. That is costly, so we list them only where it is asked for or shows.
    """
    copied: list[Path] = []
    for layer in top.layers():
        copied += (read.path for read in layer.facts_of(Read))
        operations = (item for fact in layer.facts_of(Applied) for item in items_at(fact.patch))
        copied += (tuple(split_pointer(text)) for op in operations if (text := text_at(op, "from")))
    is_copied = any(path == ("metadata", "annotations")[: len(path)] for path in copied)
    return is_copied or any(map(is_hashed_whole, top.resources))


def _annotated(
    resource: Resource, key: str, text: str, step: Step, *, rewrites: bool = True
) -> Resource:
    """With `rewrites`, the other annotations become strings."""
    node = as_strings(resource.node, "annotations") if rewrites else resource.node
    annotations = find(node, "metadata", "annotations")
    if annotations is None or is_blank(annotations):
        annotations = mapping({}, step.span)
    if not isinstance(annotations, Mapping):
        raise wrong_shape(annotations, ("metadata", "annotations"), "a map", step)
    value = Scalar(text, "|", STRING, *resource.span, Write(step, None))
    node = set_metadata(node, "annotations", annotations.set(key, value))
    return _with_annotations(resource, step, node)


def _with_annotations(resource: Resource, step: Step, node: Mapping) -> Resource:
    return resource.changed(step, node, new_keys=fields_at(node, "metadata", "annotations"))
