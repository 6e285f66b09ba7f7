"""`check --since`: what a change brings to the paths of a command line."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from kustomize_engine.analysis.changes.change_set import change_set
from kustomize_engine.analysis.changes.owners import OwnerPair
from kustomize_engine.analysis.changes.reach import reached_pairs
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.changed_files import changed_files
from kustomize_engine.project.revisions.commits import find_commit
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.rules.framework.change_report import change_diagnostics, change_report
from kustomize_engine.rules.framework.coverage import coverage_of
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.rules.framework.path_check import attributed, entry_points_for
from kustomize_engine.rules.framework.since.novelty import novelty_of
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.paths import Paths, is_within
from kustomize_engine.workspace.repository import git_top
from kustomize_ls.cli.checker import Checker, with_progress
from kustomize_ls.cli.formats.results import Compared, Results

_MANIFEST_ENDINGS = (".yaml", ".yml")


class ChangeChecker:
    """A revision is opened anew for each answer, as a fix may have moved the lines it shares."""

    def __init__(self, workspace: Workspace, checker: Checker, revision: str) -> None:
        self._workspace, self._checker, self._revision = workspace, checker, revision

    def fixable(self, project: Project, codes: list[str]) -> list[Diagnostic]:
        paths = self._checker.own_paths[project]
        with self._revisions() as pasts:
            for past in (past for past in pasts if past.holds(project)):
                pairs = self._pairs(past, project, paths, Paths(changed_files(past)))
                new = novelty_of(past, project, pairs).new
                own = (found for found in new if paths.hold(found.location.path))
                return [found for found in own if not codes or found.code in codes]
        return []

    def results(self, *, is_verbose: bool) -> Results:
        results = Results(self._workspace, frozenset(self._checker.projects), is_verbose)
        results.compared = compared = Compared(self._revision)
        given = Paths(results.paths)
        with self._revisions() as pasts:
            for past in pasts:
                changed = Paths(changed_files(past))
                compared.commits.append(past.commit.id)
                compared.changed |= changed
                for project, paths in self._scopes(past):
                    self._check(results, compared, past, project, paths, changed)
                compared.unreadable |= past.files.unknown
                compared.absent.update(
                    p for p, is_changed in past.files.absent.items() if is_changed
                )
            for project in self._checker.own_paths:
                if not any(past.holds(project) for past in pasts):
                    compared.foreign.append(project.root)
        compared.unused = {
            path
            for path in compared.changed - results.coverage.paths
            if given.hold(path) and path.endswith(_MANIFEST_ENDINGS) and os.path.exists(path)
            if os.path.basename(path) != SETTINGS_FILE
        }
        unchecked = self._checker.unchecked(results.coverage)
        results.unchecked = {path: why for path, why in unchecked if path not in compared.used}
        return results

    @contextmanager
    def _revisions(self) -> Iterator[list[Revision]]:
        """One for each repository that a path lies in."""
        roots = (projects[0].root for projects in self._checker.projects.values())
        tops = dict.fromkeys(git_top(self._workspace, root) or root for root in roots)
        commits = [find_commit(top, self._revision) for top in tops]
        with ExitStack() as stack:
            pasts = (Revision(self._workspace, commit, self._revision) for commit in commits)
            yield list(map(stack.enter_context, pasts))

    def _scopes(self, past: Revision) -> Iterator[tuple[Project, Paths]]:
        held = [scope for scope in self._checker.scopes() if past.holds(scope[0])]
        yield from held
        for path in self._checker.projects:
            for gone in past.former_projects([project for project, _ in held], path):
                yield gone, Paths([path])

    def _pairs(
        self, past: Revision, project: Project, paths: Paths, changed: Paths
    ) -> list[OwnerPair]:
        reached = reached_pairs(past, project, changed)
        if paths.hold(project.root):
            return reached
        chosen = set(entry_points_for(self._workspace, project, paths))

        def lay_there(pair: OwnerPair) -> bool:
            old = pair.old
            places = (*old.entry_point.reach(past), *old.entry_point.own_files(past)) if old else ()
            return any(paths.hold(p) or any(is_within(own, p) for own in paths) for p in places)

        return [p for p in reached if (p.new and p.new.entry_point in chosen) or lay_there(p)]

    def _check(
        self,
        results: Results,
        compared: Compared,
        past: Revision,
        project: Project,
        paths: Paths,
        changed: Paths,
    ) -> None:
        workspace, pairs = self._workspace, self._pairs(past, project, paths, changed)
        compared.used.update(
            path for path in paths if pairs or entry_points_for(workspace, project, Paths([path]))
        )
        if not changed:
            return
        new, old = novelty_of(past, project, with_progress(pairs))
        chosen = [pair.new.entry_point for pair in pairs if pair.new]
        if not paths.hold(project.root):
            own, caused, _ = attributed(workspace, project, paths, chosen)
            places = {(found.code, found.location) for found in own + caused}
            results.unrelated += sum(d.is_loud and (d.code, d.location) not in places for d in new)
            new, old = ([d for d in some if (d.code, d.location) in places] for some in (new, old))
        shown = {(found.code, found.location, found.message) for _, found in results.found}
        found = [*new, *change_diagnostics(past, project, pairs)]
        for one in sorted(found, key=lambda one: (one.location, one.code)):
            if (one.code, one.location, one.message) not in shown:
                results.found.append((project, one))
        compared.held_back.update((d.code, d.location) for d in old if not d.is_omission)
        within = Paths(filter(paths.hold, changed))
        results.coverage.update(coverage_of(workspace, project, chosen, within))
        for pair in pairs:
            report = change_report(workspace, past, project, pair)
            results.coverage.crashes |= report.crashes
            compared.gone += pair.new is None
            if not report.crashes and (gap := change_set(workspace, past, project, pair).gap):
                compared.gaps.setdefault(gap, []).append(project.label(pair.latest.entry_point))
