"""A git URL that is built directly, as in `kustomize build URL`."""

from __future__ import annotations

from dataclasses import dataclass

from kustomize_engine.model.build import Build
from kustomize_engine.model.options import Clone, Context, Options
from kustomize_engine.project.entry_points import EntryPoint
from kustomize_engine.tools.address import GitAddress
from kustomize_engine.tools.git import clone
from kustomize_engine.tools.program import ExternalError
from kustomize_engine.workspace.files import Workspace, resolve
from kustomize_engine.workspace.paths import is_within, join


@dataclass(frozen=True, kw_only=True)
class RemoteRoot(EntryPoint):
    clone: Clone

    def evaluate(self, workspace: Workspace) -> Build:
        return self._evaluate(workspace, Context(self.options, clone=self.clone))


def remote_root(
    workspace: Workspace, url: str, address: GitAddress, options: Options
) -> RemoteRoot:
    """Fetches it now, whatever the options say, as the user has typed the URL."""
    root = clone(address)
    directory = resolve(workspace, join(root, address.directory.lstrip("/"))).path
    if not is_within(directory, root):
        raise ExternalError(f"The repository has no directory '{address.directory}'")
    return RemoteRoot(directory, options._replace(root_only=True), clone=Clone(root, (url,)))
