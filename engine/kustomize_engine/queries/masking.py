"""Objects as they may be shown: with Secret values, and copies of them, hidden."""

from __future__ import annotations

from typing import NamedTuple

from kustomize_engine.build.finish import Build
from kustomize_engine.build.resource import Resource, id_of
from kustomize_engine.build.secrets import MASK
from kustomize_engine.build.writes import differences
from kustomize_engine.queries.pairing import counterpart, is_same
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, put, string, walk

CHANGED_MASK = "<hidden, changed>"


class Shown(NamedTuple):
    """A version of an object. `node` has a mask at each of the `hidden` paths."""

    resource: Resource
    node: Mapping
    hidden: tuple[Path, ...]

    @property
    def label(self) -> str:
        return id_of(self.node).label if self.hidden else self.resource.label


def shown(build: Build, resource: Resource) -> Shown:
    """The same node for as long as the version lasts, so that its text can be kept."""
    suspects = resource.derived(_suspects, _suspects)
    hidden = tuple(path for path, node in suspects if build.secrets.reveals(node))
    if not hidden:
        return Shown(resource, resource.node, ())
    node = resource.derived((shown, hidden), lambda _: _masked(resource.node, hidden, MASK))
    return Shown(resource, node, hidden)


def against(old: Shown, new: Shown) -> Shown:
    """`new`, with another mask where a hidden value is not the one that `old` has."""
    before, after = old.resource.node, new.resource.node
    changed = tuple(
        path
        for path in new.hidden
        if (there := counterpart(after, before, path))
        and not is_same(find(before, *there), find(after, *path))
    )
    return new._replace(node=_masked(new.node, changed, CHANGED_MASK))


def _suspects(resource: Resource) -> list[tuple[Path, Node]]:
    """Outside a Secret, only what a step wrote can come from one. That spares walking a CRD."""
    if any(version.id.kind == "Secret" for version in resource.versions()):
        return [(path, node) for path, node in walk(resource.node) if isinstance(node, Scalar)]
    return [
        (path, node)
        for start, _, new in differences(resource.first.node, resource.node)
        if new
        for path, node in walk(new, start)
        if isinstance(node, Scalar) and node.write and (node.write.copied or node.write.replaced)
    ]


def _masked(root: Mapping, paths: tuple[Path, ...], mask: str) -> Mapping:
    result: Node = root
    for path in paths:
        value = find(root, *path)
        assert value is not None
        result = put(result, path, string(mask, value.span, value.write))
    assert isinstance(result, Mapping)
    return result
