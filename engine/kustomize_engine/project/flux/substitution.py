"""Flux's `postBuild`: fills in `${VAR}` in the printed text of each object."""

from __future__ import annotations

import binascii
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from kustomize_engine.evaluate.json_values import through_json
from kustomize_engine.evaluate.load.manifests import identity_problem
from kustomize_engine.evaluate.plugins.outputs import Output, grafted
from kustomize_engine.evaluate.run import Run
from kustomize_engine.kubernetes.secret_makers import keys_made_by
from kustomize_engine.model.facts import Instruction, Substituted, Variable
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.flux import envsubst
from kustomize_engine.project.flux.admission import injects_variables
from kustomize_engine.project.flux.parents import awaits_parent, may_miss_patch
from kustomize_engine.project.flux.variable_sources import (
    find_config,
    find_makers,
    is_filled_in_cluster,
    variable_names,
)
from kustomize_engine.workspace.decode import flag_at, mapping_at, records_at, scalar_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.omissions import Omission
from kustomize_engine.workspace.problems import (
    BuildError,
    Detail,
    Problem,
    Related,
    Unknown,
    failure,
)
from kustomize_engine.yaml.emit.render import render
from kustomize_engine.yaml.merges import merged
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Sequence,
    Write,
    find,
    string,
    text_at,
    walk,
    written,
)
from kustomize_engine.yaml.parse.documents import parse_embedded
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.scalars import yaml11_value_of
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

if TYPE_CHECKING:
    from kustomize_engine.project.flux.kustomization import FluxKustomization

INVALID = "invalid-flux-substitution"
UNDEFINED = "undefined-flux-variable"
_OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute"
# The CRD that `flux bootstrap` writes has `${var}` in a description.
_OWN_DEFINITION = "kustomizations.kustomize.toolkit.fluxcd.io"

_Enclosing = tuple[envsubst.Expression, ...]


class Use(NamedTuple):
    """A `${…}` at the place where it was written. It is part of `text`, which `keys` lead to.

    `enclosing` has the references that have this one in an argument.
    """

    reference: envsubst.Expression
    span: Span
    text: str
    keys: tuple[str, ...]
    enclosing: _Enclosing


@dataclass(eq=False)
class UndefinedUse(Detail):
    use: Use
    subject: Resource


def substitute_variables(run: Run, flux: FluxKustomization, post_build: Mapping) -> None:
    step = run.step(StepKind.SUBSTITUTION, post_build)
    fact = Substituted(step, {}, {}, [], [], frozenset(_left_open(run.workspace, flux)))
    run.record(fact)
    for entry in records_at(post_build, "substituteFrom"):
        _load(run, flux, entry, fact)
    misses_patch = may_miss_patch(run.workspace, flux, "postBuild")
    if misses_patch or injects_variables(run.workspace, flux.project):
        fact.outside.append(post_build)
    if inline := mapping_at(post_build, "substitute"):
        for name, node in inline.fields.items():
            value = _value_of(text_at(node), is_encoded=False)
            _define(run, fact, name, Variable(inline.key_span(name), node, value, None), step.span)
    is_always = text_at(post_build, "substituteStrategy") == "Always"
    if not (fact.variables or fact.outside or is_always):
        return
    fact.subjects += (found for found in run.objects if _is_subject(found))
    if fact.variables or is_always or not keeps_defaults(fact):
        unknown = bool(fact.outside), fact.left_open
        inputs = tuple(fact.variables.items()), unknown, keeps_defaults(fact)
        filler = _Filler(fact, keeps_defaults=keeps_defaults(fact))
        run.apply(step, fact.subjects, filler.filled, inputs)
    if not misses_patch:  # The holder's error says what is wrong.
        _note_unknown_variables(run, fact)
    installation = flux.installation(run.workspace)
    for use, subject in undefined_uses(run.layer, fact) if installation.is_strict else ():
        # Before 2.9, strictness held only for a variable without an operator.
        if installation.is_at_least(9) or not use.reference.operator:
            message = f"Nothing defines '{use.reference.name}', so Flux fails"
            if not (installation.file or installation.switches):
                message += " since 2.9"
                if is_only_in_unused_defaults(fact, use, subject):
                    message += ", though the default that has it is not used"
                else:
                    message += ", and before puts in an empty string"
            run.report(Problem(UNDEFINED, message, use.span, (), UndefinedUse(use, subject)))


