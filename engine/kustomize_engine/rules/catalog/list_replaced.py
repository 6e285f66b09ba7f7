"""A patch replaces a whole list, where it seems meant to add to it or to change one item.

kustomize merges a list only where its schema gives a merge key. Lists such as `args`,
`tolerations`, `rules` and `volumeClaimTemplates` have none, nor has any list of a custom resource.
Repeat all that should stay, use a JSON patch, or give the resource's schema under `openapi`.
"""

from __future__ import annotations

from collections.abc import Iterator
from collections.abc import Sequence as Items

from kustomize_engine.build.field_path import spell
from kustomize_engine.build.layer import Layer
from kustomize_engine.build.strategic_merge import DIRECTIVE
from kustomize_engine.rules.merge_places import Place, merge_places
from kustomize_engine.rules.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.rules.step_effects import plain
from kustomize_engine.rules.suggest import listed
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, find, items_at, text_at, walk

_PROJECT = """
=== kustomization.yaml
resources: [worker.yaml]
patches:
  - patch: |
      apiVersion: example.com/v1
      kind: Worker
      metadata: {name: mail}
      spec:
        containers:
          - {name: mail, workingDir: /srv%s}
=== worker.yaml
apiVersion: example.com/v1
kind: Worker
metadata: {name: mail}
spec:
  containers:
    - {name: mail, image: mail:1}
"""

RULE = Rule("list-replaced", Severity.WARNING, _PROJECT % "", _PROJECT % ", image: mail:1")

# These merge in the built-in kinds, so authors expect the same of any kind.
_USUALLY_MERGED = ("containers", "initContainers", "env", "volumes", "volumeMounts")
_USUALLY_EXTENDED = ("args", "envFrom", "tolerations", "rules", "subjects", "ingress", "egress")


@RULE.on_layer
def check(layer: Layer) -> Verdicts:
    for place in merge_places(layer):
        old, new = items_at(place.old), items_at(place.patch)
        if not old or not new or place.merges_items or any(find(i, DIRECTIVE) for i in new):
            continue
        if lost := _lost_fields(old, new):
            yield _finding(place, f"an item loses {listed(lost)}", None)
        elif _only_adds(place, old, new):
            names = [f"'{name}'" for name in map(_name, old) if name]
            loss = f"it loses {listed(names)}" if names else "all of its items are lost"
            is_sure = place.field in _USUALLY_MERGED
            yield _finding(place, loss, None if is_sure else Severity.INFO)


def _finding(place: Place, loss: str, severity: Severity | None) -> Finding:
    message = (
        f"This replaces all of '{place.field}' in {place.resource.label}, as kustomize has no merge"
        f" key for it, and {loss}. Repeat what should stay, or use a JSON patch"
    )
    related = (Related(place.old.span, "What is replaced"),) if place.old else ()
    return Finding(place.span, message, related, severity=severity)


def _name(item: Node) -> str:
    return text_at(item, "name") or text_at(item, "metadata", "name")


def _lost_fields(old: Items[Node], new: Items[Node]) -> list[str]:
    """What is missing from an item that gives only some fields, as if it were merged."""
    named = {_name(item): item for item in old if _name(item)}
    for at, item in enumerate(new):
        earlier = named.get(_name(item))
        if not _name(item) and len(old) == len(new) and _is_part_of(item, old[at]):
            earlier = old[at]
        lost = list(_missing(earlier, item, ())) if earlier else []
        dropped = sum(_size(node) for _, node in lost)
        repeated = len(_leaves(item) & _leaves(earlier or item)) - bool(_name(item))
        if (dropped > 1 and dropped > repeated) or any(path == ("image",) for path, _ in lost):
            return [f"'{spell(path)}'" for path, _ in lost]
    return []


def _is_part_of(item: Node, earlier: Node) -> bool:
    if not isinstance(item, Mapping) or not isinstance(earlier, Mapping):
        return False
    return item.fields.keys() < earlier.fields.keys()


def _missing(old: Node, new: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        if old.fields.keys() & {"value", "valueFrom"} and new.fields.keys() & {
            "value",
            "valueFrom",
        }:
            return
        for key, value in old.fields.items():
            if key in new.fields:
                yield from _missing(value, new.fields[key], (*path, key))
            else:
                yield (*path, key), value


def _leaves(item: Node) -> set[tuple[Path, str]]:
    return {(path, node.text) for path, node in walk(item) if isinstance(node, Scalar)}


def _size(node: Node) -> int:
    return len(_leaves(node))


def _only_adds(place: Place, old: Items[Node], new: Items[Node]) -> bool:
    """No item of the patch stands for one that was there."""
    if not {*map(_identity, old)}.isdisjoint(map(_identity, new)):
        return False
    is_longer = len(old) > len(new)
    return is_longer or place.field in _USUALLY_MERGED + _USUALLY_EXTENDED or bool(_name(old[0]))


def _identity(item: Node) -> object:
    return _name(item) or text_at(item).partition("=")[0] or plain(item)
