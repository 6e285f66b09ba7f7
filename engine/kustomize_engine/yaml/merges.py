"""`<<` merge keys.

kustomize merges one level when it reads a file. Where the merged mapping has a `<<` of its own,
that stays as a field, unseen by patches and transformers, until the object is printed.
"""

from __future__ import annotations

from collections.abc import Sequence as Items

from kustomize_engine.yaml.nodes import Mapping, Scalar, Sequence
from kustomize_engine.yaml.spans import LocatedError

MERGE = "<<"


def has_merge(node: Mapping) -> bool:
    key = node.keys.get(MERGE)
    if key is None:
        return MERGE in node.fields
    return MERGE in node.fields and (key.tag == "!!merge" or not key.style)


def merge_sources(node: Mapping) -> list[Mapping]:
    value = node.fields[MERGE]
    listed = value.items if isinstance(value, Sequence) else [value]
    sources = [source for source in listed if isinstance(source, Mapping)]
    if len(sources) < len(listed):
        raise LocatedError("`<<` takes a mapping or a list of mappings", node.key_span(MERGE))
    return sources


def merge(node: Mapping, sources: Items[Mapping]) -> Mapping:
    """The node's own fields come first and win, and an earlier source wins over a later one."""
    own = node.without(MERGE)
    fields = dict(own.fields)
    keys: dict[str, Scalar] = {}
    for source in [*reversed(sources), own]:
        fields.update(source.fields)
        keys.update({name: key for name, key in source.keys.items() if name in source.fields})
    return node.with_fields(fields, keys)


def merged(node: Mapping) -> Mapping:
    """The mapping as it is printed, with no merge key left at its top."""
    if not has_merge(node):
        return node
    return merge(node, [merged(source) for source in merge_sources(node)])
