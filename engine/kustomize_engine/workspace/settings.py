"""A repository's settings file. It cannot enable a program, or lead out of the repository."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from kustomize_engine.workspace.boundary import SETTINGS_FILE, boundary_of
from kustomize_engine.workspace.decode import Decoder, records_at, scalar_at, scalars_at, strings_at
from kustomize_engine.workspace.files import Kind, Workspace, resolve
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import documents, first_document, start_of
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Problem, syntax_problem
from kustomize_engine.yaml.nodes import Mapping, Scalar, text_at
from kustomize_schemas.fields import Field
from kustomize_schemas.releases import Version, kustomize_version

ROOT_ONLY, UNRESTRICTED = LOAD_RESTRICTORS = ("LoadRestrictionsRootOnly", "LoadRestrictionsNone")
LEVELS = ("error", "warning", "info", "hint", "off")

SETTINGS = Field(
    "object",
    fields={
        "kubernetesVersion": Field(
            "string", "The Kubernetes release that objects are checked against."
        ),
        "kustomizeVersion": Field(
            "string", "The kustomize that deploys. What it builds differently from 5.8.1 is marked."
        ),
        "loadRestrictor": Field(
            "string",
            "As kustomize's `--load-restrictor`, but never beyond the repository.",
            values=LOAD_RESTRICTORS,
        ),
        "entryPoints": Field(
            "list",
            "Directories that are deployed although another kustomization includes them.",
            item=Field("string", role="directory"),
        ),
        "schemas": Field(
            "list",
            "Directories with CRDs or JSON schemas for custom resources.",
            item=Field("string", role="directory"),
        ),
        "clusters": Field(
            "list",
            "All clusters that Argo CD knows, for the `clusters` generator of ApplicationSets.",
            item=Field(
                "object",
                fields={
                    "name": Field("string", "The cluster's name in Argo CD."),
                    "server": Field("string", "The URL of its API server."),
                    "labels": Field("map", "The labels of its Secret.", item=Field("string")),
                    "annotations": Field(
                        "map", "The annotations of its Secret.", item=Field("string")
                    ),
                },
            ),
        ),
        "exclude": Field(
            "list",
            "Paths that get no findings and have no entry points, as in .gitignore.",
            item=Field("string"),
        ),
        "severities": Field(
            "map",
            "The severity of a rule, by its code, or `off`.",
            item=Field("string", values=LEVELS),
        ),
    },
)


class Cluster(NamedTuple):
    """One that Argo CD deploys to."""

    name: str
    server: str = ""
    project: str = ""
    labels: tuple[tuple[str, str], ...] = ()
    annotations: tuple[tuple[str, str], ...] = ()


class Settings(NamedTuple):
    """`exclude` has gitignore patterns, and `entry_points` directories relative to the root.

    `schemas` has absolute directories without links.
    """

    root_only: bool = True
    kubernetes_version: str = ""
    severities: tuple[tuple[str, str], ...] = ()
    exclude: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
    schemas: tuple[str, ...] = ()
    keeps_restrictor: bool = False  # `root_only` was asked for, whatever the scripts do.
    clusters: tuple[Cluster, ...] = ()
    kustomize_version: Version | None = None


class SettingsFile(NamedTuple):
    """A wrong value counts as unset. `codes` are the rule codes as written."""

    settings: Settings = Settings()
    problems: tuple[Problem, ...] = ()
    codes: tuple[Scalar, ...] = ()


@memoised
def settings_file(workspace: Workspace, root: str) -> SettingsFile:
    path = os.path.join(root, SETTINGS_FILE)
    if not boundary_of(workspace, root).holds(resolve(workspace, path).path):
        message = "This link leads out of the repository, so it is not read. Make it a file"
        return SettingsFile(problems=(Problem("invalid-settings", message, start_of(path)),))
    document = first_document(documents(workspace, path))
    if document and document.error:
        return SettingsFile(problems=(syntax_problem(document.error),))
    if document is None or document.root is None:
        return SettingsFile()
    # Read as text, so that 1.30 is not the number 1.3 and `off` is not false.
    decoder = Decoder(strict=True, value_of=lambda scalar: scalar.text)
    decoded = decoder.record(document.root, SETTINGS, "The settings")
    reader = _Reader(decoded, decoder.problems)
    severities = strings_at(decoded, "severities")
    restrictor = reader.one_of(scalar_at(decoded, "loadRestrictor"), LOAD_RESTRICTORS)
    settings = Settings(
        restrictor != UNRESTRICTED,
        reader.version(),
        tuple(
            (code, node.text) for code, node in severities.items() if reader.one_of(node, LEVELS)
        ),
        tuple(pattern.text for pattern in scalars_at(decoded, "exclude")),
        reader.directories(workspace, root, "entryPoints", "Check it separately"),
        tuple(
            resolve(workspace, join(root, text)).path
            for text in reader.directories(workspace, root, "schemas", "Copy it in")
        ),
        keeps_restrictor=restrictor == ROOT_ONLY,
        clusters=tuple(reader.clusters()),
        kustomize_version=reader.kustomize_version(),
    )
    codes = decoded.fields.get("severities")
    keys = tuple(codes.keys.values()) if isinstance(codes, Mapping) else ()
    return SettingsFile(settings, tuple(reader.problems), keys)


class _Reader(NamedTuple):
    decoded: Mapping
    problems: list[Problem]

    def refuse(self, node: Scalar, message: str) -> str:
        self.problems.append(Problem("invalid-settings", message, node.span))
        return ""

    def one_of(self, node: Scalar | None, choices: tuple[str, ...]) -> str:
        if node is None or node.text in choices:
            return node.text if node else ""
        return self.refuse(node, f"This must be one of {', '.join(choices)}")

    def version(self) -> str:
        from kustomize_schemas.kubernetes import resolve_version

        node = scalar_at(self.decoded, "kubernetesVersion")
        if node is None:
            return ""
        try:
            return resolve_version(node.text)
        except ValueError as error:
            return self.refuse(node, str(error))

    def clusters(self) -> Iterator[Cluster]:
        for entry in records_at(self.decoded, "clusters"):
            labels, annotations = (
                tuple((key, node.text) for key, node in strings_at(entry, field).items())
                for field in ("labels", "annotations")
            )
            if name := text_at(entry, "name"):
                yield Cluster(name, text_at(entry, "server"), "", labels, annotations)
            else:
                self.problems.append(Problem("invalid-settings", "This needs a 'name'", entry.span))

    def kustomize_version(self) -> Version | None:
        if node := scalar_at(self.decoded, "kustomizeVersion"):
            try:
                return kustomize_version(node.text)
            except ValueError as error:
                self.refuse(node, str(error))
        return None

    def directories(
        self, workspace: Workspace, root: str, key: str, advice: str
    ) -> tuple[str, ...]:
        found = []
        for node in scalars_at(self.decoded, key):
            kind, path = resolve(workspace, join(root, node.text))
            if not boundary_of(workspace, root).holds(path):
                self.refuse(node, f"'{node.text}' lies outside the repository. {advice}")
            elif kind is Kind.DIRECTORY:
                found.append(node.text)
            else:
                self.refuse(node, f"'{node.text}' is not a directory")
        return tuple(found)
