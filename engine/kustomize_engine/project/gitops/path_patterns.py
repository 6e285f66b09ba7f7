"""The artifacts of an ArtifactGenerator, with one of each for every match of its `pathPattern`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kustomize_engine.model.resource import Resource
from kustomize_engine.project.gitops.declarations import file_of
from kustomize_engine.workspace.decode import records_at
from kustomize_engine.workspace.files import Workspace, listing
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.paths import way_down
from kustomize_engine.workspace.repository import git_top
from kustomize_engine.yaml.nodes import Mapping, sequence, string, text_at

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

_CAPTURE = re.compile(r"\{([A-Za-z_]\w*)\}")


@memoised
def artifacts_of(workspace: Workspace, project: Project, generator: Resource) -> list[Mapping]:
    """The pattern is tried on the repository that declares it."""
    artifacts = records_at(generator.node, "spec", "artifacts")
    pattern = text_at(generator.node, "spec", "pathPattern").partition("/")[2]
    if not pattern:
        return artifacts
    directory = os.path.dirname(file_of(generator))
    for root in way_down(git_top(workspace, directory) or project.root, directory):
        if matches := list(_matches(workspace, root, pattern.split("/"))):
            return [_filled(artifact, captures) for captures in matches for artifact in artifacts]
    return []


def _matches(workspace: Workspace, directory: str, segments: list[str]) -> Iterator[dict[str, str]]:
    import re2

    if not segments:
        yield {}
        return
    parts = _CAPTURE.split(segments[0])
    expression = re2.compile("(.+)".join(map(re2.escape, parts[::2])))
    for name, is_directory in listing(workspace, directory).items():
        # What is captured becomes a label's value, so it is ASCII.
        found = is_directory and name.isascii() and name != ".git" and expression.fullmatch(name)
        if found:
            own = dict(zip(parts[1::2], found.groups(), strict=True))
            below = _matches(workspace, os.path.join(directory, name), segments[1:])
            yield from (own | captures for captures in below)


def _filled(artifact: Mapping, captures: dict[str, str]) -> Mapping:
    def fill(node: Mapping, values: dict[str, str], *keys: str) -> Mapping:
        for key in node.fields.keys() & keys:
            text = _CAPTURE.sub(lambda found: values.get(found[1], found[0]), text_at(node, key))
            node = node.set(key, string(text, node.fields[key].span))
        return node

    copies = [fill(copy, captures, "from", "to") for copy in records_at(artifact, "copy")]
    named = fill(artifact, {name: value.lower() for name, value in captures.items()}, "name")
    return named.set("copy", sequence(copies, artifact.span))
