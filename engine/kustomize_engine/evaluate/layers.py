"""Evaluates one kustomization: gathers its objects, then generates and transforms."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from kustomize_engine.evaluate import builtins
from kustomize_engine.evaluate.finalize.variables import declare_variables, inherit_variables
from kustomize_engine.evaluate.growth import too_many_objects
from kustomize_engine.evaluate.load import remotes
from kustomize_engine.evaluate.load.census import Excess, excess_in
from kustomize_engine.evaluate.load.configurations import load_configurations, merge_config
from kustomize_engine.evaluate.load.confinement import why_closed
from kustomize_engine.evaluate.load.loader import (
    inline_documents,
    is_directory,
    is_inline,
    locate_file,
)
from kustomize_engine.evaluate.load.manifests import Manifests, manifests_in, manifests_of
from kustomize_engine.evaluate.load.openapi import builtin_role_in, choose_openapi
from kustomize_engine.evaluate.plugins import dispatch as plugins
from kustomize_engine.evaluate.plugins.charts import namespace_for_charts
from kustomize_engine.evaluate.provenance import (
    file_origin,
    provenance_below,
    reveals_annotations,
    with_origin,
)
from kustomize_engine.evaluate.run import Run, aside_if_unparsed
from kustomize_engine.model.facts import EntryRole, Loaded, UnseenTransformer
from kustomize_engine.model.field_config import NO_FIELDS
from kustomize_engine.model.layer import Inclusion, Layer
from kustomize_engine.model.options import (
    MAX_COMPONENT_RUNS,
    MAX_INCLUDE_DEPTH,
    Context,
    Provenance,
)
from kustomize_engine.model.problem_details import Directory, IncludeCycle, WrongIncludeKind
from kustomize_engine.model.resource import Resource
from kustomize_engine.tools.address import is_remote
from kustomize_engine.tools.cache import is_cached
from kustomize_engine.workspace.blocks import Blocks, blocks_of, packed
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.graph import cycle_through
from kustomize_engine.workspace.kustomization import Kustomization, kustomization_in
from kustomize_engine.workspace.memo import lingering, memoised
from kustomize_engine.workspace.parsing import documents, start_of
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import BuildError, Problem, failure
from kustomize_engine.yaml.nodes import Node, Scalar, mapping

_FEW_ENTRIES = 8
_BATCH, _FAN_OUT = 3, 6
_DEEPEST_BATCH = 12  # A batch costs frames of Python's stack, which the deepest includes need.


def top_layer(workspace: Workspace, kustomization: Kustomization, context: Context) -> Layer:
    """`kustomization` is a directory's own, or one that Flux or Argo CD lays over it."""

    def evaluated(provenance: Provenance | None) -> Layer:
        own = context._replace(provenance=provenance)
        if kustomization is kustomization_in(workspace, kustomization.directory):
            return layer_of(workspace, kustomization.directory, own)
        return workspace.successor(_overlaid, kustomization, own)

    asked = [entry.text for entry in scalars_at(kustomization.spec, "buildMetadata")]
    if not asked:
        return evaluated(None)
    if "transformerAnnotations" not in asked:
        layer = evaluated(Provenance())
        if not reveals_annotations(layer):
            return layer
    return evaluated(Provenance(lists_transformers=True))


@lingering
def layer_of(workspace: Workspace, directory: str, context: Context) -> Layer:
    kustomization = kustomization_in(workspace, directory)
    assert kustomization is not None
    with aside_if_unparsed(workspace, kustomization):
        return evaluate(Run(workspace, kustomization, context))


@memoised
def _overlaid(workspace: Workspace, kustomization: Kustomization, context: Context) -> Layer:
    """It outlasts an edit of another declaration, which builds the holder of both again."""
    with aside_if_unparsed(workspace, kustomization):
        return evaluate(Run(workspace, kustomization, context))


