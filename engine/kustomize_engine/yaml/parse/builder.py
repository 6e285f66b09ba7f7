"""Parsing events to nodes with tight spans."""

from __future__ import annotations

import re

from yaml import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from kustomize_engine.yaml import limits
from kustomize_engine.yaml.events import Event, NextEvent
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.parse.anchors import Anchors
from kustomize_engine.yaml.repeats import Blocks, Repeat
from kustomize_engine.yaml.resolve import resolve_plain
from kustomize_engine.yaml.scalars import WrittenTag
from kustomize_engine.yaml.spans import LocatedError, Source, Span

_PROPERTIES = re.compile(r"(?:(?:&[\w-]+|!\S*)(?:\s+(?:#[^\r\n]*)?)*){1,2}")
_COLON = re.compile(r"\s*:")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NEXT_LINE = re.compile(r"(?:\r\n?|\n)[^\r\n]*")
_MAY_NOT_PRINT = re.compile(r"\t|[-+]?\.(?i:inf|nan)\Z|\d{4}-.*[-+]2[345]:\d\d\Z")
_ESCAPED_SLASH = re.compile(r'"(?:[^\\]|\\[^/])*+\\/')
_LONE_QUESTION_MARK = re.compile(r"\?\s*(?:\]|[:,](?!\s*[,\]]))")
_QUESTION_MARK_IN_FLOW = "a value with `?` needs quotes inside `[]` or `{}`"
_ODD_CHARACTER = re.compile(r"[\x7f-\x9f\ufffe\uffff]")
_LONGEST_SAFE_KEY = 170  # Even if JSON escapes each character, it stays under YAML's 1024.


class CollectionKey(Scalar):
    """Stands for a key that is a map or a list, as in the template `{{ name }}`."""

    __slots__ = ("collection",)

    collection: Node


