"""Replacements that older releases run differently."""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.versions.difference import Occurrence
from kustomize_engine.evaluate.paths.field_path import split_path
from kustomize_engine.evaluate.selector import Selector, wanted_id
from kustomize_engine.model.facts import Configured, Copied, Targeted
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import ResId, Resource
from kustomize_engine.workspace.decode import flag_at, mapping_at, records_at
from kustomize_engine.yaml.nodes import Mapping, Node, Path, find, text_at, walk
from kustomize_engine.yaml.spans import Span


def _ids(resource: Resource) -> list[ResId]:
    return [
        resource.id._replace(namespace=resource.id.namespace or "default"),
        *resource.former_keys,
    ]


def _names(entry: Node, identity: ResId) -> bool:
    """As a selector was read before it became a pattern."""
    return all(
        wanted in ("", part) for wanted, part in zip(wanted_id(entry), identity, strict=True)
    )


def _is_named(entry: Node, resource: Resource) -> bool:
    return any(_names(entry, identity) for identity in _ids(resource))


def _pattern_in(entry: Mapping, resource: Resource) -> Span:
    parts = zip(ResId._fields, wanted_id(entry), resource.id, strict=True)
    key = next((key for key, wanted, part in parts if wanted not in ("", part)), "")
    return (find(entry, key) or entry).span


def _has_effect(copied: Copied) -> bool:
    def texts(resource: Resource, path: Path) -> list[tuple[Path, str]]:
        node = find(resource.node, *path)
        return [(inner, text_at(part)) for inner, part in walk(node)] if node else []

    return any(texts(copied.before, path) != texts(copied.after, path) for path in copied.paths)


def selecting_patterns(layer: Layer) -> Iterator[Occurrence]:
    for copied in layer.facts_of(Copied):
        target, resource = copied.step.parent, copied.before
        select = target and mapping_at(target.entry, "select")
        # An earlier field of the same target may have been the name.
        if not select or any(_is_named(select, was) for was in resource.versions()):
            continue
        if _has_effect(copied):
            what = f"takes no pattern here, and leaves {resource.label} as it is"
            yield Occurrence(_pattern_in(select, resource), what)


def rejecting_patterns(layer: Layer) -> Iterator[Occurrence]:
    for fact in layer.facts_of(Targeted):
        select = find(fact.step.entry, "select") or fact.step.entry
        still = {r for each in fact.rejections for r in each.by_labels}
        still |= {r for each in fact.rejections for r in each.by_id if _is_named(each.entry, r)}
        for rejection in fact.rejections:
            for resource in rejection.by_id:
                if resource not in still and _is_named(select, resource):
                    what = f"takes no pattern here, and so does not reject {resource.label}"
                    yield Occurrence(_pattern_in(rejection.entry, resource), what)


def default_namespaces(layer: Layer) -> Iterator[Occurrence]:
    """`namespace: default` also fitted the objects that have none."""
    for fact in layer.facts_of(Targeted):
        select, rejects = (
            mapping_at(fact.step.entry, "select"),
            records_at(fact.step.entry, "reject"),
        )
        if select and text_at(select, "namespace") == "default":
            selector = Selector(select)
            for resource in layer.objects_at(fact.moment):
                is_extra = _is_named(select, resource) and not selector.fits_any_id(resource)
                is_extra = is_extra and selector.fits_labels(resource)
                if is_extra and not any(_rejects(entry, resource) for entry in rejects):
                    what = f"also selects {resource.label}, which has no namespace"
                    yield Occurrence(select.fields["namespace"].span, what)
        for entry in rejects:
            if text_at(entry, "namespace") == "default":
                for resource in fact.kept:
                    if _is_named(entry, resource):
                        what = f"also rejects {resource.label}, which has no namespace"
                        yield Occurrence(entry.fields["namespace"].span, what)


def _rejects(entry: Mapping, resource: Resource) -> bool:
    selector = Selector(entry)
    by_labels = selector.has_labels and selector.fits_labels(resource)
    return by_labels or (selector.has_id and _is_named(entry, resource))


def rejected_by_one_name(layer: Layer) -> Iterator[Occurrence]:
    """An object was taken if any of its names was selected and not rejected."""
    for fact in layer.facts_of(Targeted):
        select = find(fact.step.entry, "select") or fact.step.entry
        entries = [each.entry for each in fact.rejections if any(wanted_id(each.entry))]
        by_labels = {resource for each in fact.rejections for resource in each.by_labels}
        for rejection in fact.rejections:
            for resource in rejection.by_id:
                if resource not in by_labels and any(
                    _names(select, key) and not any(_names(entry, key) for entry in entries)
                    for key in _ids(resource)
                ):
                    what = f"still selects {resource.label}, by another name or namespace it had"
                    yield Occurrence(rejection.entry.span, what)


def paths_into_strings(layer: Layer) -> Iterator[Occurrence]:
    for copied in layer.facts_of(Copied):
        if copied.inner or copied.is_lost:
            what = "cannot follow a path into the JSON or YAML of a string, and fails"
            yield Occurrence(copied.step.span, what)


def wildcards(layer: Layer, *, creating: bool) -> Iterator[Occurrence]:
    for step in dict.fromkeys(copied.step for copied in layer.facts_of(Copied)):
        creates = step.parent is not None and flag_at(step.parent.entry, "options", "create")
        if creates == creating and "*" in split_path(text_at(step.entry)):
            yield Occurrence(step.span, f"takes no '*' in a path{' with create' * creating}")


def source_values_in_files(layer: Layer) -> Iterator[Occurrence]:
    """There the key is skipped, which leaves the replacement without a source."""
    for fact in layer.facts_of(Configured):
        for entry in (fact.decoded, *records_at(fact.decoded, "replacements")):
            if isinstance(entry, Mapping) and "sourceValue" in entry.fields:
                yield Occurrence(entry.key_span("sourceValue"), "does not know 'sourceValue'")
