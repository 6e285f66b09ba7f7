"""A reference points at an object's former name, its unhashed name or its former namespace.

kustomize updates only the fields that it has a `nameReference` for, only within one namespace, and
not after a rename by `patchesJson6902` or a replacement. Custom resources, `namespace/name`
annotations, flags and variables keep the old name. A name that the build never had is not marked:
the object may well come from elsewhere. A committed subject of a binding is only an info if the
build has no such account, while it has and moves others of that binding. So is an unhashed name in
Reloader's annotation, where the object uses the hashed one too. A name inside a field that
Kubernetes does not know is always an info, as `unknown-field` tells the cause. So is a miss
across namespaces, where a Flux Kustomization with a variable in its `path` may put both in one.
So is one where another build of the cluster deploys the object where the reference looks, unless
it is a Service or an account, whose copy stands for other pods.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.analysis.references.confidence import Confidence
from kustomize_engine.analysis.references.mentions import mentions_by_name
from kustomize_engine.analysis.references.stale import StaleReference, stale_references
from kustomize_engine.edits.text import add_key, spell_string
from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.conventions import RELOADER_ANNOTATIONS
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.rules.common.clusters import cluster_of
from kustomize_engine.rules.common.custom_scopes import MAY_BE_GLOBAL, is_global
from kustomize_engine.rules.common.disabled_values import excused_if_disabled
from kustomize_engine.rules.common.elsewhere import files_with_object, shown_path
from kustomize_engine.rules.common.name_reference_fix import name_reference_fix
from kustomize_engine.rules.common.variable_paths import why_in_one_namespace
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.yaml.nodes import Mapping, find, items_at, text_at
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas import kubernetes

_PROJECT = """
=== kustomization.yaml
nameSuffix: -beta
resources: [objects.yaml]
=== objects.yaml
apiVersion: v1
kind: Service
metadata: {name: gallery}
spec:
  ports: [{port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: photos}
spec:
  rules:
    - backendRefs: [{name: gallery, port: 80}]
"""
_CONFIGURED = """\
configurations: [references.yaml]
=== references.yaml
nameReference:
  - kind: Service
    fieldSpecs: [{kind: HTTPRoute, path: spec/rules/backendRefs/name}]
=== objects"""

RULE = Rule(
    "stale-reference", Severity.WARNING, _PROJECT, _PROJECT.replace("=== objects", _CONFIGURED)
)

# A copy of these stands for other pods, such as another environment's.
_NOT_INTERCHANGEABLE = ("Service", "ServiceAccount", "Namespace")


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    # A place is marked once, and the object that moved says more than the Namespace does.
    for found in sorted(
        stale_references(context.build), key=lambda f: f.referent.id.kind == "Namespace"
    ):
        if found.mention.is_host or _is_copy_of_generated_name(found) or _is_for_a_chart(found):
            continue
        is_bare_move = not found.is_renamed and not found.mention.namespace
        scope = is_bare_move and is_global(found.referent, context)
        if not scope and not context.build.secrets.reveals(found.mention.node):
            why, fix = _cause(found, context)
            severity = Severity.INFO if found.confidence is Confidence.POSSIBLE else None
            if twin := _namesake(found, context):
                why, severity = f"it may mean the one in {shown_path(context, twin)}", Severity.INFO
            elif other := _deployer_of_copy(found, context):
                why, severity = f"it finds the one that {other} deploys there", Severity.INFO
            elif field := _unknown_field(found, context):
                why, fix, severity = f"'{field}' is no field there", None, Severity.INFO
            elif _is_only_apart(found, context.build) and (moved := why_in_one_namespace(context)):
                why, fix, severity = moved, None, Severity.INFO
            finding = Finding(found.span, f"{_what(found)}: {why}", found.related, fix, severity)
            finding = excused_if_disabled(finding, found.referrer, found.mention.path)
            finding = finding.excused(MAY_BE_GLOBAL if scope is None else None, waits=True)
            yield finding.excused(_why_harmless(found, context.build))


def _is_only_apart(found: StaleReference, build: Build) -> bool:
    """Whether the reference would hold if both objects were in one namespace."""
    referrer, mention, referent = found
    if mention.namespace or referent.id.namespace == referrer.id.namespace:
        return False
    return not found.is_renamed or _is_known(found, build)


def _unknown_field(found: StaleReference, context: RuleContext) -> str | None:
    """Another rule marks that, and kustomize may follow the name once it is in the right place."""
    identity, path = found.referrer.id, found.mention.path
    release = kubernetes.release(context.project.settings.kubernetes_version)
    schema = release.schema_for(identity.api_version, identity.kind)
    if schema is None:
        return None
    for at, key in enumerate(path):
        holder = schema.at(*path[:at])
        if holder and isinstance(key, str) and not holder.allows(key):
            return key
    return None


def _why_harmless(found: StaleReference, build: Build) -> str | None:
    if _is_spare_subject(found, build):
        return "the build has no such account"
    return "a new hash rolls the pods without Reloader" if _is_rolled_by_hash(found) else None


def _is_rolled_by_hash(found: StaleReference) -> bool:
    referrer, mention, referent = found
    if mention.path[-1] not in RELOADER_ANNOTATIONS or not referent.marks.needs_hash:
        return False
    uses = mentions_by_name(referrer).get(referent.id.name, ()) if found.is_renamed else ()
    return any(use.path[0] == "spec" for use in uses)


def _is_spare_subject(found: StaleReference, build: Build) -> bool:
    """An installer's binding lists the accounts of all its parts, also of those left out."""
    root, path = found.referrer.node, found.mention.path
    if found.referent.id.kind != "Namespace" or path[0] != "subjects":
        return False
    accounts = {v.id.name for one in build.of_kind("ServiceAccount") for v in one.versions()}
    moved = (s for s in items_at(root, "subjects") if text_at(s, "namespace") != found.mention.name)
    is_installed = text_at(root, *path[:2], "name") in accounts
    return not is_installed and any(text_at(subject, "name") in accounts for subject in moved)


def _namesake(found: StaleReference, context: RuleContext) -> str | None:
    """Another build may put an object of that name where the reference looks.

    If the reference states that namespace, it is enough that nothing speaks against this.
    """
    if found.is_renamed:
        return None
    kind, name, stated = found.referent.id.kind, found.referent.id.name, found.mention.namespace
    # A source of Flux's variables is read by this build, though another deploys it.
    borrowed = {each.span.path for each in context.build.final.borrowed}
    own = context.build.files - borrowed | {found.referent.span.path}
    for path in files_with_object(context, kind, name, beyond=own):
        around = kustomization_in(context.workspace, os.path.dirname(path))
        moved_to = text_at(around.spec, "namespace") if around else ""
        if stated and moved_to in ("", stated):
            return path
        ids = (each.id for each in manifests_in(context.workspace, path).resources)
        homes = {moved_to or id.namespace for id in ids if (id.kind, id.name) == (kind, name)}
        if not stated and found.referrer.id.namespace in homes - {""}:
            return path
    return None


def _deployer_of_copy(found: StaleReference, context: RuleContext) -> str | None:
    """Another build of the cluster that has the object where the reference looks."""
    kind, name = found.referent.id.kind, found.referent.id.name
    if found.is_renamed or kind in _NOT_INTERCHANGEABLE:
        return None
    looked_in = found.mention.namespace or found.referrer.id.namespace
    for copy, entry_point in cluster_of(context).named(kind, name, looked_in) if looked_in else ():
        if copy.id.namespace == looked_in and entry_point != context.entry_point:
            return context.project.label(entry_point)
    return None


def _is_for_a_chart(found: StaleReference) -> bool:
    """A post-renderer selects what the chart makes, which this build never renamed."""
    path = found.mention.path
    return "postRenderers" in path and "target" in path


def _is_copy_of_generated_name(found: StaleReference) -> bool:
    """Another rule marks those, at the replacement."""
    write = found.mention.node.write
    return (
        found.referent.marks.needs_hash
        and write is not None
        and write.step.kind is StepKind.FIELD_PATH
    )


def _what(found: StaleReference) -> str:
    mention, (_, _, kind, name, namespace) = found.mention, found.referent.id
    if found.is_renamed:
        return f"The {kind} '{mention.name}' is deployed as '{name}', and this keeps the old name"
    looked_in = mention.namespace or found.referrer.id.namespace
    return f"The {kind} '{name}' is deployed in '{namespace}', and this looks in '{looked_in}'"


def _is_placed_by_argo(resource: Resource, context: RuleContext) -> bool:
    from kustomize_engine.project.argo.destination import destination_namespace

    entry = context.entry_point
    declaration = entry.declaration(context.workspace) if isinstance(entry, Deployment) else None
    destination = destination_namespace(declaration.node) if declaration else None
    namespace = find(resource.node, "metadata", "namespace")
    return bool(destination and namespace and namespace.span.current == destination.span.current)


def _cause(found: StaleReference, context: RuleContext) -> tuple[str, Fix | None]:
    referrer, mention, referent = found
    if mention.name != mention.node.text:
        return "kustomize does not look inside a value", None
    if not found.is_renamed:
        if _is_placed_by_argo(referent, context):
            return (
                "Argo CD gives the object its destination's namespace, but not the reference",
                None,
            )
        return "kustomize moved the object, but not the reference", None
    if (
        referent.id.namespace != referrer.id.namespace
        and not mention.namespace
        and _is_known(found, context.build)
    ):
        here, there = (r.id.namespace and f"'{r.id.namespace}'" for r in (referrer, referent))
        why = (
            f"kustomize follows names only within a namespace, and the {referent.id.kind} is in"
            f" {there or 'none'} while the {referrer.id.kind} is in {here or 'none'}"
        )
        return why, _namespace_fix(found)
    if all(former.name != mention.name for former in referent.marks.former):
        return "kustomize does not record a rename by patchesJson6902 or a replacement", None
    if _is_known(found, context.build):
        return "kustomize cannot tell that this means that object", None
    steps = (v.step for v in referent.versions() if v.id.name != mention.name or not v.previous)
    first_rename = [step for step in steps if isinstance(step, Instruction)][-1]
    fix = name_reference_fix(
        context.workspace,
        context.build.final.kustomization_of(first_rename),
        [(referent, referrer, mention.path)],
    )
    return "kustomize has no nameReference for this field", fix


def _is_known(found: StaleReference, build: Build) -> bool:
    return any(
        reference.name is found.mention.node and found.referent.id.is_a(*reference.target_type)
        for reference in build.references
    )


def _namespace_fix(found: StaleReference) -> Fix | None:
    step, namespace = found.referent.first.step, found.referrer.id.namespace
    if found.referent.id.namespace or not isinstance(step, Instruction):
        return None
    entry = step.entry
    if not isinstance(entry, Mapping) or "namespace" in entry.keys:
        return None
    title = f"Generate the {found.referent.id.kind} in '{namespace}'"
    return Fix(title, lambda: [add_key(entry, f"namespace: {spell_string(namespace)}")])