def undefined_uses(layer: Layer, fact: Substituted) -> Iterator[tuple[Use, Resource]]:
    """Those without a default, but not the repeats in an object, as a dashboard has dozens.

    There are none where a source of values is unknown.
    """
    if fact.outside or any(map(_has_unfilled_name, layer.borrowed)):
        return
    given = {*fact.variables, *fact.left_open}
    for subject in fact.subjects:
        told: set[tuple[str, str]] = set()
        for use in uses_in(subject) if subject.id.name != _OWN_DEFINITION else ():
            if use.reference.name not in given and not use.reference.has_default:
                if (use.span.path, use.span.text) not in told:
                    yield use, subject
                told.add((use.span.path, use.span.text))


def is_only_in_unused_defaults(fact: Substituted, use: Use, subject: Resource) -> bool:
    """As `B` in `${A:-${B}}` where `A` has a value. A strict Flux looks it up all the same."""

    def is_unused(outer: envsubst.Expression) -> bool:
        variable = fact.variables.get(outer.name)
        return outer.has_default and variable is not None and variable.value != ""

    alike = (each for each in uses_in(subject) if each.reference.name == use.reference.name)
    bare = (each for each in alike if not each.reference.has_default)
    return all(any(map(is_unused, each.enclosing)) for each in bare)


def _left_open(workspace: Workspace, flux: FluxKustomization) -> Iterator[str]:
    """The variables that a parent fills in or would hand down, with values that we lack."""
    from kustomize_engine.project.flux.kustomization import FluxKustomization

    if awaits_parent(workspace, flux, "postBuild"):
        yield from variable_names(workspace, flux.project)
    parent, spec = flux.holder, flux.spec(workspace)
    if spec and isinstance(parent, FluxKustomization) and find(parent.spec(workspace), "postBuild"):
        for path, node in walk(spec):
            # What was escaped for the parent is this one's to fill in.
            is_escaped = node.write and "$$" in text_at(node.write.replaced)
            if "postBuild" not in path and not is_escaped:
                yield from (found.name for found in envsubst.expressions_in(text_at(node)))


def _has_unfilled_name(resource: Resource) -> bool:
    """What fills in a Flux Kustomization's own name may fill in its objects too."""
    return resource.id.kind == "Kustomization" and "${" in resource.id.name + resource.id.namespace


def keeps_defaults(fact: Substituted) -> bool:
    """Whether defaults hold: Flux does without an optional source that is missing."""
    return all(flag_at(entry, "optional") for entry in fact.outside)


def _note_unknown_variables(run: Run, fact: Substituted) -> None:
    used = (use.reference.name for subject in fact.subjects for use in uses_in(subject))
    if fact.outside and any(name not in fact.variables for name in used):
        entry = fact.outside[0]
        source = outside_source(entry)
        message = (
            f"{source[0].upper()}{source[1:]} is not in this repository, so variables that"
            " nothing here gives a value are left as written, and are not checked"
        )
        span = entry.fields.get("name", entry).span
        run.report(Unknown("unknown-flux-variables", message, span, omission=Omission.VARIABLES))


def outside_source(entry: Mapping) -> str:
    name = text_at(entry, "name")
    return f"{text_at(entry, 'kind')}/{name}" if name else "a webhook, a policy or a patch"


