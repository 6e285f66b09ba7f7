"""A name, a label, or the key of an annotation, ConfigMap or Secret is not well formed.

Names are judged as they are rendered: a prefix, a suffix or a hash can make one too long, and the
finding is then on that step. Placeholders such as `${NAME}` pass. So does `_` in a component
that nothing includes.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.kubernetes.scopes import is_known_namespaced
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.api_server.refusals import tell_refusals
from kustomize_engine.rules.common.causes import (
    path_tail,
    place_of_key,
    quoted,
    replacement_of,
    source_of,
)
from kustomize_engine.rules.common.validity import on_violations
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.yaml.nodes import Node, Scalar, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.formats import FORMATS

_PROJECT = """
=== kustomization.yaml
namePrefix: %s
resources: [account.yaml]
=== account.yaml
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
"""

RULE = Rule("invalid-name", Severity.ERROR, _PROJECT % "Prod_", _PROJECT % "prod-")

_EXTENDING_STEPS = (StepKind.PREFIX, StepKind.SUFFIX, StepKind.HASH)


def _is_named(resource: Resource, context: RuleContext) -> bool:
    """A component may leave a name, such as `_`, for whatever includes it to fill in."""
    names = filter(None, (resource.id.name, resource.id.namespace))
    is_blank = not all(any(map(str.isalnum, name)) for name in names)
    return not (is_blank and context.build.top.kustomization.is_component)


@on_violations(RULE, Fault.BAD_NAME, when=_is_named)
def invalid_names(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    root = invalid.resource.node
    for violation in found:
        path, schema, detail = violation.path, violation.schema, violation.detail
        node = find(root, *path)
        assert node is not None and schema is not None
        cause = _first_bad(node, schema.format)
        subject = quoted(root, path, f"The value of '{path_tail(path)}'")
        if len(text_at(node)) > 50:
            subject += f" ({len(text_at(node))} characters)"
        span, excuse = replacement_of(cause) or cause.span, ""
        if path == ("metadata", "namespace") and node.write and _may_be_global(invalid):
            group, kind = invalid.resource.id.group, invalid.resource.id.kind
            excuse = f"the kind {kind} of '{group}' may be cluster-scoped, and then ignores it"
        yield Finding(span, f"{subject} {detail}", source_of(cause)).excused(excuse)


def _may_be_global(invalid: InvalidObject) -> bool:
    """A step gives its namespace to any kind that it does not know."""
    group, kind = invalid.resource.id.group, invalid.resource.id.kind
    is_defined_so = text_at(invalid.crd, "spec", "scope") == "Namespaced"
    return not is_defined_so and not is_known_namespaced(group, kind)


def _first_bad(node: Node, shape: str) -> Node:
    """A prefix is not to blame for a name that was bad before."""
    while node.write and node.write.step.kind in _EXTENDING_STEPS:
        earlier = node.write.replaced
        if not isinstance(earlier, Scalar) or FORMATS[shape].accepts(earlier.text):
            break
        node = earlier
    return node


@on_violations(RULE, Fault.BAD_KEY)
def invalid_keys(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    for violation in found:
        # A stray line of a secret's env file becomes a key.
        is_secret = invalid.resource.id.kind == "Secret" and violation.path[0] != "metadata"
        subject = "This" if is_secret else f"'{str(violation.path[-1])[:100]}'"
        place = place_of_key(invalid.resource.node, violation.path)
        yield Finding(place, f"{subject} {violation.detail}")


tell_refusals(RULE, Fault.BAD_NAME, Fault.BAD_KEY)
