"""The outline of a file, and the objects of a project by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from kustomize_engine.analysis.masking import redactor_of_file
from kustomize_engine.analysis.references.objects import defined_in
from kustomize_engine.analysis.suggestions import listed
from kustomize_engine.ide.contents import GENERATOR_INPUTS, Content, content_of, use_of
from kustomize_engine.ide.cursor import embedded_documents
from kustomize_engine.ide.error_recovery import readable
from kustomize_engine.model.resource import id_of
from kustomize_engine.project.discovery import entry_points
from kustomize_engine.project.entry_points import build_of
from kustomize_engine.project.project import Project
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.parsing import documents, first_document
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, find, items_at, text_at
from kustomize_engine.yaml.spans import Location, Span

Shape = Literal["object", "map", "list", "value", "file", "variable"]

MOST_SYMBOLS = 500
_DEEPEST = 8


class Symbol(NamedTuple):
    """`whole` holds `location`, which is the name. No symbol shows a value of an object."""

    name: str
    shape: Shape
    location: Location
    whole: Location
    detail: str = ""
    children: tuple[Symbol, ...] = ()


def document_symbols(workspace: Workspace, project: Project, path: str) -> list[Symbol]:
    use = use_of(workspace, project, path)
    if use in GENERATOR_INPUTS:
        return []
    symbols: list[Symbol] = []
    for document in documents(workspace, path):
        root = readable(document).root
        content = content_of(root, use)
        if content is Content.KUSTOMIZATION and isinstance(root, Mapping):
            symbols += _sections(root)
        elif content in (Content.RESOURCE, Content.PATCH, Content.PLUGIN):
            symbols += _objects(root)
        elif content is not Content.OTHER and isinstance(root, Mapping):
            symbols += _sections(root)
        elif content is not Content.OTHER:
            symbols += _entries(root, "")
    redact = redactor_of_file(workspace, path).redact
    return [_redacted(symbol, redact) for symbol in symbols]


def _redacted(symbol: Symbol, redact: Callable[[str], str]) -> Symbol:
    children = tuple(_redacted(child, redact) for child in symbol.children)
    return symbol._replace(
        name=redact(symbol.name), detail=redact(symbol.detail), children=children
    )


def _symbol(
    name: str, shape: Shape, at: Span, node: Node, *children: Symbol, detail: str = ""
) -> Symbol:
    """An alias's node lies elsewhere, and an editor needs a name to lie within its symbol."""
    location, extent = at.locate(), node.span.locate()
    if extent.end < location.start:
        extent, children = location, ()
    whole = Location(
        location.path, min(location.start, extent.start), max(location.end, extent.end)
    )
    inside = (c for c in children if whole.start <= c.whole.start and c.whole.end <= whole.end)
    return Symbol(name.strip() or '""', shape, location, whole, detail, tuple(inside))


def _objects(root: Node | None) -> Iterator[Symbol]:
    if not isinstance(root, Mapping):
        return
    identity = id_of(root)
    if identity.kind.endswith("List") and "items" in root.fields:
        yield from (symbol for item in items_at(root, "items") for symbol in _objects(item))
        return
    name = find(root, "metadata", "name") or find(root, "kind") or root
    depth = 2 if identity.kind == "CustomResourceDefinition" else _DEEPEST
    label = identity.label.strip("/") or "object"
    yield _symbol(
        label, "object", name.span, root, *_outline(root, depth), detail=identity.namespace
    )


def _outline(node: Node, depth: int) -> Iterator[Symbol]:
    if depth and isinstance(node, Mapping):
        for key, value in node.fields.items():
            children = _outline(value, depth - 1)
            yield _symbol(key, _shape(value), node.key_span(key), value, *children)
    elif depth and isinstance(node, Sequence):
        for at, item in enumerate(node.items):
            if isinstance(item, Mapping):
                name = item.fields.get("name") or item
                yield _symbol(
                    text_at(name) or str(at), "map", name.span, item, *_outline(item, depth - 1)
                )


def _shape(node: Node) -> Shape:
    return "map" if isinstance(node, Mapping) else "list" if isinstance(node, Sequence) else "value"


def _sections(root: Mapping) -> Iterator[Symbol]:
    for key, value in root.fields.items():
        if key not in ("apiVersion", "kind"):
            entries = _entries(value, key)
            yield _symbol(key, _shape(value), root.key_span(key), value, *entries)


def _entries(node: Node | None, key: str) -> Iterator[Symbol]:
    for at, item in enumerate(items_at(node)):
        shape: Shape = (
            "variable" if key == "vars" else "file" if isinstance(item, Scalar) else "map"
        )
        name = find(item, "name") or item
        yield _symbol(_title(item) or str(at), shape, name.span, item)


def _title(item: Node) -> str:
    """An entry of a list in a few words."""
    if isinstance(item, Scalar):
        is_inline = "\n" in item.text or ": " in item.text
        first = first_document(embedded_documents(item)) if is_inline else None
        return _picked(first.root if first else None) if is_inline else item.text
    if operation := text_at(item, "op"):
        return f"{operation} {text_at(item, 'path')}"
    source = f"{_picked(find(item, 'source'))} {text_at(item, 'source', 'fieldPath')}".strip()
    patch = find(item, "patch")
    return (
        text_at(item, "name")
        or text_at(item, "path")
        or source
        or _picked(find(item, "target") or find(item, "select") or item)
        or (_title(patch) if isinstance(patch, Scalar) and ": " in patch.text else "")
    )


def _picked(node: Node | None) -> str:
    name = text_at(node, "name") or text_at(node, "metadata", "name")
    return "/".join(filter(None, (text_at(node, "kind"), name or text_at(node, "labelSelector"))))


def workspace_symbols(workspace: Workspace, project: Project, query: str) -> list[Symbol]:
    """Objects by the name that they are written with and by each that they get, best first."""
    found: dict[tuple[str, Span], tuple[Shape, list[str]]] = {}
    for entry_point in entry_points(workspace, project):
        build, label = build_of(workspace, entry_point), project.label(entry_point)
        for layer in build.layers:
            for resource in layer.derived(defined_in, defined_in):
                found.setdefault(
                    (build.secrets.redact(resource.label), resource.span), ("object", [])
                )
        for name, step in build.top.variables.items():
            found.setdefault((name, step.span), ("variable", []))
        for final in build.resources:
            name_node = find(final.node, "metadata", "name")
            if final.label != final.first.label and not (
                name_node and build.secrets.reveals(name_node)
            ):
                found.setdefault((final.label, final.span), ("object", []))[1].append(label)
    ranked = [(rank, key) for key in found if (rank := _rank(query.casefold(), key[0])) is not None]
    ranked.sort(key=lambda match: (match[0], match[1][0], match[1][1].path))
    symbols = []
    for _, (name, span) in ranked[:MOST_SYMBOLS]:
        shape, labels = found[name, span]
        symbols.append(Symbol(name, shape, span.locate(), span.locate(), _rendered_in(labels)))
    return list(dict.fromkeys(symbols))


def _rendered_in(labels: list[str]) -> str:
    return f"rendered in {listed(labels, 2)}" if labels else ""


def _rank(query: str, label: str) -> int | None:
    """Editors filter again, and expect the letters of the query in order to be enough."""
    label = label.casefold()
    name = label.rpartition("/")[2]
    letters = iter(label)
    tests = (
        query in (name, label),
        name.startswith(query),
        query in label,
        all(letter in letters for letter in query if letter != " "),
    )
    return tests.index(True) if any(tests) else None
