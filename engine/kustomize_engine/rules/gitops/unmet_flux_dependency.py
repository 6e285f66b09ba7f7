"""A Flux Kustomization or a HelmRelease waits for one that never becomes ready.

Flux applies nothing until all of `dependsOn` is ready, so a name that the cluster does not have,
or a cycle, blocks it for ever. So does its own parent if that has `wait`, and the name of a
HelmRelease: wait for the Kustomization that applies it.
Where another repository, a ResourceSet with unknown inputs, Terraform or a script may supply the
name, this is only an info. So is a committed entry in a repository that neither installs Flux nor
has its sync.
An entry with a `readyExpr` closes no cycle. `flux-system` is taken to exist.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.analysis.references.cluster import Deployed
from kustomize_engine.analysis.suggestions import is_one_slip, nearest
from kustomize_engine.edits.text import Edit, add_key, replace_scalar, spell_string
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import BOOTSTRAP
from kustomize_engine.rules.common.clusters import cluster_of
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.flux_example import flux_example
from kustomize_engine.workspace.decode import flag_at, records_at, scalar_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Scalar, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.flux.kustomization import FluxKustomization

RULE = Rule(
    "unmet-flux-dependency",
    Severity.WARNING,
    flux_example("dependsOn: [{name: infrastructure}]"),
    flux_example(),
)

_TENANT = "another repository sets up this cluster, and may have it"


@RULE.on_build
def unmet(context: RuleContext) -> Iterator[Finding]:
    if context.entry_point.kind != "flux":
        return
    from kustomize_engine.analysis.flux_dependencies import (
        awaits_readiness,
        cycle_from,
        in_cluster,
        named_by,
        neighbours,
    )
    from kustomize_engine.project.flux.kustomization import FluxKustomization

    workspace, flux = context.workspace, context.entry_point
    assert isinstance(flux, FluxKustomization)
    for entry in records_at(flux.spec(workspace), "dependsOn"):
        name = scalar_at(entry, "name")
        if name is None or "${" in name.text + text_at(entry, "namespace") + flux.name.namespace:
            continue
        near = neighbours(workspace, flux, name.text)
        if target := next(named_by(entry, flux.name.namespace, near), None):
            if not awaits_readiness(entry):
                continue
            if cycle := cycle_from(workspace, target, flux):
                yield _cycle(name, [flux.name.name, *cycle])
            elif parent := _waiting_parent(workspace, flux, target):
                message = (
                    f"'{parent}' applies '{flux.name.name}' and waits for it to be ready, so these"
                    f" wait for each other. Remove this entry, or 'wait' from '{parent}'"
                )
                yield Finding(name.span, message)
        elif not any(named_by(entry, flux.name.namespace, known := in_cluster(workspace, flux))):
            yield from _missing(context, flux, entry, name, known)


@RULE.on_build
def among_releases(context: RuleContext) -> Iterator[Finding]:
    cluster = cluster_of(context)
    if not cluster.links_to("HelmRelease"):
        return
    from kustomize_engine.analysis.flux_dependencies import release_cycle

    cycle = release_cycle(cluster)
    own = set(cluster.own.of_kind("HelmRelease")) if cycle else set()
    at = next((at for at, link in enumerate(cycle) if link.referrer in own), None)
    if at is not None:
        way = [link.referrer.first.id.name for link in (*cycle[at:], *cycle[: at + 1])]
        yield _cycle(cycle[at].mention.node, way)


def _cycle(name: Scalar, way: list[str]) -> Finding:
    return Finding(name.span, f"These wait for each other, so none is applied: {' → '.join(way)}")


def _waiting_parent(workspace: Workspace, flux: FluxKustomization, target: Resource) -> str | None:
    parent = flux.holder
    if not isinstance(parent, type(flux)) or not flag_at(parent.spec(workspace), "wait"):
        return None
    declaration = parent.declaration(workspace)
    return parent.name.name if declaration and declaration.resource is target else None


def _missing(
    context: RuleContext,
    flux: FluxKustomization,
    entry: Mapping,
    name: Scalar,
    known: list[Resource],
) -> Iterator[Finding]:
    from kustomize_engine.analysis.flux_dependencies import may_have_more

    workspace = context.workspace
    holders = (holder for holder in flux.holders() if isinstance(holder, EntryPoint))
    if not all(build_of(workspace, holder).is_complete for holder in holders):
        return
    namespace = text_at(entry, "namespace") or flux.name.namespace
    if name.text == BOOTSTRAP and namespace in (BOOTSTRAP, ""):
        return  # Terraform, the operator or a chart makes it, where the repository does not.
    message = f"This cluster has no Flux Kustomization '{name.text}'"
    if namespace:
        message += f" in the namespace '{namespace}'"
    message += f", so '{flux.name.name}' is never applied"
    excuse = "" if flux.is_rooted(workspace) else _TENANT
    namesake = next((found for found in known if found.id.name == name.text), None)
    if namesake:
        there = namesake.id.namespace
        fix = _pointing_at(entry, flux, name.text, there)
        yield Finding(name.span, f"{message}. There is one in '{there}'", fix=fix)
    elif release := next(cluster_of(context).named("HelmRelease", name.text), None):
        yield _names_a_release(entry, flux, name, release, message)
    elif meant := nearest(name.text, {found.id.name for found in known} - {flux.name.name}):
        fix = Fix(f"Change to {meant}", lambda: [replace_scalar(name, meant)])
        is_as_written = name.write is None
        is_sure = is_one_slip(name.text, meant) or not may_have_more(
            workspace, flux, namespace, known
        )
        yield Finding(
            name.span,
            f"{message}. Did you mean '{meant}'?",
            fix=fix if is_as_written else None,
            severity=None if is_sure else Severity.INFO,
        ).excused(excuse)
    elif may_have_more(workspace, flux, namespace, known):
        message = f"This repository does not declare the Flux Kustomization '{name.text}'"
        yield Finding(name.span, message, severity=Severity.INFO)
    else:
        yield Finding(name.span, message).excused(excuse)


def _names_a_release(
    entry: Mapping, flux: FluxKustomization, name: Scalar, release: Deployed, message: str
) -> Finding:
    message += ". That is a HelmRelease, and 'dependsOn' takes only Kustomizations"
    owner, fix = release.entry_point, None
    if isinstance(owner, type(flux)) and owner != flux:
        message += f": wait for '{owner.name.name}', which applies it"
        fix = _pointing_at(entry, flux, owner.name.name, owner.name.namespace)
    return Finding(name.span, message, (Related(release.resource.span, "The HelmRelease"),), fix)


def _pointing_at(entry: Mapping, flux: FluxKustomization, name: str, namespace: str) -> Fix | None:
    written, stated = scalar_at(entry, "name"), scalar_at(entry, "namespace")
    if not written or entry.write or written.write or (stated and stated.write) or not namespace:
        return None

    def edits() -> Iterator[Edit]:
        if written.text != name:
            yield replace_scalar(written, name)
        if stated:
            yield replace_scalar(stated, namespace)
        elif namespace != flux.name.namespace:
            yield add_key(entry, f"namespace: {spell_string(namespace)}")

    return Fix(f"Wait for {namespace}/{name}", edits)