def _load(run: Run, flux: FluxKustomization, entry: Mapping, fact: Substituted) -> None:
    kind, name = text_at(entry, "kind"), scalar_at(entry, "name")
    if name is None or kind not in ("ConfigMap", "Secret"):
        return
    found = find_config(run.workspace, flux, run.objects, kind, name.text)
    if found is None:
        fact.outside.append(entry)
        return
    source, is_raw = found
    makers = find_makers(run.workspace, flux, name.text) if kind == "Secret" else []
    made = [keys_made_by(maker) for maker in makers]
    if is_filled_in_cluster(source) or None in made:
        fact.outside.append(entry)
    for key, span in (item for keys in filter(None, made) for item in keys.items()):
        if envsubst.VARIABLE_NAME.fullmatch(key):
            fact.variables[key] = Variable(span, string("", span), None, source)
    fact.sources[name] = source
    run.layer.borrowed.append(source)
    for field in ("data", "stringData") if kind == "Secret" else ("data",):
        holder = mapping_at(source.node, field)
        if holder is None:
            continue
        for key, node in holder.fields.items():
            value = _value_of(text_at(node), is_encoded=(kind, field) == ("Secret", "data"))
            if is_raw and value and "${" in value:
                value = None
            variable = Variable(holder.key_span(key), node, value, source)
            if not key.startswith("sops_"):
                _define(run, fact, key, variable, name.span)


def _value_of(text: str, *, is_encoded: bool) -> str | None:
    try:
        value = binascii.a2b_base64(text).decode() if is_encoded and "ENC[" not in text else text
    except ValueError:
        return None
    return None if "ENC[" in value else value


def _define(run: Run, fact: Substituted, name: str, variable: Variable, place: Span) -> None:
    if envsubst.VARIABLE_NAME.fullmatch(name):
        value = variable.value
        fact.variables[name] = variable._replace(value=value and value.replace("\n", ""))
        return
    message = f"Flux refuses '{name}' as a variable: a name has only letters, digits and '_'"
    related = (Related(variable.key, "The key"),) if variable.source else ()
    run.report(Problem(INVALID, message, place if variable.source else variable.key, related))


def opts_out(resource: Resource) -> bool:
    switches = (text_at(resource.node, "metadata", f, _OPT_OUT) for f in ("labels", "annotations"))
    return "disabled" in switches


def _is_subject(resource: Resource) -> bool:
    return not opts_out(resource) and bool(resource.derived(_templates, _templates))


def _templates(resource: Resource) -> list[tuple[Path, Scalar]]:
    """The keys and values that substitution may change."""
    found = []
    for path, node in walk(resource.node):
        if isinstance(node, Scalar) and _is_template(node.text):
            found.append((path, node))
        elif isinstance(node, Mapping):
            keys = filter(_is_template, node.fields)
            found += (((*path, key), string(key, node.key_span(key))) for key in keys)
    return found


def _is_template(text: str) -> bool:
    return "${" in text or "$$" in text


def uses_in(resource: Resource) -> list[Use]:
    return resource.derived(_uses, _uses)


def _uses(resource: Resource) -> list[Use]:
    return [
        Use(reference, _place(node, reference.start, reference.end), node.text, keys, enclosing)
        for path, node in resource.derived(_templates, _templates)
        if (keys := tuple(key for key in path if isinstance(key, str)))
        for reference, enclosing in _with_enclosing(node.text)
    ]


def _with_enclosing(text: str) -> Iterator[tuple[envsubst.Expression, _Enclosing]]:
    around: _Enclosing = ()
    for reference in envsubst.expressions_in(text):
        around = tuple(outer for outer in around if reference.start < outer.end)
        yield reference, around
        around += (reference,)


def _place(node: Scalar, start: int, end: int) -> Span:
    """A value that a step computed, such as a prefixed name, has the text in one of its inputs."""
    wanted, span = node.text[start:end], span_within(node, start, end)
    if span != node.span or span.text == wanted:
        return span
    pending: list[Node] = [node]
    for candidate in pending:
        if (at := candidate.span.text.find(wanted)) >= 0:
            return Span(candidate.source, candidate.start + at, candidate.start + at + len(wanted))
        if candidate.write and len(pending) < 100:
            pending += filter(None, (candidate.write.copied, candidate.write.replaced))
    return span


