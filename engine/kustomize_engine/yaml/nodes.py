"""Immutable YAML nodes that share structure and know their origin.

Nothing changes a node once it is handed out. An update copies only the path to the change, so
identity (`is`) tells what changed, and nodes can key caches.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

from kustomize_engine.yaml.spans import Source, Span
from kustomize_engine.yaml.step_kinds import StepKind

if TYPE_CHECKING:
    from collections.abc import Sequence as Items

Path: TypeAlias = tuple[str | int, ...]

PLAIN = ""


class Step:
    """One instruction of a kustomization, such as a patch or an `images` entry."""

    __slots__ = ("_span", "kind")

    def __init__(self, kind: StepKind, span: Span) -> None:
        self.kind = kind
        self._span = span

    @property
    def span(self) -> Span:
        return self._span.current


class Write(NamedTuple):
    """How a node came to be where it is."""

    step: Step
    replaced: Node | None
    copied: Node | None = None


class _Node:
    """The span is the text that gave the value. `write` is None for a node still as parsed.

    Each kind of node has subclasses, so compare `shape` and not `type`.
    """

    __slots__ = ("_end", "_source", "_start", "write")

    shape: ClassVar[str]
    _source: Source
    _start: int
    _end: int
    write: Write | None

    @property
    def span(self) -> Span:
        """It follows the text when an edit moves that."""
        span = tuple.__new__(Span, (self._source, self._start, self._end))  # Spares a call.
        return span.current if self._source.successor else span

    @property
    def source(self) -> Source:
        return self.span.source if self._source.successor else self._source

    @property
    def start(self) -> int:
        return self.span.start if self._source.successor else self._start

    @property
    def end(self) -> int:
        return self.span.end if self._source.successor else self._end


class Scalar(_Node):
    """`style` is PLAIN or the character that opened the scalar: one of `'"|>`.

    `tag` is a short tag such as `!!int`, or empty where style and text decide the type.
    """

    __slots__ = ("style", "tag", "text")
    shape = "a single value"

    def __init__(
        self,
        text: str,
        style: str,
        tag: str,
        source: Source,
        start: int,
        end: int,
        write: Write | None = None,
    ) -> None:
        self.text = text
        self.style = style
        self.tag = tag
        self._source = source
        self._start = start
        self._end = end
        self.write = write

    def __repr__(self) -> str:
        return f"Scalar({self.text!r})"


class Mapping(_Node):
    """`keys` has the key's own node for each field that was read from text."""

    __slots__ = ("fields", "flow", "keys")
    shape = "a map"

    def __init__(
        self,
        fields: dict[str, Node],
        keys: dict[str, Scalar],
        flow: bool,
        source: Source,
        start: int,
        end: int,
        write: Write | None = None,
    ) -> None:
        self.fields = fields
        self.keys = keys
        self.flow = flow
        self._source = source
        self._start = start
        self._end = end
        self.write = write

    def __repr__(self) -> str:
        return f"Mapping({self.fields!r})"

    def with_fields(
        self, fields: dict[str, Node], keys: dict[str, Scalar] | None = None
    ) -> Mapping:
        keys = self.keys if keys is None else keys
        return Mapping(fields, keys, self.flow, self._source, self._start, self._end, self.write)

    def set(self, key: str, value: Node) -> Mapping:
        if self.fields.get(key) is value:
            return self
        return self.with_fields({**self.fields, key: value})

    def without(self, key: str) -> Mapping:
        if key not in self.fields:
            return self
        return self.with_fields({name: node for name, node in self.fields.items() if name != key})

    def key_span(self, key: str) -> Span:
        """The key as written, else the nearest text that there is."""
        return (self.keys.get(key) or self.fields.get(key) or self).span


class Sequence(_Node):
    __slots__ = ("flow", "items")
    shape = "a list"

    def __init__(
        self,
        items: Items[Node],
        flow: bool,
        source: Source,
        start: int,
        end: int,
        write: Write | None = None,
    ) -> None:
        self.items = items
        self.flow = flow
        self._source = source
        self._start = start
        self._end = end
        self.write = write

    def __repr__(self) -> str:
        return f"Sequence({list(self.items)!r})"

    def with_items(self, items: Items[Node]) -> Sequence:
        return Sequence(items, self.flow, self._source, self._start, self._end, self.write)


Node: TypeAlias = Scalar | Mapping | Sequence


def string(text: str, span: Span, write: Write | None = None) -> Scalar:
    """A scalar that is a string whatever it spells."""
    return Scalar(text, PLAIN, "!!str", *span, write)


def mapping(fields: dict[str, Node], span: Span, write: Write | None = None) -> Mapping:
    return Mapping(fields, {}, False, *span, write)


def sequence(items: Items[Node], span: Span, write: Write | None = None) -> Sequence:
    return Sequence(items, False, *span, write)


def written(node: Node, write: Write) -> Node:
    """The same value with another history. Its children keep theirs."""
    if isinstance(node, Scalar):
        return Scalar(node.text, node.style, node.tag, *node.span, write)
    if isinstance(node, Mapping):
        return Mapping(node.fields, node.keys, node.flow, *node.span, write)
    return Sequence(node.items, node.flow, *node.span, write)


def find(node: Node | None, *path: str | int) -> Node | None:
    for segment in path:
        if node is None:
            break
        if isinstance(node, Mapping):
            node = node.fields.get(segment)  # type: ignore[arg-type]  # A number finds nothing.
        elif isinstance(node, Sequence) and isinstance(segment, int) and segment < len(node.items):
            node = node.items[segment]
        else:
            return None
    return node


def text_at(node: Node | None, *path: str | int) -> str:
    """The text of the scalar at a path, or "" where there is none."""
    found = find(node, *path) if path else node
    return found.text if isinstance(found, Scalar) else ""


def items_at(node: Node | None, *path: str | int) -> Items[Node]:
    found = find(node, *path) if path else node
    return found.items if isinstance(found, Sequence) else ()


def fields_at(node: Node | None, *path: str | int) -> dict[str, Node]:
    found = find(node, *path) if path else node
    return found.fields if isinstance(found, Mapping) else {}


def put(node: Node, path: Path, value: Node) -> Node:
    """A copy with `value` at `path`. All but the last segment must exist."""
    if not path:
        return value
    head, rest = path[0], path[1:]
    if isinstance(node, Mapping) and isinstance(head, str):
        return node.set(head, put(node.fields[head], rest, value) if rest else value)
    if isinstance(node, Sequence) and isinstance(head, int):
        items = list(node.items)
        items[head] = put(items[head], rest, value)
        return node.with_items(items)
    raise KeyError(head)


def scalar_texts(node: Node) -> frozenset[tuple[Path, str]]:
    """The text of each scalar with its path, to compare values however they are written."""
    return frozenset((path, part.text) for path, part in walk(node) if isinstance(part, Scalar))


def walk(node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
    """Every node with its path, parents first."""
    pending = [(path, node)]
    while pending:
        path, node = visit = pending.pop()
        yield visit
        if isinstance(node, Mapping):
            pending += [((*path, key), child) for key, child in reversed(node.fields.items())]
        elif isinstance(node, Sequence):
            pending += [((*path, at), node.items[at]) for at in reversed(range(len(node.items)))]
