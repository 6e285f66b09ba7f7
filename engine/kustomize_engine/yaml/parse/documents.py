"""Text to documents, split and read as kustomize reads resources."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from kustomize_engine.yaml import limits
from kustomize_engine.yaml.events import SYNTAX_ERRORS, events
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar
from kustomize_engine.yaml.parse.anchors import Alias, Anchors, Yaml11Anchors
from kustomize_engine.yaml.parse.builder import Builder
from kustomize_engine.yaml.parse.dialect import adapted, restored_events
from kustomize_engine.yaml.parse.syntax_errors import located
from kustomize_engine.yaml.repeats import Originals, blocks_in, without_repeats
from kustomize_engine.yaml.scalar_text import index_at, span_within
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import LocatedError, Location, Position, Source, Span

_WORTH_SEARCHING_FOR_REPEATS = 4 * 1024
_MOST_ADAPTATIONS = 64
_COMMENTS = re.compile(r"(?:\s|#.*)*+").fullmatch
_MERGE_KEY = re.compile(r"""<<["']?\s*:""").search
_TAB_BEFORE_COMMENT = re.compile(r"\t[^\S\t]*+#").search


class Document:
    """`root` is None where the document is empty, null or broken.

    `duplicates` pairs an earlier key with the later one, whose value the mapping holds.
    `overrides` pairs the keys that meet through `<<`, if it was read as YAML 1.1.
    `first_values` has, by such a later key, the value that was written first.
    `may_not_render` is False only where `render` surely succeeds on the document as parsed.
    """

    __slots__ = (
        "__weakref__",
        "_line_ends",
        "_multiline",
        "_unsearched",
        "aliases",
        "duplicates",
        "error",
        "first_values",
        "may_not_render",
        "overrides",
        "root",
        "source",
    )

    def __init__(self, source: Source, error: LocatedError | None = None) -> None:
        self.source = source
        self.error = error
        self.root: Node | None = None
        self.duplicates: list[tuple[Scalar, Scalar]] = []
        self.overrides: list[tuple[Scalar, Scalar]] = []
        self.first_values: dict[Scalar, Node] = {}
        self.aliases: list[Alias] = []
        self.may_not_render = False
        self._multiline: list[Scalar] = []
        self._unsearched: Sequence[Node] = ()
        text = source.text
        self._line_ends = text.count("\n")
        if "\r" in text:
            self._line_ends += text.count("\r") - text.count("\r\n")

    @property
    def multiline(self) -> list[Scalar]:
        """The scalars that hold a line feed or are folded blocks, in the order of the text."""
        if self._unsearched:
            found = [*self._multiline, *_multiline_within(self._unsearched)]
            self._multiline, self._unsearched = sorted(found, key=lambda node: node.start), ()
        return self._multiline

    def adopt(self, root: Node) -> None:
        """Before it is handed out, take other nodes for the same text."""
        self.root, self._multiline, self._unsearched = root, [], [root]


class EmbeddedSource(Source):
    """A document that starts at index `base` of a scalar's value. Places are in the real file."""

    __slots__ = ("base", "host")

    def __init__(self, host: Scalar, base: int, text: str) -> None:
        super().__init__(host.source.path, text)
        self.host = host
        self.base = base

    def position(self, offset: int) -> Position:
        return self.locate(offset, offset).start

    def offset(self, position: Position) -> int | None:
        outer = self.host.source.offset(position)
        index = None if outer is None else index_at(self.host, outer)
        if index is None or not 0 <= index - self.base <= len(self.text):
            return None
        return index - self.base

    def locate(self, start: int, end: int) -> Location:
        return span_within(self.host, self.base + start, self.base + end).locate()


class Seen(NamedTuple):
    """The words and blocks of earlier documents. They change the cost, and never the result."""

    words: dict[str, str]
    originals: Originals

    def forget(self) -> None:
        self.words.clear()
        self.originals.clear()


def parse(
    path: str,
    text: str,
    previous: Sequence[Document] = (),
    *,
    move: bool = True,
    reread: Callable[[Document | None, Source], Document] | None = None,
    seen: Seen | None = None,
) -> list[Document]:
    """A document of `previous` whose text is unchanged is moved to its new line and reused.

    Without `move`, `previous` stays in use, and so lends only those that keep their line.
    `reread` reads the last document, given the last of `previous` if its text is gone.
    `seen` lets files share the work on what they have in common.
    """
    if len(text) > limits.MAX_FILE_SIZE:
        source = Source(path, "")
        return [Document(source, limits.file_too_large(Span(source, 0, 0)))]
    if len(text) > limits.MAX_DOCUMENTS and text.count("\n---") > limits.MAX_DOCUMENTS:
        source = Source(path, "")
        return [Document(source, limits.too_many_documents(Span(source, 0, 0)))]
    reusable: dict[tuple[str, bool], list[Document]] = {}
    for document in reversed(previous):
        key = document.source.text, isinstance(document.error, _SeparatorError)
        reusable.setdefault(key, []).append(document)
    documents: list[Document] = []
    words, originals = seen or Seen({}, {})
    line = 0
    for start, end, well_separated in _split(text):
        part = text[start:end]
        same = reusable.get((part, not well_separated))
        line += bool(documents) and well_separated
        if same and not move and same[-1].source.first_line != line:
            same = None
        if same:
            document = same.pop()
        elif reread and well_separated and end == len(text):
            earlier = previous[-1] if previous and previous[-1] not in documents else None
            document = reread(earlier, Source(path, part))
        else:
            document = _read(Source(path, part), well_separated, words, originals)
        document.source.first_line = line
        line += document._line_ends
        documents.append(document)
    return documents


