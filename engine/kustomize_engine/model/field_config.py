"""Which fields each transformer touches: the defaults, plus `configurations` and `crds`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache

from kustomize_engine.model.ordering import type_order
from kustomize_engine.workspace.decode import flag_at, records_at
from kustomize_engine.yaml.nodes import Node, text_at
from kustomize_schemas.field_specs import DEFAULT_FIELD_SPECS, FieldSpec
from kustomize_schemas.name_references import DEFAULT_NAME_REFERENCES, NameReference

Specs = tuple[FieldSpec, ...]

SECTIONS = (*DEFAULT_FIELD_SPECS, "labels")


class SpecConflictError(Exception):
    """Two field specs cover one field and disagree on `create`."""

    def __init__(self, spec: FieldSpec) -> None:
        super().__init__(
            f"The field spec for '{spec.path}' disagrees on 'create' with another for that path"
        )
        self.spec = spec


class FieldConfig:
    """Compared by identity: get one from `field_config`, which hands equal ones out once."""

    def __init__(self, sections: tuple[Specs, ...], references: tuple[NameReference, ...]) -> None:
        self.sections = dict(zip(SECTIONS, sections, strict=True))
        self.references = references


@lru_cache(maxsize=1024)
def _interned(sections: tuple[Specs, ...], references: tuple[NameReference, ...]) -> FieldConfig:
    return FieldConfig(sections, references)


def field_config(
    sections: dict[str, Specs], references: Iterable[NameReference] = ()
) -> FieldConfig:
    ordered = (sorted(sections.get(name, ()), key=_order) for name in SECTIONS)
    return _interned(tuple(map(tuple, ordered)), tuple(sorted(references, key=_order)))


def _order(typed: FieldSpec | NameReference) -> tuple[int, str]:
    return type_order(typed.group, typed.version, typed.kind)


NO_FIELDS = field_config({})


@cache
def default_config() -> FieldConfig:
    return field_config(DEFAULT_FIELD_SPECS, DEFAULT_NAME_REFERENCES)


def specs_at(node: Node | None, *path: str) -> Specs:
    return tuple(map(spec_of, records_at(node, *path)))


def spec_of(entry: Node) -> FieldSpec:
    group, version, kind, path = (text_at(entry, key) for key in FieldSpec._fields[:4])
    return FieldSpec(group, version, kind, path, flag_at(entry, "create"))


def config_of(decoded: Node) -> FieldConfig:
    """What a `configurations` file says."""
    references = (
        NameReference(*spec_of(entry)[:3], specs_at(entry, "fieldSpecs"))
        for entry in records_at(decoded, "nameReference")
    )
    return field_config({name: specs_at(decoded, name) for name in SECTIONS}, references)


@lru_cache(maxsize=1024)
def merged_specs(present: Specs, incoming: Specs) -> Specs:
    """An incoming spec is dropped if it covers one that is there, even if it covers much more."""
    result = list(present)
    by_path: dict[str, list[FieldSpec]] = {}
    for spec in present:
        by_path.setdefault(spec.path, []).append(spec)
    for spec in incoming:
        rivals = by_path.setdefault(spec.path, [])
        covered = next((rival for rival in rivals if covers(spec, rival)), None)
        if covered is None:
            rivals.append(spec)
            result.append(spec)
        elif covered.create != spec.create:
            raise SpecConflictError(spec)
    return tuple(result)


def covers(wide: FieldSpec, narrow: FieldSpec) -> bool:
    return (
        wide.kind in ("", narrow.kind)
        and wide.group in ("", narrow.group)
        and wide.version in ("", narrow.version)
    )


@lru_cache(maxsize=1024)
def merged_configs(present: FieldConfig, incoming: FieldConfig) -> FieldConfig:
    if incoming is NO_FIELDS:
        return present
    references = list(present.references)
    places: dict[object, list[int]] = {}
    for at, known in enumerate(references):
        places.setdefault(known[:3], []).append(at)
    for added in incoming.references:
        same = places.setdefault(added[:3], [])
        for at in same:
            referrers = merged_specs(references[at].referrers, added.referrers)
            references[at] = added._replace(referrers=referrers)
        if not same:
            same.append(len(references))
            references.append(added)
    sections = {
        name: merged_specs(specs, incoming.sections[name]) if incoming.sections[name] else specs
        for name, specs in present.sections.items()
    }
    return field_config(sections, references)
