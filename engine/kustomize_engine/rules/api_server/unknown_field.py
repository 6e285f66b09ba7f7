"""An object has a field that its kind does not have.

Depending on the tool and the kind, the object is refused, or the field dropped without a word. It
is often misspelt, or indented under the wrong key. The schema is that of the chosen Kubernetes
version, or [that of a custom kind](schemas.md), where only a CRD of the same build gives an error.
A note at the top of a SOPS file, under a key that ends in `_unencrypted`, is only an info.
So is a misplaced copy of a value that the object also has in the right place.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.certainty import proper_place
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.kubernetes.conventions import SOPS_PLAIN_SUFFIX
from kustomize_engine.rules.api_server.scaffolds import is_scaffold_field
from kustomize_engine.rules.common.causes import did_you_mean, path_tail, place_of_key, respelling
from kustomize_engine.rules.common.validity import meant_field, on_violations, pod_example
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity
from kustomize_engine.yaml.nodes import Mapping, Path, Scalar, find, text_at, walk
from kustomize_schemas.resource_schema import Schema

RULE = Rule(
    "unknown-field",
    Severity.ERROR,
    pod_example("imagePullPolicies: Always"),
    pod_example("imagePullPolicy: Always"),
)


@on_violations(RULE, Fault.UNKNOWN_FIELD)
def unknown_fields(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    root = invalid.resource.node
    for violation in found:
        holder, name = violation.path[:-1], str(violation.path[-1])
        parent = find(root, *holder)
        assert isinstance(parent, Mapping)
        meant = meant_field(root, violation)
        where = f" in '{path_tail(holder)}'" if holder else ""
        home = _home(root, invalid.schema, holder, name)
        is_misplaced = home and (meant or "").lower() != name.lower()
        advice = home if is_misplaced else did_you_mean(meant)
        is_note = not holder and name.endswith(SOPS_PLAIN_SUFFIX)
        is_deliberate = is_note or is_scaffold_field(invalid, violation.path)
        if twin := _twin(root, invalid.schema, violation.path):
            advice, is_misplaced = f". '{path_tail(twin)}' already has this value", True
        yield Finding(
            place_of_key(root, violation.path),
            f"{invalid.resource.id.kind} has no field '{name}'{where}{advice}",
            fix=None if is_misplaced else respelling(parent.keys.get(name), meant),
            severity=Severity.INFO if is_deliberate or twin else None,
        )


def _twin(root: Mapping, schema: Schema, path: Path) -> Path | None:
    """The one map below, outside lists, that takes the field, if it has the same value."""
    holder, name, value = path[:-1], str(path[-1]), find(root, *path)
    parent = find(root, *holder)
    if parent is None or not isinstance(value, Scalar):
        return None
    below = ((*holder, *at) for at, _ in walk(parent) if all(isinstance(key, str) for key in at))
    homes = [at for at in below if (known := schema.at(*at)) and name in known.field_names]
    return homes[0] if len(homes) == 1 and text_at(root, *homes[0], name) == value.text else None


def _home(root: Mapping, schema: Schema, holder: Path, name: str) -> str:
    home = proper_place(root, schema, holder, name)
    if home is None:
        return ""
    return f". It belongs in '{path_tail(home)}'" if home else ". It belongs at the top level"
