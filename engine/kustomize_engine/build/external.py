"""What needs a program or the network: remote bases, Helm charts and external plugins."""

from __future__ import annotations

from kustomize_engine.build.resource import Resource
from kustomize_engine.build.run import Run
from kustomize_engine.workspace.problems import BuildError, Unknown
from kustomize_engine.yaml.nodes import Mapping, Scalar


def remote_file(run: Run, entry: Scalar) -> str:
    raise BuildError(Unknown("not-evaluated", "This remote file is not fetched", entry.span))


def remote_entry(run: Run, entry: Scalar) -> None:
    run.unknown("not-evaluated", "This remote base is not fetched", entry.span)


def inflate_chart(run: Run, chart: Mapping) -> None:
    run.unknown("not-evaluated", "This Helm chart is not rendered", chart.span)


def run_plugin(run: Run, config: Resource, role: str) -> None:
    run.unknown("not-evaluated", f"The plugin {config.id.kind} is not run", config.span)
