"""A patch replaces a whole list, where it seems meant to add to it or to change one item.

kustomize merges a list only where its schema gives a merge key. Lists such as `args`,
`tolerations`, `rules` and `volumeClaimTemplates` have none, nor has any list of a custom resource.
Repeat all that should stay, use a JSON patch, or give the resource's schema under `openapi`.
An item that loses fields, as if it were merged, stays a warning once it is committed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from collections.abc import Sequence as Items
from dataclasses import replace

from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.evaluate.patch.strategic_merge import DIRECTIVE
from kustomize_engine.evaluate.paths.field_path import spell
from kustomize_engine.evaluate.transformers.images import split_image
from kustomize_engine.kubernetes.conventions import (
    HELM_VALUES_KEY,
    SOMETIMES_EXTENDED_LISTS,
    USUALLY_EXTENDED_LISTS,
    USUALLY_MERGED_LISTS,
)
from kustomize_engine.model.layer import Layer
from kustomize_engine.rules.common.step_effects import comparable, write_chain, writer_of
from kustomize_engine.rules.framework.rule import Finding, Rule, Severity, Verdicts
from kustomize_engine.rules.patches.merge_places import MergeSite, merge_places
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    find,
    items_at,
    scalar_texts,
    text_at,
)
from kustomize_engine.yaml.step_kinds import StepKind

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

RULE = Rule(
    "list-replaced",
    Severity.WARNING,
    _PROJECT % "",
    _PROJECT % ", image: mail:1",
    excuse="the list may be meant to be replaced",
)


@RULE.on_facts(StepKind.PATCH)
def check(layer: Layer) -> Verdicts:
    for place in merge_places(layer):
        old, new = items_at(place.old), items_at(place.patch)
        if not old or not new or place.merges_items or any(find(i, DIRECTIVE) for i in new):
            continue
        if lost := _lost_fields(old, new):
            finding = _finding(place, f"an item loses {listed(lost)}", Severity.WARNING)
            yield replace(finding, is_harmful=True)
        elif (severity := _doubt(place, old, new)) and not _runs_another_program(place, layer):
            gone = [item for item in old if _identity(item) not in map(_identity, new)]
            names = [f"'{name}'" for name in map(_name, gone) if name]
            loss = listed(names) or f"{len(gone)} item{'s' * (len(gone) > 1)}"
            yield _finding(place, f"it loses {loss}", severity)


def _finding(place: MergeSite, loss: str, severity: Severity) -> Finding:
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
        repeated = len(scalar_texts(item) & scalar_texts(earlier or item)) - bool(_name(item))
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
            elif not _is_stamped(value):
                yield (*path, key), value


def _is_stamped(node: Node) -> bool:
    """What `labels` and `commonAnnotations` put everywhere is in no item that could be repeated."""
    if isinstance(node, Mapping) and node.fields:
        return all(map(_is_stamped, node.fields.values()))
    first = writer_of([*write_chain(node)][-1])
    return first is not None and first.kind in (StepKind.LABELS, StepKind.ANNOTATIONS)


def _size(node: Node) -> int:
    return len(scalar_texts(node))


def _doubt(place: MergeSite, old: Items[Node], new: Items[Node]) -> Severity | None:
    """An author who repeats an item unchanged knows that the list is replaced."""
    before, after = {*map(_identity, old)}, {*map(_identity, new)}
    if before <= after or not {*map(comparable, old)}.isdisjoint(map(comparable, new)):
        return None
    if len(old) == len(new) and all(find(item, "host") for item in new):
        return None  # Overlays restate the rules of an Ingress to change its hosts.
    are_flags = all(text_at(item).startswith("-") for item in (*old, *new))
    is_shorter = len(new) < len(old)
    if HELM_VALUES_KEY in place.path:
        return Severity.INFO
    is_additive = are_flags or place.field in USUALLY_EXTENDED_LISTS
    if place.field in USUALLY_MERGED_LISTS or (is_shorter and (is_additive or before & after)):
        return Severity.WARNING
    is_one_more = len(new) == 1 and place.field != "command" and (is_shorter or _name(new[0]))
    return (
        Severity.INFO
        if is_additive or is_one_more or place.field in SOMETIMES_EXTENDED_LISTS
        else None
    )


def _runs_another_program(place: MergeSite, layer: Layer) -> bool:
    """The old arguments are of no use to another command, or to an unrelated image."""
    if place.path[-1] != "args":
        return False
    path = place.path[:-1]
    patch = find(place.applied.patch, *path)
    containers = items_at(place.resource.node, *path[:-1])
    old = next((each for each in containers if find(each, "args") is place.old), None)
    programs = {text_at(each, "command", 0).rpartition("/")[2] for each in (old, patch)}
    if len(programs - {""}) == 2:
        return True
    was = split_image(text_at(old, "image")).name
    now = split_image(text_at(patch, "image")).name or was
    for entry in records_at(layer.kustomization.spec, "images"):
        if text_at(entry, "name") == now:
            now = text_at(entry, "newName") or now
    # A name without a repository, such as `controller`, often just stands in for the real one.
    return "/" in was and _words(was).isdisjoint(_words(now))


def _words(image: str) -> set[str]:
    return set(re.split(r"[-_.]", image.rpartition("/")[2]))


def _identity(item: Node) -> object:
    return _name(item) or text_at(item).partition("=")[0] or comparable(item)
