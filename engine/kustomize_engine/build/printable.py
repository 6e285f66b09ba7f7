"""Finds what makes printing an object fail, without printing those that cannot."""

from __future__ import annotations

from collections.abc import Callable

from kustomize_engine.build.marks import spelled_out
from kustomize_engine.build.repeated_keys import raise_if_repeated
from kustomize_engine.build.resource import Resource
from kustomize_engine.build.stranded_comments import raise_if_stranded
from kustomize_engine.yaml.emit import render
from kustomize_engine.yaml.nodes import Node


def raise_if_unprintable(resource: Resource, printer: Callable[[Node], str] = render) -> None:
    raise_if_bad_value(resource, printer)
    raise_if_stranded(resource)


def raise_if_bad_value(resource: Resource, printer: Callable[[Node], str] = render) -> None:
    if resource.doubts:
        raise_if_repeated(spelled_out(resource.node, resource.marks))
        printer(resource.node)
