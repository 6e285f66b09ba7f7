"""Finds and reads the kustomization file of a directory."""

from __future__ import annotations

import os
from dataclasses import dataclass
from itertools import chain
from typing import Any

from kustomize_engine.workspace.decode import Decoder, scalars_at
from kustomize_engine.workspace.files import Kind, Unreadable, Workspace, content, resolve
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import FILE_NAMES as FILE_NAMES
from kustomize_engine.workspace.parsing import configuration_in, start_of
from kustomize_engine.workspace.problems import Problem, Related, syntax_problem
from kustomize_engine.yaml.nodes import Mapping, Scalar, fields_at, items_at, mapping, text_at
from kustomize_engine.yaml.parse.documents import Document
from kustomize_schemas.kustomization import KUSTOMIZATION

PLUGIN_KEYS = ("generators", "transformers", "validators")
API_VERSIONS = {
    "Kustomization": "kustomize.config.k8s.io/v1beta1",
    "Component": "kustomize.config.k8s.io/v1alpha1",
}
EMPTY = "This kustomization is empty: kustomize needs at least `resources: []`"
_EMPTY_WHEN_BLANK = ("namespace", "namePrefix", "nameSuffix")
_EMPTY_WHEN_NO_ITEMS = ("bases", "imageTags", "helmChartInflationGenerator")


@dataclass(eq=False, frozen=True, slots=True)
class Kustomization:
    """`spec` is decoded (see `decode`), and `document` is the text as parsed.

    `name` is the file's name in `directory`, which differs from that of `path` for a link.
    `tolerated` are problems for kustomize that Flux, which reads the file first, gets past.
    """

    directory: str
    path: str
    spec: Mapping
    document: Document | None = None
    problems: tuple[Problem, ...] = ()
    name: str = FILE_NAMES[0]
    tolerated: tuple[Problem, ...] = ()

    @property
    def is_component(self) -> bool:
        return text_at(self.spec, "kind") == "Component"

    @property
    def resources(self) -> list[Scalar]:
        return scalars_at(self.spec, "resources") + scalars_at(self.spec, "bases")


@memoised
def kustomization_files(workspace: Workspace, directory: str) -> dict[str, str]:
    """Their paths by name. Unlike `kustomization_in`, it outlasts an edit of one."""
    entries = {name: resolve(workspace, os.path.join(directory, name)) for name in FILE_NAMES}
    return {name: entry.path for name, entry in entries.items() if entry.kind is Kind.FILE}


@memoised
def kustomization_in(workspace: Workspace, directory: str) -> Kustomization | None:
    files = kustomization_files(workspace, directory)
    if not files:
        return None
    names, paths = [*files], [*files.values()]
    path = paths[0]
    document = configuration_in(workspace, path)
    known = workspace.notes(_decode)
    spec, problems = workspace.reuse((path, document), lambda: _decode(path, document, known))
    if isinstance(text := content(workspace, path), Unreadable):
        problems = [Problem("unreadable-file", f"Cannot read this: {text.reason}", start_of(path))]
    if len(paths) > 1:
        both = " and ".join(names)
        others = tuple(Related(start_of(other), "The other one") for other in paths[1:])
        message = f"A directory may have only one kustomization file, and this has {both}"
        problems = [*problems, Problem("invalid-kustomization", message, start_of(path), others)]
    return Kustomization(directory, path, spec, document, tuple(problems), names[0])


def _decode(
    path: str, document: Document | None, known: dict[Any, Any]
) -> tuple[Mapping, list[Problem]]:
    """`known` keeps what each entry was decoded to, so that an unchanged one is the same node."""
    spec = mapping({}, start_of(path))
    if document and document.error:
        return spec, [syntax_problem(document.error)]
    decoder = Decoder(strict=True, known=known if document and not document.aliases else None)
    if document and document.root:
        spec = decoder.record(document.root, KUSTOMIZATION, "A kustomization")
        values = fields_at(document.root).values()
        for node in known.keys() - chain(values, *map(items_at, values)):
            del known[node]
    problems = decoder.problems + header_problems(spec)
    if not problems and _is_empty(spec):
        first = next(iter(spec.keys.values()), spec)
        problems.append(Problem("invalid-kustomization", EMPTY, first.span))
    return spec, problems


def header_problems(spec: Mapping) -> list[Problem]:
    kind = text_at(spec, "kind") or "Kustomization"
    if kind not in API_VERSIONS:
        message = "'kind' must be Kustomization or Component"
        return [Problem("invalid-kustomization", message, spec.fields["kind"].span)]
    if text_at(spec, "apiVersion") not in ("", API_VERSIONS[kind]):
        message = f"The 'apiVersion' of a {kind} must be {API_VERSIONS[kind]}"
        return [Problem("invalid-kustomization", message, spec.fields["apiVersion"].span)]
    return []


def _is_empty(spec: Mapping) -> bool:
    return all(
        key in ("kind", "apiVersion")
        or (key in _EMPTY_WHEN_BLANK and not text_at(value))
        or (key in _EMPTY_WHEN_NO_ITEMS and not getattr(value, "items", None))
        for key, value in spec.fields.items()
    )
