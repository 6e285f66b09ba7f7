"""Blocks that are repeated word for word, as pod specs are within and among CRDs.

They are over half the text of a large root and are seldom looked into. So the parser does not get
them, and their nodes are made from those of the first occurrence when asked for.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from kustomize_engine.yaml.limits import MAX_NESTING
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence
from kustomize_engine.yaml.spans import Source

_SHORTEST = 256
_MOST_TRIED = 8
# A block of a few lines is parsed sooner than looked up.
_BLOCK_START = re.compile(r":\r?\n( +)(?=[$\w./-]++:(?=\s)(?:.*+\n[\r\n]*+\1){5})")
_NO_CONTENT = re.compile(r"(?:[ \r\n]|#[^\r\n\x85\u2028\u2029]*)*+")


class Original:
    """The first occurrence of what may be a block, from its first key.

    It has a `node` once it has been read, if nothing in it needs noting. That can lie `depth`
    levels down without passing the limit.
    """

    __slots__ = ("depth", "end", "node", "source", "start")

    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.start = start
        self.end = self.depth = 0
        self.node: Mapping | None = None

    def fits_at(self, depth: int) -> bool:
        if self.node and depth > self.depth:
            self.depth = MAX_NESTING + 1 - _height(self.node)
        return depth <= self.depth


# By the hash of the text that they start with.
Originals: TypeAlias = dict[int, list[Original]]


class Block(NamedTuple):
    """Text that is the same as that of `original`."""

    start: int
    end: int
    original: Original


class Blocks(NamedTuple):
    """Those of a document: `repeated` by the offset after the colon above, `new` by their start."""

    repeated: dict[int, Block]
    new: dict[int, Original]


class Repeat(Mapping):
    """A mapping like `original`, but in `source`, and `shift` characters further on."""

    __slots__ = ("original", "shift")

    original: Mapping
    shift: int

    def __init__(self, original: Mapping, source: Source, shift: int) -> None:
        self.flow = original.flow
        self._source = source
        self._start = original._start + shift
        self._end = original._end + shift
        self.write = None
        if isinstance(original, Repeat):
            shift += original.shift
            original = original.original
        self.original = original
        self.shift = shift

    def fills(self, block: Block, key: Scalar) -> bool:
        """Whether parsing the block, below this key, would give this mapping and no more."""
        text = self._source.text
        return (
            not self.flow
            and MERGE not in self.original.fields
            and _column(text, key._start) < _column(text, block.start)
            and self._end <= block.end
            and _NO_CONTENT.fullmatch(text, self._end, block.end) is not None
        )

    def __getattr__(self, name: str) -> object:
        """Python calls this only while the slot is still empty."""
        if name not in ("fields", "keys"):
            raise AttributeError(name)
        nodes, source, shift = getattr(self.original, name), self._source, self.shift
        shifted = {key: _shifted(node, source, shift) for key, node in nodes.items()}
        setattr(self, name, shifted)
        return shifted


def unrepeated(node: Mapping) -> Mapping:
    """The same values without making nodes, for a reader that needs no places."""
    return node.original if isinstance(node, Repeat) else node


def _height(node: Mapping | Sequence) -> int:
    below = unrepeated(node).fields.values() if isinstance(node, Mapping) else node.items
    return 1 + max([_height(one) for one in below if not isinstance(one, Scalar)], default=0)


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1


def _shifted(node: Node, source: Source, shift: int) -> Node:
    if isinstance(node, Mapping):
        return Repeat(node, source, shift)
    start, end = node._start + shift, node._end + shift
    if isinstance(node, Scalar):
        return Scalar(node.text, node.style, node.tag, source, start, end)
    items = [_shifted(item, source, shift) for item in node.items]
    return Sequence(items, node.flow, source, start, end)


def blocks_in(source: Source, originals: Originals) -> Blocks:
    """Adds the new ones to `originals`.

    These are guesses, as such text may lie inside a string. The builder confirms each one.
    """
    text, blocks = source.text, Blocks({}, {})
    at = 0
    while match := _BLOCK_START.search(text, at):
        line, start = match.span(1)
        earlier = originals.setdefault(hash(text[line : start + _SHORTEST]), [])
        if earlier and (block := _repeat_at(source, start, start - line, earlier)):
            blocks.repeated[match.start() + 1] = block
            at = block.end
        else:
            blocks.new[start] = original = Original(source, start)
            earlier.append(original)
            at = start
    return blocks


def _repeat_at(source: Source, start: int, indent: int, earlier: list[Original]) -> Block | None:
    text, dedent = source.text, _dedent(indent)
    for original in reversed(earlier[-_MOST_TRIED:]):
        if original.node is None and original.source is not source:
            continue
        other = original.source.text
        if not original.end:
            match = dedent.search(other, original.node._end if original.node else original.start)
            original.end = match.end() if match else len(other)
        end = start + original.end - original.start
        is_whole = end == len(text) or dedent.match(text, end - 1)
        if is_whole and text.startswith(other[original.start : original.end], start):
            return Block(start, end, original)
    return None


@lru_cache(maxsize=256)
def _dedent(indent: int) -> re.Pattern[str]:
    """The line feed before a line that is indented less."""
    return re.compile(rf"\n(?! {{{indent}}}| *\r?\n)")


def without_repeats(text: str, blocks: Blocks) -> str:
    """One line feed stays of each."""
    parts: list[str] = []
    at = 0
    for start, end, _ in blocks.repeated.values():
        parts += text[at:start], "\n"
        at = end
    return "".join([*parts, text[at:]])
