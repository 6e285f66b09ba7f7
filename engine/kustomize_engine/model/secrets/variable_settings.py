"""Where the values of Flux variables are written, also in a file that is damaged."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from kustomize_engine.model.resource import Resource
from kustomize_engine.yaml.nodes import Node, Scalar, fields_at, items_at, text_at

_OWN_FIELDS = ("apiVersion", "kind", "name", "namespace")


def variable_fields(source: Resource) -> Iterator[tuple[Node, str]]:
    """Where a ConfigMap or a Kustomization of Flux sets variables, or does but for their indent."""
    post_build = ("spec", "postBuild")
    for version in source.versions():
        for path in ((), ("data",), ("metadata",), post_build, (*post_build, "substitute")):
            for key, node in fields_at(version.node, *path).items():
                is_own_field = path in ((), ("metadata",)) and key in _OWN_FIELDS
                if isinstance(node, Scalar) and not is_own_field:
                    yield node, key


@lru_cache(maxsize=16)
def setting_pattern(names: frozenset[str]) -> re.Pattern[str]:
    """One of some variables in a map, an env file or a JSON pointer, and then its own value."""
    name = "|".join(map(re.escape, sorted(names)))
    to_value = r"""["']?(?:\s*[:=]|[,\s]+["']?value["']?:)"""
    return re.compile(rf"""(?<!\w)(?<!\$\{{)(?:{name}){to_value}(?! *["']?\$\{{)(.+)""")


def patches_that_set(flux: Resource, names: frozenset[str], *fields: str) -> Iterator[Node]:
    """A Kustomization may set names in some `fields` of its objects, in a patch that is text."""
    for entry in items_at(flux.node, "spec", "patches"):
        text = text_at(entry, "patch")
        if names and any(field in text for field in fields) and setting_pattern(names).search(text):
            yield fields_at(entry)["patch"]
