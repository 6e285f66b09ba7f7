"""`helmCharts`, and the HelmChartInflationGenerator."""

from __future__ import annotations

import os
from functools import partial

from kustomize_engine.evaluate.load.confinement import may_read, not_read
from kustomize_engine.evaluate.load.loader import locate_file, read_source
from kustomize_engine.evaluate.load.remotes import snapshot_of
from kustomize_engine.evaluate.plugins.chart_values import merged_values
from kustomize_engine.evaluate.plugins.outputs import (
    add_generated,
    as_build_error,
    noting_inputs,
    objects_in,
    still_running,
)
from kustomize_engine.evaluate.run import Run
from kustomize_engine.model.facts import Delegated, EntryRole, Instruction
from kustomize_engine.model.options import Clone, Context
from kustomize_engine.model.resource import Resource
from kustomize_engine.tools import helm
from kustomize_engine.tools.address import is_remote
from kustomize_engine.tools.background import Call, StillRunningError, output_of
from kustomize_engine.tools.program import ExternalError
from kustomize_engine.workspace.decode import (
    flag_at,
    mapping_at,
    records_at,
    scalar_at,
    scalars_at,
)
from kustomize_engine.workspace.files import Kind, Workspace, content, listing, resolve
from kustomize_engine.workspace.graph import reachable
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import BuildError, Inputs, Unknown, failure
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, fields_at, string, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_FORMER_KEYS = {
    "chartName": "name",
    "chartVersion": "version",
    "chartRepoUrl": "repo",
    "values": "valuesFile",
    "valuesLocal": "valuesInline",
    "valuesMerge": "valuesMerge",
    "releaseName": "releaseName",
}
_FORMER_GLOBALS = {"chartHome": "chartHome", "helmHome": "configHome"}
_SWITCHES = {
    "includeCRDs": "--include-crds",
    "skipTests": "--skip-tests",
    "skipHooks": "--no-hooks",
    "devel": "--devel",
}
_MERGE_MODES = ("override", "merge", "replace")


def charts_of(run: Run) -> list[Mapping]:
    """A kustomization's charts, each with all that a generator's config would hold."""
    spec = run.kustomization.spec
    former = records_at(spec, "helmChartInflationGenerator")
    if not former and "helmCharts" not in spec.fields:
        return []
    shared = fields_at(spec, "helmGlobals")
    if "helmGlobals" not in spec.fields:
        shared = {k: v for old in former for k, v in _renamed(old, _FORMER_GLOBALS).fields.items()}
    namespace = text_at(spec, "namespace") or run.layer.context.helm_namespace

    def completed(chart: Mapping) -> Mapping:
        inherited = scalar_at(chart, "namespace") or string(namespace, chart.span)
        return chart.with_fields({**chart.fields, **shared, "namespace": inherited})

    around = (charts_of, namespace, *shared.items())
    charts = [(chart, chart) for chart in records_at(spec, "helmCharts")]
    charts += [(old, _renamed(old, _FORMER_KEYS)) for old in former]
    return [run.reuse((entry, around), partial(completed, chart)) for entry, chart in charts]


def _renamed(old: Mapping, names: dict[str, str]) -> Mapping:
    return old.with_fields(
        {new: old.fields[key] for key, new in names.items() if key in old.fields}
    )


def namespace_for_charts(run: Run, directory: str) -> str:
    """Passed down only to where it may matter, so that overlays can share other bases."""
    if not run.options.enable_helm or not _may_have_charts(run.workspace, directory):
        return ""
    return text_at(run.kustomization.spec, "namespace") or run.layer.context.helm_namespace


@memoised
def _may_have_charts(workspace: Workspace, directory: str) -> bool:
    found = (kustomization_in(workspace, below) for below in reachable(workspace, directory))
    return any(
        "helmCharts" in spec.fields
        or "helmChartInflationGenerator" in spec.fields
        or any(
            is_remote(entry.text)
            for key in ("resources", "bases", "components")
            for entry in scalars_at(spec, key)
        )
        for spec in (kustomization.spec for kustomization in found if kustomization)
    )


