"""A field spec matches nothing, though it nearly matches something.

A spec's `kind` and `path` are case-sensitive. The keys in `path` are split by `/`, and `\\/` is a
slash within a key. A missing field is made only with `create: true`, and a transformer's config
has no default specs. A spec for a kind or a field that the build simply lacks is not marked.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import slip_of
from kustomize_engine.edits.text import add_key, remove_key, replace_scalar
from kustomize_engine.evaluate.paths.field_specs import segments_of
from kustomize_engine.model.facts import Configured
from kustomize_engine.model.field_config import spec_of
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts, Works
from kustomize_engine.workspace.decode import records_at, scalar_at
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, Sequence, fields_at, text_at, walk
from kustomize_schemas.field_specs import FieldSpec
from kustomize_schemas.kustomization import CONFIGURATION

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
transformers: [team.yaml]
=== team.yaml
apiVersion: builtin
kind: LabelTransformer
metadata: {name: team}
labels: {team: shop}
fieldSpecs:
  - path: %s
"""

RULE = Rule(
    "unmatched-field-spec",
    Severity.WARNING,
    _PROJECT % "metadata.labels" + POD,
    _PROJECT % "metadata/labels" + POD,
)

_PAIR_WRITERS = {"LabelTransformer": "labels", "AnnotationsTransformer": "annotations"}
_OTHER_NOTATIONS = re.compile(r"\[[^\]]*\]|[./]")
_OPENING = "This field spec matches nothing"


@RULE.on_layer
def check(layer: Layer) -> Verdicts:
    for entry in records_at(layer.kustomization.spec, "labels"):
        yield from _judge(layer, records_at(entry, "fields"))
    for fact in layer.facts_of(Configured):
        config = fact.decoded
        if fact.schema is not CONFIGURATION:
            yield from _judge(layer, records_at(config, "fieldSpecs"))
            if text_at(config, "kind") in _PAIR_WRITERS and isinstance(config, Mapping):
                yield from _judge_pair_writer(layer, config)
            continue
        for section in fields_at(config):
            yield from _judge(layer, records_at(config, section))
        for reference in records_at(config, "nameReference"):
            yield from _judge(layer, records_at(reference, "fieldSpecs"))


def _by_kind(layer: Layer) -> dict[str, list[Resource]]:
    found = {"": list(layer.resources)}
    for resource in layer.resources:
        found.setdefault(resource.id.kind, []).append(resource)
    return found


def _objects_for(layer: Layer, spec: FieldSpec) -> list[Resource]:
    of_kind = layer.derived(_by_kind, _by_kind).get(spec.kind, ())
    return [resource for resource in of_kind if resource.id.is_a(*spec[:3])]


def _keys(path: str) -> list[str]:
    return [segment.key for segment in segments_of(path)] if path else []


def _holds(node: Node, keys: list[str]) -> bool:
    if isinstance(node, Sequence) and keys:
        return any(_holds(item, keys) for item in node.items)
    child = fields_at(node).get(keys[0]) if keys else None
    return not keys or (child is not None and _holds(child, keys[1:]))


def _reaches(layer: Layer, spec: FieldSpec) -> bool:
    keys = _keys(spec.path)
    objects = () if _is_dotted(keys) else _objects_for(layer, spec)
    return any(_holds(resource.node, keys) for resource in objects)


def _is_dotted(keys: list[str]) -> bool:
    """No object has such a key at its top, unless `create` has made it."""
    return bool(keys) and "." in keys[0]


def _judge(layer: Layer, entries: list[Mapping]) -> Verdicts:
    """A spec with a working twin, such as one for another version, is there for other builds."""
    specs = {entry: spec_of(entry) for entry in entries}
    working = {spec[2:4] for spec in specs.values() if _reaches(layer, spec)}
    for entry, spec in specs.items():
        if spec[2:4] in working:
            yield from (Works(node.span) for node in entry.fields.values())
        elif objects := _objects_for(layer, spec):
            yield from _wrong_path(entry, spec, objects, {path for _, path in working})
        else:
            yield from _wrong_type(layer, entry, spec)


