"""Plugins that are programs: exec KRM functions, and kustomize's older exec plugins."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from functools import partial

from kustomize_engine.evaluate.load.loader import read_source
from kustomize_engine.evaluate.plugins.outputs import (
    add_generated,
    as_build_error,
    grafted,
    noting_inputs,
    objects_in,
    still_running,
)
from kustomize_engine.evaluate.provenance import plugin_origin
from kustomize_engine.evaluate.run import Run, raise_syntax_error
from kustomize_engine.model.facts import Applied, Change, Delegated, EntryRole, Instruction
from kustomize_engine.model.marks import ORIGIN, spelled_out, texts_of
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.kinds import SECRET_FIELDS
from kustomize_engine.model.writes import as_strings, set_metadata
from kustomize_engine.tools import plugins
from kustomize_engine.tools.address import GO_FALSE, GO_TRUE
from kustomize_engine.tools.background import Call, StillRunningError, output_of
from kustomize_engine.tools.program import ExternalError
from kustomize_engine.workspace.decode import mapping_at, scalar_at, scalars_at
from kustomize_engine.workspace.files import content, program_directory
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.paths import is_within, join
from kustomize_engine.workspace.problems import BuildError, Inputs, Unknown, failure
from kustomize_engine.yaml.emit.render import render
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Scalar,
    Write,
    fields_at,
    find,
    mapping,
    sequence,
    string,
    text_at,
    walk,
)
from kustomize_engine.yaml.parse.documents import parse, parse_embedded
from kustomize_engine.yaml.roundtrip import encode_part
from kustomize_engine.yaml.step_kinds import StepKind

_FUNCTION_KEYS = ("config.kubernetes.io/function", "config.k8s.io/function")
_FUNCTION_FIELDS = ("exec", "container", "deferFailure")
_EXEC_FIELDS = ("path", "args", "envs")
_LOCAL = {"config.kubernetes.io/local-config": "true"}
_ID = "kustomize.config.k8s.io/id"
_NUMBER = "internal.config.kubernetes.io/id"
_NEEDS_HASH = "kustomize.config.k8s.io/needs-hash"
_BEHAVIOR = "kustomize.config.k8s.io/behavior"

# Takes the objects to work on, or None to generate, and gives what the program printed.
Plugin = Callable[[list[Mapping] | None], bytes]


class PluginRole(Enum):
    GENERATOR = "generator"
    TRANSFORMER = "transformer"
    VALIDATOR = "validator"


def run_plugin(run: Run, config: Resource, role: PluginRole) -> None:
    step = run.step(StepKind.PLUGIN, config.node, config.span)
    try:
        with noting_inputs(partial(_inputs, run, config)):
            plugin = _plugin(run, config)
        run.record(Delegated(_inputs(run, config).paths))
        if plugin and role is PluginRole.GENERATOR:
            _generate(run, step, plugin, plugin_origin(config))
        elif plugin:
            if role is PluginRole.VALIDATOR and _function_of(config):
                _refuse_unseen_objects(run, step)
            _transform(run, step, plugin)
    except StillRunningError:
        # Also for a validator: that no failure is reported does not mean that it has passed.
        raise still_running(f"The plugin {config.id.kind} is still running", step.span) from None
    except ExternalError as error:
        secrets = (found.node for found in run.objects if found.id.kind == "Secret")
        given = [find(secret, field) for secret in secrets for field in SECRET_FIELDS]
        given += (node for key, node in config.node.fields.items() if key != "metadata")
        raise as_build_error(error, step.span, Omission.PLUGIN, given, config.id) from None
    except BuildError as error:
        if role is not PluginRole.VALIDATOR:
            raise
        run.report(error.problem)  # No object is missing for want of a validator.


def _inputs(run: Run, config: Resource) -> Inputs:
    """Only the plugin knows what it reads, so each value of its config may be a path."""
    parts = (config.node.without("metadata"), _function_of(config))
    nodes = (node for part in parts if part for _, node in walk(part))
    texts = {node.text for node in nodes if isinstance(node, Scalar) and node.text}
    paths = sorted(join(run.directory, text) for text in texts)
    named = tuple(path for path in paths if not is_within(run.directory, path))
    return Inputs(f"the plugin {config.label}", config.node, named)


def _refuse_unseen_objects(run: Run, step: Instruction) -> None:
    def is_seen(resource: Resource) -> bool:
        steps = (version.step for version in resource.versions())
        return any(earlier and earlier.kind is StepKind.PLUGIN for earlier in steps)

    if not all(map(is_seen, run.objects)):
        message = (
            "kustomize annotates each object that first comes back from a function, and takes that"
            " for a change by the validator. List this function under 'transformers'"
        )
        raise failure("invalid-plugin", message, step.span)


def _plugin(run: Run, config: Resource) -> Plugin | None:
    options, function = run.options, _function_of(config)
    annotations = fields_at(config.node, "metadata", "annotations")
    if text_at(function, "container", "image") or "config.kubernetes.io/container" in annotations:
        raise _left_out(config, "It is a container function, and those are never run")
    if not options.enable_exec and not options.enable_plugins:
        how = "Enable it with --enable-alpha-plugins --enable-exec, or the enableExec setting"
        raise _left_out(config, options.refusal or how)
    node = _annotated(config.node, {}, without=(ORIGIN,)) if ORIGIN in annotations else config.node
    if function:
        # With --enable-alpha-plugins alone, kustomize skips an exec function without a word.
        is_run = options.enable_exec and text_at(function, "exec", "path")
        return partial(_call_function, run, function, node) if is_run else None
    path = plugins.installed(*config.id[:3])
    if path is None:
        raise _left_out(config, "It is not installed as a program, and Go plugins are never run")
    return partial(_call_legacy, run, path, node)


def _left_out(config: Resource, reason: str) -> BuildError:
    message = f"The plugin {config.id.kind} is left out. {reason}"
    return BuildError(Unknown("not-evaluated", message, config.span, omission=Omission.PLUGIN))


def _function_of(config: Resource) -> Node | None:
    for key in _FUNCTION_KEYS:
        if text := scalar_at(config.node, "metadata", "annotations", key):
            document = parse_embedded(text)[0]
            raise_syntax_error(document.error)
            return _checked(document.root)
    return _checked(mapping_at(config.node, "metadata", "configFn"))


def _checked(function: Node | None) -> Node | None:
    for holder, known in ((function, _FUNCTION_FIELDS), (find(function, "exec"), _EXEC_FIELDS)):
        for key in fields_at(holder):
            if isinstance(holder, Mapping) and key not in known:
                message = f"kustomize knows only {', '.join(known)} here"
                raise failure("invalid-plugin", message, holder.key_span(key))
    return function


def _call_function(
    run: Run, function: Node, config: Mapping, objects: list[Mapping] | None
) -> bytes:
    config = _annotated(config, _LOCAL)
    items = [
        _as_printed(_annotated(item, _numbers(index)))
        for index, item in enumerate([config] if objects is None else objects)
    ]
    resource_list: dict[str, Node] = {
        "apiVersion": string("config.kubernetes.io/v1", config.span),
        "kind": string("ResourceList", config.span),
        "items": sequence(items, config.span),
        "functionConfig": _as_printed(config),
    }
    command = [text_at(function, "exec", "path")]
    command += [argument.text for argument in scalars_at(function, "exec", "args")]
    variables = [entry.text for entry in scalars_at(function, "exec", "envs")]
    variables += run.options.function_environment
    stdin = encode_part(mapping(resource_list, config.span), with_comments=False)
    return _kept(run, plugins.run_function, command, tuple(variables), stdin)


def _call_legacy(run: Run, path: str, config: Mapping, objects: list[Mapping] | None) -> bytes:
    import shlex

    try:
        command = [path, *shlex.split(text_at(config, "argsOneLiner"))]
    except ValueError as error:
        raise failure("invalid-plugin", str(error), config.fields["argsOneLiner"].span) from None
    if entry := scalar_at(config, "argsFromFile"):
        lines = read_source(run, entry, EntryRole.DATA).text.split("\n")
        command += filter(None, (line.lstrip(" ") for line in lines))
    stdin = "---\n".join(map(render, objects or ()))
    return _kept(run, plugins.run_legacy, command, render(config), stdin)


def _kept(run: Run, start: Callable[..., bytes], command: list[str], *inputs: Hashable) -> bytes:
    """A plugin runs again only when its input or its own file has changed."""
    directory = program_directory(run.workspace, run.directory)
    program = content(run.workspace, run.workspace.real_path(join(run.directory, command[0])))
    call = Call(start, (tuple(command), directory, *inputs), program)
    return output_of(run.workspace, call, run.directory)


def _numbers(index: int) -> dict[str, str]:
    return {
        "config.kubernetes.io/index": str(index),
        "internal.config.kubernetes.io/index": str(index),
        _NUMBER: str(index + 1),
        "config.k8s.io/id": str(index + 1),
    }


def _as_printed(node: Mapping) -> Node:
    return parse("", render(node))[0].root or node


def _annotated(node: Mapping, texts: dict[str, str], without: Iterable[str] = ()) -> Mapping:
    annotations = mapping_at(node, "metadata", "annotations") or mapping({}, node.span)
    fields = {key: value for key, value in annotations.fields.items() if key not in without}
    fields |= {key: string(text, node.span) for key, text in texts.items()}
    return as_strings(
        set_metadata(node, "annotations", annotations.with_fields(fields)), "annotations"
    )


def _generate(run: Run, step: Instruction, plugin: Plugin, origin: str) -> None:
    for resource in objects_in(run, step, plugin(None)):
        made = run.reuse((Resource, step, resource), partial(_generated, resource, step))
        add_generated(run, step, made, origin)


def _generated(resource: Resource, step: Instruction) -> Resource:
    annotations = resource.metadata_texts("annotations")
    needs_hash = annotations.get(_NEEDS_HASH, "false")
    if needs_hash not in GO_TRUE + GO_FALSE:
        raise failure("external-failure", f"'{_NEEDS_HASH}' must be true or false", step.span)
    marks = resource.marks._replace(
        needs_hash=needs_hash in GO_TRUE, behavior=annotations.get(_BEHAVIOR, ""), others=()
    )
    node = _annotated(resource.node, {}, without=(_NEEDS_HASH, _BEHAVIOR))
    return Resource(node, marks, document=resource.document, step=step)


def _transform(run: Run, step: Instruction, plugin: Plugin) -> None:
    """An object that comes back under another name goes to the end, as a new one does."""
    before = list(run.objects)
    output = plugin([old.derived(_as_input, _as_input) for old in before])
    numbered = {str(number): old for number, old in enumerate(before, 1)}
    stayed: dict[Resource, Resource] = {}
    added = []
    for new in objects_in(run, step, output):
        holder = run.objects.holder_of(new.key)
        old = holder or numbered.get(texts_of(new.marks).get(_NUMBER, ""))
        result = run.reuse((step, old, new), partial(_transformed, old, new, step))
        if holder and holder not in stayed:
            stayed[holder] = result
        else:
            added.append(result)
    run.apply(step, before, stayed.get, output)
    changes = [Change(None, resource) for resource in added]
    run.record(Applied(step, run.objects.moment, run.layer.is_complete, [], changes))
    run.add(added, step.span)


def _as_input(resource: Resource) -> Mapping:
    parts = sorted(resource.id._asdict().items())
    identity = "".join(f"{key}: {value}\n" for key, value in parts if value)
    return _annotated(spelled_out(resource.node, resource.marks), {_ID: identity})


def _transformed(old: Resource | None, new: Resource, step: Instruction) -> Resource:
    node, marks = _annotated(new.node, {}, without=(_ID,)), new.marks._replace(others=())
    if old is None:
        return Resource(node, marks, document=new.document, step=step)
    result = grafted(old.node, node, lambda replaced: (step.span, Write(step, replaced)))
    assert isinstance(result, Mapping)
    changed = old.changed(
        step, result, marks._replace(others=old.marks.others), document=new.document
    )
    return old.successor(step) if changed is old else changed