def inflate_chart(run: Run, config: Mapping, origin: str) -> None:
    chart = _Chart(run, config)
    step = run.step(StepKind.HELM_CHART, config, chart.name.span)
    with noting_inputs(chart.inputs):
        output = _templated(run, chart, step)
    run.record(Delegated(chart.inputs().paths))
    for resource in objects_in(run, step, output):
        made = run.reuse((Resource, step, resource), partial(_from_helm, resource, step))
        add_generated(run, step, made, origin)


def _templated(run: Run, chart: _Chart, step: Instruction) -> bytes:
    if not run.options.enable_helm:
        for entry in chart.own_values_files():
            read_source(run, entry, EntryRole.VALUES)
        how = run.options.refusal or "Enable Helm with --enable-helm or the enableHelm setting"
        message = f"This chart is left out. {how}"
        raise BuildError(Unknown("not-evaluated", message, step.span, omission=Omission.CHART))
    try:
        release = chart.release(step)
        call = Call(helm.template, (helm.locate(run.options.helm_command), release))
        return output_of(run.workspace, call, run.directory)
    except StillRunningError:
        raise still_running(f"Helm is still rendering '{chart.name.text}'", step.span) from None
    except ExternalError as error:
        given, names = chart.given_values(), chart.remote[:3]
        raise as_build_error(error, step.span, Omission.CHART, given, names) from None


def _from_helm(resource: Resource, step: Instruction) -> Resource:
    marks = resource.marks._replace(from_helm=True)
    return Resource(resource.node, marks, document=resource.document, step=step)


