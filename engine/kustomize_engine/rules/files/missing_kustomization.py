"""A listed directory has no kustomization file.

kustomize does not gather the manifests of a directory by itself. The directory needs a
`kustomization.yaml`, `kustomization.yml` or `Kustomization`, spelt exactly so.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.edits.text import create_file, replace, spell_string
from kustomize_engine.evaluate.load.confinement import may_read
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import Directory
from kustomize_engine.project.evidence.written_first import source_beside
from kustomize_engine.rules.common.failure_examples import POD
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.files import Workspace, listing, why_unlistable
from kustomize_engine.workspace.kustomization import FILE_NAMES, kustomization_in
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Problem

_PROJECT = f"=== kustomization.yaml\nresources: [web]\n=== web/pod.yaml\n{POD}"
_MENDING = "=== web/kustomization.yaml\nresources: [pod.yaml]\n"

RULE = Rule("missing-kustomization", Severity.ERROR, _PROJECT, _PROJECT + _MENDING)


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    if not isinstance(problem.detail, Directory):
        return
    directory = problem.detail.path
    if not may_read(context.workspace, layer.context, directory, directory):
        return
    if found := _advice(problem, directory, context.workspace):
        yield Finding(problem.span, f"{problem.message}. {found[0]}", fix=found[1])


def _advice(
    problem: Problem, directory: str, workspace: Workspace
) -> tuple[str, Fix | None] | None:
    if why := why_unlistable(workspace, directory):
        return f"The folder cannot be read: {why.reason}", None
    names = listing(workspace, directory)
    files = [name for name, is_directory in names.items() if not is_directory]
    if source := source_beside(workspace, os.path.join(directory, FILE_NAMES[0])):
        return f"Make one from '{source}' first", None
    if misnamed := [name for name in files if re.match(r"(?i)[kc]ust[a-z]*(\.|$)", name)]:
        return f"Rename '{misnamed[0]}' to that", None
    if "Chart.yaml" in names:
        return "It is a Helm chart, which belongs under 'helmCharts'", None
    if manifests := [name for name in files if name.endswith((".yaml", ".yml"))]:
        text = "resources:\n" + "".join(f"  - {spell_string(name)}\n" for name in manifests)
        path = os.path.join(directory, FILE_NAMES[0])
        fix = Fix(f"Create one that lists {listed(manifests)}", lambda: [create_file(path, text)])
        return "Add one, or list its files one by one", fix
    below = [name for name in names if kustomization_in(workspace, join(directory, name))]
    if not below:
        return None
    parent = problem.span.text.strip("'\"").rstrip("/")
    paths = [f"{parent}/{name}" for name in below]
    fix = Fix(f"Write {paths[0]}", lambda: [replace(problem.span, spell_string(paths[0]))])
    return f"There is one in {listed(paths)}", fix if len(paths) == 1 else None
