"""A Flux Kustomization needs something that the Flux which the repository installs does not do.

That is a field of a later version, a remote base under `--no-remote-bases`, or an ExternalArtifact
without its feature gate. It is a warning, as the cluster may have moved on from what is pinned.
A committed field is an info unless Flux applies that pin itself.
No version takes `helmCharts`, so those are an error.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.model.layer import Layer
from kustomize_engine.project.discovery import builds_using
from kustomize_engine.rules.common.elsewhere import file_with_object, shown_path
from kustomize_engine.rules.framework.rule import Finding, Rule, RuleContext, Severity
from kustomize_engine.rules.gitops.flux_entry import flux_of
from kustomize_engine.rules.gitops.flux_example import flux_example
from kustomize_engine.tools.address import is_http, is_remote
from kustomize_engine.workspace.decode import mapping_at, scalar_at, scalars_at
from kustomize_engine.workspace.files import Kind, resolve
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.parsing import start_of
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Related, Unknown
from kustomize_engine.yaml.nodes import Mapping, Scalar

if TYPE_CHECKING:
    from kustomize_engine.project.flux.installation import Installation

_INSTANCE = """\
=== clusters/prod/flux.yaml
apiVersion: fluxcd.controlplane.io/v1
kind: FluxInstance
metadata: {name: flux, namespace: flux-system}
spec:
  distribution: {version: %s, registry: ghcr.io/fluxcd}
"""
_PROJECT = flux_example("postBuild: {substituteStrategy: Always}") + _INSTANCE

RULE = Rule("unsupported-by-flux", Severity.WARNING, _PROJECT % "2.8.x", _PROJECT % "2.9.x")

# The minor version of Flux 2 that brought each field of `spec`.
_SINCE: dict[tuple[str, ...], int] = {
    ("namePrefix",): 3,
    ("nameSuffix",): 3,
    ("deletionPolicy",): 5,
    ("healthCheckExprs",): 5,
    ("decryption", "serviceAccountName"): 6,
    ("ignoreMissingComponents",): 7,
    ("buildMetadata",): 9,
    ("ignore",): 9,
    ("postBuild", "substituteStrategy"): 9,
}
_MAY_BE_NEWER = "Flux does not apply that file, so the cluster may have been upgraded since"


@RULE.on_build
def check(context: RuleContext) -> Iterator[Finding]:
    flux = flux_of(context)
    spec = flux.spec(context.workspace) if flux else None
    if flux is None or spec is None:
        return
    for problem in context.build.problems:
        if isinstance(problem, Unknown) and problem.omission is Omission.CHART:
            message = "Flux runs kustomize without Helm, and fails on this. Use a HelmRelease"
            yield Finding(problem.span, message, severity=Severity.ERROR)
    installation = flux.installation(context.workspace)
    if not installation.takes_remote_bases:
        message = "This cluster's Flux runs with --no-remote-bases, and fails on a remote base"
        for layer in context.build.layers:
            yield from (Finding(entry.span, message) for entry in _remote_bases(context, layer))
    if installation.file:
        yield from _beyond(context, spec, installation, installation.file)


def _remote_bases(context: RuleContext, layer: Layer) -> Iterator[Scalar]:
    """A single file is still downloaded."""
    kustomization = layer.kustomization
    for entry in (*kustomization.resources, *scalars_at(kustomization.spec, "components")):
        is_file = is_http(entry.text) and entry.text.endswith((".yaml", ".yml", ".json"))
        if is_file or not is_remote(entry.text):
            continue
        if resolve(context.workspace, join(layer.directory, entry.text)).kind is Kind.MISSING:
            yield entry


def _is_deployed(context: RuleContext, file: str) -> bool:
    using = builds_using(context.workspace, context.project, file)
    return any(entry_point.kind == "flux" for entry_point, _ in using)


def _beyond(
    context: RuleContext, spec: Mapping, installation: Installation, file: str
) -> Iterator[Finding]:
    related = (Related(start_of(file), "Installs Flux"),)
    installs = f"{shown_path(context, file)} installs"
    for (*above, key), minor in _SINCE.items():
        parent = mapping_at(spec, *above)
        if parent and key in parent.fields and not installation.is_at_least(minor):
            message = f"'{key}' needs Flux 2.{minor}, and {installs} {installation.release}"
            excuse = "" if _is_deployed(context, file) else _MAY_BE_NEWER
            yield Finding(parent.key_span(key), message, related).excused(excuse)
    kind = scalar_at(spec, "sourceRef", "kind")
    if not kind or kind.text != "ExternalArtifact" or installation.has_external_artifact_gate:
        return
    # Only where the controller is written out do we see all its flags.
    if file_with_object(context, "Deployment", "kustomize-controller"):
        message = (
            f"{installs} kustomize-controller without --feature-gates=ExternalArtifact=true,"
            " so it refuses this source"
        )
        yield Finding(kind.span, message, related)
