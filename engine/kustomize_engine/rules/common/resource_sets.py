"""Lets a rule check all ResourceSets, also those that no entry point has."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from kustomize_engine.project.discovery import unbuilt_resource_sets
from kustomize_engine.project.gitops.declarations import resource_sets_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext
from kustomize_engine.workspace.files import Workspace

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.expansion import Expansion

    Check = Callable[[Expansion], Iterator[Finding]]


def on_resource_set(rule: Rule) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        @rule.on_build
        def in_build(context: RuleContext) -> Iterator[Finding]:
            sets = resource_sets_of(context.workspace, context.project, context.entry_point)
            for made in sets.values():
                yield from check(made)

        @rule.on_project
        def in_files(workspace: Workspace, project: Project) -> Iterator[Finding]:
            for _, made in unbuilt_resource_sets(workspace, project):
                yield from check(made)

        return check

    return register
