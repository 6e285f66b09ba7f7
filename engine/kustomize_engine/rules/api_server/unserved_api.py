"""The cluster does not serve an object's `apiVersion` and `kind`.

The API was removed before the chosen Kubernetes version, arrives only later, or is misspelt. For a
custom resource, the CRD in the same build lacks the version, or the kind is one slip from a kind of
Flux or Argo CD. One slip from a CRD in the repository is a warning, as the group may have more
kinds. Kinds that are simply unknown pass.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import listed, nearest
from kustomize_engine.analysis.validation.definitions import definitions_in, served_versions
from kustomize_engine.analysis.validation.misspelt_kinds import (
    files_with_gitops_slips,
    meant_defined_kind,
    meant_gitops_kind,
)
from kustomize_engine.analysis.validation.schemas.kinds import GroupVersionKind
from kustomize_engine.analysis.validation.schemas.provider import look_up
from kustomize_engine.evaluate.load.manifests import manifests_in
from kustomize_engine.kubernetes.placeholders import is_placeholder
from kustomize_engine.model.resource import ResId, Resource, split_api_version
from kustomize_engine.project.project import Project
from kustomize_engine.rules.common.causes import did_you_mean, place_of, respelling
from kustomize_engine.rules.common.validity import validation
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import find
from kustomize_schemas.kubernetes import Release, dropped_in
from kustomize_schemas.removed_apis import REMOVED_IN

_PROJECT = """
=== kustomization.yaml
resources: [budget.yaml]
=== budget.yaml
apiVersion: policy/%s
kind: PodDisruptionBudget
metadata: {name: web}
"""

RULE = Rule("unserved-api", Severity.ERROR, _PROJECT % "v1beta1", _PROJECT % "v1")


class _Complaint(NamedTuple):
    field: str
    message: str
    meant: str | None = None
    removed_in: tuple[int, ...] | None = None


@RULE.on_validation
def unserved(context: RuleContext) -> Iterator[Finding]:
    found = validation(context)
    by_type = found.others.index(_type_of)
    for alike in by_type:
        group, version, kind = alike[:3]
        if crd := found.crds.get((group, kind)):
            served = crd.derived(served_versions, lambda crd: served_versions(crd.node))
            if version not in served and any(served) and not is_placeholder(version):
                message = f"The CRD of {kind} serves {listed(served)}, but not {version}"
                related = (Related(place_of(crd.node, ("spec", "versions")), "Its versions"),)
                for resource in by_type[alike]:
                    yield Finding(place_of(resource.node, ("apiVersion",)), message, related)
        elif complaint := _complaint(found.release, alike.api_version, kind):
            for resource in by_type[alike]:
                fix = respelling(find(resource.node, complaint.field), complaint.meant)
                place = place_of(resource.node, (complaint.field,))
                yield Finding(place, complaint.message, fix=fix, removed_in=complaint.removed_in)
        else:
            built = (other for home, other in found.crds if home == group)
            yield from _misspelt(context.workspace, context.project, alike, by_type[alike], built)


@RULE.on_project
def outside_builds(workspace: Workspace, project: Project) -> Iterator[Finding]:
    """Applications often lie in files that no kustomization lists."""
    for path in files_with_gitops_slips(workspace, project):
        for resource in manifests_in(workspace, path).resources:
            if meant_gitops_kind(resource.id.group, resource.id.kind):
                yield from _misspelt(workspace, project, resource.id, [resource], ())


def _misspelt(
    workspace: Workspace,
    project: Project,
    alike: ResId,
    resources: Iterable[Resource],
    built: Iterable[str],
) -> Iterator[Finding]:
    """`built` are the kinds that the build's own CRDs give the group."""
    group, version, kind = alike[:3]
    defined = definitions_in(workspace, project, group)
    surely = meant_gitops_kind(group, kind)
    meant = surely or meant_defined_kind(kind, (*built, *defined))
    if not meant or kind in defined:
        return
    if look_up(workspace, project, GroupVersionKind(group, version, kind), "").schemas:
        return
    message = f"{group} has no {'' if surely else 'known '}kind {kind}{did_you_mean(meant)}"
    severity = None if surely else Severity.WARNING
    for resource in resources:
        fix = respelling(find(resource.node, "kind"), meant)
        yield Finding(place_of(resource.node, ("kind",)), message, fix=fix, severity=severity)


def _type_of(resource: Resource) -> list[ResId]:
    return [ResId(*resource.id[:3], "", "")]


@lru_cache(maxsize=4096)
def _complaint(release: Release, api_version: str, kind: str) -> _Complaint | None:
    kinds = release.kinds()
    homes = sorted((home for home, other in kinds if other == kind), key=_stability)
    if removed := REMOVED_IN.get((api_version, kind)):
        # No fix: the fields often changed with the version.
        advice = f". Use {homes[0]}" if homes else ""
        message = f"Kubernetes {removed} removed {kind} from {api_version}{advice}"
        return _Complaint("apiVersion", message, removed_in=tuple(map(int, removed.split("."))))
    group, version = split_api_version(api_version)
    own_groups = {split_api_version(home)[0] for home, _ in kinds}
    # The group of a CRD has a dot.
    is_own = "." not in group or group in own_groups
    if not is_own or not api_version or is_placeholder(f"{api_version} {kind}"):
        return None
    if homes:
        message = f"Kubernetes {release.version} serves {kind} as {homes[0]}, not as {api_version}"
        is_unstable = "alpha" in version or "beta" in version
        if is_unstable:
            return _Complaint("apiVersion", message, None, dropped_in(api_version, kind, release))
        return _Complaint("apiVersion", message, homes[0])
    meant = nearest(kind, (other for home, other in kinds if home == api_version))
    if meant and abs(len(meant) - len(kind)) < 2:
        return _Complaint("kind", f"{api_version} has no kind {kind}{did_you_mean(meant)}", meant)
    return None


def _stability(api_version: str) -> tuple[bool, bool, int]:
    """Stable first, and then the newest."""
    number = "".join(filter(str.isdigit, split_api_version(api_version)[1]))
    return "alpha" in api_version, "beta" in api_version, -int(number)