class _Filler:
    def __init__(self, fact: Substituted, *, keeps_defaults: bool) -> None:
        self._fact = fact
        self._step: Instruction = fact.step
        self._variables = fact.variables
        self._is_open = bool(fact.outside)
        self._keeps_defaults = keeps_defaults

    def filled(self, resource: Resource) -> Resource:
        templates = [node for _, node in resource.derived(_templates, _templates)]
        root = self._substituted(resource, templates)
        if root is None and not self._keeps_defaults:
            # A default can be part of the syntax, as the quotes in `${q:='}${LIST}${q:='}` are.
            return _Filler(self._fact, keeps_defaults=True).filled(resource)
        if root is None:
            message = f"With its variables filled in, {resource.label} is no longer a valid object"
            raise failure(INVALID, message, self._culprit(templates).span)
        read = through_json(root, read=yaml11_value_of)
        node = self._joined(resource.node, read, templates)
        assert isinstance(node, Mapping)
        return resource.changed(self._step, node)

    def _substituted(self, resource: Resource, templates: list[Scalar]) -> Node | None:
        """None if the text is no valid object any more."""
        try:
            text = envsubst.substitute(render(resource.node), self._value)
        except envsubst.SubstitutionError as error:
            raise _refusal(resource, templates, error) from None
        document = parse_embedded(Output(text, "", "", *resource.span))[0]
        is_valid = document.root and not (document.duplicates or identity_problem(document.root))
        return document.root if is_valid else None

    def _value(self, reference: envsubst.Expression) -> str | None:
        if variable := self._variables.get(reference.name):
            return variable.value
        takes_default = reference.has_default and self._keeps_defaults
        is_open = self._is_open or reference.name in self._fact.left_open
        return None if is_open and not takes_default else ""

    def _culprit(self, templates: list[Scalar]) -> Scalar:
        def breaks(node: Scalar) -> bool:
            text = envsubst.substitute(render(node), self._value)
            return parse_embedded(Output(f"key: {text}", "", "", *node.span))[0].error is not None

        return next(filter(breaks, templates), templates[0])

    def _joined(self, old: Node | None, new: Node, templates: list[Scalar]) -> Node:
        """The old nodes, but for those that had a variable."""
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            earlier = merged(old).fields
            fields = {k: self._joined(earlier.get(k), v, templates) for k, v in new.fields.items()}
            return old if fields == old.fields else old.with_fields(fields)
        if isinstance(old, Sequence) and isinstance(new, Sequence):
            pairs = zip(old.items, new.items, strict=False)
            items = [self._joined(before, after, templates) for before, after in pairs]
            return old if items == list(old.items) else old.with_items(items)
        if isinstance(old, Scalar) and not _is_template(old.text):
            return old
        inputs = [old] if isinstance(old, Scalar) else templates
        history = inputs[0].span, Write(self._step, old, self._copied(inputs))
        return grafted(old, new, lambda _: history)

    def _copied(self, inputs: list[Scalar]) -> Node | None:
        """What a change is traced to: every value that went into it, as any may be secret."""
        references = (found for node in inputs for found in envsubst.expressions_in(node.text))
        used = [self._variables[found.name] for found in references if self._value(found)]
        traced: Node | None = None
        for node in dict.fromkeys(variable.node for variable in used):
            traced = written(node, Write(self._step, traced, node)) if traced else node
        return traced


def _refusal(
    resource: Resource, templates: list[Scalar], error: envsubst.SubstitutionError
) -> BuildError:
    reason, span = next(_mistakes(templates), (str(error), resource.span))
    message = f"Flux cannot substitute this: {reason}. Write `$${{` to keep it as text"
    return failure(INVALID, message, span)


def _mistakes(templates: list[Scalar]) -> Iterator[tuple[str, Span]]:
    for node in templates:
        for mistake in envsubst.mistakes(node.text):
            yield str(mistake), _place(node, mistake.offset, mistake.offset + len("${"))
