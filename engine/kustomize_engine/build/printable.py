"""Finds what makes printing an object fail, without printing those that cannot."""

from __future__ import annotations

from kustomize_engine.build.marks import UNMARKED, Marks, spelled_out
from kustomize_engine.build.repeated_keys import raise_if_repeated
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.stranded_comments import raise_if_stranded
from kustomize_engine.yaml.json_text import to_json


def raise_if_unprintable(resource: Resource, marks: Marks = UNMARKED) -> None:
    """`marks` are printed with it, among its annotations."""
    if resource.doubts:
        raise_if_repeated(resource.node)
        if resource.has_comments:
            raise_if_stranded(spelled_out(resource.node, marks))
        to_json(resource.node)
