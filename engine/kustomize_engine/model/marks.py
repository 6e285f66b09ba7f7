"""What kustomize remembers about an object while it builds.

kustomize keeps this in annotations, where patches and replacements can see it, copy it and wipe
it. We keep it beside the object, and spell it out only for those steps.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kustomize_engine.model.repeated_keys import is_repeated
from kustomize_engine.yaml.nodes import Mapping, Node, fields_at, items_at, mapping, string, text_at

# These two are ordinary annotations, which only the last pass removes.
ORIGIN = "config.kubernetes.io/origin"
TRANSFORMATIONS = "alpha.config.kubernetes.io/transformations"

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


class FormerId(NamedTuple):
    """An earlier identity. `scope` is the namespace in effect, as in `Resource.scope`."""

    name: str
    scope: str
    kind: str

    def as_read_back(self) -> Iterable[FormerId]:
        """kustomize splits each field at commas, and is content if the counts agree.

        They do where SOPS has encrypted all three.
        """
        if "," not in self.name:
            return (self,)
        parts = [field.split(",") for field in self]
        return map(FormerId, *parts) if len(set(map(len, parts))) == 1 else (self,)


@dataclass(frozen=True, slots=True)
class OtherMark:
    """A mark that we only carry along. `node` is its annotation, which has the type."""

    key: str
    text: str
    node: Node | None = field(default=None, compare=False)


class Marks(NamedTuple):
    former: tuple[FormerId, ...] = ()
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    needs_hash: bool = False
    behavior: str = ""
    from_helm: bool = False
    others: tuple[OtherMark, ...] = ()


UNMARKED = Marks()


def permissions(may_rename: bool, may_retype: bool) -> Marks:
    """A patch's options are marks on it, which it leaves on its targets."""
    allowed = {"allowNameChange": may_rename, "allowKindChange": may_retype}
    others = (OtherMark(_DOMAIN + name, "enabled") for name in allowed if allowed[name])
    return Marks(others=tuple(others))


def texts_of(marks: Marks) -> dict[str, str]:
    """The annotations that hold them."""
    return {mark.key: mark.text for mark in marks.others} | _texts_of_read(marks)


def _texts_of_read(marks: Marks) -> dict[str, str]:
    values = (
        *(",".join(former[part] for former in marks.former) for part in range(3)),
        ",".join(marks.prefixes),
        ",".join(marks.suffixes),
        "enabled" if marks.needs_hash else "",
        marks.behavior,
        "true" if marks.from_helm else "",
    )
    return {_DOMAIN + name: value for name, value in zip(_READ, values, strict=True) if value}


def spelled_out(node: Mapping, marks: Marks) -> Mapping:
    """The object with its marks among its annotations."""
    metadata = node.fields.get("metadata")
    if marks == UNMARKED or not isinstance(metadata, Mapping):
        return node
    span = metadata.key_span("name")
    added: dict[str, Node] = {}
    for mark in marks.others:
        added[mark.key] = mark.node or string(mark.text, span)
    for key, text in _texts_of_read(marks).items():
        added[key] = string(text, span)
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
    elif kept or any(is_repeated(holder, key) for key in holder.keys):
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
        tuple(map(FormerId, *map(parts, _FORMER))),
        parts("prefixes"),
        parts("suffixes"),
        needs_hash,
        text("generatorBehavior"),
        text("helm-generated") == "true",
        tuple(
            OtherMark(key, text_at(node), node) for key in unread if (node := annotations.get(key))
        ),
    )
