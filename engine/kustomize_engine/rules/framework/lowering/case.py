"""A finding in one entry point, and the signs that it is a mistake wherever it lies."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

from kustomize_engine.analysis.path_slips import is_misspelt
from kustomize_engine.analysis.suggestions import is_one_slip
from kustomize_engine.edits.text import Edit
from kustomize_engine.model.build import Build
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.problem_details import Directory, FileEntry
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.evidence.deployed import Deployed
from kustomize_engine.project.evidence.roots import deployed_by
from kustomize_engine.project.evidence.use import home_of
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.lowering.cut_off import cut_off
from kustomize_engine.rules.framework.new_lines import is_on_new_line
from kustomize_engine.rules.framework.rule import Finding, Severity
from kustomize_engine.workspace.committed import is_changed, is_committed
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.spans import Source, Span

_WORD = re.compile(r"[\w.-]+")
_MOST_WORDS = 50


@dataclass(frozen=True)
class Excuse:
    """`reason` follows "as". Without `keeps_fix`, the text is right as it is.

    With `only_if_old`, it does not hold for a finding that the change under review brings.
    A `severity` above an info goes without a reason.
    """

    reason: str
    _: KW_ONLY
    keeps_fix: bool = True
    only_if_old: bool = False
    severity: Severity = Severity.INFO


@dataclass
class Case:
    workspace: Workspace
    project: Project
    entry_point: EntryPoint | None
    code: str
    finding: Finding
    problem: Problem | None

    @property
    def path(self) -> str:
        return self.finding.span.path

    @property
    def home(self) -> str:
        return home_of(self.entry_point) if self.entry_point else os.path.dirname(self.path)

    @property
    def is_deployment(self) -> bool:
        return isinstance(self.entry_point, Deployment)

    @property
    def build(self) -> Build | None:
        return build_of(self.workspace, self.entry_point) if self.entry_point else None

    @property
    def objects(self) -> list[Resource]:
        """Those that begin in the finding's document. That of a patch is no object's own."""
        return written_in(self.build.final, self.finding.span.source) if self.build else []

    @property
    def deployed(self) -> Deployed:
        return deployed_in(self.workspace, self.project)

    def shown(self, path: str) -> str:
        return relative_path(path, self.project.root)

    @cached_property
    def missing_path(self) -> str | None:
        return missing_for(self.problem, self.build) if self.problem else None

    @cached_property
    def is_being_edited(self) -> bool:
        """Whether the entry point's own files, or what the finding is about, differ from HEAD."""
        if self._was_just_deleted or self._any_changed(span.path for span in self._spans):
            return True
        home, files = self.home, self.build.files if self.build else ()
        return self._any_changed(path for path in files if is_within(path, home))

    @cached_property
    def is_settled(self) -> bool:
        """Whether HEAD has the finding's lines, its declaration and the sources of its values.

        Whoever has just typed one of them expects it to work.
        """
        workspace = self.workspace
        if self._was_just_deleted or any(is_on_new_line(workspace, span) for span in self._spans):
            return False
        if not isinstance(self.entry_point, Deployment) or not self.build:
            return True
        sources = (source.files for source in self.build.final.borrowed)
        return not self._any_changed(self.entry_point.own_files(workspace).union(*sources))

    @property
    def may_have_new_cause(self) -> bool:
        """Whether an edit could have brought it about. One that removes text has no line."""
        paths = {span.path for span in self._spans}
        behind = self.build.files_behind(paths) if self.build else ()
        return self._any_changed((*paths, *behind))

    @cached_property
    def is_typo(self) -> bool:
        """Whether the text is one slip from what would work."""
        if self.finding.is_typo or self.is_misspelt_path:
            return True
        edits = self.finding.fix.edits() if self.finding.fix else ()
        texts = (edit.text for edit in edits if not _adds_elsewhere(edit, self.path))
        meant = {word for text in texts for word in _WORD.findall(text)[:_MOST_WORDS]}
        typed = set(_WORD.findall(self.finding.span.text)[:_MOST_WORDS])
        return any(is_one_slip(one, other) for one in typed - meant for other in meant - typed)

    @property
    def is_misspelt_path(self) -> bool:
        path = self.missing_path
        return path is not None and is_misspelt(self.workspace, self.project.root, path)

    @property
    def _spans(self) -> tuple[Span, ...]:
        return self.finding.span, *(related.span for related in self.finding.related)

    @property
    def _was_just_deleted(self) -> bool:
        """A path that names a file for a directory is wrong, but not gone."""
        path = self.missing_path
        if path is None or not is_committed(self.workspace, path):
            return False
        return resolve(self.workspace, path).kind is not Kind.FILE

    def _any_changed(self, paths: Iterable[str]) -> bool:
        return any(is_changed(self.workspace, path) for path in paths)


def _adds_elsewhere(edit: Edit, path: str) -> bool:
    """Such as an entry for the file. It respells nothing, however alike its words are."""
    return edit.location.path != path and edit.location.start == edit.location.end


def written_in(layer: Layer, document: Source) -> list[Resource]:
    return layer.resources.index(_document_of).having([document])


def _document_of(resource: Resource) -> tuple[Source]:
    return (resource.first.node.source,)


def missing_for(problem: Problem, build: Build | None) -> str | None:
    """The file or directory for want of which a build fails."""
    detail = problem.detail
    if isinstance(detail, Directory):
        is_there = problem.code == "missing-kustomization"
        return os.path.join(detail.path, FILE_NAMES[0]) if is_there else detail.path
    if problem.code == "missing-file" and isinstance(detail, FileEntry) and build:
        for layer in reversed(build.layers_with_problems):
            if problem in layer.problems:
                return join(layer.directory, detail.entry.text.replace("\0", ""))
    return None


def deployments_in(workspace: Workspace, project: Project) -> list[Deployment]:
    return [each for each in entry_points(workspace, project) if isinstance(each, Deployment)]


@memoised
def deployed_in(workspace: Workspace, project: Project) -> Deployed:
    every = entry_points(workspace, project)
    found = deployed_by(workspace, project, every)
    found.unfollowed |= cut_off(workspace, found, every)
    return found
