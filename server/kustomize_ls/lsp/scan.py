"""The first search of a large project for its entry points, which holds up no other work."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import Future

from kustomize_engine.project.lookup import is_large, kustomization_above, root_of
from kustomize_engine.workspace.paths import Paths
from kustomize_ls.lsp.findings import roots_near
from kustomize_ls.lsp.session import Session

logger = logging.getLogger(__name__)


class Scan:
    """Use it only on the engine thread. A small project is never pending: who asks first scans it.

    `run` may be interrupted, and loses little by that.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._done: set[str] = set()
        self._waiting: list[Future[None]] = []

    def pending(self) -> Paths:
        """The roots that it has yet to search."""
        return self._large(self._session.folders) or self._large(self._with_own_project())

    def _large(self, paths: Iterable[str]) -> Paths:
        workspace, options = self._session.workspace, self._session.settings.options
        roots = {root_of(workspace, path) for path in paths} - self._done
        self._done |= {root for root in roots if not is_large(workspace, root, options)}
        return Paths(roots - self._done)

    def _with_own_project(self) -> Iterator[str]:
        """A look at a project lets the workspace read it, so only those of `project_for`."""
        session, folders = self._session, Paths(self._session.folders)
        for path in session.versions:
            is_beyond = not folders.hold(path) and not session.folder_project_using(path)
            if is_beyond and kustomization_above(session.workspace, path):
                yield path

    def end(self) -> Future[None]:
        self._waiting.append(Future())
        return self._waiting[-1]

    def run(self) -> None:
        session, roots = self._session, Paths()
        try:
            while roots := self.pending():
                roots_near(session, session.projects(), min(roots))
                self._done |= roots
        except Exception:  # Those who wait meet the fault themselves.
            logger.exception("The scan of the workspace failed")
            self._done |= roots
        while self._waiting:
            if (waiting := self._waiting.pop(0)).set_running_or_notify_cancel():
                waiting.set_result(None)
