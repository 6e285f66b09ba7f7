"""What the rest of a project has, for a finding that a build lacks something.

It is told from the files' text, so nothing is built or parsed, and an edit that changes no name
changes nothing here. Ask only once there is a finding: the first question reads every file.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Container, Hashable, Iterator
from typing import TypeVar

from kustomize_engine.evaluate.transformers.images import split_image
from kustomize_engine.model.layer import Layer
from kustomize_engine.model.resource import Resource
from kustomize_engine.project.entry_points import EntryPoint, build_of
from kustomize_engine.project.gitops.declarations import searched_files, way_up
from kustomize_engine.project.project import Project
from kustomize_engine.rules.framework.rule import RuleContext
from kustomize_engine.workspace.committed import committed_text, is_changed
from kustomize_engine.workspace.decode import records_at, scalars_at
from kustomize_engine.workspace.files import Workspace, summary
from kustomize_engine.workspace.kustomization import kustomization_in
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.parsing import BYTE_ORDER_MARK
from kustomize_engine.workspace.paths import is_within, join, relative_path
from kustomize_engine.yaml.nodes import text_at

K = TypeVar("K", bound=Hashable)

_VALUE = r""":[ \t]*(?:&[\w-]+ +)?["']?([^\s"',]*[^\s"',}])"""
_BLOCK = r":(.*(?:\n(?:[ #\r]|- ).*|\n(?=\n))*)"
_SEPARATOR = re.compile(r"\n---")
_KIND = re.compile(rf"\nkind{_VALUE}")
_METADATA = re.compile(rf"\nmetadata{_BLOCK}")
_GENERATORS = re.compile(rf"\n(configMap|secret)Generator{_BLOCK}")
_NAME = re.compile(rf"(?:\n([ -]+)|[{{,] *)name{_VALUE}")
_IMAGE = re.compile(rf"image{_VALUE}")
_SELECTOR = re.compile(r"(?m)^( *+).*?match(?:Labels|Expressions):(.*(?:\n\1[ -].*)*)")
_HOLDS_VARIABLES = re.compile(r"substitute:|kind: *(?:ConfigMap|Secret)\b|Generator:")
# `A: ${A}` only passes on what something else must define.
_VARIABLE = re.compile(r"""[\s,\["'{](?<!\$\{)(\w+)["']?[:=](?! *["']?\$\{\1\})""")


def file_with_object(
    context: RuleContext, kind: str, name: str, beyond: Container[str] = ()
) -> str | None:
    """One that defines or generates it, and is no patch. An empty kind or name fits any."""
    return next(files_with_object(context, kind, name, beyond), None)


def files_with_object(
    context: RuleContext, kind: str, name: str, beyond: Container[str] = ()
) -> Iterator[str]:
    workspace, project = context.workspace, context.project
    paths = _index(workspace, project, _objects_in).get((kind, name), ())
    others = (path for path in paths if path not in beyond)
    return (path for path in others if not _is_patch(workspace, project.root, path))


def was_just_removed(context: RuleContext, kind: str, name: str) -> bool:
    """Whether an edit since HEAD has renamed or cut such an object in a file of the build."""
    return (kind, name) in context.shared(_removed_objects)


def _removed_objects(
    workspace: Workspace, project: Project, entry_point: EntryPoint
) -> set[tuple[str, str]]:
    edited = (
        path for path in build_of(workspace, entry_point).files if is_changed(workspace, path)
    )
    return {
        key
        for path in edited
        if not _is_patch(workspace, project.root, path)
        for key in _objects_in(committed_text(workspace, path))
        - summary(workspace, path, _objects_in)
    }


def names_of_kind(context: RuleContext, kind: str) -> dict[str, str]:
    """Those that objects or patches have anywhere, each with one such file."""
    return _names_of_kind(context.workspace, context.project, kind)


@memoised
def _names_of_kind(workspace: Workspace, project: Project, kind: str) -> dict[str, str]:
    index = _index(workspace, project, _objects_in)
    return {name: paths[0] for (its, name), paths in index.items() if its == kind and name}


def file_with_image(context: RuleContext, name: str) -> str | None:
    """One that the build does not read."""
    paths = _index(context.workspace, context.project, _images_in).get(name, ())
    return next((path for path in paths if path not in context.build.files), None)


def file_with_variable(context: RuleContext, name: str) -> str | None:
    """One that may give Flux a value for it."""
    return next(iter(_index(context.workspace, context.project, _variables_in).get(name, ())), None)


def is_label_selected(context: RuleContext, key: str) -> bool:
    """Whether some `matchLabels` or `matchExpressions` may ask for it."""
    return key in _index(context.workspace, context.project, _selector_words_in)


def move_up(context: RuleContext, layer: Layer, resource: Resource) -> str:
    """Advice that names the lowest kustomization which has both a layer and an object."""
    holders = (
        above
        for above in reversed(context.build.layers)
        if above is not layer and layer in above.layers()
        if any(each.first is resource.first for each in above.resources)
    )
    lowest = min(holders, key=lambda above: len(list(above.layers())), default=None)
    if lowest is None or lowest.directory == layer.directory:
        return "Move this to an overlay"
    return f"Move this to {shown_path(context, lowest.kustomization.path)}"


def shown_path(context: RuleContext, path: str) -> str:
    return relative_path(path, context.project.root)


def _index(
    workspace: Workspace, project: Project, keys_in: Callable[[str], frozenset[K]]
) -> dict[K, list[str]]:
    index: dict[K, list[str]] = workspace.value((_files_by_key, project, keys_in))
    return index


def _files_by_key(
    workspace: Workspace, project: Project, keys_in: Callable[[str], frozenset[K]]
) -> dict[K, list[str]]:
    found: dict[K, list[str]] = {}
    for path in searched_files(workspace, project):
        for key in summary(workspace, path, keys_in):
            found.setdefault(key, []).append(path)
    return found


def _objects_in(text: str) -> frozenset[tuple[str, str]]:
    documents = _SEPARATOR.split("\n" + text.removeprefix(BYTE_ORDER_MARK))
    pairs = (pair for document in documents for pair in _identities(document))
    return frozenset(key for kind, name in pairs for key in ((kind, name), (kind, ""), ("", name)))


def _identities(document: str) -> Iterator[tuple[str, str]]:
    kind, metadata = _KIND.search(document), _METADATA.search(document)
    if kind and metadata:
        yield from ((kind[1], name) for name in _outermost_names(metadata[1])[:1])
    for made, entries in _GENERATORS.findall(document):
        yield from ((made[0].upper() + made[1:], name) for name in _outermost_names(entries))


def _outermost_names(block: str) -> list[str]:
    """A label may be called `name` too."""
    found = _NAME.findall(block)
    margins = {len(margin) for margin, _ in found if margin}
    return [name for margin, name in found if len(margin) == min(margins, default=0)]


def _images_in(text: str) -> frozenset[str]:
    return frozenset(split_image(image).name for image in _IMAGE.findall(text))


def _selector_words_in(text: str) -> frozenset[str]:
    selectors = (body for _, body in _SELECTOR.findall(text)) if "match" in text else ()
    return frozenset(word for body in selectors for word in re.findall(r"[\w./-]+", body))


def _variables_in(text: str) -> frozenset[str]:
    return frozenset(_VARIABLE.findall(text) if _HOLDS_VARIABLES.search(text) else ())


@memoised
def _is_patch(workspace: Workspace, root: str, path: str) -> bool:
    """A patch repeats the name in its target, also a wrong one."""
    above = (each for each in way_up(os.path.dirname(path)) if is_within(each, root))
    for found in filter(None, (kustomization_in(workspace, each) for each in above)):
        named = [text_at(entry, "path") for entry in records_at(found.spec, "patches")]
        named += [entry.text for entry in scalars_at(found.spec, "patchesStrategicMerge")]
        if any(join(found.directory, text) == path for text in named):
            return True
    return False