class Builder:
    """Builds one document.

    `words` holds one copy of each text that is known to need no care. The events leave out the
    repeated ones of `blocks`.
    """

    def __init__(
        self,
        source: Source,
        next_event: NextEvent,
        anchors: Anchors,
        words: dict[str, str],
        blocks: Blocks | None = None,
    ) -> None:
        self.source = source
        self.anchors = anchors
        self.duplicates: list[tuple[Scalar, Scalar]] = []
        self.first_values: dict[Scalar, Node] = {}
        self.multiline: list[Scalar] = []
        self.may_not_render = False
        self.repeats: list[Repeat] = []
        self._gaps, self._originals = blocks or ({}, {})
        self._cut = 0  # How much of the text before the next event the parser did not get.
        self._next_event = next_event
        self._words = words

    def document(self) -> Node | None:
        if type(start := self._next_event()) is not DocumentStartEvent:
            return None
        if start.version not in (None, (1, 1)):
            message = "kustomize reads no `%YAML` directive but 1.1: remove it"
            raise LocatedError(message, self._span(start))
        root = self._node(self._next_event(), 0, False)
        self._next_event()  # kustomize reads to the document's end, and ignores what follows.
        return root

    def filled_gaps(self) -> bool:
        """Whether a repeat stands for each block that was cut out, and nothing needs noting."""
        special = self.anchors.aliases or self.duplicates or self.may_not_render
        return len(self.repeats) == len(self._gaps) and not special

    def _node(self, event: Event, depth: int, flow: bool, merging: bool = False) -> Node:
        kind, anchor = type(event), event.anchor
        if kind is AliasEvent:
            return self.anchors.expand(anchor, self._span(event), depth, merging=merging)
        if anchor:
            self.anchors.open(anchor)
        node: Node
        if kind is ScalarEvent:
            node = self._scalar(event, flow)
        elif depth >= limits.MAX_NESTING:
            raise limits.nested_too_deeply(self._span(event))
        elif kind is MappingStartEvent:
            node = self._mapping(event, depth + 1)
        else:
            node = self._sequence(event, depth + 1, merging)
        if anchor:
            self.anchors.close(anchor, node)
        return node

    def _mapping(self, opening: Event, depth: int) -> Mapping:
        """The hot loop: ordinary keys and values are made here, without a call."""
        next_event, source, word = self._next_event, self.source, self._words.get
        flow, opens_at = opening.flow_style, opening.start_mark.index + self._cut
        if opening.anchor or opening.tag:
            opens_at = value_start(opening, source.text, self._cut)
        fields: dict[str, Node] = {}
        keys: dict[str, Scalar] = {}
        value: Node | None = None
        event: Event
        while (kind := type(event := next_event())) is not MappingEndEvent:
            bare = kind is ScalarEvent and not (event.style or event.anchor or event.tag)
            if bare and (name := word(event.value)):
                start = event.start_mark.index + self._cut
                key = Scalar(name, PLAIN, "", source, start, event.end_mark.index + self._cut)
            else:
                key = self._key(event, depth, flow)
                name = key.text
            if name in keys and self.anchors.keeps_repeat_of(key):
                name = f"{name}\0{len(keys)}"  # No path leads there.
            elif name in keys:
                self._note_duplicate(keys[name], key)
                self.first_values[key] = self.first_values.get(keys[name], fields[name])
            keys[name] = key
            kind = type(event := next_event())
            bare = kind is ScalarEvent and not (event.style or event.anchor or event.tag)
            if bare and (text := word(event.value)):
                start = event.start_mark.index + self._cut
                value = Scalar(text, PLAIN, "", source, start, event.end_mark.index + self._cut)
            elif bare and not event.value:
                value = self._empty_value(key, event.start_mark.index + self._cut, depth, flow)
            elif kind is MappingStartEvent and not event.anchor and depth < limits.MAX_NESTING:
                value = self._mapping(event, depth + 1)
            else:
                value = self._node(event, depth, flow, name == MERGE)
            fields[name] = value
        is_usual = not (flow or self.anchors.aliases)
        end = value._end if value and is_usual else self._end(event, value, flow)
        node = Mapping(fields, keys, flow, source, opens_at, end)
        if original := self._originals.get(opens_at):
            original.node, original.depth = node, depth
        return self.anchors.merge(node) if MERGE in fields else node

    def _empty_value(self, key: Scalar, at: int, depth: int, flow: bool) -> Node:
        if flow:
            at = _skip(_COLON, self.source.text, key.end)
        elif (block := self._gaps.get(at)) and (original := block.original).node:
            repeat = Repeat(original.node, self.source, block.start - original.start)
            if original.fits_at(depth + 1) and repeat.fills(block, key):
                self.repeats.append(repeat)
                self._cut += block.end - block.start - 1
                return repeat
        return Scalar("", PLAIN, "", self.source, at, at)

    def _sequence(self, opening: Event, depth: int, merging: bool) -> Sequence:
        flow, start = opening.flow_style, value_start(opening, self.source.text, self._cut)
        items: list[Node] = []
        while type(event := self._next_event()) is not SequenceEndEvent:
            if flow and _LONE_QUESTION_MARK.match(self.source.text, self._span(event).start):
                raise LocatedError(_QUESTION_MARK_IN_FLOW, self._span(event))
            items.append(self._node(event, depth, flow, merging))
        end = self._end(event, items[-1] if items else None, flow)
        return Sequence(items, flow, self.source, start, end)

    def _key(self, event: Event, depth: int, flow: bool) -> Scalar:
        key = self._node(event, depth, flow)
        if not isinstance(key, Scalar):
            self.may_not_render = True
            tag, form = ("!!map", "{%s}") if isinstance(key, Mapping) else ("!!seq", "[%s]")
            text = key.span.text
            text = text if text[0] == form[0] else form % text
            stand_in = CollectionKey(text, PLAIN, tag, *key.span)
            stand_in.collection = key
            return stand_in
        if len(key.text) > _LONGEST_SAFE_KEY or not (
            key.style or resolve_plain(key.text)[0] == "!!str"
        ):
            self.may_not_render = True
        return key

    def _note_duplicate(self, earlier: Scalar, later: Scalar) -> None:
        if later.text == MERGE and not earlier.style and not later.style:
            message = "a mapping takes one `<<`: list its sources as `<<: [*a, *b]`"
            raise LocatedError(message, later.span)
        self.duplicates.append((earlier, later))

    def _scalar(self, event: Event, flow: bool) -> Scalar:
        text, style, tag = event.value, event.style or PLAIN, ""
        start, end = event.start_mark.index + self._cut, event.end_mark.index + self._cut
        if event.anchor or event.tag:
            start, tag = value_start(event, self.source.text, self._cut), written_tag(event)
            self.may_not_render |= bool(tag)
        elif not style and (word := self._words.get(text)):
            return Scalar(word, PLAIN, "", self.source, start, end)
        if style in ("|", ">"):
            end = self._block_end(text, start, end)
            start = min(start, end)
        node = Scalar(self._words.get(text, text), style, tag, self.source, start, end)
        if style == '"' and "/" in text:
            self._refuse_escaped_slash(node)
        if "\n" in text or style == ">":
            self.multiline.append(node)
        if _MAY_NOT_PRINT.match(text) or (
            not (text.isascii() and "\x7f" not in text) and _ODD_CHARACTER.search(text)
        ):
            self.may_not_render = True
        elif style:
            pass
        elif "?" in text:
            if flow:
                raise LocatedError(_QUESTION_MARK_IN_FLOW, node.span)
        elif (
            len(text) <= _LONGEST_SAFE_KEY
            and "\n" not in text
            and resolve_plain(text)[0] == "!!str"
        ):
            self._words[text] = node.text
        return node

    def _refuse_escaped_slash(self, node: Scalar) -> None:
        if found := _ESCAPED_SLASH.match(self.source.text, node.start, node.end):
            span = Span(self.source, found.end() - 2, found.end())
            raise LocatedError("kustomize does not know the escape `\\/`: write `/` alone", span)

    def _block_end(self, value: str, start: int, end: int) -> int:
        """The end of the last line that gave more than a line feed."""
        text = self.source.text
        end = _skip(_REST_OF_LINE, text, start + len(text[start:end].rstrip(" \t\r\n")))
        content = value.rstrip("\n")
        if content.endswith((" ", "\t")):
            visible = len(content.rstrip(" \t\n"))
            for _ in range(content.count("\n", visible) + (not visible)):
                end = _skip(_NEXT_LINE, text, end)
        return end

    def _end(self, closing: Event, last: Node | None, flow: bool) -> int:
        end: int = closing.end_mark.index
        # A lone pair in a list, as in `[a: b]`, is in flow style but has no bracket.
        if last is None or (flow and closing.start_mark.index < end):
            return end + self._cut
        return self.anchors.written_end(last)

    def _span(self, event: Event) -> Span:
        return Span(
            self.source, event.start_mark.index + self._cut, event.end_mark.index + self._cut
        )


def value_start(event: Event, text: str, cut: int = 0) -> int:
    """An anchor or a tag is no part of a value's span, so that edits leave it alone."""
    start: int = event.start_mark.index + cut
    if event.anchor or event.tag:
        return min(_skip(_PROPERTIES, text, start), int(event.end_mark.index) + cut)
    return start


def written_tag(event: Event) -> str:
    if not event.tag or event.tag == "!":
        return ""
    return WrittenTag(event.tag.replace("tag:yaml.org,2002:", "!!", 1))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
