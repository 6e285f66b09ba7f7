"""The findings about the change in the editor, against a revision that follows git."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.changes.owners import OwnerPair, owner_pairs
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.commits import Base, followed_base
from kustomize_engine.project.revisions.revision import Revision
from kustomize_engine.rules.framework.change_report import change_diagnostics, change_report
from kustomize_engine.rules.framework.diagnostics import Diagnostic
from kustomize_engine.workspace.crashes import Crash
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import plain_source
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.spans import Source
from kustomize_ls.lsp.held_marks import moved_along


class _Marks(NamedTuple):
    """The findings in a file, and its text when they were made."""

    source: Source
    found: list[tuple[Project, Diagnostic]]


class LiveChanges:
    """`update` may be interrupted: what it built of a revision stays, as do the last findings.

    `complaints` say why a chosen revision is not compared.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.complaints: set[str] = set()
        self.crashes: set[Crash] = set()
        self._workspace = workspace
        self._revisions: dict[str, Revision] = {}
        self._asked: set[tuple[Revision, Project, OwnerPair]] = set()
        self._marks: dict[str, _Marks] = {}

    def update(self, in_view: dict[Project, set[EntryPoint]], since: str | None) -> set[str]:
        """`since` is the setting. Gives the files that have such findings, or had."""
        marks: dict[str, _Marks] = {}
        asked, self.complaints = set(), set()
        for project, entry_points in in_view.items():
            past = None if since is None else self._revision_of(project, since)
            if past is None:
                continue
            every = owner_pairs(self._workspace, past, project)
            pairs = [p for p in every if p.new is None or p.new.entry_point in entry_points]
            for pair in pairs:
                asked.add((past, project, pair))
                self._asked.add((past, project, pair))
                self.crashes |= change_report(self._workspace, past, project, pair).crashes
            for found in change_diagnostics(past, project, pairs):
                path = found.location.path
                source = plain_source(self._workspace, path)
                marks.setdefault(path, _Marks(source, [])).found.append((project, found))
        self._keep_only(asked)
        earlier, self._marks = self._marks, marks
        return earlier.keys() | marks.keys()

    def findings_in(self, path: str) -> Iterator[tuple[Project, Diagnostic]]:
        """Until the next update, those on lines that were not edited move along with them."""
        if path not in self._marks:
            return
        source, marked = self._marks[path]
        now = plain_source(self._workspace, path)
        for project in dict.fromkeys(project for project, _ in marked):
            own = [found for owner, found in marked if owner == project]
            yield from ((project, found) for found in moved_along(own, source, now))

    def drop_outdated(self) -> bool:
        """True if a revision must be read again."""
        outdated = [top for top, past in self._revisions.items() if past.is_outdated()]
        for top in outdated:
            self._revisions.pop(top).close()
        return bool(outdated)

    def close(self) -> None:
        for past in list(self._revisions.values()):
            past.close()

    def _revision_of(self, project: Project, since: str) -> Revision | None:
        top = git_top(self._workspace, project.root)
        base = followed_base(self._workspace, top, since) if top else None
        if top is None or not isinstance(base, Base):
            self.complaints.update([base] if since and isinstance(base, str) else ())
            return None
        known = self._revisions.get(top)
        if known is None or (known.commit, known.name) != base or known.is_overtaken:
            self._revisions[top] = Revision(self._workspace, *base)
            if known:
                known.close()
        return self._revisions[top]

    def _keep_only(self, asked: set[tuple[Revision, Project, OwnerPair]]) -> None:
        """The present workspace would hold on to a revision that is no longer compared."""
        projects = {(past, project) for past, project, _ in asked}
        for past, project, pair in self._asked - asked:
            self._workspace.forget(change_report, past, project, pair)
            if (past, project) not in projects:
                self._workspace.forget(owner_pairs, past, project)
        self._asked = asked
        for top, past in list(self._revisions.items()):
            if all(past is not used for used, _ in projects):
                self._revisions.pop(top).close()
