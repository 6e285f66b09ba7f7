"""The left sides of a diff against a git commit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.usage import label_of
from kustomize_engine.analysis.wording import file_label
from kustomize_engine.ide.diff.comparison import Side
from kustomize_engine.ide.diff.left_out import MOST_NAMES, Note
from kustomize_engine.ide.diff.sides import side_of
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.evidence.restrictor import as_built
from kustomize_engine.project.gitops.deployments import Deployment
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.changed_files import changed_files
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.paths import is_within, join

_MANIFEST_ENDINGS = (".yaml", ".yml", ".json", ".tpl", ".jsonnet", ".libsonnet")


def past_side(past: Revision, project: Project, entry_point: EntryPoint) -> Side:
    """What one of today's entry points gave then: nothing, if it is new."""
    earlier, label = past.earlier(project), label_of(project, entry_point)
    if type(entry_point) is EntryPoint:
        # It need not have been an entry point then.
        is_there = kustomization_in(past, entry_point.directory) is not None
        found = [as_built(past, earlier, entry_point.directory)] if is_there else []
    else:
        found = [one for one in entry_points(past, earlier) if label_of(earlier, one) == label]
    return side_at(past, project, label, found)


def notes_beyond(
    past: Revision, project: Project, sides: Iterable[Side], within: str
) -> Iterator[Note]:
    """What changed in a directory, or may have, and is in none of the sides' builds."""

    def named(paths: Iterable[str]) -> str:
        inside = sorted(path for path in paths if is_within(path, within))
        return listed((file_label(path, project.root) for path in inside), MOST_NAMES)

    changed, absent = changed_files(past), past.files.absent
    if names := named(path for path in absent if absent[path]):
        yield Note(f"Changed, but not checked out and so not compared: {names}", None, True)
    if names := named(path for path in absent if not absent[path]):
        yield Note(f"Not checked out, and so not compared: {names}")
    changed -= {path for side in sides for path in _files_of(side)}
    if changed:
        changed -= _parameter_files(past.original, project)
        changed -= _parameter_files(past, past.earlier(project))
    if names := named(path for path in changed if path.endswith(_MANIFEST_ENDINGS)):
        yield Note(f"Changed, but in no entry point's build and so not compared: {names}")


def _parameter_files(workspace: Workspace, project: Project) -> set[str]:
    """The files that give an ApplicationSet the parameters of Applications that are rendered."""
    found = (one for one in entry_points(workspace, project) if isinstance(one, Deployment))
    declarations = filter(None, (one.declaration(workspace) for one in found))
    return {path for declaration in declarations for path in declaration.parameter_files}


def side_at(past: Revision, project: Project, label: str, found: list[EntryPoint]) -> Side:
    builds = [build_of(past, entry_point) for entry_point in found]
    side = side_of(past, f"{label} at {past.name}", project.root, builds)
    if not past.files.unknown:
        return side
    read = _files_of(side)
    notes = [
        Note(
            f"{file_label(path, project.root)} may have changed, which is not shown. Its"
            f" version at {past.name} cannot be read: {reason}",
            hides_change=True,
        )
        for path, reason in sorted(past.files.unknown.items())
        if any(is_within(file, path) for file in read)
    ]
    return side._replace(gaps=side.gaps._replace(notes=notes))


def _files_of(side: Side) -> set[str]:
    """Those that its builds read, or the parts left out would."""
    labels = (file for part in side.gaps.parts for file, _ in part.files)
    return {join(side.root, label) for label in labels}.union(*(b.files for b in side.builds))


def concerns(workspace: Workspace, entry_point: EntryPoint, directory: str) -> bool:
    """Whether an entry point is declared in a directory, or includes something in or around it."""
    places = [entry_point.span(workspace).path, *entry_point.reach(workspace)]
    return any(is_within(place, directory) or is_within(directory, place) for place in places)
