"""Base64 is copied into plain text, or plain text into a field that holds base64.

Replacements and vars copy text as it is, and a generator has encoded a Secret's `data` before they
run. Give a container the value with `secretKeyRef`, and write plain text to `stringData`.
A `secretGenerator` encodes its values itself, so one that is base64 already is encoded twice.
A line that decodes base64 itself, as with `b64dec` or `base64 -d`, is not marked. Where another
line of the text does, it is an info once it is committed.
"""

from __future__ import annotations

import base64

from kustomize_engine.kubernetes.conventions import BASE64_DECODER, BASE64_KEY
from kustomize_engine.kubernetes.placeholders import is_stand_in
from kustomize_engine.model.facts import Copied, Generated, Read
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.step_effects import applied_in, writes_of
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Node, Path, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_PROJECT = """
=== kustomization.yaml
resources: [pod.yaml]
%sGenerator:
  - {name: database, literals: [host=db.example.com]}
replacements:
  - source: {name: database, fieldPath: data.host}
    targets:
      - select: {kind: Pod}
        fieldPaths: [spec.containers.0.env.1.value]
"""

RULE = Rule(
    "base64-mismatch", Severity.WARNING, _PROJECT % "secret" + POD, _PROJECT % "configMap" + POD
)

_ENCODED_FIELDS = (("Secret", "data"), ("ConfigMap", "binaryData"))
_STAYS_ENCODED = "is base64, and kustomize does not decode it for the plain text of"


@RULE.on_layer
def check(layer: Layer) -> Verdicts:
    for copied in layer.facts_of(Copied):
        yield from _judge_copy(copied)
    yield from _judge_vars(layer)
    for generated in layer.facts_of(Generated):
        for key, value, field, _ in (
            generated.pairs if generated.resource.id.kind == "Secret" else ()
        ):
            looks_encoded = field != "files" and value.text.endswith("=") and len(value.text) >= 8
            if looks_encoded and not BASE64_KEY.search(key.text) and _encodes_text(value.text):
                message = "This looks like base64 already, and the generator encodes it again"
                yield Finding(key.span, message, severity=Severity.INFO)


def _is_encoded(resource: Resource, path: Path) -> bool:
    return bool(path) and (resource.id.kind, path[0]) in _ENCODED_FIELDS


def _suits_base64(resource: Resource, path: Path) -> bool:
    names = (*path[1:], text_at(resource.node, *path[:-1], "name"))
    is_named_so = any(BASE64_KEY.search(str(name)) for name in names)
    return _is_encoded(resource, path) or (is_named_so and resource.id.kind != "Secret")


def _unless_decoded(finding: Finding, value: Node, resource: Resource, path: Path) -> Verdicts:
    """A script may decode the value in a later line, or decode only something else."""
    lines, encoded = text_at(resource.node, *path).split("\n"), text_at(value).partition("\n")[0]
    decoding = set(filter(BASE64_DECODER.search, lines))
    if not decoding:
        yield finding
    elif any(encoded in line for line in lines if line not in decoding):
        yield finding.excused("another line of that text decodes base64")


def _encodes_text(text: str) -> bool:
    try:
        decoded = base64.b64decode("".join(text.split()), validate=True).decode()
    except ValueError:
        return False
    return "".join(decoded.split()).isprintable()


def _judge_copy(copied: Copied) -> Verdicts:
    source, target = copied.source, copied.after
    is_encoded = source is not None and _is_encoded(source.resource, source.path)
    related = (Related(copied.value.span, "The value"),)
    for path in copied.paths:
        if is_encoded and not _suits_base64(target, path):
            message = f"The source {_STAYS_ENCODED} {target.label}"
            finding = Finding(copied.step.span, message, related)
            yield from _unless_decoded(finding, copied.value, target, path)
        elif not is_encoded and _is_encoded(target, path) and not copied.inner:
            text = text_at(find(target.node, *path))
            is_named_so = source is not None and _suits_base64(source.resource, source.path)
            is_pending = "${" in text or is_stand_in(text)
            if not is_pending and not is_named_so and not _encodes_text(text):
                message = (
                    f"This field of {target.label} must be base64, and kustomize copies the plain"
                    " text as it is. Encode the source, or write to 'stringData' if it stays plain"
                )
                yield Finding(copied.step.span, message, related)


def _judge_vars(layer: Layer) -> Verdicts:
    reads = (read for read in layer.facts_of(Read) if read.step.kind is StepKind.VAR)
    encoded = {read.node: read for read in reads if _is_encoded(read.resource, read.path)}
    for applied in applied_in(layer, StepKind.VARIABLES) if encoded else ():
        for after in filter(None, (change.after for change in applied.changes)):
            for path, node in writes_of(after):
                read = encoded.get(node.write.copied) if node.write and node.write.copied else None
                if read and not _suits_base64(after, path):
                    place = find(read.step.entry, "fieldref", "fieldPath") or read.step
                    message = f"This var {_STAYS_ENCODED} {after.label}"
                    finding = Finding(place.span, message, (Related(node.span, "Used here"),))
                    yield from _unless_decoded(finding, read.node, after, path)