def evaluate(run: Run) -> Layer:
    spec = run.kustomization.spec
    for problem in run.kustomization.problems:
        run.report_incomplete(problem)
    with run:
        _refuse_link_out_of_root(run)
        choose_openapi(run)
    if excess := excess_in(run.workspace, run.directory):
        run.report_incomplete(_too_many_objects(run.workspace, excess))
        return run.layer
    _gather(run, run.kustomization.resources, EntryRole.RESOURCE)
    load_configurations(run)
    builtins.run_generators(run)
    _run_plugins(run, _plugin_configs(run, "generators"), plugins.run_generator)
    run.layer.problems_before_steps = len(run.layer.problems)
    for entry in scalars_at(spec, "components"):
        with run:
            _add_component(run, entry)
    transformers = _plugin_configs(run, "transformers")
    builtins.run_transformers(run)
    _run_plugins(run, transformers, plugins.run_transformer)
    _run_plugins(run, _plugin_configs(run, "validators"), plugins.run_validator)
    declare_variables(run)
    return run.close()


def _too_many_objects(workspace: Workspace, excess: Excess) -> Problem:
    kustomization = kustomization_in(workspace, excess.directory)
    assert kustomization is not None
    entries = (*kustomization.resources, *scalars_at(kustomization.spec, "components"))
    paths = ((e.span, resolve(workspace, join(excess.directory, e.text)).path) for e in entries)
    span = next((span for span, path in paths if path == excess.path), start_of(kustomization.path))
    return too_many_objects(span).problem


def _refuse_link_out_of_root(run: Run) -> None:
    path = run.kustomization.path
    if not run.options.root_only or is_within(path, run.directory):
        return
    # One that Flux or Argo CD lays over a directory is no file of that directory.
    if kustomization_in(run.workspace, run.directory) is run.kustomization:
        message = (
            f"The kustomization file of '{os.path.basename(run.directory)}' is a link to this"
            " file, which lies outside that directory. kustomize follows such a link only with"
            " --load-restrictor LoadRestrictionsNone"
        )
        raise failure("invalid-kustomization", message, start_of(path))


def _gather(run: Run, entries: list[Scalar], role: EntryRole) -> None:
    layer, loaded = run.layer, len(run.layer.inclusions)
    found = _load_in_batches(run, tuple(entries), role, len(entries) > _FEW_ENTRIES)
    for entry, base in found.handing_up:
        layer.config = merge_config(run, layer.config, base.config, entry.span)
        inherit_variables(run, base.variables, entry)
    if len(layer.inclusions) > loaded and not run.start_with(found.objects):
        for inclusion in layer.inclusions[loaded:]:
            with run:
                run.add(inclusion.resources, inclusion.entry.span)


class _Batch(NamedTuple):
    """What some entries gave. `handing_up` has the bases that add field specs or vars."""

    layer: Layer
    objects: Blocks[Resource]
    handing_up: list[tuple[Scalar, Layer]]


def _load_in_batches(
    run: Run, entries: tuple[Scalar, ...], role: EntryRole, are_many: bool
) -> _Batch:
    """A batch has a few smaller ones, so an edit below one of very many entries reloads a few."""
    layer = run.layer
    if not are_many or run.workspace.include_depth >= _DEEPEST_BATCH:
        return _load(run, entries, role)
    namespace = run.kustomization.spec.fields.get("namespace") if run.options.enable_helm else None
    size = _BATCH
    while size * _FAN_OUT < len(entries):
        size *= _FAN_OUT
    objects: Blocks[Resource] = []
    handing_up: list[tuple[Scalar, Layer]] = []
    for at in range(0, len(entries), size):
        some = entries[at : at + size]
        batch = _batch(run.workspace, run.directory, layer.context, namespace, role, some)
        # What a schema makes of the built-in one depends on all that came before it.
        if batch.layer.context == layer.context:
            _absorb(run, batch.layer)
        else:
            batch = _load(run, some, role)
        objects += batch.objects
        handing_up += batch.handing_up
    return _Batch(layer, packed(objects), _adding(handing_up))


@memoised
def _batch(
    workspace: Workspace,
    directory: str,
    context: Context,
    namespace: Node | None,
    role: EntryRole,
    entries: tuple[Scalar, ...],
) -> _Batch:
    """It is given all that matters of the kustomization, and so outlasts other edits of that."""
    span = entries[0].span
    spec = mapping({"namespace": namespace} if namespace else {}, span)
    run = Run(workspace, Kustomization(directory, span.path, spec), context)
    return _load_in_batches(run, entries, role, len(entries) > _BATCH)


