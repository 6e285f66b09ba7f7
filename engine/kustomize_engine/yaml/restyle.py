"""A changed tree back to YAML text, as kustomize rewrites YAML that is held in a string."""

from __future__ import annotations

from kustomize_engine.yaml import quoting
from kustomize_engine.yaml.as_written import ALIAS, AsWritten
from kustomize_engine.yaml.comments import Comments
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Path, Scalar, Sequence
from kustomize_engine.yaml.resolve import resolve
from kustomize_engine.yaml.scalars import WrittenTag


def encode(root: Node) -> str:
    """Keeps order, styles, anchors and comments. Lines are not folded, nor lists indented."""
    # Comments and anchors stay with places, not values, so they come from the tree as it was.
    written = AsWritten(root.source.text)
    writer = _Writer(Comments(written.root), written.anchors)
    writer.document(written.restore(root))
    return "".join(writer.parts)


class _Writer:
    def __init__(self, comments: Comments, anchors: dict[Node, str]) -> None:
        self._anchors = anchors
        self.parts: list[str] = []
        self._comments = comments
        self._dashes = ""  # Of items whose first line is still to come.
        self._commented_indent = -1  # An empty line parts a closing comment from the next sibling.

    def document(self, root: Node) -> None:
        if head := self._comments.above.get(()):
            self._comment([*head, ""], 0)
        if isinstance(root, Scalar) or _is_one_piece(root):
            self._line(_words(self._anchor(root), self._leaf(root, 2)), 0)
        else:
            if anchor := self._anchor(root):
                self._line(anchor, 0)
            self._entries(root, (), 0)
        if foot := self._comments.below.get(()):
            self._commented_indent = 0
            self._comment(foot, 0)

    def _entries(self, node: Mapping | Sequence, path: Path, indent: int) -> None:
        children = node.fields.items() if isinstance(node, Mapping) else enumerate(node.items)
        for segment, child in children:
            inner = (*path, segment)
            self._comment(self._comments.above.get(inner, []), indent)
            lead = f"{_key(node, str(segment), indent)}:" if isinstance(node, Mapping) else "-"
            self._entry(lead, child, inner, indent)
            if below := self._comments.below.get(inner):
                self._comment(below, indent)
                self._commented_indent = indent

    def _entry(self, lead: str, node: Node, path: Path, indent: int) -> None:
        beside = self._comments.beside.get(path, "")
        anchored = _words(lead, self._anchor(node))
        if isinstance(node, Scalar) or _is_one_piece(node):
            text = self._leaf(node, indent + 2)
            first, line_end, rest = text.partition("\n") if text[:1] in "|>" else (text, "", "")
            self._line(_words(anchored, first, beside) + line_end + rest, indent)
        elif anchored == "-":
            self._dashes = (self._dashes or self._margin(indent)) + "- "
            self._comment([beside] if beside else [], indent + 2)
            self._entries(node, path, indent + 2)
        else:
            self._line(_words(anchored, beside), indent)
            deeper = lead == "-" or isinstance(node, Mapping)
            self._entries(node, path, indent + 2 if deeper else indent)

    def _leaf(self, node: Node, indent: int, flow: bool = False) -> str:
        if isinstance(node, Scalar):
            return _scalar(node, indent, flow)
        if isinstance(node, Sequence):
            return f"[{', '.join([self._in_flow(item, indent) for item in node.items])}]"
        fields = [
            f"{_key(node, name, indent, flow=True)}: {self._in_flow(child, indent)}"
            for name, child in node.fields.items()
        ]
        return f"{{{', '.join(fields)}}}"

    def _in_flow(self, node: Node, indent: int) -> str:
        return _words(self._anchor(node), self._leaf(node, indent + 2, flow=True))

    def _anchor(self, node: Node) -> str:
        return f"&{self._anchors[node]}" if node in self._anchors else ""

    def _comment(self, lines: list[str], indent: int) -> None:
        for line in lines:
            self._line(line, indent if line else 0)

    def _line(self, text: str, indent: int) -> None:
        self.parts += self._dashes or self._margin(indent), text.removesuffix("\n"), "\n"
        self._dashes = ""

    def _margin(self, indent: int) -> str:
        gap = "\n" if indent == self._commented_indent else ""
        self._commented_indent = -1
        return gap + " " * indent


def _is_one_piece(node: Mapping | Sequence) -> bool:
    return node.flow or not (node.fields if isinstance(node, Mapping) else node.items)


def _words(*words: str) -> str:
    return " ".join(filter(None, words))


def _key(node: Mapping, name: str, indent: int, flow: bool = False) -> str:
    key = node.keys.get(name) or Scalar(name, PLAIN, "", *node.span)
    return _scalar(key, indent + 2, flow=flow) or "''"


def _scalar(node: Scalar, indent: int, flow: bool = False) -> str:
    text, style, tag = node.text, node.style, node.tag
    if style == ALIAS:
        return ALIAS + text
    if text == MERGE and not (style or tag):
        tag = "!!merge"
    if style == PLAIN and "\n" in text:
        style = "|"
    if tag and not isinstance(tag, WrittenTag):
        resolved = resolve(text)[0]
        if tag == "!!str" and resolved != tag and style == PLAIN:
            style = '"'
        if tag in ("!!str", resolved):
            tag = ""
    return _words(tag, _styled(text, style, indent, flow))


def _styled(text: str, style: str, indent: int, flow: bool) -> str:
    if style in ("|", ">"):
        if not flow and quoting.allows_block(text, tabs=True):
            lines = quoting.spread_for_folding(text) if style == ">" else text
            return f"{quoting.block_header(style, text)}\n{quoting.block_body(lines, indent)}"
    elif style == PLAIN and quoting.allows_plain(text, flow=flow):
        return text
    elif style != '"' and quoting.allows_single_quotes(text):
        return quoting.single_quoted(text, quoting.NO_FOLDING, indent)
    return quoting.double_quoted(text, quoting.NO_FOLDING, indent)
