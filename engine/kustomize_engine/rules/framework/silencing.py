"""The edit that silences a finding and changes no output: a comment, or else a setting."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.edits.effects import SAME_OUTPUT
from kustomize_engine.edits.entries import add_to_list
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import prove
from kustomize_engine.edits.text import Edit, create_file, replace, spell_string
from kustomize_engine.edits.users import possible_paths_in, users_of
from kustomize_engine.model.facts import EntryRole, Loaded, Read
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.suppression import YAML_NAMES, suppressing_edit
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.parsing import documents, first_document, plain_source
from kustomize_engine.workspace.paths import is_within, relative_path
from kustomize_engine.workspace.problems import Inputs
from kustomize_engine.yaml.nodes import Mapping, Scalar
from kustomize_engine.yaml.spans import Span

_READ_WHOLE = (EntryRole.DATA, EntryRole.VALUES)


class Silencer(NamedTuple):
    title: str
    edit: Edit

    def keeps_output(self, workspace: Workspace, project: Project) -> bool:
        """A doubt is no obstacle: where a build cannot show it, the text shows that it does."""
        return not prove(workspace, project, Plan([self.edit]), SAME_OUTPUT).harm


def silencers(workspace: Workspace, project: Project, found: Diagnostic) -> Iterator[Silencer]:
    """Best first. Offer the first that `keeps_output`."""
    path = found.location.path
    if found.problems or not is_within(path, project.root):
        return
    edit = suppressing_edit(workspace, found.code, found.location)
    if edit and _takes_comments(workspace, project, path):
        yield Silencer(f"Ignore {found.code} here", edit)
    name = relative_path(path, project.root)
    # Excluding a kustomization would take its entry point out of the project.
    if os.path.basename(path) not in (*FILE_NAMES, SETTINGS_FILE):
        pattern = "/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name)
        if edit := _excluding(workspace, os.path.join(project.root, SETTINGS_FILE), pattern):
            yield Silencer(f"Ignore all findings in {name} (exclude it in {SETTINGS_FILE})", edit)


def _takes_comments(workspace: Workspace, project: Project, path: str) -> bool:
    """Whether all that names the file is seen to parse it, even in builds that are not whole."""
    layers = {layer for user in users_of(workspace, project, [path]) for layer in user.build.layers}
    loads = [fact for layer in layers for fact in layer.facts_of(Loaded) if fact.path == path]
    roles, parsed = {fact.role for fact in loads}, {fact.entry.span.locate() for fact in loads}
    if roles.intersection(_READ_WHOLE) or not (
        path.endswith(YAML_NAMES) or roles == {EntryRole.ENV}
    ):
        return False
    for kustomization in {layer.kustomization for layer in layers}:
        for entry, named in possible_paths_in(workspace, kustomization):
            if resolve(workspace, named).path == path and entry.span.locate() not in parsed:
                return False
    problems = [problem for layer in layers for problem in layer.problems]
    inputs = (
        p for found in problems if isinstance(found.detail, Inputs) for p in found.detail.paths
    )
    # A map that a replacement writes into a string takes its comments along.
    copied = (read.node for layer in layers for read in layer.facts_of(Read) if problems)
    return not any(is_within(path, given) for given in inputs) and not any(
        node.source.path == path and not isinstance(node, Scalar) for node in copied
    )


def _excluding(workspace: Workspace, settings: str, pattern: str) -> Edit | None:
    item = spell_string(pattern, in_flow=True)
    block = f"exclude:\n  - {item}\n"
    kind, settings = resolve(workspace, settings)
    if kind is Kind.MISSING:
        return create_file(settings, block)
    document = first_document(documents(workspace, settings))
    if document is None:
        source = plain_source(workspace, settings)
        end = Span(source, len(source.text), len(source.text))
        return replace(end, "\n" * bool(source.text.rpartition("\n")[2]) + block)
    if document.error or not isinstance(document.root, Mapping):
        return None
    return add_to_list(document.root, "exclude", [item])
