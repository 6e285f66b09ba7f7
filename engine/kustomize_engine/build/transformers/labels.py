"""`labels`, `commonLabels` and `commonAnnotations`, and their transformers."""

from __future__ import annotations

from kustomize_engine.build.facts import Instruction
from kustomize_engine.build.field_config import (
    FieldConfig,
    SpecConflictError,
    Specs,
    merged_specs,
    specs_at,
)
from kustomize_engine.build.field_specs import specs_for, visit, wrong_shape
from kustomize_engine.build.marks import spelled_out, taken_out
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.run import Run
from kustomize_engine.build.writes import (
    STRING,
    Tied,
    empty_key,
    filled_null,
    is_blank,
    odd_keys,
    overwrite,
    pairs_in,
    retied,
    tied,
    with_bare_keys,
    with_ties,
)
from kustomize_engine.workspace.decode import flag_at
from kustomize_engine.workspace.problems import failure
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, mapping
from kustomize_schemas.field_specs import FieldSpec

OWN_LABELS = FieldSpec("", "", "", "metadata/labels", True)


def label_specs(entry: Mapping, config: FieldConfig) -> Specs:
    """Where one `labels` entry writes."""
    groups = [config.sections["labels"]]
    if flag_at(entry, "includeSelectors"):
        groups.append(config.sections["commonLabels"])
    else:
        groups += [config.sections["templateLabels"]] * flag_at(entry, "includeTemplates")
        groups.append((OWN_LABELS,))
    specs = specs_at(entry, "fields")
    try:
        for group in groups:
            specs = merged_specs(specs, group)
    except SpecConflictError as conflict:
        span = entry.key_span("fields")
        raise failure("conflicting-field-spec", str(conflict), span, detail=conflict.spec) from None
    return specs


def add_pairs(run: Run, step: Instruction, pairs: Node | None, specs: Specs) -> None:
    if isinstance(pairs, Mapping) and pairs.fields:
        applied = run.apply(step, run.objects, lambda r: with_pairs(r, step, pairs, specs), specs)
        applied.specs = specs


def with_pairs(resource: Resource, step: Instruction, pairs: Mapping, specs: Specs) -> Resource:
    specs = tuple(specs_for(resource.id, specs))
    added: dict[str, Tied] = {}
    styles: dict[str, str] = {}

    def put(holder: Node, path: Path) -> Node:
        if isinstance(holder, Scalar) and is_blank(holder):
            return filled_null(holder, extend(pairs_in(holder) or mapping({}, holder.span), path))
        if not isinstance(holder, Mapping):
            raise wrong_shape(holder, path, "a map", step)
        return extend(holder, path)

    def extend(holder: Mapping, path: Path) -> Mapping:
        if "" in pairs.fields:
            raise empty_key(pairs, f"take {step.kind} from")
        fields, is_own = dict(holder.fields), path[:-1] == ("metadata",)
        for key, value in pairs.fields.items():
            assert isinstance(value, Scalar)
            new = overwrite(fields.get(key), value.text, STRING, value.span, step)
            if key not in fields and (len(specs) > 1 or not is_own):
                new = added.setdefault(key, tied(new, object()))
            fields[key] = new
            styles[key] = new.style if key in holder.fields else styles.get(key) or new.style
        extended = holder.with_fields(fields, {**pairs.keys, **holder.keys})
        return with_bare_keys(extended, pairs.fields.keys() - holder.fields.keys())

    # Marks make `annotations` exist, which matters to a spec that may not create it.
    sees_marks = any(spec.path == "metadata/annotations" and not spec.create for spec in specs)
    node = spelled_out(resource.node, resource.marks) if sees_marks else resource.node
    for spec in specs:
        node = visit(node, spec, put, step, Mapping)
    if sees_marks:
        node = taken_out(node, resource.node)[0]
    # The added values are one node with those that overwrote others, and take their quotes.
    restyled = {
        new.tie: tied(Scalar(new.text, styles[key], STRING, *new.span, new.write), new.tie)
        for key, new in added.items()
        if styles[key] != new.style
    }
    changed = resource.changed(step, with_ties(retied(resource.node, node), restyled))
    return changed.doubted() if changed is not resource and odd_keys(pairs.fields) else changed
