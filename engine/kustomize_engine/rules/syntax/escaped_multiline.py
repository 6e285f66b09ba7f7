"""One character makes kustomize print a multi-line value as a single escaped string.

kustomize prints text as a readable `|` block only if no line ends in a space, and it holds no tab,
carriage return, control character or emoji. The value is the same either way, but the output and
its diffs become unreadable. Removing the character changes a generated object's hash.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial

from kustomize_engine.edits.text import Edit, apply_edits, edits_between, in_file
from kustomize_engine.evaluate.finalize.finish import is_local_config
from kustomize_engine.kubernetes.conventions import WHITESPACE_SENSITIVE_ENDINGS
from kustomize_engine.model.facts import EntryRole, Generated, Pair
from kustomize_engine.model.layer import Layer
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity
from kustomize_engine.rules.syntax.printed_text import printed_multiline
from kustomize_engine.workspace.decode import strings_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.emit.render import block_obstacles
from kustomize_engine.yaml.nodes import Scalar, fields_at
from kustomize_engine.yaml.parse.documents import Document
from kustomize_engine.yaml.quoting import allows_block
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.spans import Span

_PROJECT = """
=== kustomization.yaml
configMapGenerator:
  - name: cache
    files: [cache.ini]
=== cache.ini
[memory]
limit =%s512m
"""

_MOST_EDITS = 100

RULE = Rule("escaped-multiline", Severity.INFO, _PROJECT % "\t", _PROJECT % " ")

_MOST_RELATED = 5
_NAMES = {
    " ": "space at the end of the line",
    "\t": "tab",
    "\r": "carriage return (a Windows line end)",
    BYTE_ORDER_MARK: "byte-order mark",
}
# After a backslash, taking a space away would join two lines.
_HARMLESS = r"(?<![ \t\\])[ \t]++(?=\r?\n|\Z)|\r\n"
_HARMLESS_IN_JSON = rf"{_HARMLESS}|\t"
_INSTEAD = {"\r\n": "\n", "\t": "  "}

_Locate = Callable[[int, int], Span]


@RULE.on_document
def check_document(document: Document, role: EntryRole) -> Iterator[Finding]:
    for node in printed_multiline(document, role):
        if node.style != '"':
            yield from _findings(node, partial(span_within, node), "this value")


@RULE.on_kustomization
def check_annotations(kustomization: Kustomization, _: Workspace, __: Project) -> Iterator[Finding]:
    for key, node in strings_at(kustomization.spec, "commonAnnotations").items():
        if node.style != '"':
            yield from _findings(node, partial(span_within, node), f"'{key}'")


@RULE.on_facts(Generated)
def check_generators(layer: Layer) -> Iterator[Finding]:
    for made in layer.facts_of(Generated):
        if made.resource.id.kind == "ConfigMap" and not is_local_config(made.resource.node):
            yield from made.resource.derived(_in_generated, lambda _: _in_generated(made))  # noqa: B023


def _in_generated(made: Generated) -> list[Finding]:
    as_text = fields_at(made.resource.node, "data")
    return [
        finding
        for pair in made.pairs
        if pair.key.text in as_text and (pair.field == "files" or pair.entry.style != '"')
        for finding in _findings(
            pair.value,
            partial(_span_in_value, pair),
            f"'{pair.key.text}' of {made.resource.label}",
            Related(pair.entry.span, "Read here"),
        )
    ]


def _span_in_value(pair: Pair, start: int, end: int) -> Span:
    """A literal's value is cut from its entry, and only that knows the block's indentation."""
    if pair.field != "literals":
        return span_within(pair.value, start, end)
    after_key = len(pair.key.text) + 1
    is_quoted = after_key + len(pair.value.text) < len(pair.entry.text)
    offset = after_key + is_quoted
    return span_within(pair.entry, offset + start, offset + end)


def _findings(node: Scalar, locate: _Locate, subject: str, *related: Related) -> Iterator[Finding]:
    """One for each kind of character, at its first place."""
    text = node.text
    if "\n" not in text or allows_block(text):
        return
    places: dict[str, list[int]] = {}
    for at in block_obstacles(text):
        if text[at] != " " or text[at - 1 : at] != " ":
            places.setdefault(text[at] if text[at] in _NAMES else "", []).append(at)
    fix = _fix(node, locate)
    for first, *others in places.values():
        more = f" There {'are' if others[1:] else 'is'} {len(others)} more like it."
        message = (
            f"This {_name(text[first])} makes kustomize print {subject} as one escaped string"
            f" instead of a block.{more * bool(others)}"
        )
        also = (Related(locate(at, at + 1), "And this") for at in others[:_MOST_RELATED])
        place = locate(first, first + 1)
        yield Finding(place, message.removesuffix("."), (*related, *also), fix)


def _name(character: str) -> str:
    if character in _NAMES:
        return _NAMES[character]
    name = unicodedata.name(character, "control character").lower()
    return f"character (U+{ord(character):04X}, {name})"


def _fix(node: Scalar, locate: _Locate) -> Fix | None:
    """Only where the text is then a block, and means the same to what reads it."""
    is_json = node.source.path.endswith(".json") and node.span.text == node.source.text
    if node.source.path.endswith(WHITESPACE_SENSITIVE_ENDINGS):
        return None
    harmless = re.compile(_HARMLESS_IN_JSON if is_json else _HARMLESS)

    def instead(match: re.Match[str]) -> str:
        is_at_line_end = node.text[match.end() : match.end() + 1] in "\r\n"
        return "" if match[0] != "\r\n" and is_at_line_end else _INSTEAD[match[0]]

    def edits() -> Iterator[Edit]:
        for match in harmless.finditer(node.text):
            span = in_file(locate(*match.span()))
            if span.text == match[0]:
                yield Edit(span.locate(), instead(match))

    if not allows_block(harmless.sub(instead, node.text)) or not any(edits()):
        return None
    return Fix("Remove the white space that prevents a block", lambda: _joined(node, [*edits()]))


def _joined(node: Scalar, edits: list[Edit]) -> list[Edit]:
    """A file that is indented with tabs would need an edit for each, by the ten thousand."""
    if len(edits) <= _MOST_EDITS:
        return edits
    source = in_file(node.span).source
    return edits_between(source, apply_edits(source.text, edits))
