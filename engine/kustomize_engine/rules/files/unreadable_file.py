"""A file or a folder cannot be read.

Only `resources`, `components` and the lists of plugins take directories. Patches and the files of
generators must be named one by one. A loop of symbolic links, a device, a file without read
permission and one past the size limit are refused too. A folder of the project that cannot be
listed is a warning, as no kustomization in it is checked.
"""

from __future__ import annotations

from collections.abc import Iterator

from kustomize_engine.model.layer import Layer
from kustomize_engine.project.project import Project
from kustomize_engine.rules.common.failure_examples import varied
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity, Verdicts
from kustomize_engine.workspace.discovery import Reason
from kustomize_engine.workspace.files import Workspace, why_unlistable
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.problems import Problem

_PROJECT = """
=== kustomization.yaml
configMapGenerator:
  - name: site
    files: [%s]
=== pages/index.html
<h1>Hello</h1>
"""

RULE = Rule("unreadable-file", Severity.ERROR, *varied(_PROJECT, "pages", "pages/index.html"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    """An empty path leads to the kustomization's own directory, which nobody means."""
    if problem.message.startswith("'' "):
        yield Finding(problem.span, "This entry is empty. Write a path, or remove it")


@RULE.on_project
def check_folders(workspace: Workspace, project: Project) -> Verdicts:
    for path, reason in project.tree(workspace).passed_over:
        if reason is Reason.UNREADABLE and (why := why_unlistable(workspace, path)):
            message = (
                f"Cannot read this folder ({why.reason}), so nothing in it is checked."
                " Change its permissions, or list it under 'exclude' in the settings"
            )
            yield Finding(start_of(path), message, severity=Severity.WARNING)
