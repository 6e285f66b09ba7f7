"""A workspace that shows a repository as it was at a commit, at the paths of its work tree."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from inspect import unwrap
from typing import TYPE_CHECKING, Self

from kustomize_engine.project.project import Project
from kustomize_engine.project.revisions.stored_files import StoredFiles
from kustomize_engine.workspace.committed import is_changed
from kustomize_engine.workspace.files import (
    TOO_LARGE,
    Entry,
    Kind,
    Listing,
    Unreadable,
    Workspace,
    resolve,
)
from kustomize_engine.workspace.git_objects import Commit
from kustomize_engine.workspace.ignores import is_ignored_by_git
from kustomize_engine.workspace.layout import without_links
from kustomize_engine.workspace.memo import Cell
from kustomize_engine.workspace.paths import is_in_work_tree, is_within
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.workspace.settings import settings_file
from kustomize_engine.workspace.twin import Twin
from kustomize_engine.yaml.limits import MAX_FILE_SIZE

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

_MISSING = Unreadable("no such file or directory")


class Revision(Twin):
    """Every function of a workspace works on it, and shares with the `present` one what it can.

    What git ignores, such as a file of secrets, is taken to have been as it is now. So is all that
    lies outside the work tree. `name` is what messages call it. Close it in the end.
    """

    def __init__(self, present: Workspace, commit: Commit, name: str) -> None:
        super().__init__(present)
        self.commit, self.name = commit, name
        self._disk = Workspace()
        self._disk.checkpoint = self.checkpoint
        self.files = StoredFiles(commit, self._disk)
        self._real_paths: dict[str, str] = {}
        self._copy: TemporaryDirectory[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.files.close()
        if self._copy:
            self._copy.cleanup()

    def is_outdated(self) -> bool:
        """Whether something that it took from the disk has changed, such as an ignored file."""
        return self.has_changed(lambda path: self.files.at(path) is None)

    def holds(self, project: Project) -> bool:
        """Not a project in another repository, unless that is a submodule of the commit."""
        top = git_top(self._disk, project.root)
        stored = self.files.at(top) if top else None
        return top == self.commit.work_tree or (stored is not None and stored.entry.is_submodule)

    def earlier(self, project: Project) -> Project:
        """With the settings that it had. Those that flags gave stay."""
        then, now = (settings_file(side, project.root).settings for side in (self, self.original))
        own = project.settings._asdict()
        given = {key: value for key, value in own.items() if value != getattr(now, key)}
        return project._replace(settings=then._replace(**given))

    def former_projects(self, projects: list[Project], within: str) -> list[Project]:
        """The projects nested in these, below a directory, that are none any more."""
        found, roots = list(projects), {project.root for project in projects}
        for project in found:
            for root in self.earlier(project).tree(self).nested:
                if root not in roots and is_within(root, within):
                    settings = settings_file(self.original, root).settings
                    found.append(Project(root, settings, project.options))
        return found[len(projects) :]

    def _compute(self, cell: Cell) -> None:
        """A file that is being edited is judged more strictly, and so must its old version be."""
        if cell.key[0] is unwrap(is_changed):
            present, path = self.original, cell.key[1]
            cell.value = is_changed(present, path) or resolve(present, path).kind is Kind.MISSING
            cell.fresh = True
        else:
            super()._compute(cell)

    def version_of(self, path: str) -> object:
        stored = self.files.at(path)
        if stored:
            return stored.entry
        is_of_git = not is_in_work_tree(path, (os.path.splitdrive(path)[0] + os.sep,))
        return self._disk.version_of(path) if not is_of_git and self._is_kept(path) else None

    def entry_at(self, path: str) -> Entry:
        path = self.real_path(path)
        if stored := self.files.at(path):
            if stored.is_link:
                return Entry(Kind.LOOP, path)
            return Entry(Kind.DIRECTORY if stored.entry.is_directory else Kind.FILE, path)
        return self._disk.entry_at(path) if self._is_kept(path) else Entry(Kind.MISSING, path)

    def real_path(self, path: str) -> str:
        if path not in self._real_paths:
            parent, name = os.path.split(path)
            real = os.path.join(self.real_path(parent), name) if name else path
            with suppress(OSError, ValueError):
                if name in (".", "..") or self._read_link(real):
                    real = without_links(real, self._read_link)
            self._real_paths[path] = real
        return self._real_paths[path]

    def _read_link(self, path: str) -> str:
        stored = self.files.at(path)
        if stored and stored.is_link:
            return self.files.link_target(path, stored)
        if stored or not os.path.islink(path) or not self._is_kept(path):
            raise OSError("not a link")
        return os.readlink(path)

    def scan(self, directory: str) -> Listing:
        directory = self.real_path(directory)
        stored = self.files.within(directory)
        names = {name: one.entry.is_directory for name, one in stored.items()}
        irregular = {name for name, one in stored.items() if one.is_link}
        if os.path.realpath(directory) == directory:
            now = self._disk.scan(directory)
            for name in now.names.keys() - stored.keys():
                if self._is_kept(os.path.join(directory, name)):
                    names[name] = now.names[name]
                    irregular |= now.irregular & {name}
        return Listing(names, frozenset(irregular))

    def read_bytes(self, path: str) -> bytes | Unreadable:
        path = self.real_path(path)
        stored = self.files.at(path)
        if stored is None:
            return self._disk.read_bytes(path) if self._is_kept(path) else _MISSING
        if stored.entry.is_directory or stored.is_link:
            return Unreadable("is a directory" if stored.entry.is_directory else "it is a loop")
        data = self.files.data(path, stored)
        return TOO_LARGE if len(data) > MAX_FILE_SIZE else data

    def is_as_on_disk(self, path: str) -> bool:
        stored = self.files.at(path)
        return stored is not None and stored.tree.is_untouched(path, stored.entry.id)

    def tracks(self, path: str) -> bool | None:
        return self.files.at(path) is not None if is_within(path, self.commit.work_tree) else None

    def _is_kept(self, path: str) -> bool:
        """Whether what the disk has at a path that is not in the commit counts as old."""
        top, (parent, name) = self.commit.work_tree, os.path.split(path)
        if not is_in_work_tree(parent, (top,)) or any(is_within(path, p) for p in self._lacked()):
            return True
        if not os.path.lexists(path):
            return False
        if name == ".git":
            holder = self.files.at(parent)
            return parent == top or (holder is not None and holder.entry.is_submodule)
        if os.path.realpath(parent) != parent:
            return False
        if self._is_ignored(path):
            return True
        if os.path.islink(path) or os.path.lexists(os.path.join(path, ".git")):
            return False
        with suppress(OSError):  # A directory that has something ignored.
            return any(self._is_kept(os.path.join(path, one)) for one in os.listdir(path))
        return False

    def _is_ignored(self, path: str) -> bool:
        """Also what lies in a repository of its own that git ignores."""
        if is_ignored_by_git(self._disk, path):
            return True
        inner = git_top(self._disk, os.path.dirname(path))
        return inner is not None and not self.files.at(inner) and self._is_ignored(inner)

    def _lacked(self) -> Iterator[str]:
        """Directories whose trees a partial clone has not fetched."""
        return (p for p in self.files.unknown if not self.files.within(p) and os.path.isdir(p))

    def for_programs(self, directory: str) -> str:
        """Plugins read files by themselves, so for them alone the commit is written out."""
        from tempfile import TemporaryDirectory

        top = self.commit.work_tree
        if not is_within(directory, top):
            return directory
        if self._copy is None:
            copy = TemporaryDirectory(prefix="kustomize-ls-", ignore_cleanup_errors=True)
            self._write_out(top, os.path.join(copy.name, os.path.basename(top)))
            self._copy = copy
        return os.path.join(self._copy.name, os.path.relpath(directory, os.path.dirname(top)))

    def _write_out(self, directory: str, target: str) -> None:
        self.checkpoint()
        os.makedirs(target)
        for name in self.scan(directory).names.keys() - {".git"}:
            path, copy = os.path.join(directory, name), os.path.join(target, name)
            stored = self.files.at(path)
            if stored is None or stored.is_link:
                os.symlink(self._read_link(path) if stored else path, copy)
            elif stored.entry.is_directory:
                self._write_out(path, copy)
            else:
                with open(copy, "xb") as file:
                    file.write(self.files.data(path, stored))
                os.chmod(copy, stat.S_IMODE(stored.entry.mode) & stat.S_IRWXU | stat.S_IRUSR)
