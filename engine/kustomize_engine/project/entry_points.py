"""The roots that get built."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from kustomize_engine.evaluate.finalize.finish import finish
from kustomize_engine.evaluate.layers import top_layer
from kustomize_engine.evaluate.load.confinement import why_closed
from kustomize_engine.model.build import Build
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.options import Context, Options
from kustomize_engine.model.secrets.set_inputs import SET_KINDS
from kustomize_engine.model.secrets.values import OutsideSecrets
from kustomize_engine.workspace.crashes import logged_crash
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.kustomization import Kustomization, kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.paths import relative_path
from kustomize_engine.workspace.problems import Problem, Unknown
from kustomize_engine.yaml.nodes import mapping
from kustomize_engine.yaml.spans import Span


@dataclass(frozen=True)
class EntryPoint:
    """A directory, without links in its path, built as `kustomize build` would."""

    kind: ClassVar[str] = "kustomization"

    directory: str
    options: Options = field(default=Options(), hash=False)

    @property
    def id(self) -> str:
        return self.directory

    def label(self, root: str) -> str:
        return relative_path(self.directory, root)

    def span(self, workspace: Workspace) -> Span:
        """Where it is declared."""
        kustomization = kustomization_in(workspace, self.directory)
        return start_of(kustomization.path if kustomization else self.directory)

    def roots(self, workspace: Workspace) -> list[str]:
        """The directories that it names itself."""
        return [self.directory]

    def reach(self, workspace: Workspace) -> list[str]:
        """Its roots and all that they include, found without building it."""
        return [below for root in self.roots(workspace) for below in reachable(workspace, root)]

    def own_files(self, workspace: Workspace) -> set[str]:
        """Files beyond its reach that declare it."""
        return set()

    def peer_files(self, workspace: Workspace) -> set[str]:
        """Those that declare the entry points for which it may wait."""
        return set()

    def borrows(self, workspace: Workspace) -> bool:
        """Whether it reads objects that other entry points deploy."""
        return False

    def evaluate(self, workspace: Workspace) -> Build:
        return self._evaluate(workspace, Context(self.options))

    def _evaluate(self, workspace: Workspace, context: Context) -> Build:
        directory, span = self.directory, start_of(self.directory)
        kustomization = kustomization_in(workspace, directory)
        if kustomization is None:
            return finish(workspace, self._missing())
        if why := why_closed(workspace, context, ".", directory, span, is_base=True):
            return finish(workspace, _empty_layer(self, why))
        return finish(workspace, top_layer(workspace, kustomization, context))

    def plain_builds(self, workspace: Workspace) -> list[Build]:
        """Its paths without what Flux or Argo CD lays over them."""
        return [build_of(workspace, EntryPoint(self.directory, self.options))]

    def outside_secrets(self, workspace: Workspace, build: Build) -> Callable[[], OutsideSecrets]:
        """How to ask what the rest of the project makes secret in its build."""
        declared = build.of_kind("Kustomization", *SET_KINDS)
        if not declared:
            return OutsideSecrets
        from kustomize_engine.project.gitops.secret_variables import secret_variables_around

        return partial(secret_variables_around, workspace, declared)

    def _missing(self) -> Layer:
        span = start_of(self.directory)
        message = "There is no kustomization.yaml here"
        return _empty_layer(self, Problem("missing-kustomization", message, span))


def _empty_layer(entry_point: EntryPoint, problem: Problem) -> Layer:
    stand_in = Kustomization(entry_point.directory, problem.span.path, mapping({}, problem.span))
    return Layer(stand_in, Context(entry_point.options), [], problems=[problem], is_complete=False)


@memoised
def build_of(workspace: Workspace, entry_point: EntryPoint) -> Build:
    """A crash makes only this build unknown. It is that problem's `detail`."""
    try:
        build = entry_point.evaluate(workspace)
        build.outside_secrets = entry_point.outside_secrets(workspace, build)
        return build
    except OSError:  # The machine's fault, such as a full disk.
        raise
    except Exception as error:
        crash = logged_crash("A build", error)
        unknown = Unknown("not-evaluated", crash.message, entry_point.span(workspace), detail=crash)
        return finish(workspace, _empty_layer(entry_point, unknown))
