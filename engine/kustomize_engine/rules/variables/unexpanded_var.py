"""A `$(NAME)` is left in the output as it was written.

kustomize fills vars in only where a `varReference` spec names the field: by default a container's
`command`, `args` and `env`, labels, annotations and a few more. A name that no var has is marked
too, unless Kubernetes or a shell may fill it in.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.analysis.suggestions import nearest
from kustomize_engine.edits.entries import add_to_list
from kustomize_engine.edits.text import Edit, create_file, replace
from kustomize_engine.evaluate.finalize.variables import VARIABLE
from kustomize_engine.kubernetes.conventions import BASE_DIRECTORY, INJECTED_VARIABLE
from kustomize_engine.model.facts import Generated, Instruction, Read
from kustomize_engine.model.field_config import default_config
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.values import is_secret_field
from kustomize_engine.rules.common.dollar_texts import DollarText, dollar_texts, span_of
from kustomize_engine.rules.common.step_effects import in_whole_layers
from kustomize_engine.rules.framework.rule import (
    Finding,
    Fix,
    Rule,
    RuleContext,
    Severity,
    Verdicts,
)
from kustomize_engine.workspace.files import Kind, resolve
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Path, Scalar, find, items_at, text_at
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [config.yaml]
vars:
  - name: SETTINGS
    objref: {apiVersion: v1, kind: ConfigMap, name: settings}
%s=== config.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {source: $(SETTINGS)}
"""
_CONFIGURED = """\
configurations: [fields.yaml]
=== fields.yaml
varReference:
  - {kind: ConfigMap, path: data/source}
"""

RULE = Rule("unexpanded-var", Severity.WARNING, _PROJECT % "", _PROJECT % _CONFIGURED)

_LOOKS_LIKE_A_VAR = re.compile(r"[A-Z][A-Z0-9_]{2,}").fullmatch
_CONTAINER_TEXT = ("command", "args", "env", "volumeMounts")


class _Use(NamedTuple):
    """`is_suspect` says that nothing but a var is likely to fill it in."""

    name: str
    span: Span
    text: DollarText
    is_suspect: bool


@RULE.on_build
def check(context: RuleContext) -> Verdicts:
    build = context.build
    if not build.is_complete or build.problems or build.top.kustomization.is_component:
        return
    variables = build.top.variables
    for resource in build.tracked_resources.filter(dollar_texts):
        for use in resource.derived(_uses, _uses):
            if use.name in variables:
                yield _out_of_reach(context, resource, use, variables[use.name])
            elif use.is_suspect or variables:
                yield from _undeclared(use, build.top)
    for name, span in in_whole_layers(context, _in_secrets) if variables else ():
        if name in variables:
            yield Finding(span, "kustomize encodes a Secret before it fills in vars, so this stays")


def _uses(resource: Resource) -> list[_Use]:
    uses = []
    for text in dollar_texts(resource):
        node = text.node
        before = text_at(node.write.replaced) if node.write else ""
        for match in VARIABLE.finditer(node.text):
            name = match[1]
            if name and f"${match[0]}" not in before and not _is_in_env(resource, text.path, name):
                span = span_of(node, match)
                uses.append(_Use(name, span, text, _is_suspect(resource, text, name)))
    return uses


def _in_secrets(layer: Layer) -> Iterator[tuple[str, Span]]:
    for generated in layer.facts_of(Generated):
        for pair in generated.pairs if generated.resource.id.kind == "Secret" else ():
            yield from ((name, pair.key.span) for name in VARIABLE.findall(pair.value.text))


def _is_in_env(resource: Resource, path: Path, name: str) -> bool:
    holders = (find(resource.node, *path[:end]) for end in range(len(path)))
    return any(text_at(v, "name") == name for holder in holders for v in items_at(holder, "env"))


def _is_suspect(resource: Resource, text: DollarText, name: str) -> bool:
    if (
        not _LOOKS_LIKE_A_VAR(name)
        or INJECTED_VARIABLE.search(name)
        or "\n" in text.node.text.strip()
    ):
        return False
    if is_secret_field(resource, text.path) or text.node.text.lstrip().startswith(("{", "[")):
        return False
    containers = (text.path[:at] for at, key in enumerate(text.path) if key in _CONTAINER_TEXT)
    if any(find(resource.node, *container, "envFrom") for container in containers):
        return False
    # A custom resource's controller may have variables of its own.
    return not resource.id.has_custom_group or text.path[0] == "metadata"


def _undeclared(use: _Use, top: Layer) -> Iterator[Finding]:
    variables = top.variables
    folded = use.name.strip().lower()
    close = next((name for name in variables if name.lower() == folded), None)
    close = close or (nearest(use.name, variables) if use.is_suspect else None)
    message = f"No var is named {use.name}, so this stays as it is"
    if close:
        is_exact = use.span.text == f"$({use.name})"
        fix = Fix(f"Use {close}", lambda: [replace(use.span, f"$({close})")]) if is_exact else None
        yield Finding(use.span, f"{message}. Did you mean {close}?", fix=fix)
    elif use.is_suspect:
        yield Finding(use.span, message, severity=Severity.INFO if _awaits_vars(top) else None)


def _awaits_vars(top: Layer) -> bool:
    """A base that nothing includes at present, and that leaves its variables to an overlay."""
    is_leaf = not top.variables and not any(inclusion.layer for inclusion in top.inclusions)
    has_specs = top.config.sections["varReference"] != default_config().sections["varReference"]
    return is_leaf and (has_specs or os.path.basename(top.directory) == BASE_DIRECTORY)


def _out_of_reach(context: RuleContext, resource: Resource, use: _Use, var: Instruction) -> Finding:
    path = "/".join(key.replace("/", "\\/") for key in use.text.path if isinstance(key, str))
    write, fix = use.text.node.write, None
    reads = context.build.final.facts_of(Read)
    if any(read.step is var and not isinstance(read.node, Scalar) for read in reads):
        why = "the var reads a list or a map, and only a single value can be filled in"
    elif use.text.holder:
        why = "kustomize fills in vars only in values, not in keys"
    elif write and write.step.kind is StepKind.VARIABLES and use.name in text_at(write.copied):
        why = "it came with the value of another var, and vars are filled in only once"
    else:
        why = f"no 'varReference' spec names '{path}' of {resource.id.kind}"
        fix = _configure(context, var, resource.id.kind, path)
    message = f"$({use.name}) stays as it is: {why}"
    return Finding(use.span, message, (Related(var.span, "The var"),), fix)


def _configure(context: RuleContext, var: Instruction, kind: str, path: str) -> Fix | None:
    kustomization = context.build.final.kustomization_of(var)
    name = "-".join(("vars", kind, re.findall(r"\w+", f"_/{path}")[-1])).lower() + ".yaml"
    file = os.path.join(kustomization.directory, name)
    if resolve(context.workspace, file).kind is not Kind.MISSING:
        return None

    def edits() -> Iterator[Edit]:
        yield create_file(file, f"varReference:\n  - kind: {kind}\n    path: {path}\n")
        yield add_to_list(kustomization.spec, "configurations", [name])

    return Fix(f"Name this field in {name}", edits)