def parse_embedded(host: Scalar, *, trimmed: bool = False) -> list[Document]:
    """The documents in a scalar's value, such as an inline patch."""
    whole = embedded_source(host, trimmed=trimmed)
    return [
        _read(EmbeddedSource(host, whole.base + start, whole.text[start:end]), is_cut_well, {}, {})
        for start, end, is_cut_well in _split(whole.text)
    ]


def embedded_source(host: Scalar, *, trimmed: bool = False) -> EmbeddedSource:
    if not trimmed:
        return EmbeddedSource(host, 0, host.text)
    return EmbeddedSource(host, len(host.text) - len(host.text.lstrip()), host.text.strip())


def reads_alike_in_yaml11(found: list[Document]) -> bool:
    """Whether `parse_yaml11` would give the first of these documents that is not blank."""
    first, *rest = found
    if rest and _COMMENTS(first.source.text):
        first, *rest = rest
    is_cut_short = rest and first.root is None
    is_cut_amiss = isinstance(first.error, _SeparatorError)
    has_tabs = any(_TAB_BEFORE_COMMENT(document.source.text) for document in found[:2])
    return not (is_cut_short or is_cut_amiss or has_tabs or _MERGE_KEY(first.source.text))


def parse_yaml11(source: Source) -> Document:
    """The first document, as kustomize reads a kustomization, a JSON patch or a replacement file.

    Those go through go-yaml v2 whole: nothing cuts them at `---`, and `<<` works differently.
    """
    if len(source.text) > limits.MAX_FILE_SIZE:
        return Document(source, limits.file_too_large(Span(source, 0, 0)))
    return _read(source, True, {}, {}, Yaml11Anchors)


def read_whole(source: Source) -> Document:
    """One document, with no node that is made from another on demand."""
    return _read(source, True, {}, None)


class _SeparatorError(LocatedError):
    pass


def _split(text: str) -> Iterator[tuple[int, int, bool]]:
    """kustomize cuts at each line that starts with `---` before it parses anything.

    The first line, an unended last line and a line right after a cut do not count. A line with
    more than a comment after the dashes is an error, and stays with the document below it.
    """
    start = search_from = 0
    well_separated = True
    while (cut := text.find("\n---", search_from) + 1) and (below := text.find("\n", cut) + 1):
        yield start, cut, well_separated
        well_separated = text[cut + 3 : below].strip()[:1] in ("", "#")
        start = below if well_separated else cut
        search_from = below
    yield start, len(text), well_separated


def _read(
    source: Source,
    well_separated: bool,
    words: dict[str, str],
    originals: Originals | None,
    anchors: type[Anchors] = Anchors,
) -> Document:
    if not well_separated:
        line = source.text[: source.text.index("\n")].rstrip()
        message = "kustomize splits a file at `---`, and allows only a comment after it on the line"
        return Document(source, _SeparatorError(message, Span(source, 0, len(line))))
    try:
        quick = _build_without_repeats(source, words, originals, anchors)
        builder, root = quick or build(source, words, anchors)
    except LocatedError as error:
        return Document(source, LocatedError(error.message, error.span))  # Without its frames.
    except SYNTAX_ERRORS as error:
        return Document(source, located(error, source))
    document = Document(source)
    document.root = None if is_null(root) else root
    document.duplicates = builder.duplicates
    document.overrides = builder.anchors.overrides
    document.first_values = builder.first_values
    document.aliases = builder.anchors.aliases
    document.may_not_render = builder.may_not_render
    document._multiline = builder.multiline
    document._unsearched = builder.repeats
    return document


def build(
    source: Source, words: dict[str, str], anchors: type[Anchors]
) -> tuple[Builder, Node | None]:
    """The builder, which has noted what it met, and the root. Raises on bad input."""
    text = source.text
    builder = Builder(source, events(text), anchors(), words)
    for _ in range(_MOST_ADAPTATIONS):
        try:
            return builder, builder.document()
        except SYNTAX_ERRORS as error:
            if (retry := adapted(text, error, yaml11=anchors is Yaml11Anchors)) is None:
                raise
        text = retry
        builder = Builder(source, restored_events(text, source.text), anchors(), words)
    return builder, builder.document()


def _build_without_repeats(
    source: Source, words: dict[str, str], originals: Originals | None, anchors: type[Anchors]
) -> tuple[Builder, Node | None] | None:
    """The quick way, which gives up at any doubt."""
    if originals is None or len(source.text) < _WORTH_SEARCHING_FOR_REPEATS:
        return None
    blocks = blocks_in(source, originals)
    built = None
    with suppress(LocatedError, *SYNTAX_ERRORS):
        next_event = events(without_repeats(source.text, blocks))
        builder = Builder(source, next_event, anchors(), words, blocks)
        built = builder, builder.document()
        if builder.filled_gaps():
            return built
    for original in blocks.new.values():
        original.node = None
    return None if blocks.repeated else built


def _multiline_within(nodes: Sequence[Node]) -> Iterator[Scalar]:
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, Mapping):
            pending += *node.keys.values(), *node.fields.values()
        elif not isinstance(node, Scalar):
            pending += node.items
        elif "\n" in node.text or node.style == ">":
            yield node
