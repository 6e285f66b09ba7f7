"""A strategic merge silently drops an item of a list, or what the patch says about it.

Any such patch keeps only one of the items that share a merge key, even in lists that it does not
mention. Ports are merged by number and protocol, and the change to a port is lost where only one
side states the protocol. State it on both sides, or use a JSON patch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kustomize_engine.edits.text import add_key, spell_string
from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import SERVICE
from kustomize_engine.rules.common.step_effects import comparable
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.rules.patches.merge_places import MergeSite, merge_places
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, fields_at, find, items_at, text_at
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [service.yaml]
patches:
  - patch: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports: [{port: 80, targetPort: 8080%s}]
"""

RULE = Rule(
    "list-item-lost",
    Severity.WARNING,
    _PROJECT % "" + SERVICE,
    _PROJECT % ", protocol: TCP" + SERVICE,
)


@RULE.on_facts(StepKind.PATCH)
def check(layer: Layer) -> Verdicts:
    for place in merge_places(layer):
        key, changes = place.merge_key, items_at(place.patch)
        is_regular = all(text_at(item, key) and not find(item, DIRECTIVE) for item in changes)
        if key and place.new and is_regular:
            yield from _lost_changes(place)
            yield from _lost_twins(place)


def _alike_in(items: Node | None, key: str) -> Callable[[Node], list[Node]]:
    """Looks up the items that share an item's merge key."""
    by_value: dict[str, list[Node]] = {}
    for other in items_at(items):
        by_value.setdefault(text_at(other, key), []).append(other)
    return lambda item: by_value.get(text_at(item, key), [])


def _shows_in(item: Node, result: Node) -> bool:
    values = fields_at(item).items()
    given = ((k, v.text) for k, v in values if isinstance(v, Scalar) and not is_null(v))
    return all(text_at(result, key) == text for key, text in given)


def _lost_changes(place: MergeSite) -> Iterator[Finding]:
    sides = place.old, place.patch, place.new
    in_old, in_patch, in_new = (_alike_in(side, place.merge_key) for side in sides)
    for item in items_at(place.patch):
        if any(_shows_in(item, result) for result in in_new(item)):
            continue
        keys = place.schema.merge_keys if place.schema else ()
        if len(keys) == 1 or len(in_patch(item)) > 1:
            why = f"another item has the same {place.merge_key}"
        else:
            why = f"the patch and the object must both state {' and '.join(keys)}, or both not"
        message = f"kustomize drops this item of '{place.field}' in the merge: {why}"
        yield Finding(item.span, message, fix=_completed(item, in_old(item), keys[-1]))


def _completed(item: Node, originals: list[Node], key: str) -> Fix | None:
    values = {text_at(old, key) for old in originals}
    if not isinstance(item, Mapping) or key in item.keys or len(values) != 1 or "" in values:
        return None
    text = f"{key}: {spell_string(values.pop())}"
    return Fix(f"Add '{text}'", lambda: [add_key(item, text)])


def _lost_twins(place: MergeSite) -> Iterator[Finding]:
    if len(items_at(place.old)) == len({text_at(i, place.merge_key) for i in items_at(place.old)}):
        return
    in_old, in_new = (_alike_in(side, place.merge_key) for side in (place.old, place.new))
    for item in items_at(place.old):
        twins, kept = in_old(item), in_new(item)
        if len(kept) < len({*map(comparable, twins)}) and not any(_shows_in(item, k) for k in kept):
            message = (
                f"A patch of {place.resource.label} drops this item, because another in"
                f" '{place.field}' has the same {place.merge_key}"
            )
            yield Finding(item.span, message, (Related(place.applied.step.span, "The patch"),))
