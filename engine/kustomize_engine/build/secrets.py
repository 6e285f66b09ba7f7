"""Keeps the values of Secrets out of what is shown to a user."""

from __future__ import annotations

from collections.abc import Iterable

from kustomize_engine.build.resource import Resource
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, string, walk

MASK = "<hidden>"
SECRET_FIELDS = ("data", "stringData")
# A Secret that was exported from a cluster repeats its values in this annotation.
_LAST_APPLIED = ("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
_HOLDERS = (*((field,) for field in SECRET_FIELDS), _LAST_APPLIED)


def is_secret_field(resource: Resource, path: Path) -> bool:
    return resource.id.kind == "Secret" and bool(path) and path[0] in SECRET_FIELDS


class Secrets:
    """Knows the Secret values of some objects, and what replacements and vars made of them."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        secrets = (v for r in resources if r.id.kind == "Secret" for v in r.versions())
        holders = (find(secret.node, *path) for secret in secrets for path in _HOLDERS)
        self._values = {node for holder in holders if holder for _, node in walk(holder)}

    def reveals(self, node: Node) -> bool:
        """Whether a node is a Secret's value, or was made from one."""
        pending, seen = [node], set()
        while pending:
            node = pending.pop()
            if node in self._values:
                return True
            if node.write and node not in seen:
                seen.add(node)
                pending += filter(None, (node.write.copied, node.write.replaced))
        return False

    def masked(self, node: Node) -> Node:
        """The same tree with those values hidden. Spans and keys stay."""
        if not self._values:
            return node
        if isinstance(node, Scalar):
            return string(MASK, node.span, node.write) if self.reveals(node) else node
        if isinstance(node, Mapping):
            fields = {key: self.masked(value) for key, value in node.fields.items()}
            return node if fields == node.fields else node.with_fields(fields)
        items = [self.masked(item) for item in node.items]
        return node if items == list(node.items) else node.with_items(items)
