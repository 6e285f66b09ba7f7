"""An object has fields that exclude each other.

A strategic merge adds a patch's fields to those that are there. So a patch that gives a variable
`valueFrom`, a volume another source or a probe another handler leaves both the old and the new. Set
the old field to `null` in the patch. The API server also refuses values that do not fit together,
such as a request above its limit, or a `nodePort` in a ClusterIP Service.
"""

from __future__ import annotations

from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.edits.text import Edit, in_file, replace
from kustomize_engine.rules.api_server.refusals import tell_refusals
from kustomize_engine.rules.common.causes import Flaw
from kustomize_engine.rules.common.validity import pod_example
from kustomize_engine.rules.framework.rule import Fix, Rule, Severity
from kustomize_engine.yaml.nodes import Mapping, find
from kustomize_engine.yaml.step_kinds import StepKind

_VARIABLE = "env: [{name: POD, %svalueFrom: {fieldRef: {fieldPath: metadata.name}}}]"

RULE = Rule(
    "conflicting-fields",
    Severity.ERROR,
    pod_example(_VARIABLE % "value: web, "),
    pod_example(_VARIABLE % ""),
)


def _with_advice(root: Mapping, flaw: Flaw) -> Flaw:
    """Of two fields that exclude each other, the one that a patch added is marked."""
    holder, names = flaw.paths[0][:-1], [str(path[-1]) for path in flaw.paths[:2]]
    node = find(root, *holder)
    if not isinstance(node, Mapping) or not node.fields.keys() >= {*names}:
        return flaw
    old, new = reversed(names) if _is_patched(node, names[0]) else names
    flaw = flaw._replace(paths=((*holder, new), (*holder, old), *flaw.paths[2:]))
    if not _is_patched(node, new) or _is_patched(node, old):
        return flaw
    message = f"{flaw.message}. A patch keeps the old field unless it says '{old}: null'"
    return flaw._replace(message=message, fix=_dropping(node, old, new))


def _is_patched(node: Mapping, name: str) -> bool:
    write = node.fields[name].write
    return write is not None and write.step.kind is StepKind.PATCH


def _dropping(node: Mapping, old: str, new: str) -> Fix | None:
    """Adds `old: null` to the patch, before the line on which it sets the other field."""
    value = node.fields[new]
    start = value.source.text.rfind(f"{new}:", 0, value.start)
    if start < 0:
        return None

    def edits() -> list[Edit]:
        key = in_file(value.span._replace(start=start, end=start))
        lead = key.source.text[key.source.text.rfind("\n", 0, key.start) + 1 : key.start]
        gap = ", " if lead.strip(" -") or lead.rstrip().endswith(",") else "\n" + " " * len(lead)
        return [replace(key, f"{old}: null{gap}")]

    return Fix(f"Add '{old}: null' to the patch", edits)


tell_refusals(RULE, Fault.CONFLICT)
tell_refusals(RULE, Fault.EXCLUSIVE, refine=_with_advice)
