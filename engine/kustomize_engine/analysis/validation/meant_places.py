"""Where a misplaced field was meant to go. That some map takes its name is not enough."""

from __future__ import annotations

from kustomize_engine.analysis.validation.builtin.kinds import refusals_on_create
from kustomize_engine.analysis.validation.cel.verdicts import with_rules
from kustomize_engine.analysis.validation.schemas.kinds import KindSchema, Origin
from kustomize_engine.analysis.validation.violations import Fault
from kustomize_engine.project.argo.sources import TOOLS
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    fields_at,
    find,
    mapping,
    put,
    sequence,
    text_at,
)
from kustomize_schemas import gitops, kubernetes

_ACCEPTED = (Fault.RESPELT, Fault.SKIPPED_RULE)  # Such as a file mode of 0755.


def is_meant_place(root: Mapping, source: KindSchema, holder: Path, name: str, home: Path) -> bool:
    """Whether a map is near the field, lacks it, and can take it without harm to the object."""
    if name in fields_at(root, *home) or not _is_near(holder, home):
        return False
    if name in ("name", "namespace") and home[1:] and home[-1] == "metadata":
        return False  # A template's own are seldom read.
    if _is_argo_tool(root, name) and _has_rival(root, home, name):
        return False
    if find(root, *home) is None and not _may_be_added(root, source, home):
        return False
    alone, start, end = _without_other_items(root, holder, home)
    return _stays_valid(alone, source, start, end, name)


def _without_other_items(root: Mapping, holder: Path, home: Path) -> tuple[Mapping, Path, Path]:
    """Each list on the way keeps only its item, so that a trial costs the same in a long one."""
    alone: Node = root
    for at, key in enumerate(holder):
        if isinstance(key, int) and (item := find(alone, *holder[: at + 1])):
            alone = put(alone, holder[:at], sequence([item], item.span))
            if home[: at + 1] == holder[: at + 1]:
                home = (*home[:at], 0, *home[at + 1 :])
            holder = (*holder[:at], 0, *holder[at + 1 :])
    assert isinstance(alone, Mapping)
    return alone, holder, home


def _is_near(holder: Path, home: Path) -> bool:
    """Above, below or beside it, which is where a wrong indentation or line leads."""
    return home[: len(holder)] == holder or home[:-1] == holder[: len(home[:-1])]


def _is_argo_tool(root: Mapping, name: str) -> bool:
    return name in TOOLS and text_at(root, "apiVersion").startswith("argoproj.io/")


def _has_rival(root: Mapping, source: Path, tool: str) -> bool:
    present = fields_at(root, *source)
    return any(other in present for other in TOOLS) or ("chart" in present and tool != "helm")


def _may_be_added(root: Mapping, source: KindSchema, home: Path) -> bool:
    """A new map may be a rival of one beside it, which few CRDs declare."""
    group = text_at(root, "apiVersion").partition("/")[0]
    if _is_argo_tool(root, str(home[-1])):
        return home[-1] == "helm" and find(root, *home[:-1], "chart") is not None
    return source.origin is Origin.KUBERNETES or bool(gitops.definitions_of(group))


def _stays_valid(root: Mapping, source: KindSchema, holder: Path, home: Path, name: str) -> bool:
    """Tries the move, with the neighbours that would go along."""
    parent, here, there = find(root, *holder), source.schema.at(*holder), source.schema.at(*home)
    if not (isinstance(parent, Mapping) and here and there):
        return False
    taken = fields_at(root, *home)
    strays = {
        key: value
        for key, value in parent.fields.items()
        if key in there.field_names and key not in taken and key not in here.field_names
    }
    rest = {key: value for key, value in parent.fields.items() if key not in strays}
    moved = put(root, holder, parent.with_fields(rest))
    moved = put(moved, home, mapping(fields_at(moved, *home) | strays, parent.span))
    assert isinstance(moved, Mapping)
    others = {(*home, key) for key in strays if key != name}
    new = _faults(moved, source) - _faults(root, source)
    return all(path[: len(home) + 1] in others for _, path in new)


def _faults(root: Mapping, source: KindSchema) -> set[tuple[Fault, Path]]:
    found = {(one.fault, one.path) for one in with_rules(root, source.schema)}
    if source.origin is Origin.KUBERNETES:
        refusals = refusals_on_create(root, kubernetes.release().minor)
        found.update((one.fault, one.paths[0]) for one in refusals)
    return {(fault, path) for fault, path in found if fault not in _ACCEPTED}
