"""A manifest or a patch lies beside a kustomization, and nothing lists it.

kustomize reads only the files that are listed. A file that a comment in the kustomization names is
taken to be left out on purpose, and so are examples and the files of a mostly unlisted directory.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import filterfalse

from kustomize_engine.edits.entries import add_to_list
from kustomize_engine.edits.text import Edit, spell_string
from kustomize_engine.kubernetes.conventions import ASIDE_FILE_NAME, TOOL_API_VERSION
from kustomize_engine.model.resource import id_of
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.project import Project
from kustomize_engine.rules.common.example_files import POD, SERVICE
from kustomize_engine.rules.framework.rule import Finding, Fix, Rule, Severity, Verdicts
from kustomize_engine.workspace.decode import scalars_at
from kustomize_engine.workspace.files import Workspace, content
from kustomize_engine.workspace.graph import named_files
from kustomize_engine.workspace.kustomization import Kustomization, kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK, documents, plain_source
from kustomize_engine.workspace.paths import join
from kustomize_engine.workspace.problems import Related
from kustomize_engine.yaml.nodes import Node, items_at, text_at
from kustomize_engine.yaml.spans import Source, Span

_PROJECT = """
=== kustomization.yaml
resources: [%s]
"""

RULE = Rule(
    "unlisted-manifest",
    Severity.INFO,
    _PROJECT % "pod.yaml" + POD + SERVICE,
    _PROJECT % "pod.yaml, service.yaml" + POD + SERVICE,
)

_FILE_NAME = re.compile(r"[^\s/=,\[\]{}'\"#]+\.ya?ml\b")
_API_VERSION, _KIND, _METADATA, _OPERATION = (
    re.compile(pattern, re.MULTILINE).search
    for pattern in ("^apiVersion:", "^kind(?=:)", "^metadata:", "^- op(?=:)")
)
_LEADS_ELSEWHERE = re.compile(r"\.\.|/|[^:\0]*[:\0]").match
_LISTS = ("resources", "bases", "patches", "patchesStrategicMerge")
_FEW = 3
_HEAD = 32 * 1024


@RULE.on_kustomization
def check(kustomization: Kustomization, workspace: Workspace, project: Project) -> Verdicts:
    if kustomization.problems:
        return
    by_directory = _files_by_directory(workspace, project)
    for directory in _directories_of(workspace, kustomization):
        files = by_directory.get(directory, [])
        names = _names_above(workspace, project.root, directory)
        unlisted = [path for path in files if os.path.basename(path) not in names]
        unlisted = [path for path in unlisted if path not in _named_from_afar(workspace, project)]
        if len(unlisted) <= max(_FEW, len(files) // 2):
            for path in unlisted:
                yield from _judge(workspace, project, kustomization, path)


@memoised
def _files_by_directory(workspace: Workspace, project: Project) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in project.tree(workspace).yaml_files:
        found.setdefault(os.path.dirname(path), []).append(path)
    return found


@memoised
def _named_from_afar(workspace: Workspace, project: Project) -> frozenset[str]:
    directories = project.tree(workspace).kustomizations
    return frozenset(path for each in directories for path in named_files(workspace, each))


def _directories_of(workspace: Workspace, kustomization: Kustomization) -> list[str]:
    """Its own, and the plain ones below it from which it lists resources or patches."""
    lists = filter(None, map(kustomization.spec.fields.get, _LISTS))
    below = set().union(*(_folders(workspace, kustomization.directory, each) for each in lists))
    plain = (each for each in below if kustomization_in(workspace, each) is None)
    return sorted({kustomization.directory, *plain})


@memoised
def _folders(_: Workspace, directory: str, listed: Node) -> set[str]:
    """A field stays the same node while others are edited, and is then not looked at again."""
    paths = (text_at(entry) or text_at(entry, "path") for entry in items_at(listed))
    inner = (path for path in filterfalse(_LEADS_ELSEWHERE, paths) if "/" in path)
    return {os.path.dirname(join(directory, path)) for path in inner}


def _names_above(workspace: Workspace, root: str, directory: str) -> frozenset[str]:
    """The file names that the nearest kustomization mentions, and the paths of those above it."""
    names: set[str] = set()
    above, is_nearest = directory, True
    while len(above) >= len(root) and above != os.path.dirname(above):
        if texts := _texts_of(workspace, above):
            prefix = "" if is_nearest else os.path.relpath(directory, above) + "/"
            texts = [text for text in texts if prefix in text and ".y" in text]
            lines = (line for text in texts for line in text.splitlines() if ".y" in line)
            names.update(n for line in lines if prefix in line for n in _FILE_NAME.findall(line))
            is_nearest = False
        above = os.path.dirname(above)
    return frozenset(names)


def _texts_of(workspace: Workspace, directory: str) -> list[str]:
    """A kustomization, and the plugin configs that name files on its behalf."""
    kustomization = kustomization_in(workspace, directory)
    if kustomization is None:
        return []
    keys = ("generators", "transformers", "validators")
    entries = (entry.text for key in keys for entry in scalars_at(kustomization.spec, key))
    configs = (join(directory, text) for text in entries if text.endswith((".yaml", ".yml")))
    texts = (content(workspace, path) for path in (kustomization.path, *configs))
    return [text for text in texts if isinstance(text, str)]


def _judge(
    workspace: Workspace, project: Project, kustomization: Kustomization, path: str
) -> Iterator[Finding]:
    span = _opening_of(workspace, path)
    if span is None:
        return
    name, spec, fix = os.path.relpath(path, kustomization.directory), kustomization.spec, None
    is_plugin = "apiVersion: builtin" in span.source.text
    if span.text == "kind" and "patch" not in name and not is_plugin:
        fix = Fix(f"List {name}", lambda: [listing_edit(workspace, project, kustomization, path)])
    related = (Related(spec.key_span("resources"), "The kustomization"),)
    yield Finding(span, "No kustomization lists this file, so no build uses it", related, fix)


def listing_edit(
    workspace: Workspace, project: Project, kustomization: Kustomization, path: str
) -> Edit:
    """A file that names an object which the build has already is a patch of it."""
    build = build_of(workspace, project.entry_point(kustomization.directory))
    known = {
        (v.id.kind, v.id.name) for resource in build.top.resources for v in resource.versions()
    }
    found = (id_of(document.root) for document in documents(workspace, path) if document.root)
    name = spell_string(os.path.relpath(path, kustomization.directory))
    if any((each.kind, each.name) in known for each in found):
        return add_to_list(kustomization.spec, "patches", [f"path: {name}"])
    return add_to_list(kustomization.spec, "resources", [name])


@memoised
def _opening_of(workspace: Workspace, path: str) -> Span | None:
    """A manifest's `kind` or a JSON patch's `op`. Parsing all that nothing uses would take long."""
    if ASIDE_FILE_NAME.search(os.path.basename(path)):
        return None
    text = plain_source(workspace, path).text[:_HEAD].removeprefix(BYTE_ORDER_MARK)
    is_object = _API_VERSION(text) and _METADATA(text) and not TOOL_API_VERSION.search(text)
    found = _KIND(text) if is_object else _OPERATION(text)
    return Span(Source(path, text), *found.span()) if found else None
