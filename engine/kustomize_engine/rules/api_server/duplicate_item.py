"""Two items of a list share what must be unique.

That is the names of a pod's containers and volumes, a container's port names and mount paths, a
Service's port names and numbers, and the keys that a CRD declares for a list. Ports merge by
number, so a patch that gives a named port a new number adds a second port of that name.

A server-side apply also refuses two variables of one name, and other repeated merge keys. Flux
always applies that way, and Argo CD does with `ServerSideApply=true`.
"""

from __future__ import annotations

from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.rules.api_server.refusals import tell_refusals
from kustomize_engine.rules.common.causes import Flaw, lasting_path, path_tail
from kustomize_engine.rules.common.validity import on_violations, pod_example, traced_violations
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity
from kustomize_engine.yaml.nodes import Mapping, find
from kustomize_engine.yaml.step_kinds import StepKind

_PORTS = "ports: [{name: http, containerPort: 80}, {name: %s, containerPort: 81}]"

RULE = Rule(
    "duplicate-item", Severity.ERROR, pod_example(_PORTS % "http"), pod_example(_PORTS % "admin")
)


def _with_advice(root: Mapping, flaw: Flaw) -> Flaw:
    if flaw.paths[0][-3::2] != ("ports", "name"):
        return flaw
    ports = (find(root, *path[:-1]) for path in flaw.paths)
    if any(port and port.write and port.write.step.kind is StepKind.PATCH for port in ports):
        return flaw._replace(message=f"{flaw.message}. Ports merge by number, not by name")
    return flaw


tell_refusals(RULE, Fault.REPEATED_ITEM, refine=_with_advice)


@on_violations(RULE, Fault.REPEATED_ITEM)
def in_custom_resources(invalid: InvalidObject, found: list[Violation]) -> list[Finding]:
    return traced_violations(invalid, found, _repetition)


def _repetition(root: Mapping, violation: Violation) -> Flaw:
    assert violation.schema is not None
    names, items = violation.schema.unique_keys, (violation.path, violation.earlier)
    keys = " and ".join(f"'{name}'" for name in names)
    message = f"Two items of '{path_tail(violation.path[:-1])}' have the same {keys}"
    paths = tuple((*item, name) for item in items for name in names)
    return Flaw(message, paths, identity=frozenset(lasting_path(root, item) for item in items))