def _load(run: Run, entries: tuple[Scalar, ...], role: EntryRole) -> _Batch:
    loaded = len(run.layer.inclusions)
    for entry in entries:
        with run:
            if _is_remote(run, entry):
                path = remotes.remote_manifest(run, entry)
            else:
                path = None if is_directory(run, entry) else locate_file(run, entry)
            if path is None:
                _load_base(run, entry, role)
            else:
                run.record(Loaded(entry, role, path, documents(run.workspace, path)))
                _load_objects(run, entry, role, manifests_in(run.workspace, path), entry)
    inclusions = run.layer.inclusions[loaded:]
    bases = [(found.entry, found.layer) for found in inclusions if found.layer]
    objects: Blocks[Resource] = []
    for found in inclusions:
        objects += found.layer.resources.blocks if found.layer else blocks_of([*found.resources])
    return _Batch(run.layer, packed(objects), _adding(bases))


def _adding(bases: list[tuple[Scalar, Layer]]) -> list[tuple[Scalar, Layer]]:
    """Without those that hand up only what the one before them did."""
    return bases[:1] + [
        (entry, base)
        for (_, last), (entry, base) in pairwise(bases)
        if base.variables or base.config is not last.config
    ]


def _absorb(run: Run, part: Layer) -> None:
    run.layer.inclusions += part.inclusions
    run.layer.facts += part.facts
    run.layer.is_complete &= part.is_complete
    for problem in part.problems:
        run.report(problem)


def _is_remote(run: Run, entry: Scalar) -> bool:
    """A local file wins over a repository of that name."""
    if not is_remote(entry.text):
        return False
    return resolve(run.workspace, join(run.directory, entry.text)).kind is not Kind.FILE


def _load_objects(
    run: Run, entry: Scalar, role: EntryRole, found: Manifests, place: Scalar
) -> tuple[Resource, ...]:
    for problem in found.problems:
        is_far = is_cached(problem.span.path) and not run.layer.context.clone
        run.report_incomplete(remotes.echo_of(problem, entry) if is_far else problem)
    resources = found.resources
    if origin := file_origin(run, place):
        resources = tuple(with_origin(run, resource, origin, force=True) for resource in resources)
    run.layer.inclusions.append(Inclusion(entry, role, None, resources))
    return resources


def _included(run: Run, entry: Scalar, *, as_component: bool) -> tuple[Kustomization, Context]:
    if os.path.isabs(entry.text):
        raise failure("invalid-entry", "A directory's path must be relative", entry.span)
    context = run.layer.context
    if _is_remote(run, entry):
        directory, context = remotes.remote_base(run, entry)
    else:
        directory = resolve(run.workspace, join(run.directory, entry.text)).path
    if context.clone and not is_within(directory, context.clone.root):
        raise failure("invalid-entry", "A remote base cannot leave its repository", entry.span)
    if chain := cycle_through(run.workspace, run.directory, directory):
        raise failure(
            "include-cycle",
            _describe_cycle(run, entry, chain),
            entry.span,
            detail=IncludeCycle(chain),
        )
    kustomization = kustomization_in(run.workspace, directory)
    if kustomization is None:
        message = f"'{entry.text}' has no kustomization.yaml"
        raise failure("missing-kustomization", message, entry.span, detail=Directory(directory))
    if why := why_closed(run.workspace, context, entry.text, directory, entry.span, is_base=True):
        raise BuildError(why)
    if kustomization.is_component != as_component and not kustomization.problems:
        what, key = ("no", "resources") if as_component else ("a", "components")
        message = f"'{entry.text}' is {what} Component, so it belongs under '{key}'"
        raise failure(
            "wrong-include-kind", message, entry.span, detail=WrongIncludeKind(kustomization)
        )
    return kustomization, context._replace(
        provenance=provenance_below(context.provenance, entry.text),
        helm_namespace=namespace_for_charts(run, directory),
        builtin_role=builtin_role_in(run, directory),
    )


