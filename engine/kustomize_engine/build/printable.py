"""Finds what makes printing an object fail, without printing those that cannot."""

from __future__ import annotations

from kustomize_engine.build.repeated_keys import raise_if_repeated
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.stranded_comments import raise_if_stranded
from kustomize_engine.yaml.json_text import to_json


def raise_if_unprintable(resource: Resource) -> None:
    if resource.doubts:
        raise_if_repeated(resource.node)
        to_json(resource.node)
    raise_if_stranded(resource)
