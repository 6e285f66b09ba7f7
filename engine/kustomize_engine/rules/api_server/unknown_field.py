"""An object has a field that its kind does not have.

It is often misspelt, or indented under the wrong key. kubectl then refuses the object, and
[Flux and Argo CD](validation.md#unknown-fields) either fail or drop the field without a word. Once
committed, a dropped field is a warning, or an info if no setting is lost. The schema is that of the
chosen Kubernetes version, or [that of a custom kind](schemas.md), where only a CRD of the same
build gives an error.

A note at the top of a SOPS file, under a key that ends in `_unencrypted`, is only an info.
So is a misplaced copy of a value that the object also has in the right place, unless Flux or
Argo CD fails on it.

kubeseal and other Go programs write `creationTimestamp: null` into a template's `metadata`. That is
not marked where it is dropped. It is an error where Flux or Argo CD is refused for it by a CRD of
the same build, a warning for one elsewhere in the repository, and else an info.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kustomize_engine.analysis.suggestions import is_one_slip
from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.certainty import proper_place
from kustomize_engine.analysis.validation.dropped_fields import (
    drops_unknown_fields,
    security_contexts,
    why_nothing_is_lost,
)
from kustomize_engine.analysis.validation.meant_places import is_meant_place
from kustomize_engine.analysis.validation.schemas.kinds import Origin
from kustomize_engine.analysis.validation.violations import Fault, Violation
from kustomize_engine.kubernetes.conventions import SOPS_PLAIN_SUFFIX
from kustomize_engine.kubernetes.workloads import pod_path
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.rules.api_server.scaffolds import is_scaffold_field
from kustomize_engine.rules.common.causes import did_you_mean, path_tail, place_of_key, respelling
from kustomize_engine.rules.common.validity import (
    meant_field,
    on_violations,
    pod_example,
    validation,
)
from kustomize_engine.rules.framework.rule import Finding, Mitigation, Rule, RuleContext, Severity
from kustomize_engine.yaml.nodes import Mapping, Path, Scalar, find, walk
from kustomize_engine.yaml.scalars import is_null
from kustomize_schemas.resource_schema import Schema

RULE = Rule(
    "unknown-field",
    Severity.ERROR,
    pod_example("imagePullPolicies: Always"),
    pod_example("imagePullPolicy: Always"),
)


def _is_dropped(resource: Resource, context: RuleContext) -> bool:
    release = validation(context).release
    return drops_unknown_fields(context.workspace, context.entry_point, resource, release)


def _is_refused(resource: Resource, context: RuleContext) -> bool:
    return isinstance(context.entry_point, Deployment) and not _is_dropped(resource, context)


def _has_no_deployer(_: Resource, context: RuleContext) -> bool:
    return not isinstance(context.entry_point, Deployment)


@on_violations(RULE, Fault.UNKNOWN_FIELD, when=_has_no_deployer)
def unknown_fields(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    return (_finding(invalid, violation) for violation in found)


@on_violations(RULE, Fault.UNKNOWN_FIELD, when=_is_refused)
def refused(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    """A note or a spare copy is refused like any other."""
    for violation in found:
        if violation.schema and not violation.schema.field_names:
            # A server-side apply takes any map for a bare `type: object`, and then prunes it.
            yield from dropped(invalid, [violation])
        else:
            finding = _finding(invalid, violation, ", so the object is refused")
            is_unsure = invalid.source.origin not in (Origin.BUILD, Origin.REPOSITORY)
            is_quiet = is_unsure and _is_blank_timestamp(invalid.resource.node, violation.path)
            yield replace(finding, severity=Severity.INFO if is_quiet else None)


@on_violations(RULE, Fault.UNKNOWN_FIELD, when=_is_dropped)
def dropped(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    root, is_builtin = invalid.resource.node, invalid.source.origin is Origin.KUBERNETES
    found = [one for one in found if not _is_blank_timestamp(root, one.path)]
    reasons = [why_nothing_is_lost(root, invalid.schema, one.path, is_builtin) for one in found]
    # One mistake is mended in all its places, if it loses a setting in any.
    lost = {one.path[-2:] for one, reason in zip(found, reasons, strict=True) if not reason}
    for violation, reason in zip(found, reasons, strict=True):
        # That it takes effect may not be wanted any more.
        finding = _finding(
            invalid, violation, ", so it is silently dropped", ", where it would take effect"
        )
        finding = replace(finding, mitigation=Mitigation(falls_to=Severity.WARNING))
        is_loud = violation.path[-2:] in lost or _is_misspelt(root, violation)
        yield finding if is_loud else finding.excused(reason)


def _is_blank_timestamp(root: Mapping, path: Path) -> bool:
    """Go prints it for any metadata."""
    return path[-2:] == ("metadata", "creationTimestamp") and is_null(find(root, *path))


def _is_misspelt(root: Mapping, violation: Violation) -> bool:
    name, meant = str(violation.path[-1]), meant_field(root, violation)
    return meant is not None and (name.lower() == meant.lower() or is_one_slip(name, meant))


def _finding(
    invalid: InvalidObject, violation: Violation, effect: str = "", if_moved: str = ""
) -> Finding:
    root, holder, name = invalid.resource.node, violation.path[:-1], str(violation.path[-1])
    parent = find(root, *holder)
    assert isinstance(parent, Mapping)
    meant = meant_field(root, violation)
    where = f" in '{path_tail(holder)}'" if holder else ""
    place = proper_place(root, invalid.schema, holder, name)
    home = _home(invalid, holder, name, place)
    if place is not None and not _is_misspelt(root, violation):
        meant = None  # It only resembles that.
    is_misplaced = home and (meant or "").lower() != name.lower()
    advice = home + if_moved if is_misplaced else did_you_mean(meant)
    is_note = not holder and name.endswith(SOPS_PLAIN_SUFFIX)
    is_deliberate = is_note or is_scaffold_field(invalid, violation.path)
    is_deliberate = is_deliberate or _is_blank_timestamp(root, violation.path)
    if twin := _twin(root, invalid.schema, violation.path):
        advice, is_misplaced = f". '{path_tail(twin)}' already has this value", True
    return Finding(
        place_of_key(root, violation.path),
        f"{invalid.resource.id.kind} has no field '{name}'{where}{effect}{advice}",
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
    other = find(root, *homes[0], name) if len(homes) == 1 else None
    return homes[0] if isinstance(other, Scalar) and other.text == value.text else None


def _home(invalid: InvalidObject, holder: Path, name: str, home: Path | None) -> str:
    root, schema = invalid.resource.node, invalid.schema
    if home is not None and not is_meant_place(root, invalid.source, holder, name, home):
        home = None
    if home is None and (others := security_contexts(root, schema, holder, name)):
        whose = "the pod's" if others[0][:-1] == pod_path(root) else "each container's"
        return f". It belongs in {whose} 'securityContext'"
    if home is None:
        return ""
    tail = path_tail(home)
    if len(home) > 2 and home[-3:-1] == ("template", "spec"):
        tail = f"template.{tail}"  # The object's own `spec` may have such a map too.
    return f". It belongs in '{tail}'" if home else ". It belongs at the top level"