def _describe_cycle(run: Run, entry: Scalar, chain: list[str]) -> str:
    way = " → ".join(os.path.relpath(directory, run.directory) for directory in chain)
    if chain[-1] == run.directory:
        return f"'{entry.text}' includes this kustomization again: . → {way}"
    return (
        f"'{entry.text}' leads to a directory that contains this kustomization ({way}), which"
        " kustomize takes for a cycle. Keep overlays beside their base, not inside it"
    )


@contextmanager
def _deeper(run: Run, entry: Scalar) -> Iterator[None]:
    if run.workspace.include_depth >= MAX_INCLUDE_DEPTH:
        message = f"Kustomizations may include each other {MAX_INCLUDE_DEPTH} levels deep"
        raise failure("limit-exceeded", message, entry.span)
    run.workspace.include_depth += 1
    try:
        yield
    finally:
        run.workspace.include_depth -= 1


def _take_over(run: Run, entry: Scalar, role: EntryRole, layer: Layer) -> None:
    run.layer.inclusions.append(Inclusion(entry, role, layer, layer.resources))
    run.layer.is_complete &= layer.is_complete
    _take_schema(run, layer)
    if layer.context.clone and not run.layer.context.clone:
        run.layer.problems += remotes.echoes(layer, entry)


def _take_schema(run: Run, layer: Layer) -> None:
    if layer.context.openapi_is_chosen and not run.layer.context.openapi_is_chosen:
        run.use_openapi(layer.context.openapi)


def _load_base(run: Run, entry: Scalar, role: EntryRole) -> None:
    kustomization, context = _included(run, entry, as_component=False)
    with _deeper(run, entry):
        layer = layer_of(run.workspace, kustomization.directory, context)
    _take_over(run, entry, role, layer)


def _add_component(run: Run, entry: Scalar) -> None:
    """A component works on its parent's objects, so its result cannot be kept on its own."""
    if not _is_remote(run, entry) and not is_directory(run, entry):
        locate_file(run, entry)
        raise failure("invalid-entry", "A component must be a directory", entry.span)
    run.objects.component_runs += 1
    if run.objects.component_runs > MAX_COMPONENT_RUNS:
        message = f"A kustomization may apply {MAX_COMPONENT_RUNS:,} components"
        raise failure("limit-exceeded", message, entry.span)
    inner = Run(run.workspace, *_included(run, entry, as_component=True), run.objects)
    inner.layer.config = run.layer.config
    inner.layer.variables = run.layer.variables
    inner.layer.is_complete = run.layer.is_complete
    with _deeper(run, entry):
        layer = evaluate(inner)
    _take_over(run, entry, EntryRole.COMPONENT, layer)
    run.refuse_clashes(entry.span)
    run.layer.config = merge_config(run, NO_FIELDS, layer.config, entry.span)


def _plugin_configs(run: Run, key: str) -> list[Resource]:
    """They are gathered like resources, but the inline ones come first."""
    entries = scalars_at(run.kustomization.spec, key)
    if not entries:
        return []
    inner = Run(run.workspace, run.kustomization, run.layer.context)
    inline = [entry for entry in entries if is_inline(run, entry)]
    for entry in inline:
        with inner:
            found = manifests_of(run.workspace, inline_documents(inner, entry, EntryRole.PLUGIN))
            own_file = Scalar(run.kustomization.name, "", "", *entry.span)
            inner.add(_load_objects(inner, entry, EntryRole.PLUGIN, found, own_file), entry.span)
    _gather(inner, [entry for entry in entries if entry not in inline], EntryRole.PLUGIN)
    _absorb(run, inner.layer)
    _take_schema(run, inner.layer)
    if key == "transformers" and not inner.layer.is_complete:
        run.record(UnseenTransformer(tuple(inner.layer.problems)))
    return list(inner.objects)


def _run_plugins(
    run: Run, configs: list[Resource], action: Callable[[Run, Resource], None]
) -> None:
    for config in configs:
        with run:
            action(run, config)
