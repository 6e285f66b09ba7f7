"""What the rules about two objects of one cluster share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from kustomize_engine.analysis.references.cluster import Cluster, Deployed
from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.rules.common.causes import replacement_of
from kustomize_engine.rules.common.validity import shows_all_fields
from kustomize_engine.rules.framework.rule import Finding, RuleContext
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.problems import Related, Unknown
from kustomize_engine.yaml.nodes import Path, Scalar, find, text_at, walk
from kustomize_engine.yaml.spans import Span

_HARMLESS = (Omission.CHART, Omission.VARIABLES, Omission.FOREIGN_SOURCE)


def cluster_of(context: RuleContext) -> Cluster:
    return context.shared(Cluster)


def doubts_in(build: Build) -> set[str]:
    """Why some of its objects may be other than they seem."""
    harmless = {p for p in build.problems if isinstance(p, Unknown) and p.omission in _HARMLESS}
    return {problem.message for problem in build.problems if problem not in harmless}


def shows_all(found: Deployed, context: RuleContext) -> bool:
    """Like `is_whole`, but a part that is left out counts only if it could change this object."""
    is_built = not doubts_in(build_of(context.workspace, found.entry_point))
    return is_built and shows_all_fields(found.resource)


def breaking_change(
    resource: Resource, fits: Callable[[Resource], bool], path: Path
) -> Span | None:
    """The text of the step after which an object no longer `fits`, by a change within `path`."""
    for version in resource.versions():
        if version.previous and version.step and fits(version.previous):
            before, now = find(version.previous.node, *path), find(version.node, *path)
            changed = [
                (at, node)
                for at, node in (walk(now) if now else ())
                if isinstance(node, Scalar) and node.write and node.text != text_at(before, *at)
            ]
            # A renamed port is marked on its name, and a renumbered one on its number.
            changed.sort(key=lambda each: find(before, *each[0]) is None)
            if not changed:
                return version.step.span
            return replacement_of(changed[0][1]) or changed[0][1].span
    return None


def blamed(finding: Finding, change: Span | None, other: Deployed, context: RuleContext) -> Finding:
    """Moves a finding to the `change` of the other object, if this build makes it."""
    related = (*finding.related, Related(other.resource.span, other.resource.label))
    if change is None:
        return replace(finding, related=related)
    if other.entry_point != context.entry_point:
        return replace(finding, related=(*related, Related(change, "Changed here")))
    return replace(
        finding, span=change, fix=None, related=(Related(finding.span, "Used here"), *related)
    )
