"""Where a repository keeps its patches, and what it calls them."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from kustomize_engine.analysis.pairing import common_length
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.yaml.nodes import text_at

T = TypeVar("T")

_MOST_NEIGHBOURS = 50
_MOST_WORDS = 8
_SHORT_KINDS = {"CustomResourceDefinition": "crd"}
_IS_BELOW = re.compile(r"(?:\./)?(?:\w[\w.-]*/)*[^/]+").fullmatch
_AFFIXED = re.compile(r"(patch[-_.])?.*?([-_.]patch)?(\.ya?ml)").fullmatch


class Habits(NamedTuple):
    """`pattern` has `{}` for the words of a file's name, between which `separator` stands."""

    is_inline: bool = True
    pattern: str = "{}-patch.yaml"
    separator: str = "-"

    def file_names(self, kind: str, name: str) -> list[str]:
        words = re.findall(r"[a-z0-9]+", name.lower())[:_MOST_WORDS]
        kind = _SHORT_KINDS.get(kind, kind).lower()
        if not words or not kind.endswith(words[-1]):
            words += re.findall(r"[a-z0-9]+", kind)
        stems = [words] if "patch" in self.pattern else [words, [*words, "patch"]]
        return [self.pattern.replace("{}", self.separator.join(stem)) for stem in stems]


def habits_of(workspace: Workspace, project: Project, directory: str) -> Habits:
    """The overlay's own, or else those of the nearest kustomizations that have patches."""
    by_nearness: dict[int, list[str]] = {}
    for other in {directory, *project.tree(workspace).kustomizations}:
        shared = common_length(other.split(os.sep), directory.split(os.sep))
        by_nearness.setdefault(shared + (other == directory), []).append(other)
    for _, directories in sorted(by_nearness.items(), reverse=True):
        nearest = sorted(directories)[:_MOST_NEIGHBOURS]
        used = [paths for other in nearest if (paths := [*_patch_paths(workspace, other)])]
        if used:
            return _habits_in(used, is_own=nearest == [directory])
    return Habits()


def _patch_paths(workspace: Workspace, directory: str) -> Iterator[str]:
    """Empty for an inline one."""
    if kustomization := kustomization_in(workspace, directory):
        spec = kustomization.spec
        for entry in (*records_at(spec, "patches"), *records_at(spec, "patchesJson6902")):
            yield text_at(entry, "path")
        for text in map(text_at, scalars_at(spec, "patchesStrategicMerge")):
            yield "" if "\n" in text else text


def _habits_in(used: list[list[str]], *, is_own: bool) -> Habits:
    """A folder used once is no habit. A name says `patch` unless the overlay's own do not."""
    paths = [path for own in used for path in own]
    files = [posixpath.split(path.removeprefix("./")) for path in paths if _IS_BELOW(path)]
    parts = [found.groups("") for _, name in files if (found := _AFFIXED(name))]
    if not parts:
        return Habits(is_inline=not any(paths))
    separator = _commonest([*(c for _, name in files for c in name if c in "-_"), "-"])
    folder = _commonest(folder for folder, _ in files)
    users = sum(any(f"{folder}/" in path for path in own) for own in used)
    uses = sum(other == folder for other, _ in files)
    if users < 2 and not (is_own and (uses > 1 or "patch" in folder)):
        folder = ""
    unmarked = ("", "") if is_own or "patch" in folder else ("", f"{separator}patch")
    marked = [part[:2] for part in parts if any(part[:2])]
    before, after = _commonest(marked) if len(marked) >= len(parts) / 3 else unmarked
    pattern = f"{before}{{}}{after}{_commonest(part[2] for part in parts)}"
    return Habits(paths.count("") > len(paths) / 2, posixpath.join(folder, pattern), separator)


def _commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]
