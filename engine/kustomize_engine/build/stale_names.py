"""Finds copies of a generated object's name that were made before it got its hash."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kustomize_engine.build.facts import Copied
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.resource import Resource
from kustomize_engine.yaml.nodes import Node, Path, Scalar, put, walk


class StaleName(NamedTuple):
    """In the final `holder`, `node` at `path` still has the name that `copy` wrote."""

    copy: Copied
    holder: Resource
    path: Path
    node: Scalar
    named: Resource

    @property
    def mended(self) -> Scalar:
        assert isinstance(self.copy.value, Scalar)
        text = self.node.text.replace(self.copy.value.text, self.named.id.name)
        return Scalar(text, self.node.style, self.node.tag, *self.node.span, self.node.write)


def stale_names(top: Layer, finals: Iterable[Resource]) -> list[StaleName]:
    copies = [copy for layer in top.layers() for copy in layer.facts_of(Copied)]
    of_names: dict[tuple[object, Node | None], Copied] = {
        (copy.step, copy.value): copy for copy in copies if _copies_generated_name(copy)
    }
    if not of_names:
        return []
    finals = list(finals)
    written = {copy.after for copy in copies}
    found = []
    for holder in finals:
        if written.isdisjoint(holder.versions()):
            continue
        for path, node in walk(holder.node):
            if not isinstance(node, Scalar) or node.write is None or path == ("metadata", "name"):
                continue
            for copy in filter(None, map(of_names.get, _writes_behind(node))):
                named = _final_of(copy, holder, finals)
                if named and _is_stale(node, copy, named):
                    found.append(StaleName(copy, holder, path, node, named))
                    break
    return found


def with_final_names(holder: Resource, names: list[StaleName]) -> Node:
    node: Node = holder.node
    for name in names:
        node = put(node, name.path, name.mended)
    return node


def _copies_generated_name(copy: Copied) -> bool:
    source = copy.source
    return (
        source is not None
        and source.path == ("metadata", "name")
        and source.value is source.node
        and source.resource.marks.needs_hash
    )


def _writes_behind(node: Node) -> Iterator[tuple[object, Node | None]]:
    pending, seen = [node], set()
    while pending:
        write = pending.pop().write
        if write and write not in seen:
            seen.add(write)
            yield write.step, write.copied
            pending += filter(None, (write.replaced, write.copied))


def _final_of(copy: Copied, holder: Resource, finals: list[Resource]) -> Resource | None:
    """Where a base is used twice, the version that was renamed along with the holder."""
    assert copy.source is not None
    source = copy.source.resource
    heirs = [r for r in finals if r.marks.needs_hash and source in r.versions()]
    steps = {version.step for version in holder.versions()}
    return max(heirs, key=lambda r: len(steps & {v.step for v in r.versions()}), default=None)


def _is_stale(node: Scalar, copy: Copied, named: Resource) -> bool:
    assert isinstance(copy.value, Scalar)
    return copy.value.text in node.text and named.id.name not in node.text
