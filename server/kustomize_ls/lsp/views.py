"""What each live preview and diff shows, as of now."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import NamedTuple

from kustomize_engine.analysis.usage import objects_touched_by
from kustomize_engine.ide.diff.comparison import Side, compare
from kustomize_engine.ide.diff.revision import past_side
from kustomize_engine.ide.diff.sides import base_side, present_side
from kustomize_engine.ide.preview import Part, Printer, preview_of
from kustomize_engine.project.revisions.commits import find_commit
from kustomize_engine.project.revisions.revision import Revision
from kustomize_ls.lsp.preview_files import PreviewFile
from kustomize_ls.lsp.roots import NamedRoot, root_with
from kustomize_ls.lsp.session import Session

_HEAD_CHECK_SECONDS = 2


class Request(NamedTuple):
    """A preview, of one file's objects if `only` is set, or else a diff `against` something.

    `of_overlay` asks for the base of the kustomization that Flux or Argo CD deploys.
    """

    entry_point: str
    only: str = ""
    against: str = ""
    other: str = ""
    of_overlay: bool = False


class HeadRevisions:
    """Each project at git's HEAD, which moves without any file of the project changing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[str, Revision] = {}
        self._checked_at: dict[str, float] = {}

    def of(self, root: str, *, at_once: bool) -> Revision:
        now, known = time.monotonic(), self._known.get(root)
        known = None if known and known.is_overtaken else known
        if at_once or known is None or now - self._checked_at[root] > _HEAD_CHECK_SECONDS:
            commit = find_commit(root, "HEAD")
            if known is None or known.commit != commit or known.is_outdated():
                self._forget(root)
                self._known[root] = Revision(self._session.workspace, commit, "HEAD")
            self._checked_at[root] = now
        return self._known[root]

    def clear(self) -> None:
        for root in list(self._known):
            self._forget(root)

    def _forget(self, root: str) -> None:
        if root in self._known:
            self._known.pop(root).close()


class View:
    """`files` has a preview's one file, or a diff's left side, right side and unified diff."""

    def __init__(
        self, session: Session, heads: HeadRevisions, request: Request, roots: list[NamedRoot]
    ) -> None:
        self.request = request
        self.files: list[PreviewFile] = []
        self._session = session
        self._heads = heads
        self._roots = roots
        self._printer = Printer(readable=bool(request.against))
        self._shown: object = None

    @property
    def is_revoked(self) -> bool:
        """Whether an entry point is gone, and so are its options, which may have run programs."""
        session = self._session
        former = (root for root in self._roots if root.project.options != session.settings.options)
        return any(root_with(session, root.id) is None for root in former)

    def sides(self, *, at_once: bool = False) -> list[Side]:
        """An entry point that is gone goes on being built as it was."""
        self._roots = [root_with(self._session, root.id) or root for root in self._roots]
        workspace, (label, project, entry_point) = self._session.workspace, self._roots[0]
        right = present_side(workspace, project, entry_point)._replace(label=label)
        if self.request.against == "base":
            of_overlay = self.request.of_overlay
            return [base_side(workspace, project, entry_point, of_overlay=of_overlay), right]
        if self.request.against == "head":
            past = self._heads.of(project.root, at_once=at_once)
            return [past_side(past, project, entry_point), right]
        if self.request.against == "entryPoint":
            other = self._roots[1]
            return [present_side(workspace, *other[1:])._replace(label=other.label), right]
        if self.request.only:
            return [right._replace(label=f"{os.path.basename(self.request.only)} in {label}")]
        return [right]

    def update(self, sides: list[Side]) -> list[PreviewFile]:
        """Writes the live files, and gives those whose text was replaced."""
        state = (sides, [file.is_live for file in self.files])
        if state == self._shown and all(os.path.exists(f.path) for f in self.files if f.is_live):
            return []
        pairs = zip(self.files, self._renderers(sides), strict=True)
        replaced = [file for file, render in pairs if file.is_live and file.write(render())]
        self._shown = state
        return replaced

    def rest(self) -> None:
        """Let go of builds and texts while no file is live."""
        self._printer = Printer(readable=bool(self.request.against))
        self._shown = None

    def _renderers(self, sides: list[Side]) -> list[Callable[[], list[Part]]]:
        if self.request.against:
            self._printer.turn()
            comparison = compare(sides[0], sides[1], self._printer)
            return [comparison.left, comparison.right, comparison.unified]
        build, only = sides[0].builds[0], self.request.only
        objects = objects_touched_by(build, only) if only else None
        return [lambda: preview_of(build, sides[0].root, self._printer, objects)]
