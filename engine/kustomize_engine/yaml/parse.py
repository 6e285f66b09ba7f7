"""Text to documents, split and read as kustomize reads resources."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kustomize_engine.yaml import limits
from kustomize_engine.yaml.anchors import Alias as Alias
from kustomize_engine.yaml.builder import Builder
from kustomize_engine.yaml.events import SYNTAX_ERRORS, events
from kustomize_engine.yaml.nodes import Node, Scalar
from kustomize_engine.yaml.scalar_text import index_at, span_within
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import LocatedError, Location, Position, Source, Span
from kustomize_engine.yaml.syntax_errors import located


class Document:
    """`root` is None where the document is empty, null or broken.

    `duplicates` pairs an earlier key with the later one, whose value the mapping holds.
    `may_not_render` is False only where `render` surely succeeds on the document as parsed.
    `multiline` has the scalars that hold a line feed or are folded blocks.
    """

    __slots__ = ("aliases", "duplicates", "error", "may_not_render", "multiline", "root", "source")

    def __init__(self, source: Source, error: LocatedError | None = None) -> None:
        self.source = source
        self.error = error
        self.root: Node | None = None
        self.duplicates: list[tuple[Scalar, Scalar]] = []
        self.aliases: list[Alias] = []
        self.may_not_render = False
        self.multiline: list[Scalar] = []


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


def parse(path: str, text: str, previous: Sequence[Document] = ()) -> list[Document]:
    """A document of `previous` whose text is unchanged is moved to its new line and reused."""
    if len(text) > limits.MAX_FILE_SIZE:
        source = Source(path, "")
        return [Document(source, limits.file_too_large(Span(source, 0, 0)))]
    reusable: dict[tuple[str, bool], list[Document]] = {}
    for document in reversed(previous):
        key = document.source.text, isinstance(document.error, _SeparatorError)
        reusable.setdefault(key, []).append(document)
    documents = []
    words: dict[str, str] = {}
    has_returns = "\r" in text
    line = counted = 0
    for start, end, well_separated in _split(text):
        line += text.count("\n", counted, start)
        if has_returns:
            line += text.count("\r", counted, start) - text.count("\r\n", counted, start)
        counted = start
        part = text[start:end]
        same = reusable.get((part, not well_separated))
        document = same.pop() if same else _read(Source(path, part), well_separated, words)
        document.source.first_line = line
        documents.append(document)
    return documents


def parse_embedded(host: Scalar) -> list[Document]:
    """The documents in a scalar's value, such as an inline patch."""
    return [
        _read(EmbeddedSource(host, start, host.text[start:end]), well_separated, {})
        for start, end, well_separated in _split(host.text)
    ]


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


def _read(source: Source, well_separated: bool, words: dict[str, str]) -> Document:
    if not well_separated:
        line = source.text[: source.text.index("\n")].rstrip()
        message = "kustomize splits a file at `---`, and allows only a comment after it on the line"
        return Document(source, _SeparatorError(message, Span(source, 0, len(line))))
    try:
        builder = Builder(source, events(source.text), words)
        root = builder.document()
    except LocatedError as error:
        return Document(source, LocatedError(error.message, error.span))  # Without its frames.
    except SYNTAX_ERRORS as error:
        return Document(source, located(error, source))
    document = Document(source)
    document.root = None if is_null(root) else root
    document.duplicates = builder.duplicates
    document.aliases = builder.anchors.aliases
    document.may_not_render = builder.may_not_render
    document.multiline = builder.multiline
    return document
