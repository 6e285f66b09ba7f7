"""Lets a rule check all Applications and sets, also those whose sources are not rendered here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import declaring_files, is_argo
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Mapping

# Jinja's statements, Helm's values, and the ways in which both pass `{{` on to Argo CD.
_OUTER_TEMPLATE = re.compile(r"""\{%|\.Values\b|\{\{ *[`'"]\{\{""")


class ArgoObject(NamedTuple):
    """`applications` is the object itself, or those that a set surely makes.

    `problems` are a set's. `beside` are the objects that are deployed with it.
    """

    resource: Resource
    applications: list[Mapping]
    problems: list[Problem]
    beside: Sequence[Resource]


Check = Callable[[ArgoObject, Workspace, Project], Iterator[Finding]]


def on_argo_object(rule: Rule) -> Callable[[Check], Check]:
    """As an entry point renders it, or as it is written if no kustomization lists it."""

    def register(check: Check) -> Check:
        @rule.on_build
        def in_build(context: RuleContext) -> Iterator[Finding]:
            for found in context.shared(_rendered):
                yield from check(found, context.workspace, context.project)

        @rule.on_project
        def in_files(workspace: Workspace, project: Project) -> Iterator[Finding]:
            for found in _unlisted(workspace, project):
                yield from check(found, workspace, project)

        return check

    return register


def _rendered(workspace: Workspace, project: Project, entry_point: EntryPoint) -> list[ArgoObject]:
    build = build_of(workspace, entry_point)
    candidates = build.of_kind("Application", "ApplicationSet")
    if not candidates or not any(map(build.has_read, declaring_files(workspace, project))):
        return []
    return list(_among(workspace, project, build.resources, candidates))


@memoised
def _unlisted(workspace: Workspace, project: Project) -> list[ArgoObject]:
    if not declaring_files(workspace, project):
        return []
    from kustomize_engine.project.deployment_discovery import undeployed_files
    from kustomize_engine.project.gitops.deployments import objects_of

    return [
        found
        for holder in undeployed_files(workspace, project)
        for found in _among(workspace, project, objects_of(workspace, holder))
        if not found.resource.node.source.has(_OUTER_TEMPLATE)
    ]


def _among(
    workspace: Workspace,
    project: Project,
    objects: list[Resource],
    candidates: list[Resource] | None = None,
) -> Iterator[ArgoObject]:
    from kustomize_engine.project.gitops.deployments import expansion_of

    for resource in filter(is_argo, candidates or objects):
        if resource.id.kind == "Application":
            yield ArgoObject(resource, [resource.node], [], objects)
        else:
            expansion = expansion_of(workspace, project, resource, objects)
            yield ArgoObject(resource, expansion.certain, expansion.problems, objects)
