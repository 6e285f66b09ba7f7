"""Helm charts that older releases render differently."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.analysis.versions.difference import Occurrence
from kustomize_engine.model.facts import Applied, Instruction
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import CLUSTER, Resource
from kustomize_engine.workspace.decode import flag_at, records_at, scalar_at
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.problems import Unknown
from kustomize_engine.yaml.nodes import Mapping, text_at, walk
from kustomize_engine.yaml.step_kinds import StepKind


def charts_under_a_namespace(layer: Layer) -> Iterator[Occurrence]:
    """`namespace` was set on a chart's objects like on any other, and helm was not told of it."""
    spec = layer.kustomization.spec
    namespace = text_at(spec, "namespace")
    moves = [fact for fact in layer.facts_of(Applied) if fact.step.kind is StepKind.NAMESPACE]
    if not moves or not any(map(_has_charts, layer.layers())):
        return
    for applied in moves:
        entry = applied.step.entry
        wanted = text_at(entry) or text_at(entry, "metadata", "namespace")
        for resource in layer.objects_at(applied.moment):
            step = resource.first.step
            if not (step and resource.marks.from_helm):
                continue
            if what := _for_object(resource, wanted, keeps_own=flag_at(entry, "unsetOnly")):
                yield Occurrence(step.span, what)
    for below in layer.layers() if namespace else ():
        unknowns = (problem for problem in below.problems if isinstance(problem, Unknown))
        left_out = {one.span for one in unknowns if one.omission is not Omission.RUNNING}
        for chart in records_at(below.kustomization.spec, "helmCharts"):
            name = scalar_at(chart, "name")
            if name and name.span in left_out and text_at(chart, "namespace") != namespace:
                yield Occurrence(name.span, _for_unrendered(chart, namespace))


def _has_charts(layer: Layer) -> bool:
    def has(layer: Layer) -> bool:
        steps = (fact.step for fact in layer.facts_of(Applied))
        is_listed = "helmCharts" in layer.kustomization.spec.fields
        return is_listed or any(step.kind is StepKind.HELM_CHART for step in steps)

    return layer.derived(_has_charts, has)


def _for_object(resource: Resource, namespace: str, *, keeps_own: bool) -> str:
    own = resource.id.namespace
    if resource.scope != CLUSTER and own != namespace and not (own and keeps_own):
        preview = f"'{own}'" if own else "none"
        return (
            f"puts {resource.label} in the namespace '{namespace}', where the preview has {preview}"
        )
    if field := resource.first.derived(_told_namespace, _told_namespace):
        return (
            f"does not tell helm the namespace, so {field} of {resource.label} may name 'default'"
            " instead"
        )
    return ""


def _told_namespace(resource: Resource) -> str:
    """A field that seems to come from `.Release.Namespace`, and that `namespace` does not set."""
    step = resource.step
    inherited = scalar_at(step.entry, "namespace") if isinstance(step, Instruction) else None
    if inherited is None or inherited.span.text.strip("\"'") == inherited.text:
        return ""
    name = re.escape(inherited.text)
    in_text = re.compile(rf"\.{name}\.svc\b|(?i:namespace)\W{{1,3}}{name}(?![\w-])|^{name}/[\w-]+$")
    for path, node in walk(resource.node):
        if (text := text_at(node)) and path != ("metadata", "namespace"):
            is_named = str(path[-1]).lower().endswith("namespace") or path[-1] == "value"
            if (is_named and text == inherited.text) or in_text.search(text):
                return ".".join(map(str, path))
    return ""


def _for_unrendered(chart: Mapping, namespace: str) -> str:
    if own := text_at(chart, "namespace"):
        return f"moves this chart's objects to the namespace '{namespace}', and not to '{own}'"
    return (
        f"renders this chart for the namespace 'default', and then moves it to '{namespace}'. Give"
        " the chart a 'namespace' too"
    )


def oci_charts(layer: Layer) -> Iterator[Occurrence]:
    for chart in records_at(layer.kustomization.spec, "helmCharts"):
        if (repository := scalar_at(chart, "repo")) and repository.text.startswith("oci://"):
            yield Occurrence(repository.span, "cannot pull a chart from an OCI registry")
