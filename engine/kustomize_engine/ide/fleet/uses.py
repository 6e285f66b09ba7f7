"""The entry points that a file or a directory bears on, and how."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from kustomize_engine.analysis.masking import MaskedObject, shown
from kustomize_engine.analysis.usage import objects_touched_by
from kustomize_engine.ide.fleet.members import Member
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.attribution import Attribution
from kustomize_engine.rules.framework.path_check import entry_points_for, named_by
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.paths import Paths, join


class Use(Enum):
    """The first that holds is the one that is told."""

    DECLARATION = "declaration"  # Of the Flux Kustomization or Application, or a patch of it.
    INPUT = "input"  # Of a chart or a plugin, whether or not that ran.
    READ = "read"
    MISSING = "missing"  # The build names it and cannot load it.
    UNREACHED = "unreached"  # A kustomization names it, and the build fails before that.
    SETTINGS = "settings"


class User(NamedTuple):
    """`objects` are the rendered ones that the paths define, generate or patch."""

    member: Member
    use: Use
    objects: list[MaskedObject]


def users_of(workspace: Workspace, project: Project, paths: Paths) -> Iterator[User]:
    for entry_point in entry_points_for(workspace, project, paths):
        member = Member(workspace, project, entry_point)
        if use := _use(member, paths):
            build = member.build
            files = filter(paths.hold, build.files)
            touched = {one for file in files for one in objects_touched_by(build, file)}
            yield User(member, use, [shown(build, r) for r in build.resources if r in touched])


def _use(member: Member, paths: Paths) -> Use | None:
    workspace, project, entry_point = member.workspace, member.project, member.entry_point
    if any(map(paths.hold, entry_point.own_files(workspace))):
        return Use.DECLARATION
    inputs = Paths({*member.coverage.delegated, *member.coverage.inputs})
    if any(map(paths.hold, inputs)) or any(map(inputs.hold, paths)):
        return Use.INPUT
    if any(map(paths.hold, member.build.files)):
        return Use.READ
    if Attribution(workspace, project, entry_point, paths).is_named:
        return Use.MISSING
    if member.errors and any(map(paths.hold, named_by(workspace, entry_point))):
        return Use.UNREACHED
    return Use.SETTINGS if join(project.root, SETTINGS_FILE) in paths else None


def unreadable_members(workspace: Workspace, project: Project) -> Iterator[Member]:
    """Those with a kustomization so broken that nobody can tell what it would include."""
    for entry_point in entry_points(workspace, project):
        layers = (kustomization_in(workspace, below) for below in entry_point.reach(workspace))
        if any(layer and layer.problems for layer in layers):
            yield Member(workspace, project, entry_point)
