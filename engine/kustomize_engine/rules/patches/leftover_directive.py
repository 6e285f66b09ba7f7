"""A patch directive such as `$patch` is printed as if it were a field.

kustomize obeys `$patch` only in a strategic-merge patch, and not within a list that has no merge
key, such as any list of a custom resource. It does not know `$retainKeys`, `$setElementOrder` or
`$deleteFromPrimitiveList`. Give the whole list that you want, or use a JSON patch.
A `$patch: delete` stays a warning once it is committed, unless it came with a new list in the
`spec` of a custom resource, whose operator may obey it.
"""

from __future__ import annotations

from itertools import takewhile

from kustomize_engine.edits.text import remove_item
from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.dollar_texts import DollarText, dollar_texts
from kustomize_engine.rules.common.example_files import patched_pod
from kustomize_engine.rules.common.step_effects import writer_of
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.workspace.settings import Settings
from kustomize_engine.yaml.nodes import Path, Sequence, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_PATCH = """
spec:
  tolerations:%s
    - {key: spot, operator: Exists}
"""

RULE = Rule(
    "leftover-directive",
    Severity.WARNING,
    patched_pod(_PATCH % "\n    - $patch: replace"),
    patched_pod(_PATCH % ""),
    excuse="the rest is as it is written",
)

_UNKNOWN = ("$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/")


@RULE.on_object
def check(resource: Resource, _: Settings) -> Verdicts:
    for found in dollar_texts(resource):
        key = found.node.text
        if not found.holder or (key != DIRECTIVE and not key.startswith(_UNKNOWN)):
            continue
        step = writer_of(found.holder.fields[key])
        if step is None and "." in resource.id.group and len(found.path) > 1:
            continue  # A custom resource may hold patches of its own.
        if key != DIRECTIVE:
            why = "kustomize does not know it"
        elif step is None:
            why = "this file is listed as a resource, not as a patch"
        elif step.kind is not StepKind.PATCH:
            why = "it works only in a strategic-merge patch"
        else:
            why = "kustomize has no merge key here, or no list to merge with"
        message = f"'{key}' is printed as part of {resource.label}: {why}"
        fix, deletes = _without_item(resource, found), text_at(found.holder, key) == "delete"
        finding = Finding(found.node.span, message, fix=fix, is_harmful=deletes)
        is_input = deletes and _may_be_for_operator(resource, found.path)
        reason = "the build had nothing to delete, and an operator may obey it"
        yield finding.excused(reason if is_input else None, waits=True)


def _may_be_for_operator(resource: Resource, path: Path) -> bool:
    """It came with the outermost list around it, so it cannot mean an item of the build."""
    if not resource.id.has_custom_group or path[0] != "spec":
        return False
    outer = tuple(takewhile(lambda key: isinstance(key, str), path[:-1]))
    return all(find(v.node, *path) for v in resource.versions() if find(v.node, *outer))


def _without_item(resource: Resource, found: DollarText) -> Fix | None:
    """The list is replaced anyway, so an item that asks only for that can go."""
    item, items = found.holder, find(resource.node, *found.path[:-2])
    if item is None or len(item.fields) > 1 or text_at(item, DIRECTIVE) != "replace":
        return None
    if not isinstance(items, Sequence) or any(i.source is not item.source for i in items.items):
        return None
    return Fix("Remove this item", lambda: [remove_item(items, item)]) if items.items[1:] else None
