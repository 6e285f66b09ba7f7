"""Makes objects from an entry of `resources` or a `resourcesTemplate`, at the set's own lines."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.evaluate.json_values import through_json
from kustomize_engine.evaluate.plugins.outputs import Output, grafted
from kustomize_engine.model.secrets.set_inputs import keys_read
from kustomize_engine.project.gitops.declarations import FLUX
from kustomize_engine.project.gitops.resource_sets.inputs import UNKNOWN
from kustomize_engine.workspace.decode import records_at, scalar_at
from kustomize_engine.yaml.emit.render import render
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, Step, Write, text_at, walk
from kustomize_engine.yaml.parse.documents import Document, EmbeddedSource, parse_embedded
from kustomize_engine.yaml.scalar_text import span_within
from kustomize_engine.yaml.scalars import yaml11_value_of
from kustomize_engine.yaml.spans import Source, Span
from kustomize_engine.yaml.step_kinds import StepKind

if TYPE_CHECKING:
    from kustomize_engine.project.gitops.resource_sets.text_template import Filled


class Template:
    """`text` is what the operator gives to Go. `span` stands for all of it."""

    def __init__(self, node: Node, text: str) -> None:
        self.node, self.text = node, text
        self.span = node.key_span("kind") if isinstance(node, Mapping) else _header_of(node.span)
        self.step = Step(StepKind.TEMPLATE, node.span)
        self.may_declare = text == UNKNOWN or (FLUX in text and "sourceRef" in text)

    def documents(self, filled: Filled) -> list[Document]:
        return parse_embedded(Output(filled.text + "\n", "", "", *self.node.span))

    def line_of(self, span: Span, filled: Filled) -> Span:
        """What gave the line of the result in which a span starts."""
        index, _ = filled.origin(*_bounds_of(span))
        start = self.text.rfind("\n", 0, index) + 1
        line = self.text[start:].partition("\n")[0]
        first = line.find("<<") if "<<" in line else len(line) - len(line.lstrip())
        return self.place(start + first, start + len(line)) or self.span

    def place(self, start: int, end: int) -> Span | None:
        """Of a part of `text`."""
        raise NotImplementedError

    def placed(self, root: Node, filled: Filled) -> Node:
        """An object of the result, with the places of the template. Raises on bad values."""
        raise NotImplementedError


class ObjectTemplate(Template):
    """The operator prints the entry as YAML, fills in that text, and reads it back."""

    def __init__(self, entry: Mapping) -> None:
        super().__init__(_as_read(entry), render(entry))

    def place(self, start: int, end: int) -> Span | None:
        """None for an action that printing has folded or escaped."""
        part = self.text[start:end]
        for _, node in walk(self.node):
            for each in node.keys.values() if isinstance(node, Mapping) else [node]:
                if isinstance(each, Scalar) and (at := each.text.find(part)) >= 0:
                    end = at + len(part)
                    if part.endswith(">>") or each.text[end : end + 1] in ("", "\n"):
                        return span_within(each, at, end)
        return None

    def placed(self, root: Node, filled: Filled) -> Node:
        return grafted(
            self.node, _as_read(root), lambda old: ((old or self.node).span, Write(self.step, old))
        )


class StringTemplate(Template):
    """Flux may have filled variables into the string, which moves no text to another line."""

    def __init__(self, host: Scalar) -> None:
        super().__init__(host, host.text)
        self._written = as_written(host) or host
        self._lines, self._written_lines = Source("", host.text), Source("", self._written.text)

    def place(self, start: int, end: int) -> Span:
        first = self._index(start, is_end=False)
        return span_within(self._written, first, max(first, self._index(end, is_end=True)))

    def _index(self, index: int, *, is_end: bool) -> int:
        """In a line that a variable changed, all from the change on counts as one."""
        number = bisect_right(self._lines.line_starts, index) - 1
        if not 0 <= number < len(self._written_lines.line_starts):
            return len(self._written.text)
        line, column = self._written_lines.line(number), index - self._lines.line_starts[number]
        if line != self._lines.line(number) and column > (change := max(line.find("$"), 0)):
            column = len(line) if is_end else change
        return self._written_lines.line_starts[number] + column

    def placed(self, root: Node, filled: Filled) -> Node:
        def moved(node: Node) -> Node:
            if isinstance(node, Scalar):
                return scalar(node)
            span = self.place(*filled.origin(*_bounds_of(node.span)))
            if isinstance(node, Sequence):
                return Sequence([*map(moved, node.items)], node.flow, *span)
            fields = {key: moved(child) for key, child in node.fields.items()}
            return Mapping(fields, {k: scalar(v) for k, v in node.keys.items()}, node.flow, *span)

        def scalar(node: Scalar) -> Scalar:
            span = self.place(*filled.origin(*_bounds_of(node.span)))
            is_literal = span.text.split() == node.span.text.split()
            write = None if is_literal else Write(self.step, None)
            return Scalar(node.text, node.style, node.tag, *span, write)

        return moved(_as_read(root))


def marked(node: Node, secret: frozenset[str]) -> Node:
    """Marks the values that were made from inputs at `secret` keys, so that they stay hidden."""
    if isinstance(node, Mapping):
        return node.with_fields({key: marked(child, secret) for key, child in node.fields.items()})
    if isinstance(node, Sequence):
        return node.with_items([marked(item, secret) for item in node.items])
    if node.write is None or secret.isdisjoint(keys_read(node.span)):
        return node
    write = node.write._replace(step=Step(StepKind.SECRET_INPUT, node.span))
    return Scalar(node.text, node.style, node.tag, *node.span, write)


def _header_of(span: Span) -> Span:
    return span._replace(end=span.start + len(span.text.partition("\n")[0].rstrip()))


def _bounds_of(span: Span) -> tuple[int, int]:
    """In the whole result, of a place in one of its documents."""
    base = span.source.base if isinstance(span.source, EmbeddedSource) else 0
    return base + span.start, base + span.end


def as_written(node: Scalar) -> Scalar | None:
    """What it was before Flux filled in its variables, if that made it."""
    write = node.write
    if write and write.step.kind is StepKind.SUBSTITUTION and isinstance(write.replaced, Scalar):
        return write.replaced
    return None


def _as_read(node: Node) -> Node:
    return through_json(node, read=yaml11_value_of)


def template_nodes(spec: Node | None) -> Iterator[Mapping | Scalar]:
    """In the order in which the first of two namesakes wins."""
    for holder in (spec, *records_at(spec, "steps")):
        yield from records_at(holder, "resources")
        if (text := scalar_at(holder, "resourcesTemplate")) and text_at(text):
            yield text
