"""A value is not of the type that it seems to be.

Without quotes, `00417` is the octal number 271, `1.10` is 1.1, `1e3` is 1000 and `2024-01-01` is a
timestamp. `yes` and `on` are strings to kustomize, though kubectl alone reads them as booleans. So
does Argo CD in a directory of plain manifests, where a date also stays as it is written. And
a value that a patch or a replacement writes keeps the quotes of the one that it overwrites, so `5`
over `"3"` is a string. This is an error where the schema wants another type, and a warning where
the changed value is accepted. Flux does not fail on such a value in an object's own labels, but
drops them all.

An accepted number that loses trailing zeros has no fix, as either reading may be meant. `3.20` is
mostly 3.20, but a bot that reads `9.10` as 9.1 updates it to `9.110` for 9.11.

Once committed, two cases are only infos: a date in a custom resource's own field, which stays the
same day, and the only label of one of Flux's own objects, if nothing selects on it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from kustomize_engine.analysis.validation.builds import InvalidObject
from kustomize_engine.analysis.validation.plain import scalar_value
from kustomize_engine.analysis.validation.violations import (
    Fault,
    Violation,
    json_type,
    unquoted_text,
)
from kustomize_engine.edits.text import replace_scalar
from kustomize_engine.kubernetes.conventions import OCTAL_KEY, PASSED_ON_KEY, TEXT_KEY, TRIGGER_KEY
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.causes import (
    is_as_written,
    may_show,
    path_tail,
    place_of,
    replacement_of,
    rewriting,
    source_of,
)
from kustomize_engine.rules.common.elsewhere import is_label_selected
from kustomize_engine.rules.common.validity import (
    TYPE_NAMES,
    changed_type,
    expected_type,
    on_violations,
    pod_example,
)
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, RuleContext, Severity
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.json_text import go_json
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Path, Scalar, fields_at, find
from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.resource_schema import Schema

RULE = Rule(
    "scalar-changes-type",
    Severity.ERROR,
    pod_example("env: [{name: BRANCH, value: 00417}]"),
    pod_example('env: [{name: BRANCH, value: "00417"}]'),
)

_QUOTE_FOR_FLUX = (
    ". Quotes do not help, as kustomize drops them before Flux substitutes. Put `${quote}` on both"
    " sides, and define `quote: '\"'` under 'postBuild.substitute'"
)


def _is_for_flux(_: Resource, context: RuleContext) -> bool:
    return context.entry_point.kind == "flux"


def _is_for_others(resource: Resource, context: RuleContext) -> bool:
    return not _is_for_flux(resource, context)


def _has_idle_label(resource: Resource, context: RuleContext) -> bool:
    """Any operator may read its objects' labels. Flux's controllers read only their own keys."""
    labels = fields_at(resource.node, "metadata", "labels")
    if not resource.id.group.endswith(".toolkit.fluxcd.io") or len(labels) != 1:
        return False
    [key] = labels
    is_own = "fluxcd.io/" in key
    return _is_for_flux(resource, context) and not is_own and not is_label_selected(context, key)


def _may_need_labels(resource: Resource, context: RuleContext) -> bool:
    return _is_for_flux(resource, context) and not _has_idle_label(resource, context)


@on_violations(RULE, Fault.WRONG_TYPE, Fault.RESPELT, when=_has_idle_label)
def with_idle_label(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    for violation in found:
        is_label = violation.path[:-1] == ("metadata", "labels")
        reason = "it has no other label, and nothing selects on this one" if is_label else None
        yield from (finding.excused(reason) for finding in under_flux(invalid, [violation]))


@on_violations(RULE, Fault.WRONG_TYPE, Fault.RESPELT, when=_may_need_labels)
def under_flux(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    """Flux adds its own labels to those that it can read, which is all or none."""
    for violation in found:
        is_label = violation.path[:-1] == ("metadata", "labels")
        for finding in changed_scalars(invalid, [violation]):
            if is_label and violation.fault is Fault.WRONG_TYPE:
                effect = f"Flux silently drops all the labels of this {invalid.resource.id.kind}"
                message = f"{finding.message}. {effect}"
                finding = replace(finding, message=message, severity=Severity.WARNING)
            yield finding


@on_violations(RULE, Fault.WRONG_TYPE, Fault.RESPELT, when=_is_for_others)
def changed_scalars(invalid: InvalidObject, found: list[Violation]) -> Iterator[Finding]:
    root = invalid.resource.node
    for fault, path, schema, *_ in found:
        node = find(root, *path)
        if not isinstance(node, Scalar):
            continue
        if fault is Fault.RESPELT:
            if _loses_meaning(node, path, schema):
                is_time = _is_read_as_time(invalid, path, node, schema)
                reason = "it stays the same day" if is_time else None
                yield _respelt(root, path, node, schema).excused(reason)
        elif schema and changed_type(node, schema):
            yield _rejected(root, path, node, schema)


def _loses_meaning(node: Scalar, path: Path, schema: Schema | None) -> bool:
    written, value = unquoted_text(node), scalar_value(node)
    key = next(part for part in reversed(path) if isinstance(part, str))
    if isinstance(value, str):
        return ":" not in written and not (schema and schema.format == "date-time")
    has_zeros = bool(re.fullmatch(r"0\d+", written)) and not OCTAL_KEY.search(key)
    if schema and schema.types:
        return has_zeros and int(written) != value
    is_too_long = written.isdecimal() and int(written) >= 2**64
    return has_zeros or is_too_long or bool(TEXT_KEY.search(key))


def _is_read_as_time(
    invalid: InvalidObject, path: Path, node: Scalar, schema: Schema | None
) -> bool:
    """Kubernetes' own times are timestamps, so an operator's most likely are too."""
    if not invalid.resource.id.has_custom_group or not isinstance(scalar_value(node), str):
        return False
    if schema and (schema.format or schema.enum or schema.keyword("pattern", str)):
        return False
    keys = [part for part in path if isinstance(part, str)]
    is_text = TEXT_KEY.search(keys[-1]) or any(map(PASSED_ON_KEY.search, keys))
    return keys[0] == "spec" and keys[-1] not in ("name", "value") and not is_text


def _respelt(root: Mapping, path: Path, node: Scalar, schema: Schema | None) -> Finding:
    written, is_shown = unquoted_text(node), may_show(root, path)
    if schema and "string" not in schema.types and schema.types:
        advice, fix = "Drop the leading zeros", rewriting(node.span, str(int(written)))
    elif re.fullmatch(r"\d+\.\d*0", written):
        both = f'Write "{written}" or "{go_json(scalar_value(node))}"'
        advice = f"{both if is_shown else 'Quote it as written or as rendered'}, whichever is meant"
        fix = None
    else:
        advice, fix = "Quote it", rewriting(node.span, f'"{written}"')
    message = f"{_reading(root, path, node)}. {advice}"
    shown = replace(fix, title=advice) if fix and not is_shown else fix
    is_harmless = TRIGGER_KEY.fullmatch(str(path[-1])) or _is_among_fractions(root, path, written)
    severity = Severity.INFO if is_harmless else Severity.WARNING
    return Finding(node.span, message, fix=shown, severity=severity)


def _is_among_fractions(root: Mapping, path: Path, written: str) -> bool:
    """`2.0` is a quantity and no version, where its neighbours are such numbers too."""
    others = (node for key, node in fields_at(root, *path[:-1]).items() if not TEXT_KEY.search(key))
    numbers = (unquoted_text(node) for node in others if isinstance(node, Scalar))
    is_whole = re.fullmatch(r"[1-9]\d*\.0", written) is not None
    return is_whole and any(re.fullmatch(r"\d+\.\d+", text or "") for text in numbers)


def _reading(root: Mapping, path: Path, node: Scalar) -> str:
    written, value = unquoted_text(node), scalar_value(node)
    noun = "a timestamp" if isinstance(value, str) else TYPE_NAMES[json_type(node)]
    if re.fullmatch(r"0[0-7]+", written):
        noun = "an octal number"
    if not written or not may_show(root, path):
        return f"Without quotes this is {noun}"
    rendered = value if isinstance(value, str) else go_json(value)
    becomes = f", and renders as {rendered}" if rendered != written else ""
    return f"Without quotes, {written} is {noun}{becomes}"


def _rejected(root: Mapping, path: Path, node: Scalar, schema: Schema) -> Finding:
    needs = f"'{path_tail(path)}' must be {expected_type(schema)}"
    actual, place = TYPE_NAMES[json_type(node)], place_of(root, path)
    overwritten = node.write and node.write.replaced
    if node.write and node.write.step.kind is StepKind.SUBSTITUTION:
        message = f"{needs}, but Flux's variable makes it {actual}"
        if "string" not in schema.types:
            return Finding(place, message, source_of(node))
        return Finding(place, message + _QUOTE_FOR_FLUX, source_of(node), _flux_quotes(overwritten))
    if node.style and isinstance(overwritten, Scalar) and overwritten.style and not _is_word(node):
        message = f"{needs}, but this keeps the quotes of the value that it overwrites"
        related = (Related(overwritten.span, "Drop these quotes"), *source_of(node))
        return Finding(place, message, related)
    if replacement_of(node) or (node.write and node.write.copied):
        writer = "replacement" if replacement_of(node) else "copy"
        advice = ". Quote the source, or the value that it overwrites" * ("string" in schema.types)
        return Finding(
            place, f"{needs}, but this {writer} makes it {actual}{advice}", source_of(node)
        )
    if _is_word(node):
        meant = go_json(resolve_plain(node.text, yaml11=True)[1])
        message = f"{needs}, but kustomize reads {node.text} as a string. Write {meant}"
        return Finding(place, message, fix=rewriting(node.span, meant))
    if _is_read_word(node):
        fix = replace(rewriting(node.span, f'"{node.span.text}"'), title="Quote the value")
        return Finding(place, f"Without quotes, Argo CD reads a boolean here, but {needs}", fix=fix)
    if written := unquoted_text(node):
        fix = replace(rewriting(node.span, f'"{written}"'), title="Quote the value")
        return Finding(place, f"{_reading(root, path, node)}, but {needs}", fix=fix)
    return Finding(place, f"{needs}, but this step makes it {actual}")


def _flux_quotes(template: Node | None) -> Fix | None:
    """With a default, `quote` need not be defined."""
    if not isinstance(template, Scalar) or not is_as_written(template):
        return None
    text = f'${{quote:="}}{template.text}${{quote:="}}'
    return Fix("Have Flux quote it", lambda: [replace_scalar(template, text)])


def _is_read_word(node: Scalar) -> bool:
    """Such a word that has become its boolean, as in Argo CD's plain directories."""
    return node.write is None and _is_word(Scalar(node.span.text, PLAIN, "", *node.span))


def _is_word(node: Scalar) -> bool:
    """`yes`, `off` and the like."""
    return (
        resolve_plain(node.text)[0] == "!!str"
        and resolve_plain(node.text, yaml11=True)[0] == "!!bool"
    )
