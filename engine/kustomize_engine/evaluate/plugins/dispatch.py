"""Runs the plugin configs that `generators`, `transformers` and `validators` name."""

from __future__ import annotations

from collections.abc import Callable

from kustomize_engine.evaluate import quirks
from kustomize_engine.evaluate.generators.behavior import absorb
from kustomize_engine.evaluate.generators.config_data import generate
from kustomize_engine.evaluate.generators.iam_policy import service_account
from kustomize_engine.evaluate.plugins.charts import inflate_chart
from kustomize_engine.evaluate.plugins.functions import PluginRole, run_plugin
from kustomize_engine.evaluate.printable import raise_if_unprintable
from kustomize_engine.evaluate.provenance import note_transformer, plugin_origin, with_origin
from kustomize_engine.evaluate.run import Run
from kustomize_engine.evaluate.transformers import patches
from kustomize_engine.evaluate.transformers.affix import add_affix
from kustomize_engine.evaluate.transformers.hashes import add_hashes
from kustomize_engine.evaluate.transformers.images import set_image
from kustomize_engine.evaluate.transformers.labels import add_pairs
from kustomize_engine.evaluate.transformers.namespace import SUBJECT_MODES, Mover
from kustomize_engine.evaluate.transformers.replacements import apply_replacements
from kustomize_engine.evaluate.transformers.replicas import set_replicas
from kustomize_engine.evaluate.transformers.value_add import add_value
from kustomize_engine.model.facts import Instruction, UnseenTransformer
from kustomize_engine.model.field_config import specs_at
from kustomize_engine.model.problem_details import UnknownBuiltin
from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import flag_at, records_at, scalar_at, scalars_at
from kustomize_engine.workspace.problems import BuildError, Unknown, failure
from kustomize_engine.yaml.json_text import to_data
from kustomize_engine.yaml.nodes import Mapping, find, mapping, text_at
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.plugins import BUILTIN_PLUGINS

_GENERATORS = (
    "ConfigMapGenerator",
    "SecretGenerator",
    "IAMPolicyGenerator",
    "HelmChartInflationGenerator",
)
_VALIDATED_BY = "validated-by"

# A config's numbers and bools pass for strings, except in what Go reads into an embedded struct.
_GENERATOR_KEYS = ("behavior", "literals", "files", "envs", "options", "type")
_UNCOERCED = {
    "ConfigMapGenerator": _GENERATOR_KEYS,
    "SecretGenerator": _GENERATOR_KEYS,
    "IAMPolicyGenerator": ("cloud", "kubernetesService", "serviceAccount"),
    "ReplacementTransformer": ("source", "sourceValue", "targets"),
}


def run_generator(run: Run, config: Resource) -> None:
    if config.id.api_version != "builtin":
        run_plugin(run, config, PluginRole.GENERATOR)
        return
    kind = config.id.kind
    if kind not in _GENERATORS:
        raise _wrong_kind(config, PluginRole.GENERATOR)
    entry = _decoded(run, config)
    if kind == "HelmChartInflationGenerator":
        inflate_chart(run, entry, plugin_origin(config))
        return
    if kind == "IAMPolicyGenerator":
        made = service_account(run, entry)
    else:
        made = generate(run, kind.removesuffix("Generator"), entry, None, is_plugin=True)
    assert isinstance(made.step, Instruction)
    absorb(run, made.step, with_origin(run, made, plugin_origin(config)))


def run_transformer(run: Run, config: Resource) -> None:
    try:
        _transform(run, config, PluginRole.TRANSFORMER)
    except BuildError as error:
        if isinstance(error.problem, Unknown):
            run.record(UnseenTransformer())
        raise
    note_transformer(run, plugin_origin(config))


def run_validator(run: Run, config: Resource) -> None:
    run.refuse_clashes(config.span)
    before = list(run.objects)
    _transform(run, config, PluginRole.VALIDATOR)
    after = list(run.objects)
    if before == after:
        return
    if list(map(_compared, before)) != list(map(_compared, after)):
        message = f"A validator may change nothing but the label '{_VALIDATED_BY}', and this does"
        raise failure("invalid-plugin", message, config.span)
    if config.id.api_version == "builtin" and any(
        old is not new and quirks.changes_tree(old, new, _VALIDATED_BY)
        for old, new in zip(before, after, strict=True)
    ):
        message = (
            f"This validator sets a value again, or adds '{_VALIDATED_BY}' to the labels of a file."
            " kustomize takes that for a change, which a validator may not make"
        )
        raise failure("invalid-plugin", message, config.span)


def _compared(resource: Resource) -> object:
    labels = resource.metadata_texts("labels")
    labels.pop(_VALIDATED_BY, None)
    metadata = resource.node.fields["metadata"]
    assert isinstance(metadata, Mapping)
    return (
        to_data(resource.node.set("metadata", metadata.without("labels"))),
        labels,
        resource.marks,
    )


