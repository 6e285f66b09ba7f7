"""A kustomization reads a file from outside its own directory.

kustomize lets a kustomization include other directories, but read files only in or below its own.
Give the file's directory a kustomization and include that: a base for resources, a Component for
patches. If you build with `--load-restrictor LoadRestrictionsNone`, say so in `.kustomize-ls.yaml`.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import FileEntry
from kustomize_engine.rules.common.failure_examples import POD, varied
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.kustomization import FILE_NAMES, kustomization_in
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import Problem

_PROJECT = f"""
=== prod/kustomization.yaml
resources: [%s]
=== base/kustomization.yaml
resources: [pod.yaml]
=== base/pod.yaml
{POD}"""

RULE = Rule("file-outside-root", Severity.ERROR, *varied(_PROJECT, "../base/pod.yaml", "../base"))


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    if not isinstance(problem.detail, FileEntry):
        return
    entry = problem.detail.entry
    path = join(layer.directory, entry.text)
    folder, name = os.path.split(entry.text)
    advice, fix = "Move it here, or into a Component", None
    if is_within(path, layer.directory):
        advice = "A symbolic link counts as the file that it leads to"
    elif name in FILE_NAMES or entry in layer.kustomization.resources:
        advice = "Give its directory a kustomization, and list that directory"
        other = kustomization_in(context.workspace, os.path.dirname(path))
        if other and not is_within(layer.directory, other.directory):
            names = [os.path.normpath(resource.text) for resource in other.resources]
            if name in FILE_NAMES or names == [name]:
                advice = f"List its directory, {folder}"
                fix = Fix(f"Write {folder}", lambda: [replace_scalar(entry, folder)])
    # One flag, or one setting, mends them all.
    yield Finding(entry.span, f"{problem.message}. {advice}", fix=fix, cause="--load-restrictor")
