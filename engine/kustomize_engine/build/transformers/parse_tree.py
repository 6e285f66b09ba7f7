"""What kustomize hashes of an object that is no ConfigMap or Secret: its YAML library's tree.

That holds each node's line, column, comments and order, so the object's history is played again
on such a tree. A step whose traces are not known here gives no tree, rather than a wrong one.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from kustomize_engine.build.json_values import style_for
from kustomize_engine.build.marks import spelled_out
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.writes import STRING, as_strings, type_of
from kustomize_engine.yaml.as_written import AsWritten
from kustomize_engine.yaml.comments import Notes, notes_on
from kustomize_engine.yaml.json_text import go_json
from kustomize_engine.yaml.key_order import sorted_keys
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    fields_at,
    mapping,
    sequence,
)
from kustomize_engine.yaml.parse import parse
from kustomize_engine.yaml.restyle import encode_part
from kustomize_engine.yaml.scalars import tag_of

_SEQUENCE, _MAPPING, _SCALAR = 2, 4, 8
_STYLES = {"": 0, '"': 2, "'": 4, "|": 8, ">": 16}
_FLOW = 32
_SETTERS = ("labels", "annotations", "namespace", "prefix", "suffix", "image", "var")


class UnknownTracesError(Exception):
    """The message names what happened to the object."""


@dataclass
class _Tree:
    """A node that a step made is on line 0."""

    kind: int
    style: int = 0
    tag: str = ""
    value: str = ""
    content: list[_Tree] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)
    line: int = 0
    column: int = 0

    def child(self, key: str, kind: int) -> _Tree:
        """Made at the end, if the map lacks it."""
        for at in range(0, len(self.content), 2):
            if self.content[at].value == key:
                return self.content[at + 1]
        self.content += _Tree(_SCALAR, value=key), _Tree(kind)
        return self.content[-1]

    def become(self, other: _Tree) -> None:
        vars(self).update(vars(other))

    def json(self) -> str:
        content = f"[{','.join(map(_Tree.json, self.content))}]" if self.content else "null"
        head, line, foot = map(go_json, (self.notes.head, self.notes.line, self.notes.foot))
        return (
            f'{{"Kind":{self.kind},"Style":{self.style},"Tag":"{self.tag}",'
            f'"Value":{go_json(self.value)},"Anchor":"","Alias":null,"Content":{content},'
            f'"HeadComment":{head},"LineComment":{line},"FootComment":{foot},'
            f'"Line":{self.line},"Column":{self.column}}}'
        )


def tree_as_json(resource: Resource) -> str:
    versions = list(resource.versions())[::-1]
    kinds = [version.step.kind if version.step else "" for version in versions]
    start = max((at for at, kind in enumerate(kinds) if kind == "json-patch"), default=0)
    tree = _after_json_patch(versions[start]) if start else _as_read(versions[0])
    for kind, (before, after) in zip(kinds[start + 1 :], pairwise(versions[start:]), strict=True):
        if kind and kind not in (*_SETTERS, "field-path"):
            raise UnknownTracesError(f"a {kind} step")
        _add_marks(tree, before, after)
        _replay(tree, before.node, after.node, only_text=kind == "field-path")
    return tree.json()


def _as_read(resource: Resource) -> _Tree:
    document = resource.document
    if document is None or document.root is None or document.root.span != resource.node.span:
        raise UnknownTracesError("a generator or a List")
    text = document.source.text.replace("\r\n", "\n")
    root = parse("", text)[0].root
    if not root or document.duplicates or document.may_not_render or AsWritten(text).anchors:
        raise UnknownTracesError("anchors, tags or unusual keys")
    return _parsed(root)


def _after_json_patch(resource: Resource) -> _Tree:
    """The object is printed and read again, and then its annotations are written anew."""
    node = spelled_out(resource.node, resource.marks)
    root = parse("", encode_part(_in_print_order(node), with_comments=False))[0].root
    if root is None:
        raise UnknownTracesError("a value that does not print")
    tree = _parsed(root)
    metadata = tree.child("metadata", _MAPPING)
    names = [key.value for key in metadata.content[::2]]
    if "annotations" in names:
        del metadata.content[2 * names.index("annotations") : 2 * names.index("annotations") + 2]
        values = fields_at(as_strings(node, "annotations"), "metadata", "annotations")
        _replay(metadata.child("annotations", _MAPPING), None, mapping(values, node.span))
    return tree


def _in_print_order(node: Node) -> Node:
    if isinstance(node, Scalar):
        is_text = type_of(node) == STRING
        return Scalar(node.text, style_for(node.text), STRING, *node.span) if is_text else node
    if isinstance(node, Sequence):
        return sequence([_in_print_order(item) for item in node.items], node.span)
    fields = {name: _in_print_order(node.fields[name]) for name in sorted_keys(node.fields)}
    return mapping(fields, node.span)


def _parsed(node: Node) -> _Tree:
    if isinstance(node, Scalar):
        tree = _Tree(_SCALAR, _STYLES[node.style], tag_of(node), node.text)
    elif isinstance(node, Mapping):
        parts = (part for name, key in node.keys.items() for part in (key, node.fields[name]))
        tree = _Tree(_MAPPING, _FLOW * node.flow, "!!map", "", list(map(_parsed, parts)))
    else:
        tree = _Tree(_SEQUENCE, _FLOW * node.flow, "!!seq", "", list(map(_parsed, node.items)))
    text = node.source.text
    tree.notes = notes_on(node)
    tree.line = text.count("\n", 0, node.start) + 1
    tree.column = node.start - text.rfind("\n", 0, node.start)
    return tree


def _add_marks(tree: _Tree, before: Resource, after: Resource) -> None:
    if before.marks == after.marks:
        return
    bare = mapping({"metadata": mapping({}, after.node.span)}, after.node.span)
    old, new = (
        fields_at(spelled_out(bare, version.marks), "metadata", "annotations")
        for version in (before, after)
    )
    annotations = tree.child("metadata", _MAPPING).child("annotations", _MAPPING)
    # A prefix or suffix is noted before the name that it changes.
    for name, mark in sorted(new.items(), key=lambda pair: not pair[0].endswith("fixes")):
        if isinstance(mark, Scalar) and repr(mark) != repr(old.get(name)):
            place = annotations.child(name, _SCALAR)
            place.become(_Tree(_SCALAR, place.style if name in old else 4, STRING, mark.text))


def _replay(tree: _Tree, before: Node | None, after: Node, *, only_text: bool = False) -> None:
    if before is after:
        return
    is_reshaped = before is not None and isinstance(before, Scalar) != isinstance(after, Scalar)
    if is_reshaped or (only_text and not isinstance(after, Scalar) and after.write):
        raise UnknownTracesError("a step that fills an empty field or writes a whole map or list")
    if isinstance(after, Mapping):
        made = (after.fields[name] for name in after.fields.keys() - fields_at(before).keys())
        if sum(isinstance(child, Mapping) for child in made) > 1:
            raise UnknownTracesError("a step that makes several maps side by side")
        for name in sorted(after.fields):
            child = after.fields[name]
            kind = _MAPPING if isinstance(child, Mapping) else _SCALAR
            _replay(tree.child(name, kind), fields_at(before).get(name), child, only_text=only_text)
    elif isinstance(after, Sequence):
        if not isinstance(before, Sequence) or len(before.items) != len(after.items):
            raise UnknownTracesError("a step that extends a list")
        for item, old, new in zip(tree.content, before.items, after.items, strict=True):
            _replay(item, old, new, only_text=only_text)
    elif only_text:
        tree.value = after.text
    else:
        is_typed = after.write is None or after.write.step.kind not in ("prefix", "suffix", "image")
        tree.become(_Tree(_SCALAR, _STYLES[after.style], type_of(after) * is_typed, after.text))
