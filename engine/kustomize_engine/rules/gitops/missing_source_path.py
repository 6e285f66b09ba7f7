"""The `path` of a Flux Kustomization or an Argo CD Application does not exist.

The path starts at the top of the repository. It is checked only where the source is this
repository and follows its default branch or the checked-out one. In documentation, a path of
which no part exists is only an info, as it is likely one in the reader's repository. In an
ApplicationSet or a ResourceSet, the finding is at the list element, the input or the parameter file
that gives the missing part. A git generator may wait for its first directory or file, so there it
is a warning for a slip in a directory, and else an info. So is a committed path for clusters with
certain labels, where none is known to have them. A path with `@name@`, as Nix, CMake and autoconf
fill in, is not checked, unless Flux or Argo CD applies the declaration as it is.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.analysis.path_slips import gap_in, nearest_folder
from kustomize_engine.analysis.suggestions import is_one_slip
from kustomize_engine.edits.text import replace
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import Directory
from kustomize_engine.project.gitops.aside import is_documentation
from kustomize_engine.project.project import Project
from kustomize_engine.rules.common.causes import did_you_mean
from kustomize_engine.rules.common.elsewhere import shown_path
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.argo_objects import ArgoObject, on_argo_object
from kustomize_engine.rules.gitops.flux_example import flux_example
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.paths import way_down
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.yaml.nodes import text_at, walk
from kustomize_engine.yaml.spans import Span

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.deployments import Declaration

RULE = Rule("missing-source-path", Severity.ERROR, flux_example(path="./aps"), flux_example())

_TAG = re.compile(r"\{\{.*?\}\}|<<.*?>>")
_NO_CLUSTER = "no cluster is known to have the labels that the generator selects"


@RULE.on_problem
def with_suggestion(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    if not isinstance(problem.detail, Directory):
        return
    gap = gap_in(context.workspace, problem.detail.path)
    name, meant = gap.name, nearest_folder(context.workspace, gap)
    home = os.path.dirname(problem.span.path)
    is_example = gap.parent == context.project.root and is_documentation(context.project, home)
    severity = Severity.INFO if is_example and not meant else None
    origin = _parameter_in(context, problem.span, name)
    span, related = problem.span, problem.related
    if origin:
        span, related = origin, (Related(problem.span, "The template"), *related)
    advice = did_you_mean(meant) if meant else ""
    if not meant and (below := _other_start(context, problem.detail.path, problem.span.path)):
        advice = f". It is under '{below}', but a path starts at the top of the repository"
    declaration, fix = _declaration(context), _fix(span, name, meant)
    excuse = _NO_CLUSTER if declaration and declaration.awaits_cluster else ""
    yield Finding(span, problem.message + advice, related, fix, severity).excused(excuse)


@on_argo_object(RULE)
def in_generator(found: ArgoObject, workspace: Workspace, project: Project) -> Iterator[Finding]:
    for problem in found.problems:
        if isinstance(problem.detail, Directory):
            gap = gap_in(workspace, problem.detail.path)
            name, meant = gap.name, nearest_folder(workspace, gap)
            is_slip = meant and is_one_slip(name, meant)
            yield Finding(
                problem.span,
                problem.message + (did_you_mean(meant) if meant else ""),
                fix=_fix(problem.span, name, meant),
                severity=Severity.WARNING if is_slip else Severity.INFO,
            )


def _other_start(context: RuleContext, path: str, file: str) -> str | None:
    """The folder above the declaration that has the path, as after a move of the whole tree."""
    root = context.project.root
    for folder in way_down(root, os.path.dirname(file))[1:]:
        there = os.path.join(folder, os.path.relpath(path, root))
        if resolve(context.workspace, there).kind is Kind.DIRECTORY:
            return shown_path(context, folder)
    return None


def _fix(span: Span, name: str, meant: str | None) -> Fix | None:
    before, is_written, after = span.text.rpartition(name)
    if not is_written or not meant:
        return None
    return Fix(f"Change to {meant}", lambda: [replace(span, before + meant + after)])


def _parameter_in(context: RuleContext, template: Span, name: str) -> Span | None:
    """Where a generator has the value that gives the part `name` of a templated path."""
    if not (tags := _TAG.findall(template.text)) or name in re.split(r"[/'\"]", template.text):
        return None
    declaration = _declaration(context)
    words = set(re.findall(r"[\w-]+", " ".join(tags)))
    values = [
        node
        for origin in (declaration.parameter_origins if declaration else ())
        for path, node in walk(origin)
        if path and path[-1] in words and (text := text_at(node))
        if text in name or name in text.split("/")
    ]
    return values[0].span if len(values) == 1 else None


def _declaration(context: RuleContext) -> Declaration | None:
    from kustomize_engine.project.gitops.deployments import Deployment

    entry = context.entry_point
    return entry.declaration(context.workspace) if isinstance(entry, Deployment) else None
