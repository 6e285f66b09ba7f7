"""What a check looked at and what it left out, so that its silence can be trusted."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.analysis.validation.builds import Validation, validation_of
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.project.discovery import entry_points, unbuilt_resource_sets
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import (
    is_argo,
    is_flux,
    resource_sets_of,
    written_declarations,
)
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.attribution import delegated_paths, refused_paths
from kustomize_engine.rules.framework.report import project_report, report_of
from kustomize_engine.workspace.crashes import Crash
from kustomize_engine.workspace.discovery import NEVER_WALKED, Reason
from kustomize_engine.workspace.files import Workspace, listing, resolve
from kustomize_engine.workspace.graph import named_files, reachable
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import Paths, is_within
from kustomize_engine.workspace.problems import Inputs, Unknown
from kustomize_engine.yaml.spans import Location

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.expansion import Expansion

_HELM_RELEASE = ("helm.toolkit.fluxcd.io", "HelmRelease")
_MOST_FOLDERS = 2_000  # An ignored folder may be a build's cache of any size.
_HIDDEN = {Reason.EXCLUDED: Omission.EXCLUDED, Reason.IGNORED: Omission.IGNORED}


class LeftOut(NamedTuple):
    """`part` tells several in one file apart. Without one, it is the whole path."""

    omission: Omission
    path: str
    part: Hashable = None


@dataclass
class Coverage:
    """`objects` has the number that each checked entry point renders.

    `paths` are what those builds read or name, and `delegated` what helm or a plugin read for them.
    `inputs` are what a part that was left out would have read, each with that part.
    """

    objects: dict[EntryPoint, int] = field(default_factory=dict)
    left_out: set[LeftOut] = field(default_factory=set)
    crashes: set[Crash] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)
    delegated: set[str] = field(default_factory=set)
    inputs: dict[str, str] = field(default_factory=dict)

    def update(self, other: Coverage) -> None:
        self.objects |= other.objects
        self.left_out |= other.left_out
        self.crashes |= other.crashes
        self.paths |= other.paths
        self.delegated |= other.delegated
        self.inputs |= other.inputs

    @property
    def checked(self) -> str:
        """A sentence, unless there was no entry point."""
        roots, objects = len(self.objects), sum(self.objects.values())
        counts = (
            f"{roots} entry point{'s' * (roots != 1)} with {objects} object{'s' * (objects != 1)}"
        )
        return f"Checked {counts}." if roots else ""

    def sentences(self, label: Callable[[str], str]) -> list[str]:
        """What was checked, then what was left out. `label` shortens a path."""
        said = [self.checked] if self.objects else []
        if self.left_out:
            said.append(f"Left out: {in_words(self.left_out, label)}.")
        return said


def by_omission(left_out: Iterable[LeftOut]) -> dict[Omission, list[LeftOut]]:
    found: dict[Omission, list[LeftOut]] = {omission: [] for omission in Omission}
    for each in left_out:
        found[each.omission].append(each)
    return {omission: some for omission, some in found.items() if some}


def in_words(left_out: Iterable[LeftOut], label: Callable[[str], str]) -> str:
    phrases = []
    for omission, some in by_omission(left_out).items():
        names = listed(sorted(label(each.path) for each in some if each.part is None))
        phrases.append(omission.counted(len(some)) + (f" ({names})" if names else ""))
    return "; ".join(phrases)


def coverage_of(
    workspace: Workspace, project: Project, chosen: Iterable[EntryPoint], paths: Paths
) -> Coverage:
    """Of a check of some entry points, which was meant to cover all under `paths`."""
    coverage = Coverage(crashes={*project_report(workspace, project).crashes})
    for entry_point in chosen:
        workspace.checkpoint()
        coverage.update(_of_entry_point(workspace, project, entry_point))
    coverage.left_out.update(beyond_builds(workspace, project, coverage, paths))
    return coverage


def beyond_builds(
    workspace: Workspace, project: Project, coverage: Coverage, paths: Paths
) -> Iterator[LeftOut]:
    """What did not become an entry point, though it lies under `paths` or the builds declare it."""
    yield from _foreign_sources(workspace, project, coverage, paths)
    for made in _resource_sets(workspace, project, coverage, paths):
        for place in (span.locate() for span in made.unknowns):
            yield LeftOut(Omission.RESOURCE_SET, place.path, place)
    yield from _passed_over(workspace, project, Paths(coverage.paths), paths)


@memoised
def _of_entry_point(workspace: Workspace, project: Project, entry_point: EntryPoint) -> Coverage:
    build, report = build_of(workspace, entry_point), report_of(workspace, project, entry_point)
    fails = any(verdict.problem for found in report.findings.values() for verdict in found)
    coverage = Coverage(crashes={*report.crashes})
    coverage.update(coverage_of_build(workspace, entry_point))
    if fails and not build.is_complete:
        coverage.left_out.add(LeftOut(Omission.FAILING_BUILD, entry_point.directory, entry_point))
    if not report.crashes:  # What crashed may be the validation, which would only crash again.
        coverage.left_out.update(unvalidated(workspace, project, entry_point))
    return coverage


@memoised
def coverage_of_build(workspace: Workspace, entry_point: EntryPoint) -> Coverage:
    """What it read, and what it could not render. No rule runs for this."""
    build = build_of(workspace, entry_point)
    coverage = Coverage({entry_point: len(build.resources)})
    coverage.paths.update(build.files, *refused_paths(workspace, build).values())
    coverage.paths.update(entry_point.roots(workspace), entry_point.own_files(workspace))
    coverage.delegated = delegated_paths(build)
    for problem in build.problems:
        if problem.code == "external-failure" and isinstance(problem.detail, Inputs):
            coverage.delegated.update(problem.detail.paths)
        if isinstance(problem, Unknown):
            place = problem.span.locate()
            # What is unknown in a remote base is told again at the entry that names it.
            if not any(span.path != place.path for span, _ in problem.related):
                coverage.left_out.add(LeftOut(problem.omission, place.path, place))
            if isinstance(inputs := problem.detail, Inputs):
                coverage.inputs |= dict.fromkeys(inputs.paths, inputs.subject)
    for resource in build.of_kind("HelmRelease"):
        if (resource.id.group, resource.id.kind) == _HELM_RELEASE:
            place = resource.span.locate()
            coverage.left_out.add(LeftOut(Omission.CHART, place.path, place))
    return coverage


@memoised
def unvalidated(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> frozenset[LeftOut]:
    return frozenset(_gaps_in(validation_of(workspace, project, entry_point)))


def _gaps_in(validation: Validation) -> Iterator[LeftOut]:
    for resource in validation.schemaless:
        place = resource.span.locate()
        yield LeftOut(Omission.SCHEMA, place.path, place)
    for invalid in validation.invalid:
        for found in invalid.violations:
            if found.fault is Fault.SKIPPED_RULE:
                place = invalid.resource.span.locate()
                yield LeftOut(Omission.CEL_RULE, place.path, (place, found.detail))


def _foreign_sources(
    workspace: Workspace, project: Project, coverage: Coverage, paths: Paths
) -> Iterator[LeftOut]:
    """Flux Kustomizations and Argo CD Applications that did not become an entry point."""
    kinds = ("Kustomization", "Application", "ApplicationSet")
    objects = (r for e in coverage.objects for r in build_of(workspace, e).of_kind(*kinds))
    declared = [resource for resource in objects if is_flux(resource) or is_argo(resource)]
    sets = _resource_sets(workspace, project, coverage, paths)
    declared += (resource for made in sets for resource in made.objects if is_flux(resource))
    for resource in written_declarations(workspace, project):
        if paths.hold(resource.span.path) and resource.span.path not in coverage.paths:
            declared.append(resource)
    if declared:
        rendered = {found.span(workspace).locate() for found in entry_points(workspace, project)}
        places = {resource.span.locate() for resource in declared} - rendered
        unread = {place.path for place in places} - coverage.paths
        parked = set(_parked_in(workspace, project, unread)) if unread else ()
        for place in places:
            omission = Omission.UNAPPLIED if place in parked else Omission.FOREIGN_SOURCE
            yield LeftOut(omission, place.path, place)


def _parked_in(workspace: Workspace, project: Project, files: set[str]) -> Iterator[Location]:
    """The declarations that would be entry points, if what deploys their folder listed them."""
    from kustomize_engine.project.deployment_discovery import children_of, undeployed_files

    for holder in undeployed_files(workspace, project):
        if not files.isdisjoint(holder.files):
            yield from (
                one.span(workspace).locate() for one in children_of(workspace, project, holder)
            )


def _resource_sets(
    workspace: Workspace, project: Project, coverage: Coverage, paths: Paths
) -> Iterator[Expansion]:
    for entry_point in coverage.objects:
        yield from resource_sets_of(workspace, project, entry_point).values()
    for path, made in unbuilt_resource_sets(workspace, project):
        if paths.hold(path):
            yield made


def _passed_over(
    workspace: Workspace, project: Project, read: Paths, paths: Paths
) -> Iterator[LeftOut]:
    """What a build reaches is checked all the same, unless its findings are excluded."""
    reached = read.with_parents()
    for path, reason in project.tree(workspace).passed_over:
        if reason in _HIDDEN:
            for each in _kustomizations_in(workspace, path, _HIDDEN[reason]):
                if reason is Reason.IGNORED and each.path in reached:
                    continue
                # A folder that was not searched to its end may have a user of the paths.
                is_open = each.omission is Omission.UNSEARCHED
                if paths.hold(path) or is_open or uses_any(workspace, each.path, paths):
                    yield each
        elif not paths.hold(path):
            continue
        elif reason is Reason.LINKED:
            target = resolve(workspace, path).path
            if not paths.hold(target) and target not in reached:
                yield LeftOut(Omission.LINKED, path)
        elif reason is Reason.UNREADABLE:
            yield LeftOut(Omission.UNREADABLE, path)
    for path, verdicts in project_report(workspace, project).findings.items():
        if paths.hold(path) and any(v.code == "misnamed-kustomization" for v in verdicts):
            yield LeftOut(Omission.MISNAMED, path)


def uses_any(workspace: Workspace, directory: str, paths: Paths) -> bool:
    """Whether a kustomization that lies elsewhere may read some of the paths. Builds nothing."""
    if any(is_within(path, directory) for path in paths):
        return False
    around = paths.with_parents()
    return any(
        below in around or paths.hold(below) or any(map(paths.hold, named_files(workspace, below)))
        for below in reachable(workspace, directory)
    )


def _kustomizations_in(workspace: Workspace, path: str, omission: Omission) -> Iterator[LeftOut]:
    if os.path.basename(path) in FILE_NAMES:
        yield LeftOut(omission, os.path.dirname(path))
    pending = deque([path])
    for _ in range(_MOST_FOLDERS):
        names = listing(workspace, directory := pending.popleft())
        if any(names.get(name) is False for name in FILE_NAMES):
            yield LeftOut(omission, directory)
        below = (name for name in names if names[name] and name not in NEVER_WALKED)
        pending.extend(os.path.join(directory, name) for name in below)
        if not pending:
            return
    yield LeftOut(Omission.UNSEARCHED, path)
