"""A document with its anchors, aliases and merge keys left as they are written."""

from __future__ import annotations

from kustomize_engine.yaml.anchors import Anchors
from kustomize_engine.yaml.merges import MERGE
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, find
from kustomize_engine.yaml.parse import build, parse
from kustomize_engine.yaml.spans import Source, Span

ALIAS = "*"  # The style of a scalar that stands for an alias.


class _Unexpanded(Anchors):
    def __init__(self) -> None:
        super().__init__()
        self.names: dict[Node, str] = {}

    def close(self, name: str, node: Node) -> None:
        self.names[node] = name

    def expand(self, name: str, span: Span, depth: int, *, merging: bool) -> Node:
        return Scalar(name, ALIAS, "", *span)

    def merge(self, node: Mapping) -> Mapping:
        return node


class AsWritten:
    """`anchors` has the name of each anchored node, in `root` and in what `restore` returns."""

    def __init__(self, text: str) -> None:
        first = parse("", text)[0]
        self._expanded = first.root
        self.root: Node | None = None
        self.anchors: dict[Node, str] = {}
        if (
            first.root and not first.duplicates
        ):  # The text of a lost field could pass for a comment.
            builder, self.root = build(Source("", first.source.text), {}, _Unexpanded)
            assert isinstance(builder.anchors, _Unexpanded)
            self.anchors = builder.anchors.names

    def restore(self, changed: Node) -> Node:
        """Puts aliases and merge keys back wherever a changed tree still has what they gave."""
        return self._restore(changed, self._expanded, self.root) if self.anchors else changed

    def _restore(self, node: Node, expanded: Node | None, written: Node | None) -> Node:
        if written is None:
            return node
        if _same(node, expanded):
            return written
        if isinstance(node, Mapping) and isinstance(written, Mapping):
            node = self._restore_fields(node, expanded, written)
        elif isinstance(node, Sequence):
            items = [
                self._restore(item, find(expanded, index), find(written, index))
                for index, item in enumerate(node.items)
            ]
            node = node.with_items(items)
        if written in self.anchors:
            self.anchors[node] = self.anchors[written]
        return node

    def _restore_fields(self, node: Mapping, expanded: Node | None, written: Mapping) -> Mapping:
        fields = {n: child for n, child in written.fields.items() if n == MERGE or n in node.fields}
        for name, child in node.fields.items():
            before = find(expanded, name)
            if name != MERGE and (name in fields or not _same(child, before)):
                fields[name] = self._restore(child, before, fields.get(name))
        return node.with_fields(fields, {**node.keys, **written.keys})


def _same(node: Node, other: Node | None) -> bool:
    return repr(node) == repr(other)
