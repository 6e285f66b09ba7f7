"""Tries the techniques in the order in which an expert would, and keeps each that gets closer."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from kustomize_engine.edits.effects import failures
from kustomize_engine.edits.overriding.fields import dedicated_field
from kustomize_engine.edits.overriding.generators import generator
from kustomize_engine.edits.overriding.habits import Habits, habits_of
from kustomize_engine.edits.overriding.objects import new_object, unlisted
from kustomize_engine.edits.overriding.overlay import Draft, Overlay
from kustomize_engine.edits.overriding.own_lines import own_line
from kustomize_engine.edits.overriding.patches import Patcher
from kustomize_engine.edits.overriding.progress import Goal, Task, is_copy
from kustomize_engine.edits.overriding.refusals import Setbacks
from kustomize_engine.edits.overriding.values import (
    ABSENT,
    Change,
    CopiedError,
    RefusedError,
    UnwritableError,
)
from kustomize_engine.edits.text import apply_edits
from kustomize_engine.edits.trial import trial
from kustomize_engine.model.facts import Instruction
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.yaml.nodes import Path, Scalar, find, walk
from kustomize_engine.yaml.spans import LocatedError
from kustomize_engine.yaml.step_kinds import StepKind

Texts = dict[str, str]

_AFTER_PATCHES = (StepKind.LABELS, StepKind.ANNOTATIONS)


class Search:
    """`texts` are the files as the drafts that were kept leave them."""

    def __init__(
        self,
        workspace: Workspace,
        project: Project,
        entry_point: EntryPoint,
        own_files: set[str],
        goal: Goal,
    ) -> None:
        self._workspace, self._project, self._entry_point = workspace, project, entry_point
        self._own_files, self._goal = own_files, goal
        self._needs_patch: set[Hashable] = set()
        self._unknowns = len(build_of(workspace, entry_point).problems)
        self.texts: Texts = {}
        self.techniques: list[str] = []

    @cached_property
    def _habits(self) -> Habits:
        return habits_of(self._workspace, self._project, self._entry_point.directory)

    @contextmanager
    def built(self, texts: Texts) -> Iterator[Overlay]:
        workspace, entry_point = self._workspace, self._entry_point
        with trial(workspace, texts):
            build = build_of(workspace, entry_point)
            yield Overlay(workspace, entry_point, build, self._own_files | texts.keys())

    def run(self) -> None:
        """Raises RefusedError. Each round leaves less to do, so it ends."""
        while True:
            with self.built(self.texts) as overlay:
                tasks = self._goal.tasks(overlay)
                if not tasks or not self._advance(overlay, tasks):
                    return

    def _advance(self, overlay: Overlay, tasks: list[Task]) -> bool:
        """Whether anything is left to do afterwards."""
        to_do = {task.key(change) for task in tasks for change in task.changes}
        setbacks, tried = Setbacks(), []
        for draft in self._drafts(overlay, tasks, setbacks):
            texts = self._with(draft)
            if texts in tried:
                continue
            tried.append(texts)
            with self.built(texts) as after:
                if failures(after.build) or len(after.build.problems) > self._unknowns:
                    setbacks.note_failure(after.build)
                    continue
                try:
                    rest = self._goal.tasks(after)
                except LocatedError:
                    continue
                strays = [(t, c) for t in rest for c in t.changes if t.key(c) not in to_do]
                left = {task.key(change) for task in rest for change in task.changes}
                if left < to_do:
                    self.texts = self.texts | texts
                    self.techniques.append(draft.technique)
                    return bool(left)
                if strays and not to_do <= left:
                    are_copies = all(t.resource and is_copy(t.resource, c) for t, c in strays)
                    setbacks.note_strays(after.build, strays, are_copies=are_copies)
        raise (CopiedError if setbacks.has_copies else RefusedError)(
            setbacks.reason(overlay, tasks[0])
        )

    def _with(self, draft: Draft) -> Texts:
        paths = dict.fromkeys(edit.location.path for edit in draft.edits)
        return self.texts | {
            path: apply_edits(
                plain_source(self._workspace, path).text,
                [edit for edit in draft.edits if edit.location.path == path],
            )
            for path in paths
        }

    def _drafts(self, overlay: Overlay, tasks: list[Task], setbacks: Setbacks) -> Iterator[Draft]:
        for technique in self._techniques(overlay, tasks, setbacks):
            with suppress(UnwritableError, LocatedError):
                yield from technique

    def _techniques(
        self, overlay: Overlay, tasks: list[Task], setbacks: Setbacks
    ) -> Iterator[Iterator[Draft]]:
        for task in tasks:
            if task.resource is None:
                yield new_object(overlay, task.new)
            elif task.new is ABSENT:
                yield unlisted(overlay, task.resource)
                yield Patcher(overlay, self._habits, task.resource, task.old, []).deletions()
            else:
                for change in task.changes:
                    if task.key(change) not in self._needs_patch:
                        for technique in (generator, own_line, dedicated_field):
                            yield technique(overlay, task.resource, change)
                        self._needs_patch.add(task.key(change))
        patchers = [patcher for task in tasks for patcher in self._patchers(overlay, task)]
        for patcher in patchers:
            if patcher.is_mergeable():
                yield patcher.extended_merges()
                yield patcher.extended_operations()
                yield patcher.new_merges()
            else:
                yield patcher.extended_operations()
            yield patcher.new_operations()
        # Patching a source after it was copied would hide that its copies now disagree with it.
        if not setbacks.has_copies:
            yield from (patcher.transformers() for patcher in patchers)

    def _patchers(self, overlay: Overlay, task: Task) -> Iterator[Patcher]:
        """For all that a merge can say, then for the rest, then for each part alone."""
        resource = task.resource
        if resource is None or task.new is ABSENT:
            return

        def patcher(changes: list[Change]) -> Patcher:
            return Patcher(overlay, self._habits, resource, task.old, changes)

        groups: dict[Path, list[Change]] = {}
        for change in task.changes:
            groups.setdefault(_innermost_list(change), []).append(change)
        merges = {path for path, group in groups.items() if patcher(group).is_mergeable()}
        # What a later step undoes would be an idle line in a patch that does the rest.
        lasting = [c for c in task.changes if not _is_set_after_patches(overlay, resource, c)]
        mergeable = [c for c in lasting if _innermost_list(c) in merges]
        rest = [c for c in lasting if _innermost_list(c) not in merges]
        parts = [mergeable, rest]
        yield from map(patcher, filter(None, parts))
        yield from (patcher(group) for group in groups.values() if group not in parts)


def _is_set_after_patches(overlay: Overlay, resource: Resource, change: Change) -> bool:
    own, node = overlay.layer_of(resource).kustomization, find(resource.node, *change.path)
    writes = [part.write for _, part in walk(node) if isinstance(part, Scalar)] if node else []
    steps = [write and write.step for write in writes]
    return bool(steps) and all(
        isinstance(step, Instruction) and step.path == own.path and step.kind in _AFTER_PATCHES
        for step in steps
    )


def _innermost_list(change: Change) -> Path:
    """The changes to one list are made together. Any other stands alone."""
    indexes = [depth for depth, step in enumerate(change.path) if isinstance(step, int)]
    return change.path[: indexes[-1]] if indexes else change.path
