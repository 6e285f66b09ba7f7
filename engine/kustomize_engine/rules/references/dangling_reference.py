"""A reference leads nowhere, and the object that it means is nearby.

That object's name is one slip away, or it is in another namespace, or of a sister kind such as a
ClusterIssuer for an Issuer, or another build gives its name a hash. It may be in the same build, or
in any that Flux or Argo CD deploys to the same cluster, or be the source that a FluxInstance makes.
Flux looks up `valuesFrom`, `substituteFrom` and `sourceRef` in the namespace of its own object, not
in `targetNamespace`.

A name that nothing resembles is not marked, nor one that a chart, an operator, a replicator or a
Job in the repository may supply, nor a Service that its ExternalName namesake points at.
Nor is the Secret with which a cluster's root Flux Kustomization decrypts, as that is made by hand.
A custom resource that states no namespace is found from any if its CRD says so, or its kind starts
with `Cluster`. Without either, a miss of its namespace is an info once it is committed.
It is an info where another build has the object and a use for it,
so that this may mean a second one, and where a script, Terraform, a guide or a comment creates it.
So is a host of another namespace in a list that nothing calls, such as `ALLOWED_HOSTS`, and a
miss across namespaces where a Flux Kustomization with a variable in its `path` may put both in one.
So is a committed IngressRoute whose TLS Secret is in another namespace, as Traefik keeps the route
and serves it with another certificate. So is a committed Ingress whose TLS Secret is the default
certificate of its ingress-nginx, or resembles only one that is issued for other hosts.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace

from kustomize_engine.analysis.references.cluster import Cluster
from kustomize_engine.analysis.references.created import ANY_NAMESPACE, creations_of
from kustomize_engine.analysis.references.dangling import Dangling, Miss, dangling_links, uses_of
from kustomize_engine.analysis.references.fields import written_name
from kustomize_engine.analysis.references.links import GATEWAY_API, Link, is_of_flux
from kustomize_engine.analysis.references.stale import stale_references
from kustomize_engine.edits.text import add_key, spell_string
from kustomize_engine.kubernetes.conventions import HOST_FILTER_KEY
from kustomize_engine.project.evidence.scripts import ScriptLine
from kustomize_engine.rules.common.causes import (
    did_you_mean,
    replacement_of,
    respelling,
)
from kustomize_engine.rules.common.clusters import blamed, breaking_change, cluster_of
from kustomize_engine.rules.common.custom_scopes import MAY_BE_GLOBAL, is_global
from kustomize_engine.rules.common.validity import pod_example
from kustomize_engine.rules.common.variable_paths import why_in_one_namespace
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.rules.references.certificates import with_certificate_excuse
from kustomize_engine.yaml.nodes import Mapping, find, text_at

_PROJECT = pod_example("envFrom: [{configMapRef: {name: %s}}]").replace(
    "=== pod", "configMapGenerator:\n  - {name: logging, literals: [LEVEL=debug]}\n=== pod"
)

RULE = Rule("dangling-reference", Severity.WARNING, _PROJECT % "loging", _PROJECT % "logging")

# These may state a namespace. Other references never leave their own.
_CROSSING = frozenset(("sourceRef", "chartRef", "dependsOn", "parentRefs", "subjects"))
# A binding grants to others' accounts too, and variables must exist before the build is applied.
# A pod starts without its pull secret, if the image is public or the node has credentials.
_OFTEN_OUTSIDE = ("subjects", "substituteFrom", "imagePullSecrets")
_READ_BY_FLUX = ("substituteFrom", "valuesFrom")


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    cluster, build = cluster_of(context), context.build
    stale = {(found.referrer, found.mention.path) for found in stale_references(build)}
    for found in dangling_links(cluster):
        link = found.link
        is_told = (link.referrer, link.mention.path) in stale
        if not is_told and not build.secrets.reveals(link.mention.node):
            yield from _explained(found, cluster, context)


def _explained(found: Dangling, cluster: Cluster, context: RuleContext) -> Iterator[Finding]:
    link, miss, meant, right = found
    creators = dict(_creators(found, context))
    if any(creators.values()):
        return
    name = written_name(link.mention.node, link.mention.start, link.name)
    span, change, fix = replacement_of(link.mention.node) or name.span, None, None
    message = f"There is no {link.kind} '{link.name}'"
    doubt = None
    if miss is Miss.NAME:
        message += did_you_mean(right)
        fix = respelling(name, right)
    elif miss is Miss.HASH:
        message += (
            f": {context.project.label(meant.entry_point)} adds a hash to its name, and kustomize"
            " updates references only within one build. Set 'disableNameSuffixHash' there"
        )
    elif miss is Miss.KIND:
        message += f", but a {right} has that name"
        if right == "Kustomization":
            message += ". A HelmRelease can depend only on another HelmRelease"
        else:
            fix = respelling(find(link.holder, "kind"), right)
    else:
        message += f" in '{link.namespace}', where this looks. There is one in '{right}'"
        if link.field in _READ_BY_FLUX:
            message += f". Flux reads '{link.field}' only beside the {link.referrer.id.kind} itself"
        scope = not link.mention.namespace and is_global(meant.resource, context)
        if scope:
            return
        doubt = MAY_BE_GLOBAL if scope is None else None
        fix = _namespace_fix(found, cluster)
        if stated := link.mention.namespace_node:
            span = replacement_of(stated) or stated.span
        elif meant.entry_point == context.entry_point:
            if not link.mention.namespace and (moved := why_in_one_namespace(context)):
                yield Finding(span, f"{message}, but {moved}", severity=Severity.INFO)
                return
            change = breaking_change(
                link.referrer, lambda was: was.id.namespace == right, ("metadata", "namespace")
            )
    if creators:
        end = "" if message.endswith("?") else "."
        message += f"{end} {next(iter(creators)).label(context.project.root)} may create it"
    is_sure = not creators and _is_sure(found, cluster)
    if is_sure or miss is not Miss.KIND:
        finding = Finding(span, message, fix=fix, severity=None if is_sure else Severity.INFO)
        finding = finding.excused(doubt, waits=True)
        yield blamed(with_certificate_excuse(finding, found, cluster), change, meant, context)


def _creators(found: Dangling, context: RuleContext) -> Iterator[tuple[ScriptLine, bool]]:
    """The commands that may create the object, each with whether this build itself runs it."""
    link = found.link
    for place, made in creations_of(context.workspace, context.project, link.kind, link.name):
        is_own = place.path in context.build.files
        is_there = made.namespace in (link.namespace, ANY_NAMESPACE) or not link.namespace
        if made.namespace and is_there:
            yield place, is_own and made.is_deployed and made.namespace != ANY_NAMESPACE
        elif not made.namespace and _may_run_beside(link, place, is_own):
            yield place, is_own and made.is_deployed
        elif found.miss is Miss.NAME:
            yield place, False  # A name that is spelt so anywhere is no slip.


def _may_run_beside(link: Link, place: ScriptLine, is_own: bool) -> bool:
    """Without a namespace, a command works in that of its Job, or of its own folder."""
    folder = os.path.dirname(link.referrer.span.path)
    return os.path.dirname(place.path) == folder or (not is_own and link.namespace == "default")


def _is_sure(found: Dangling, cluster: Cluster) -> bool:
    """An object in the same build, or of no use where it is, was meant for this."""
    link, miss, (meant, entry_point), _ = found
    if miss in (Miss.NAME, Miss.HASH):
        return True
    if link.mention.is_host and _is_in_host_filter(link):
        return False
    # These are made for many namespaces to share, and seldom come from a chart.
    is_shared = is_of_flux(meant) or meant.id.group == GATEWAY_API
    if is_shared or meant.id.kind in ("ClusterIssuer", "ClusterSecretStore"):
        return True
    is_beside = entry_point == cluster.entry_point
    may_mean_another = link.is_optional or link.field in _OFTEN_OUTSIDE
    if is_beside and miss is Miss.NAMESPACE and not may_mean_another:
        return True
    uses = uses_of(cluster, meant)
    if link.field in _READ_BY_FLUX:
        return not uses or (link.field in uses and not link.is_optional)
    return not uses and (miss is Miss.NAMESPACE or is_beside)


def _is_in_host_filter(link: Link) -> bool:
    """A variable's name stands beside its value."""
    path = link.mention.path
    names = (*map(str, path[-2:]), text_at(link.referrer.node, *path[:-1], "name"))
    return any(map(HOST_FILTER_KEY.search, names))


def _namespace_fix(found: Dangling, cluster: Cluster) -> Fix | None:
    """Point the reference there if it can cross namespaces, else move what nothing else uses."""
    link, _, (meant, _), right = found
    if link.mention.namespace_node:
        return respelling(link.mention.namespace_node, right)
    if link.field in _CROSSING:
        holder = find(link.referrer.first.node, *link.mention.path[:-1])
        if isinstance(holder, Mapping) and find(holder, "name") is link.mention.node:
            line = f"namespace: {spell_string(right)}"
            return Fix(f"Add '{line}'", lambda: [add_key(holder, line)])
    elif meant.id.kind in ("ConfigMap", "Secret") and not uses_of(cluster, meant):
        stated = find(meant.node, "metadata", "namespace")
        # SOPS signs the whole file.
        if stated and not stated.write and not find(meant.first.node, "sops"):
            fix = respelling(stated, link.namespace)
            return fix and replace(fix, title=f"Move {meant.label} to '{link.namespace}'")
    return None