class _Chart:
    """`home` is where kustomize looks for the chart, and would pull it to. We pull to the cache."""

    def __init__(self, run: Run, config: Mapping) -> None:
        name = scalar_at(config, "name")
        if name is None:
            raise failure("invalid-generator", "A chart needs a 'name'", config.span)
        self.run, self.config, self.name = run, config, name
        self.mode = text_at(config, "valuesMerge") or _MERGE_MODES[0]
        if self.mode not in _MERGE_MODES:
            message = f"'valuesMerge' must be one of {', '.join(_MERGE_MODES)}"
            raise failure("invalid-generator", message, config.fields["valuesMerge"].span)
        self.inline = (
            mapping_at(config, "valuesInline") if fields_at(config, "valuesInline") else None
        )
        self.remote = helm.RemoteChart(
            text_at(config, "repo"), name.text, text_at(config, "version"), flag_at(config, "devel")
        )
        self.home = join(run.directory, text_at(config, "chartHome") or "charts")
        if self.remote.repository and self.remote.version:
            self.home = join(self.home, f"{name.text}-{self.remote.version}")
        self.directory = join(self.home, name.text)
        self.pulled: str | None = None

    def inputs(self) -> Inputs:
        files = (join(self.run.directory, entry.text) for entry in self.own_values_files())
        return Inputs(f"the chart '{self.name.text}'", self.config, (self.directory, *files))

    def given_values(self) -> list[Node | None]:
        """The user's own, as opposed to the chart's defaults."""
        workspace = self.run.workspace
        paths = (join(self.run.directory, entry.text) for entry in self.own_values_files())
        read = (path for path in paths if resolve(workspace, path).kind is Kind.FILE)
        found = [document for path in read for document in documents(workspace, path)]
        whole = (string(d.source.text, self.name.span) for d in found if d.error)
        return [self.inline, *(document.root for document in found), *whole]

    def own_values_files(self) -> list[Scalar]:
        """Those that can be read without the chart."""
        entries = [scalar_at(self.config, "valuesFile")] if self._reads_values_file else []
        return [
            entry
            for entry in filter(None, entries + scalars_at(self.config, "additionalValuesFiles"))
            if not is_remote(entry.text)
            and not is_within(join(self.run.directory, entry.text), self.directory)
        ]

    @property
    def _reads_values_file(self) -> bool:
        return not self.inline or self.mode != "replace"

    def release(self, step: Instruction) -> helm.ChartRelease:
        workspace, config, options = self.run.workspace, self.config, self.run.options
        kind, directory = resolve(workspace, self.directory)
        if kind is not Kind.DIRECTORY:
            directory = self.pulled = self._pull()
        files = self._files(directory)
        more = scalars_at(config, "additionalValuesFiles")
        values = (self._values(step), *(_bytes(workspace, self._locate(entry)) for entry in more))
        versions = [entry.text for entry in scalars_at(config, "apiVersions")]
        settings = [
            ("namespace", text_at(config, "namespace")),
            ("name-template", text_at(config, "nameTemplate")),
            ("kube-version", text_at(config, "kubeVersion") or options.helm_kube_version),
            *(("api-versions", version) for version in versions or options.helm_api_versions),
        ]
        flags = [f"--{flag}={value}" for flag, value in settings if value]
        flags += [switch for key, switch in _SWITCHES.items() if flag_at(config, key)]
        name = text_at(config, "releaseName")
        return helm.ChartRelease(files, values, name, tuple(flags))

    def _files(self, directory: str) -> tuple[tuple[str, bytes], ...]:
        workspace, context = self.run.workspace, self.run.layer.context
        if self.pulled:
            context = context._replace(clone=Clone(self.pulled, ()))
        found = _files_under(workspace, directory, context, self.run.directory)
        if isinstance(found, str):
            way = join(self.directory, found)
            name = os.path.relpath(way, self.run.directory)
            raise BuildError(not_read(workspace, context, name, way, self.name.span))
        return found

    def _pull(self) -> str:
        if not self.remote.repository:
            place = os.path.relpath(self.directory, self.run.directory)
            message = f"There is no chart at '{place}', and no 'repo' to pull it from"
            raise failure("invalid-generator", message, self.name.span)
        how = self.run.options.helm_command, self.remote, text_at(self.config, "configHome")
        snapshot = snapshot_of(self.run, self.remote.entry, self.name, helm.pull, *how)
        return os.path.join(snapshot, os.path.basename(self.directory))

    def _locate(self, entry: Scalar) -> str:
        path = join(self.run.directory, entry.text)
        if not self.pulled or not is_within(path, self.directory):
            return read_source(self.run, entry, EntryRole.VALUES).path
        path = join(self.pulled, os.path.relpath(path, self.directory))
        if resolve(self.run.workspace, path).kind is not Kind.FILE:
            message = f"The chart has no '{os.path.relpath(path, self.pulled)}'"
            raise failure("invalid-generator", message, entry.span)
        return path

    def _values_file(self) -> str:
        if entry := scalar_at(self.config, "valuesFile"):
            return self._locate(entry)
        path = os.path.relpath(os.path.join(self.directory, "values.yaml"), self.run.directory)
        default = string(path, self.name.span)
        try:
            return self._locate(default) if self.pulled else locate_file(self.run, default)
        except BuildError as error:
            # Under another code, as no path is written here that a fix could mend.
            raise failure("invalid-generator", error.problem.message, self.name.span) from None

    def _values(self, step: Instruction) -> bytes:
        if self.inline is None:
            return _bytes(self.run.workspace, self._values_file())
        file = self._values_file() if self._reads_values_file else None
        return merged_values(self.run, step, self.inline, file, self.mode)


def _bytes(workspace: Workspace, path: str) -> bytes:
    text = content(workspace, path)
    return text.encode(errors="surrogateescape") if isinstance(text, str) else b""


@memoised
def _files_under(
    workspace: Workspace, root: str, context: Context, base: str
) -> tuple[tuple[str, bytes], ...] | str:
    """A chart's files, or else the name in it that leads to what must not be read.

    Links are followed, as helm follows them, but not back up the way they came.
    """
    if not may_read(workspace, context, root, base):
        return "."
    files = []
    pending: list[tuple[str, tuple[str, ...]]] = [("", (root,))]
    while pending:
        prefix, way = pending.pop()
        for name in sorted(listing(workspace, way[-1]).keys() - {".git"}):
            kind, path = resolve(workspace, os.path.join(way[-1], name))
            if kind is not Kind.MISSING and not may_read(workspace, context, path, base):
                return prefix + name
            if kind is Kind.FILE:
                files.append((prefix + name, _bytes(workspace, path)))
            elif kind is Kind.DIRECTORY and not any(is_within(above, path) for above in way):
                pending.append((f"{prefix}{name}/", (*way, path)))
    return tuple(files)
