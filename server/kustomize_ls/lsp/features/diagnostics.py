"""Publishes diagnostics: those of open files first, then of the rest, then about the change."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lsprotocol import types

from kustomize_engine.ide.preview import fails
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.first_look import first_look
from kustomize_engine.rules.framework.report import Report, project_report, report_of
from kustomize_engine.workspace.boundary import SETTINGS_FILE
from kustomize_engine.workspace.crashes import Crash
from kustomize_engine.workspace.kustomization import FILE_NAMES
from kustomize_engine.workspace.paths import Paths
from kustomize_ls.lsp.editor_settings import SECTION
from kustomize_ls.lsp.findings import Root, diagnostics_in, roots_near, to_lsp
from kustomize_ls.lsp.held_marks import HeldMarks
from kustomize_ls.lsp.progress import Progress

if TYPE_CHECKING:
    from kustomize_ls.lsp.server import Server

_ALWAYS_ATTACHED = (".yaml", ".yml", *FILE_NAMES)


def register(server: Server) -> None:
    publisher = _Publisher(server)
    server.upkeep.first_followers.append(publisher.publish_first_looks)
    server.upkeep.followers[:0] = (server.scan.run, publisher.publish_open_files)
    server.upkeep.slow_followers.append(publisher.publish_the_rest)
    server.upkeep.slow_followers.append(publisher.publish_changes)
    server.upkeep.idle_followers.append(publisher.look_at_revisions)
    server.on_exit.append(server.session.changes.close)
    server.on_open.append(publisher.forget)
    server.on_close.append(publisher.outdate)


class _Publisher:
    """Its state stays true when it is interrupted, so that nothing is lost or done twice."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._session = server.session
        self._progress = Progress(server, "Checking kustomizations")
        self._sent: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._held = HeldMarks(server.session.workspace)
        self._glanced: set[str] = set()  # Files that have had only a first look.
        self._reports: dict[Root, Report] = {}
        self._reporters: dict[str, set[Root]] = {}
        self._outdated: set[str] = set()
        self._unreached: set[str] = set()
        self._is_announced = False
        self._crashed: set[str] = set()
        self._changed: set[str] = set()
        self._complaints: set[str] = set()

    def forget(self, path: str) -> None:
        self._sent.pop(path, None)

    def outdate(self, path: str) -> None:
        self._outdated.add(path)

    def publish_first_looks(self) -> None:
        """While the scan lasts, and then until the whole project has judged the file."""
        session, pending = self._session, self._server.scan.pending()
        self._glanced.update(filter(pending.hold, session.versions))
        for path in filter(self._glanced.__contains__, reversed(session.versions)):
            near = session.neighbourhood_of(path)
            found = [
                to_lsp(session, near, one) for one in first_look(session.workspace, near, path)
            ]
            # An empty list would claim that all is well.
            if found or path in self._sent:
                self._send(path, found)

    def publish_open_files(self) -> None:
        """The one that needs the least work goes first, and of equals the latest edited."""
        session, projects = self._session, self._session.projects()

        def work_left(path: str) -> int:
            roots = roots_near(session, projects, path)
            return sum(not session.workspace.is_fresh(report_of, *root) for root in roots)

        latest_first = reversed(session.versions)
        for path in sorted(latest_first, key=work_left):
            self._publish(path, projects)
            self._server.upkeep.take_a_break()

    def publish_the_rest(self) -> None:
        projects = self._session.projects()
        roots = [(p, e) for p in projects for e in self._session.entry_points_in_view(p)]
        for root in self._reports.keys() - roots:
            self._note(root, None)
        for done, root in enumerate(roots):
            if not self._session.workspace.is_fresh(report_of, *root):
                self._progress.report(done, len(roots))
            self._note(root, report_of(self._session.workspace, *root))
        self._outdated.update(os.path.join(project.root, SETTINGS_FILE) for project in projects)
        self._note_unreached(projects)
        self._outdated |= self._held.waiting
        for path in sorted(self._outdated):
            if path not in self._session.versions:
                self._publish(path, projects)
                self._outdated.discard(path)
        self._progress.end()
        self._announce(roots)

    def publish_changes(self) -> None:
        """Last, so that nothing waits for the revision, which can then share every build."""
        session, projects = self._session, self._session.projects()
        in_view = {project: set(session.entry_points_in_view(project)) for project in projects}
        if self._server.programs.background.is_awaited:
            return  # What a pending build lacks would seem deleted.
        self._changed |= session.changes.update(in_view, session.settings.changes_since)
        for path in sorted(self._changed):
            self._publish(path, projects)
            self._changed.discard(path)
        self._tell_of(session.changes.crashes)
        for complaint in sorted(session.changes.complaints - self._complaints):
            self._server.warn(f"The setting {SECTION}.changesSince has no effect: {complaint}")
        self._complaints = session.changes.complaints

    def look_at_revisions(self) -> None:
        self._session.revision += self._session.changes.drop_outdated()

    def _note(self, root: Root, report: Report | None) -> None:
        earlier = self._reports.get(root)
        if report is earlier:
            return
        if report is not None and fails(build_of(self._session.workspace, root[1])):
            self._session.failing.add(root[1].id)
        else:
            self._session.failing.discard(root[1].id)
        self._is_announced = False
        for path in earlier.paths if earlier else ():
            self._outdated.add(path)
            self._reporters[path].discard(root)
        if report is None:
            del self._reports[root]
            return
        self._reports[root] = report
        self._tell_of(report.crashes)
        for path in report.paths:
            self._outdated.add(path)
            self._reporters.setdefault(path, set()).add(root)

    def _note_unreached(self, projects: list[Project]) -> None:
        """What is found where no entry point leads, now or the last time."""
        reports = [project_report(self._session.workspace, project) for project in projects]
        in_view = Paths(self._session.folders).hold
        self._outdated |= self._unreached
        self._unreached = {path for report in reports for path in report.paths if in_view(path)}
        self._outdated |= self._unreached
        self._tell_of({crash for report in reports for crash in report.crashes})

    def _tell_of(self, crashes: set[Crash]) -> None:
        """Once for each rule, as it will crash again at every keystroke."""
        for crash in sorted(crashes):
            if crash.subject not in self._crashed:
                self._crashed.add(crash.subject)
                params = types.ShowMessageParams(types.MessageType.Error, f"{crash.message}.")
                self._server.window_show_message(params)

    def _publish(self, path: str, projects: list[Project]) -> None:
        session = self._session
        near = roots_near(session, projects, path)
        # A plugin's config can name a file that no kustomization is near to.
        others = [
            root
            for root in self._reporters.get(path, ())
            if root[0] in projects
            and root not in near
            and root[1] in entry_points(session.workspace, root[0])
        ]
        project = next((root[0] for root in others), None) if not near else None
        project = project or session.project_for(path)
        found = []
        if project:
            diagnostics = diagnostics_in(session, project, path, near + others)
            diagnostics = self._held.steady(path, (root[1] for root in near + others), diagnostics)
            # For a closed file, the status tells what was left out.
            shown = (d for d in diagnostics if path in session.versions or not d.is_omission)
            found = [to_lsp(session, project, diagnostic) for diagnostic in shown]
        found += (to_lsp(session, *one) for one in session.changes.findings_in(path))
        self._send(path, found)
        self._glanced.discard(path)

    def _send(self, path: str, found: list[types.Diagnostic]) -> None:
        session = self._session
        version = session.versions.get(path)
        if self._sent.get(path, (None, [])) == (version, found):
            return
        # What a waiting edit has made stale is never sent.
        session.workspace.checkpoint()
        uri = session.uris.uri_of(path)
        params = types.PublishDiagnosticsParams(uri=uri, diagnostics=found, version=version)
        self._server.text_document_publish_diagnostics(params)
        self._sent[path] = (version, found)

    def _announce(self, roots: list[Root]) -> None:
        session = self._session
        if self._is_announced or not session.client_can("experimental.kustomize-ls"):
            return
        paths = {
            path
            for project, entry_point in roots
            if session.workspace.is_fresh(report_of, project, entry_point)
            for path in build_of(session.workspace, entry_point).files
            if not path.endswith(_ALWAYS_ATTACHED)
        }
        uris = sorted(map(session.uris.uri_of, paths))
        self._server.notify_own_client("workspaceChanged", {"inputFiles": uris})
        self._is_announced = True
