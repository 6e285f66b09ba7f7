"""What a build depends on besides its files."""

from __future__ import annotations

from typing import NamedTuple

from kustomize_schemas.merge_schema import BUILTIN, OpenApi

MAX_INCLUDE_DEPTH = 100
MAX_OBJECTS = 100_000
MAX_COMPONENT_RUNS = 10_000


class Options(NamedTuple):
    """The choices of whoever runs the build."""

    root_only: bool = True
    as_intended: bool = False


class Provenance(NamedTuple):
    """Where a kustomization lies as seen from the top root, for `buildMetadata`."""

    path: str = ""
    repo: str = ""
    ref: str = ""
    lists_transformers: bool = False


class Context(NamedTuple):
    """What a kustomization takes from those that include it. Equal ones share their results."""

    options: Options
    openapi: OpenApi = BUILTIN
    openapi_is_chosen: bool = False
    provenance: Provenance | None = None