def _wrong_type(layer: Layer, entry: Mapping, spec: FieldSpec) -> Iterator[Finding]:
    kinds = layer.derived(_by_kind, _by_kind)
    kind = spec.kind if spec.kind in kinds else slip_of(spec.kind, kinds)
    keys = [] if spec.create else _keys(spec.path)
    near = next((r for r in kinds[kind] if _holds(r.node, keys)), None) if kind else None
    for part in ("kind", "group", "version") if near else ():
        node, value = scalar_at(entry, part), getattr(near and near.id, part)
        if near and node and node.text != value:
            has = f"the {part} '{value}'" if value else f"no {part}"
            message = f"{_OPENING}: {near.label} has {has}"
            related = (Related(near.span, "The object"),)
            yield Finding(node.span, message, related, _set(entry, part, value))
            return


def _set(entry: Mapping, key: str, value: str) -> Fix:
    node = scalar_at(entry, key)
    if node and value:
        return Fix(f"Use '{value}'", lambda: [replace_scalar(node, value)])
    return Fix(f"Remove '{key}'", lambda: [remove_key(entry, key)])


def _wrong_path(
    entry: Mapping, spec: FieldSpec, objects: list[Resource], taken: set[str]
) -> Iterator[Finding]:
    keys = _keys(spec.path)
    dotted = [part for part in _OTHER_NOTATIONS.split("/".join(keys)) if part]
    for resource in objects:
        meant = None if _is_dotted(keys) else _respelled(resource.node, keys)
        meant = meant or _respelled(resource.node, dotted)
        if meant is None and _is_dotted(keys) and resource.node.fields.keys() & dotted[:1]:
            meant = dotted
        if meant is None and spec.kind and not spec.create:
            meant = _at_another_depth(resource, keys)
        path = "/".join(key.replace("/", "\\/") for key in meant or ())
        if path and path not in taken:
            message = f"{_OPENING}. The field of {resource.label} is spelled '{path}' here"
            yield Finding(entry.fields["path"].span, message, fix=_set(entry, "path", path))
            return


def _at_another_depth(resource: Resource, keys: list[str]) -> list[str] | None:
    """The one field whose path has a level or two more or fewer. Names are everywhere."""
    if len(keys) < 2 or resource.id.kind == "CustomResourceDefinition":
        return None
    ending = keys[-2:] if keys[-1] in ("name", "namespace", "value") else keys[-1:]
    paths = {tuple(k for k in path if isinstance(k, str)) for path, _ in walk(resource.node)}
    alike = [
        list(path)
        for path in paths
        if list(path[-len(ending) :]) == ending and 0 < abs(len(path) - len(keys)) <= 2
        if {*path} < {*keys} or {*keys} <= {*path}
        if path[0] != "metadata"
    ]
    return alike[0] if len(alike) == 1 else None


def _respelled(node: Node, keys: list[str]) -> list[str] | None:
    """The keys of a field that is there, and that these keys are a misspelling of."""
    if not keys:
        return []
    if isinstance(node, Sequence):
        return next(filter(None, (_respelled(item, keys) for item in node.items)), None)
    fields = fields_at(node)
    options = [("/".join(keys[:count]), count) for count in range(1, len(keys) + 1)]
    if keys[0] not in fields:
        options.append((slip_of(keys[0], fields) or keys[0], 1))
    for key, count in options:
        rest = _respelled(fields[key], keys[count:]) if key in fields else None
        if rest is not None:
            return [key, *rest]
    return None


def _judge_pair_writer(layer: Layer, config: Mapping) -> Verdicts:
    if not fields_at(config, _PAIR_WRITERS[text_at(config, "kind")]):
        return
    entries = records_at(config, "fieldSpecs")
    if not entries:
        message = "This transformer does nothing without 'fieldSpecs': it has no default ones"
        yield Finding(config.key_span("kind"), message)
    if any(spec.create or _reaches(layer, spec) for spec in map(spec_of, entries)):
        return
    for entry in entries:
        spec = spec_of(entry)
        if spec.path.endswith(("/labels", "/annotations")) and _objects_for(layer, spec):
            message = f"{_OPENING}: no object has the field yet, and 'create' is not true"
            yield Finding(entry.fields["path"].span, message, fix=_create(entry))


def _create(entry: Mapping) -> Fix | None:
    if "create" in entry.keys:
        return None
    return Fix("Add 'create: true'", lambda: [add_key(entry, "create: true")])