def _transform(run: Run, config: Resource, role: PluginRole) -> None:
    if config.id.api_version != "builtin":
        run_plugin(run, config, role)
    elif config.id.kind in _TRANSFORMERS:
        _TRANSFORMERS[config.id.kind](run, _decoded(run, config))
    else:
        raise _wrong_kind(config, role)


def _wrong_kind(config: Resource, role: PluginRole) -> BuildError:
    message = f"kustomize has no builtin {role.value} named {config.id.kind}"
    return failure(
        "invalid-plugin", message, config.node.fields["kind"].span, detail=UnknownBuiltin(config)
    )


def _decoded(run: Run, config: Resource) -> Mapping:
    raise_if_unprintable(config)
    schema = BUILTIN_PLUGINS[config.id.kind]
    uncoerced = _UNCOERCED.get(config.id.kind, ())
    entry = run.decode(config.node, schema, strict=False, is_resource=True, uncoerced=uncoerced)
    assert isinstance(entry, Mapping)
    return entry


def _step(run: Run, kind: StepKind, config: Mapping, key: str) -> Instruction:
    """A step for the part of a config that a kustomization's own entry would be."""
    entry = config.fields.get(key) or run.reuse((key, config), lambda: mapping({}, config.span))
    place = entry if not isinstance(entry, Mapping) else find(entry, "name")
    return run.step(kind, entry, place.span if place else config.key_span(key))


def _pairs(kind: StepKind) -> Callable[[Run, Mapping], None]:
    key = kind.value
    return lambda run, config: add_pairs(
        run, _step(run, kind, config, key), find(config, key), specs_at(config, "fieldSpecs")
    )


def _affixes(*kinds: StepKind) -> Callable[[Run, Mapping], None]:
    def transform(run: Run, config: Mapping) -> None:
        if "fieldSpecs" not in config.fields:
            raise failure("invalid-plugin", "This needs 'fieldSpecs'", config.key_span("kind"))
        for kind in kinds:
            step = _step(run, kind, config, kind.value)
            add_affix(run, step, text_at(config, kind.value), specs_at(config, "fieldSpecs"))

    return transform


def _namespace(run: Run, config: Mapping) -> None:
    subjects = text_at(config, "setRoleBindingSubjects") or SUBJECT_MODES[0]
    if subjects not in SUBJECT_MODES:
        message = f"'setRoleBindingSubjects' must be one of {', '.join(SUBJECT_MODES)}"
        raise failure("invalid-plugin", message, config.fields["setRoleBindingSubjects"].span)
    if namespace := scalar_at(config, "metadata", "namespace"):
        step = run.step(StepKind.NAMESPACE, config, namespace.span)
        specs = specs_at(config, "fieldSpecs")
        Mover(step, namespace, specs, flag_at(config, "unsetOnly"), subjects).run(run)


def _merges(run: Run, config: Mapping) -> None:
    paths, inline = scalars_at(config, "paths"), scalar_at(config, "patches")
    if not paths and not inline:
        raise failure("invalid-plugin", "This needs 'paths' or 'patches'", config.key_span("kind"))
    patches.apply_legacy_merges(run, paths, inline)


_TRANSFORMERS: dict[str, Callable[[Run, Mapping], None]] = {
    "AnnotationsTransformer": _pairs(StepKind.ANNOTATIONS),
    "HashTransformer": lambda run, config: add_hashes(
        run, _step(run, StepKind.HASH, config, "kind")
    ),
    "ImageTagTransformer": lambda run, config: set_image(
        run, _step(run, StepKind.IMAGE, config, "imageTag"), specs_at(config, "fieldSpecs")
    ),
    "LabelTransformer": _pairs(StepKind.LABELS),
    "NamespaceTransformer": _namespace,
    "PatchJson6902Transformer": lambda run, config: patches.apply_legacy_json_patch(
        run, config, "jsonOp"
    ),
    "PatchStrategicMergeTransformer": _merges,
    "PatchTransformer": patches.apply_patch,
    "PrefixSuffixTransformer": _affixes(StepKind.PREFIX, StepKind.SUFFIX),
    "PrefixTransformer": _affixes(StepKind.PREFIX),
    "ReplacementTransformer": lambda run, config: apply_replacements(
        run, records_at(config, "replacements")
    ),
    "ReplicaCountTransformer": lambda run, config: set_replicas(
        run, _step(run, StepKind.REPLICAS, config, "replica"), specs_at(config, "fieldSpecs")
    ),
    "SuffixTransformer": _affixes(StepKind.SUFFIX),
    "ValueAddTransformer": add_value,
}
