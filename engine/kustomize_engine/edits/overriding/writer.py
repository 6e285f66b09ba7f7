"""Writes the override that makes an entry point render some objects as wanted, and proves it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from kustomize_engine.edits.effects import Effect, changed_output
from kustomize_engine.edits.overriding.overlay import Overlay
from kustomize_engine.edits.overriding.progress import Goal, Task
from kustomize_engine.edits.overriding.reach import Reach
from kustomize_engine.edits.overriding.search import Search
from kustomize_engine.edits.overriding.values import ABSENT, RefusedError, leaves
from kustomize_engine.edits.overriding.wanted import Wanted
from kustomize_engine.edits.plan import Plan
from kustomize_engine.edits.proof import gap_in, prove
from kustomize_engine.edits.text import Edit, create_file
from kustomize_engine.kubernetes.conventions import SOPS_CIPHERTEXT
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Generated, Read
from kustomize_engine.model.secrets.kinds import SECRET_FIELDS
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.problems import Unknown
from kustomize_engine.yaml.json_text import to_json
from kustomize_engine.yaml.nodes import fields_at, find, items_at
from kustomize_engine.yaml.spans import LocatedError, Location

_LINES = re.compile(r"[^\n]*\n|[^\n]+").findall
_ADDS_OBJECTS = (Omission.CHART, Omission.REMOTE, Omission.PLUGIN, Omission.FOREIGN_SOURCE)


class Override(NamedTuple):
    """A proved plan, which is empty if all renders as wanted already.

    `texts` are its files as it leaves them, and `place` is the first new value in those.
    `techniques` say how it was done, each like "an `images` entry". `exposes` is a file that
    gets a Secret's value, as was asked, and held none of its values before.
    """

    plan: Plan
    texts: dict[str, str]
    place: Location | None
    techniques: list[str]
    exposes: str = ""


def override(
    workspace: Workspace,
    project: Project,
    entry_point: EntryPoint,
    wanted: Iterable[Wanted],
    *,
    with_copies: bool = False,
) -> Override:
    """Raises RefusedError. It reads unsaved buffers, and leaves them and the disk as they are.

    All else that the entry point renders stays, but for hashes, references to a renamed object
    and, `with_copies`, the fields to which a changed value is copied. Entry points that do not
    include this one stay as they are.
    """
    build, wanted = build_of(workspace, entry_point), list(wanted)
    effect = Effect(changed_output, is_moot=lambda unknown: _only_adds_objects(build, unknown))
    if gap := gap_in(project, entry_point, build, effect):
        raise RefusedError(f"No edit can be proved, as {gap}")
    try:
        goal = Goal(build, wanted, with_copies=with_copies)
        reach = Reach(workspace, project, entry_point)
        tasks = goal.tasks(Overlay(workspace, entry_point, build, reach.own_files))
    except LocatedError as error:
        raise RefusedError(build.secrets.redact(error.message)) from None
    for task in tasks:
        if task.resource and task.changes[0].path and _is_encrypted(build, task):
            raise RefusedError(f"{task.resource.first.label} is encrypted. Edit it with `sops`")
    search = Search(workspace, project, entry_point, reach.own_files, goal)
    search.run()
    copied = _copied_values(build)
    with search.built(search.texts) as after:
        place = _place(goal, after, tasks)
        if not build.is_complete and _copied_values(after.build) != copied:
            raise RefusedError("A replacement may copy this into a part that is left out")
    plan = Plan([e for path, text in search.texts.items() for e in _edits(workspace, path, text)])
    proof = prove(workspace, project, plan, Effect(changed_output, follows=reach.follows))
    if plan.edits and not proof.holds:
        raise RefusedError(f"The edit is not safe: {proof.reason}")
    return Override(
        plan, search.texts, place, list(dict.fromkeys(search.techniques)), _exposed(tasks, place)
    )


def _only_adds_objects(build: Build, unknown: Unknown) -> bool:
    """A chart or a remote base cannot undo an override, but a component or a transformer can."""
    steps = (
        entry.span.locate()
        for layer in build.layers
        for key in ("components", "transformers", "patches", "replacements")
        for entry in items_at(layer.kustomization.spec, key)
    )
    path, start, _ = unknown.span.locate()
    if any(step.path == path and step.start <= start <= step.end for step in steps):
        return False
    if unknown.omission is Omission.PLUGIN:
        configs = (
            resource.span.path
            for layer in build.layers
            for inclusion in layer.inclusions
            if inclusion.entry in items_at(layer.kustomization.spec, "transformers")
            for resource in inclusion.resources
        )
        return path not in configs
    return unknown.omission in (*_ADDS_OBJECTS, Omission.VARIABLES)


def _is_encrypted(build: Build, task: Task) -> bool:
    """An edit would break its checksum, and a patch would put plain text beside the cipher."""
    versions = [*task.resource.versions()] if task.resource else []
    if any(find(version.node, "sops") for version in versions):
        return True
    steps = {version.step for version in versions}
    made = (f for layer in build.layers for f in layer.facts_of(Generated) if f.step in steps)
    is_data = any(change.path[0] in SECRET_FIELDS for change in task.changes)
    return is_data and any(SOPS_CIPHERTEXT in pair.value.text for f in made for pair in f.pairs)


def _exposed(tasks: list[Task], place: Location | None) -> str:
    """The file of a Secret's new value, unless the Secret had its values there already."""
    for task in tasks:
        is_data = any(not c.path or c.path[0] in SECRET_FIELDS for c in task.changes)
        if place and task.identity.kind == "Secret" and is_data and task.new is not ABSENT:
            had = (find(task.resource.node, key) for key in SECRET_FIELDS if task.resource)
            files = {node.source.path for data in had for node in fields_at(data).values()}
            return "" if place.path in files else place.path
    return ""


def _copied_values(build: Build) -> list[str]:
    facts = (fact for layer in build.layers for fact in layer.facts_of(Read))
    return [] if build.is_complete else [to_json(fact.value) for fact in facts]


def _place(goal: Goal, after: Overlay, tasks: list[Task]) -> Location | None:
    """A pinned field that the overlay set already has a place too."""
    aims = [(task.identity, c.goal, c.new) for task in tasks for c in task.changes]
    aims += goal.pins
    for identity, path, value in aims:
        resource = goal.objects(after.build).get(identity)
        for below, _ in leaves(value, path):
            node = find(resource.node, *below) if resource else None
            while node and node.source.path not in after.own_files:
                node = node.write.replaced if node.write else None
            if node:
                return node.span.locate()
    return None


def _edits(workspace: Workspace, path: str, text: str) -> Iterator[Edit]:
    """Of whole lines, so that an editor shows no more than what changes."""
    if resolve(workspace, path).kind is Kind.MISSING:
        yield create_file(path, text)
        return
    source = plain_source(workspace, path)
    first = source.line_starts[0]
    old, new = _LINES(source.text[first:]), _LINES(text[first:])
    starts = list(accumulate(map(len, old), initial=first))
    for tag, start, end, *added in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield Edit(source.locate(starts[start], starts[end]), "".join(new[slice(*added)]))
