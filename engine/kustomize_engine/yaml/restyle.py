"""A changed tree back to YAML text, as kustomize rewrites YAML that is held in a string."""

from __future__ import annotations

from kustomize_engine.yaml import quoting
from kustomize_engine.yaml.nodes import PLAIN, Mapping, Node, Scalar
from kustomize_engine.yaml.resolve import resolve
from kustomize_engine.yaml.scalars import WrittenTag


def encode(root: Node) -> str:
    """Keeps order, styles and flow. Lines are never folded, and lists are not indented."""
    return _value(root, -2, inline=True)


def _value(node: Node, indent: int, *, inline: bool) -> str:
    """What follows `key:` or, if `inline`, `- `, with its last line ended."""
    gap = "" if inline else " "
    if isinstance(node, Scalar):
        text = _scalar(node, max(indent, 0) + 2)
        return (text and gap + text) + ("" if text.endswith("\n") else "\n")
    if node.flow or not (node.fields if isinstance(node, Mapping) else node.items):
        return f"{gap}{_flow(node, indent + 2)}\n"
    if inline or isinstance(node, Mapping):
        indent += 2
    if isinstance(node, Mapping):
        entries = [
            f"{_key(node, name, indent)}:{_value(child, indent, inline=False)}"
            for name, child in node.fields.items()
        ]
    else:
        items = [_value(item, indent, inline=True) for item in node.items]
        entries = ["-\n" if item == "\n" else f"- {item}" for item in items]
    margin = " " * indent
    return ("" if inline else "\n" + margin) + margin.join(entries)


def _flow(node: Node, indent: int) -> str:
    if isinstance(node, Scalar):
        return _scalar(node, indent, flow=True)
    if isinstance(node, Mapping):
        fields = [
            f"{_key(node, name, indent, flow=True)}: {_flow(child, indent + 2)}"
            for name, child in node.fields.items()
        ]
        return f"{{{', '.join(fields)}}}"
    return f"[{', '.join([_flow(item, indent + 2) for item in node.items])}]"


def _key(node: Mapping, name: str, indent: int, flow: bool = False) -> str:
    key = node.keys.get(name) or Scalar(name, PLAIN, "", *node.span)
    return _scalar(key, indent + 2, flow=flow) or "''"


def _scalar(node: Scalar, indent: int, flow: bool = False) -> str:
    text, style, tag = node.text, node.style, node.tag
    if style == PLAIN and "\n" in text:
        style = "|"
    if tag and not isinstance(tag, WrittenTag):
        resolved = resolve(text)[0]
        if tag == "!!str" and resolved != tag and style == PLAIN:
            style = '"'
        if tag in ("!!str", resolved):
            tag = ""
    return " ".join(filter(None, [tag, _styled(text, style, indent, flow)]))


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
