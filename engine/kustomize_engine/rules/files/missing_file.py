"""A path in a kustomization names nothing.

Paths start from the kustomization's own directory, also those in the files that it loads. Letter
case counts, and kustomize expands neither wildcards nor variables.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.edits.entries import listing_key
from kustomize_engine.edits.text import Edit, replace, replace_scalar, spell_string
from kustomize_engine.model.facts import EntryRole, Loaded
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import FileEntry
from kustomize_engine.project.evidence.written_first import is_source_of
from kustomize_engine.rules.common.failure_examples import varied, with_pod
from kustomize_engine.rules.files.near_files import near_files
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.files import listing
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import Scalar

_PROJECT = with_pod("").replace("[pod.yaml]", "[%s]")

RULE = Rule("missing-file", Severity.ERROR, *varied(_PROJECT, "pod.yml", "pod.yaml"))

_MAY_BE_A_VALUE = (
    "This file does not exist. If this is a value and no path, list it under 'literals'"
)

_HABITS = (
    (r"\n|: ", "This looks like YAML text, and a path is needed here"),
    (r"\s-\s", "A list item that is indented too far continues the one above it"),
    (r"\$[{(\w]|^~", "kustomize expands no variables in paths"),
    (r"[*?]", "kustomize expands no wildcards"),
    (r"^oci://", "kustomize cannot read OCI artifacts as resources"),
)


@RULE.on_problem
def explain(problem: Problem, layer: Layer, context: RuleContext) -> Iterator[Finding]:
    if not isinstance(problem.detail, FileEntry):
        return
    entry = problem.detail.entry
    if habit := next((why for pattern, why in _HABITS if re.search(pattern, entry.text)), None):
        message = problem.message if "\n" not in entry.text else "No file has this name"
        yield Finding(entry.span, f"{message}. {habit}", fix=_expansion(entry, layer, context))
        return
    taken, path = _named_paths(entry, layer), join(layer.directory, entry.text)
    for text, is_sure in near_files(
        context.workspace, context.project, layer.directory, entry.text
    ):
        near = join(layer.directory, text)
        if near not in taken and not is_source_of(context.workspace, near, path):
            fix = Fix(f"Write {text}", lambda: [replace_scalar(entry, text)], is_sure)  # noqa: B023
            message = f"{problem.message}. Did you mean '{text}'?"
            yield Finding(entry.span, message, fix=fix, cause=os.path.normpath(path))
            return
    if context.build.secrets.is_secret_text(entry.span):
        yield Finding(entry.span, _MAY_BE_A_VALUE)
    else:
        yield Finding(entry.span, problem.message, problem.related, cause=os.path.normpath(path))


def _named_paths(entry: Scalar, layer: Layer) -> set[str | None]:
    """What the entry cannot mean, as its kustomization has that already."""
    entries, listed_paths, patches = layer.derived(_named_in, _named_in)
    return listed_paths if entry in entries else patches


def _named_in(layer: Layer) -> tuple[set[Scalar], set[str | None], set[str | None]]:
    entries, directory = layer.kustomization.resources, layer.directory
    patches = (f.path for f in layer.facts_of(Loaded) if f.role is EntryRole.PATCH)
    return (
        {*entries},
        {directory, *(join(directory, e.text) for e in entries)},
        {directory, *patches},
    )


def _expansion(entry: Scalar, layer: Layer, context: RuleContext) -> Fix | None:
    spec = layer.kustomization.spec
    folder, _, pattern = entry.text.rpartition("/")
    directory, taken = join(layer.directory, folder), _named_paths(entry, layer)
    paths = [
        spell_string(f"{folder}/{name}".lstrip("/"), in_flow=True)
        for name, is_directory in listing(context.workspace, directory).items()
        if fnmatchcase(name, pattern) and not is_directory and name not in FILE_NAMES
        if join(directory, name) not in taken
    ]
    key = listing_key(spec, entry)
    if not paths or key is None:
        return None

    def edits() -> list[Edit]:
        is_flow = getattr(spec.fields[key], "flow", False)
        margin = " " * (entry.span.locate().start.column - 2)
        return [replace(entry.span, (", " if is_flow else f"\n{margin}- ").join(paths))]

    return Fix(f"List {listed(paths)}", edits)
