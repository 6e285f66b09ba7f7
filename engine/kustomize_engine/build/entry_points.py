"""The roots that get built."""

from __future__ import annotations

from dataclasses import dataclass

from kustomize_engine.build.evaluate import layer_of
from kustomize_engine.build.finish import Build, finish
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.options import Context, Options, Provenance
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Workspace, start_of
from kustomize_engine.workspace.kustomization import Kustomization, kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.yaml.nodes import mapping


@dataclass(frozen=True)
class EntryPoint:
    """A directory, without links in its path, built as `kustomize build` would."""

    directory: str
    options: Options = Options()  # noqa: RUF009 - immutable

    @property
    def id(self) -> str:
        return self.directory

    def evaluate(self, workspace: Workspace) -> Build:
        kustomization = kustomization_in(workspace, self.directory)
        if kustomization is None:
            return finish(workspace, self._missing())
        asked = [entry.text for entry in scalars_at(kustomization.spec, "buildMetadata")]
        provenance = Provenance(lists_transformers="transformerAnnotations" in asked)
        context = Context(self.options, provenance=provenance if asked else None)
        return finish(workspace, layer_of(workspace, self.directory, context))

    def _missing(self) -> Layer:
        span = start_of(self.directory)
        stand_in = Kustomization(self.directory, self.directory, mapping({}, span))
        problem = Problem("missing-kustomization", "There is no kustomization.yaml here", span)
        return Layer(stand_in, Context(self.options), [], problems=[problem], is_complete=False)


@memoised
def build_of(workspace: Workspace, entry_point: EntryPoint) -> Build:
    return entry_point.evaluate(workspace)
