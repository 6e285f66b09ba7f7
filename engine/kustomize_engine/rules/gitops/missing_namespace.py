"""Flux or Argo CD deploys a namespaced object that has no namespace, and fails on it.

Unlike kubectl, Flux has no default namespace, and does not use the Kustomization's own. Set
`targetNamespace`, the kustomization's `namespace`, or the object's. Argo CD has only
`destination.namespace`. A custom kind is checked if its
CRD is in the repository, or if it is a well-known one.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.analysis.validation.definitions import definitions_in
from kustomize_engine.kubernetes.conventions import FLUX_RECONCILE_ANNOTATION, FLUX_SSA_ANNOTATION
from kustomize_engine.kubernetes.scopes import is_known_namespaced
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import place_of
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.flux_entry import flux_of, name_span, parent_with
from kustomize_engine.rules.gitops.flux_example import flux_example
from kustomize_engine.workspace.decode import mapping_at
from kustomize_engine.workspace.problems import Related, Unknown
from kustomize_engine.yaml.nodes import text_at

_ACCOUNT = "=== apps/web.yaml\napiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n"

RULE = Rule(
    "missing-namespace",
    Severity.ERROR,
    flux_example() + _ACCOUNT,
    flux_example("targetNamespace: shop") + _ACCOUNT,
)

_NEVER_APPLIED = {FLUX_RECONCILE_ANNOTATION: "disabled", FLUX_SSA_ANNOTATION: "ignore"}


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    flux, build = flux_of(context), context.build
    if flux is None or not build.is_complete:
        return
    from kustomize_engine.project.flux.parents import surely_lacks

    homeless = [r for r in build.resources if not r.id.namespace and _needs_one(context, r)]
    if not homeless or not all(isinstance(problem, Unknown) for problem in build.problems):
        return
    if not surely_lacks(context.workspace, flux, "targetNamespace"):
        return
    advice = f"Give it one, or set 'targetNamespace' in '{flux.name.name}'"
    if parent := parent_with(context, flux, "targetNamespace"):
        advice += f", which does not inherit that of '{parent.name.name}'"
    related = (Related(name_span(context, flux), "The Flux Kustomization"),)
    for found in homeless:
        label = f"{found.id.kind}/{found.first.id.name}"
        message = f"{label} has no namespace, and Flux has no default, so it fails. {advice}"
        place = place_of(found.first.node, ("metadata", "name"))
        yield Finding(place, message, related, cause=(flux.name.file, flux.name.name))


@RULE.on_build
def under_argo(context: RuleContext) -> Iterator[Finding]:
    entry, build = context.entry_point, context.build
    if entry.kind != "argocd" or not build.is_complete or build.problems:
        return
    from kustomize_engine.project.argo.application import Application

    assert isinstance(entry, Application)
    declaration = entry.declaration(context.workspace)
    destination = mapping_at(declaration.node, "spec", "destination") if declaration else None
    if not declaration or declaration.is_guess or not destination:
        return
    related = (Related(destination.span, "The destination"),)
    for found in () if text_at(destination, "namespace") else build.resources:
        if not found.id.namespace and _needs_one(context, found):
            message = (
                f"{found.id.kind}/{found.first.id.name} has no namespace, and Argo CD has no"
                " default, so it fails. Give it one, or set 'destination.namespace'"
            )
            place = place_of(found.first.node, ("metadata", "name"))
            yield Finding(place, message, related, cause=destination.span)


def _needs_one(context: RuleContext, resource: Resource) -> bool:
    group, kind = resource.id.group, resource.id.kind
    if not is_known_namespaced(group, kind):
        crds = definitions_in(context.workspace, context.project, group).get(kind, ())
        if {text_at(crd, "spec", "scope") for crd in crds} != {"Namespaced"}:
            return False
    return not any(
        text_at(resource.node, "metadata", field, key).lower() == value
        for key, value in _NEVER_APPLIED.items()
        for field in ("annotations", "labels")
    )
