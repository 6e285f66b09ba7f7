"""The comments of a document, tied to its keys and values as go-yaml v3 ties them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import yaml

from kustomize_engine.yaml.events import SYNTAX_ERRORS, events
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.roundtrip.comment_scan import BLOCK_STARTS, FLOW_ENDS, Kind, Scan, Token
from kustomize_engine.yaml.spans import Source

# A map starts where its first key does.
Place = tuple[type, int]

_PROPERTIES = (yaml.AnchorToken, yaml.TagToken)


@dataclass
class Notes:
    """What nodes do not keep: the comments above, beside and below, and a collection's tag."""

    head: str = ""
    line: str = ""
    foot: str = ""
    tag: str = ""


def notes_on(node: Node) -> Notes:
    origin = notes_holder(node)
    found = notes_by_place(origin.source.text).get(comment_place(origin)) if origin else None
    return found or Notes()


def notes_holder(node: Node) -> Node | None:
    """A scalar that was overwritten keeps the notes of its place, and a copy brings its own."""
    while write := node.write:
        earlier = write.copied
        if isinstance(node, Scalar) and (isinstance(write.replaced, Scalar) or not node.tag):
            earlier = write.replaced
        if earlier is None:
            return None
        node = earlier
    return node


def comment_place(node: Node) -> Place:
    shape = next(kind for kind in (Scalar, Mapping, Sequence) if isinstance(node, kind))
    return shape, node.start


def document_notes(source: Source) -> Notes:
    return notes_by_place(source.text).get(None) or Notes()


_Places = dict[Place | None, Notes]


@lru_cache(maxsize=16)
def notes_by_place(text: str) -> _Places:
    """Those of the text's first document."""
    if "#" not in text and "!" not in text:
        return {}
    try:
        next_event = events(text)
        while not isinstance(next_event(), yaml.DocumentEndEvent | yaml.StreamEndEvent):
            pass  # The reader trusts the order of tokens, which only the parser checks.
        return _Reader(text).places
    except SYNTAX_ERRORS:
        return {}


class _Reader:
    """Walks the tokens. Comments pile up as it passes them, until a node takes the pile."""

    def __init__(self, text: str) -> None:
        scan = Scan(text)
        self.places: _Places = {}
        self._text = text
        self._tokens = scan.tokens[:0:-1]
        self._comments = scan.comments[::-1]
        self._pile: dict[Kind, str] = {}
        document = self.places[None] = Notes()
        if not self._skip(yaml.DocumentStartToken):
            # The last blank line parts the document's head from its first key's.
            above, blank, below = (self._pile.get("head", "") + "\n").rpartition("\n\n")
            if blank:
                document.head, self._pile["head"] = above, below.removesuffix("\n")
        self._node()
        self._peek()
        last = self._take()
        document.foot = last.foot or last.head

    def _peek(self) -> Token:
        token = self._tokens[-1]
        while self._comments and self._comments[-1].claimed_at <= token.start:
            kind, text, _ = self._comments[-1]
            if kind == "head" and token.kind is yaml.BlockEndToken:
                break
            self._pile[kind] = f"{self._pile[kind]}\n{text}" if self._pile.get(kind) else text
            self._comments.pop()
        return token

    def _skip(self, *kinds: type) -> Token | None:
        return self._tokens.pop() if self._peek().kind in kinds else None

    def _take(self) -> Notes:
        pile, self._pile = self._pile, {}
        return Notes(pile.get("head", ""), pile.get("line", ""), pile.get("foot", ""))

    def _node(self, *, is_value: bool = False) -> Notes:
        """Where no node comes next, the value is empty and takes nothing."""
        tag = ""
        while found := self._skip(*_PROPERTIES):
            tag = self._text[found.start : found.end] if found.kind is yaml.TagToken else tag
        kind, start, _ = self._peek()
        shape: type
        if kind in (yaml.ScalarToken, yaml.AliasToken):
            shape, notes, tag = Scalar, self._take(), ""
            self._tokens.pop()
        elif self._skip(yaml.BlockMappingStartToken):
            shape, notes = Mapping, self._block_mapping()
        elif self._skip(yaml.BlockSequenceStartToken):
            shape, notes = Sequence, self._block_items()
            self._skip(yaml.BlockEndToken)
        elif kind is yaml.BlockEntryToken and is_value:
            shape, notes = Sequence, self._block_items()
        elif kind in (yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken):
            shape, notes = Mapping if kind is yaml.FlowMappingStartToken else Sequence, self._flow()
        else:
            return Notes()
        notes.tag = tag
        self.places[shape, start] = notes
        return notes

    def _block_items(self) -> Notes:
        while self._peek().kind is yaml.BlockEntryToken:
            above_dash = self._pile.get("head", "")
            self._tokens.pop()
            if self._peek().kind in BLOCK_STARTS and above_dash:
                self._pile["head"] = self._pile["head"][len(above_dash) + 1 :]
                self._node().head = above_dash
            else:
                self._node()
        return Notes()

    def _block_mapping(self) -> Notes:
        last: Notes | None = None
        while self._skip(yaml.KeyToken):
            key = self._node(is_value=True)
            if key.foot and last:  # After a dedent, it is the foot of the field above.
                last.foot, key.foot = key.foot, ""
            self._value_of(key)
            last = key
        end = self._take()
        self._skip(yaml.BlockEndToken)
        if end.foot and last:
            last.foot = end.foot
        return Notes(line=end.line)

    def _value_of(self, key: Notes) -> None:
        if self._skip(yaml.ValueToken):
            value = self._node(is_value=True)
            if not key.foot:
                key.foot, value.foot = value.foot, ""

    def _flow(self) -> Notes:
        head = self._take().head
        self._tokens.pop()
        while self._peek().kind not in FLOW_ENDS:
            self._skip(yaml.KeyToken)
            self._value_of(self._node())
            self._skip(yaml.FlowEntryToken)
        end = self._take()
        self._tokens.pop()
        return Notes(head, end.line, end.foot)
