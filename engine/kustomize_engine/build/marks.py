"""What kustomize remembers about an object while it builds.

kustomize keeps this in annotations, where patches and replacements can see it, copy it and wipe
it. We keep it beside the object, and spell it out only for those steps.
"""

from __future__ import annotations

from typing import NamedTuple

from kustomize_engine.build.repeated_keys import RepeatedKey
from kustomize_engine.yaml.nodes import Mapping, Node, fields_at, items_at, mapping, string, text_at

_DOMAIN = "internal.config.kubernetes.io/"
_FORMER = ("previousNames", "previousNamespaces", "previousKinds")
_OTHERS = (
    *("allowNameChange", "allowKindChange", "refBy", "path", "index", "seqindent", "id"),
    "annotations-migration-resource-id",
)
_LEGACY = ("config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id")
_READ = (*_FORMER, "prefixes", "suffixes", "needsHashSuffix", "generatorBehavior", "helm-generated")
_KEYS = frozenset((*(_DOMAIN + name for name in (*_READ, *_OTHERS)), *_LEGACY))
_OTHER_KEYS = (*(_DOMAIN + name for name in _OTHERS), *_LEGACY)


class Former(NamedTuple):
    """An earlier identity. `scope` is the namespace in effect, as in `Resource.scope`."""

    name: str
    scope: str
    kind: str


class _AsGiven(str):
    """The text of a mark that a user wrote, with the node that has its type."""

    node: Node


def _as_given(node: Node) -> str:
    text = _AsGiven(text_at(node))
    text.node = node
    return text


class Marks(NamedTuple):
    former: tuple[Former, ...] = ()
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    needs_hash: bool = False
    behavior: str = ""
    from_helm: bool = False
    others: tuple[tuple[str, str], ...] = ()


UNMARKED = Marks()


def permissions(may_rename: bool, may_retype: bool) -> Marks:
    """A patch's options are marks on it, which it leaves on its targets."""
    allowed = {"allowNameChange": may_rename, "allowKindChange": may_retype}
    return Marks(others=tuple((_DOMAIN + name, "enabled") for name in allowed if allowed[name]))


def texts_of(marks: Marks) -> dict[str, str]:
    """The annotations that hold them."""
    values = (
        *(",".join(former[part] for former in marks.former) for part in range(3)),
        ",".join(marks.prefixes),
        ",".join(marks.suffixes),
        "enabled" if marks.needs_hash else "",
        marks.behavior,
        "true" if marks.from_helm else "",
    )
    texts = {_DOMAIN + name: value for name, value in zip(_READ, values, strict=True) if value}
    return dict(marks.others) | texts


def spelled_out(node: Mapping, marks: Marks) -> Mapping:
    """The object with its marks among its annotations."""
    metadata = node.fields.get("metadata")
    if marks == UNMARKED or not isinstance(metadata, Mapping):
        return node
    span = metadata.key_span("name")
    added = {
        key: text.node if isinstance(text, _AsGiven) else string(text, span)
        for key, text in texts_of(marks).items()
    }
    annotations = metadata.fields.get("annotations")
    if items_at(annotations):  # A mistake that must stay in sight.
        return node
    if not isinstance(annotations, Mapping):
        annotations = mapping({}, span)
    annotations = annotations.with_fields({**annotations.fields, **added})
    return node.set("metadata", metadata.set("annotations", annotations))


def taken_out(node: Mapping, original: Mapping | None = None) -> tuple[Mapping, Marks]:
    """The object without its marks, and the marks. Unchanged parts are those of `original`."""
    annotations = fields_at(node, "metadata", "annotations")
    if _KEYS.isdisjoint(annotations):
        return node, UNMARKED
    metadata = node.fields["metadata"]
    assert isinstance(metadata, Mapping)
    holder = metadata.fields["annotations"]
    assert isinstance(holder, Mapping)
    kept = {key: value for key, value in annotations.items() if key not in _KEYS}
    earlier = fields_at(original, "metadata").get("annotations")
    if earlier and kept == fields_at(earlier):
        metadata = metadata.set("annotations", earlier)
    elif kept or any(isinstance(key, RepeatedKey) for key in holder.keys.values()):
        metadata = metadata.set("annotations", holder.with_fields(kept))
    else:
        metadata = metadata.without("annotations")
    if original and metadata.fields == fields_at(original, "metadata"):
        node = node.set("metadata", original.fields["metadata"])
        return (original if node.fields == original.fields else node), _read(annotations)
    return node.set("metadata", metadata), _read(annotations)


def _read(annotations: dict[str, Node]) -> Marks:
    def text(name: str) -> str:
        return text_at(annotations.get(_DOMAIN + name))

    def parts(name: str) -> tuple[str, ...]:
        return tuple(text(name).split(",")) if text(name) else ()

    needs_hash = text("needsHashSuffix") == "enabled"
    unread = _OTHER_KEYS if needs_hash else (*_OTHER_KEYS, _DOMAIN + "needsHashSuffix")
    return Marks(
        tuple(map(Former, *map(parts, _FORMER))),
        parts("prefixes"),
        parts("suffixes"),
        needs_hash,
        text("generatorBehavior"),
        text("helm-generated") == "true",
        tuple((key, _as_given(annotations[key])) for key in unread if key in annotations),
    )
