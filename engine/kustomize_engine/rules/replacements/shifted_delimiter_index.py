"""The `index` of a replacement picks another part than it seems to.

The text is split anew each time. So a value that holds the delimiter shifts the parts after it, and
so do a registry's port and a URL's `://`. Fill in parts from the last to the first.

Once committed, it is only an info where the text had no such part before the earlier replacement.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from kustomize_engine.kubernetes.conventions import OVERWRITTEN_STAND_IN_PART
from kustomize_engine.model.facts import Copied, Instruction, Read
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.example_files import POD
from kustomize_engine.rules.common.step_effects import write_chain
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.workspace.decode import mapping_at, number_at
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, Step, find, text_at
from kustomize_engine.yaml.step_kinds import StepKind

_FILL = """\
  - sourceValue: %s
    targets:
      - select: {kind: Pod}
        fieldPaths: [spec.containers.0.env.0.value]
        options: {delimiter: ., index: %d}
"""
_HEAD = """
=== kustomization.yaml
resources: [pod.yaml]
replacements:
"""
_HOST, _ZONE = _FILL % ("shop.eu", 0), _FILL % ("net", 2)

RULE = Rule(
    "shifted-delimiter-index",
    Severity.WARNING,
    _HEAD + _HOST + _ZONE + POD,
    _HEAD + _ZONE + _HOST + POD,
)

_HAS_PORT = re.compile(r"[\w.-]+:\d+/").match
_IS_URL = re.compile(r"[\w+]+://").match


@RULE.on_facts(Read, Copied)
def check(layer: Layer) -> Verdicts:
    for read in layer.facts_of(Read):
        options = mapping_at(read.step.entry, "source", "options")
        if options and _hits_port(options, read.node):
            message = "The registry's port has a colon too, so part 1 is not the tag, but part 2 is"
            yield Finding(options.key_span("index"), message)
    for copied in layer.facts_of(Copied):
        options = _options(copied.step)
        for path in copied.paths if options and not copied.inner else ():
            if options and (old := find(copied.before.node, *path)):
                yield from _after_a_longer_part(options, old)
                yield from _in_an_address(options, old, text_at(copied.value))


def _options(step: Step) -> Mapping | None:
    target = (
        step.parent if isinstance(step, Instruction) and step.kind is StepKind.FIELD_PATH else None
    )
    options = mapping_at(target.entry, "options") if target else None
    return options if text_at(options, "delimiter") else None


def _split(options: Mapping) -> tuple[str, int]:
    return text_at(options, "delimiter"), number_at(options, "index")


def _hits_port(options: Mapping, node: Node) -> bool:
    return _split(options) == (":", 1) and bool(_HAS_PORT(text_at(node)))


def _after_a_longer_part(options: Mapping, old: Node) -> Iterator[Finding]:
    delimiter, index = _split(options)
    parts = text_at(old).split(delimiter)
    if not 0 <= index < len(parts) or OVERWRITTEN_STAND_IN_PART.search(parts[index]):
        return
    for write in (node.write for node in write_chain(old)):
        earlier = _options(write.step) if write else None
        if write is None or earlier is None or write.copied is None:
            return
        added, start = text_at(write.copied).count(delimiter), number_at(earlier, "index")
        before = text_at(write.replaced).split(delimiter)
        is_counted = index >= len(before) and index > start + added
        if (
            added
            and text_at(earlier, "delimiter") == delimiter
            and start <= index
            and not is_counted
        ):
            message = (
                f"An earlier replacement put a value with '{delimiter}' in it into this text, so"
                f" part {index} is no longer what it was. Fill in the later part first"
            )
            related = (
                Related(write.copied.span, "The value"),
                Related(write.step.span, "Put here"),
            )
            # It may also have been meant to append, which an index past the end does.
            reason = "the text had no such part before, so that may be meant"
            finding = Finding(options.key_span("index"), message, related)
            yield finding.excused(reason if index >= len(before) else None, waits=True)
            return


def _in_an_address(options: Mapping, old: Node, value: str) -> Iterator[Finding]:
    delimiter, index = _split(options)
    text = text_at(old)
    if _hits_port(options, old) and "/" not in value:
        why = "the registry's port and the image's name, as the port has a colon too"
    elif _IS_URL(text) and (delimiter, index) == ("/", 1):
        why = "the empty part within '://'. The host is part 2"
    elif _IS_URL(text) and (delimiter, index) == (":", 1) and not value.startswith("//"):
        why = "the '//' and the host, as the scheme has a colon too"
    elif _IS_URL(text) and (delimiter, index) == (".", 0) and "://" not in value:
        why = "the URL's scheme too, which is in the same part"
    else:
        return
    related = (Related(old.span, "The text"),)
    yield Finding(options.key_span("index"), f"Index {index} overwrites {why}", related)
