"""Turns YAML documents into objects."""

from __future__ import annotations

from typing import NamedTuple

from kustomize_engine.evaluate.json_values import through_json
from kustomize_engine.model.marks import taken_out
from kustomize_engine.model.problem_details import Unidentified
from kustomize_engine.model.repeated_keys import raise_if_repeated, with_first_values
from kustomize_engine.model.resource import Resource, StepInput, id_of
from kustomize_engine.model.writes import is_blank
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import lingering
from kustomize_engine.workspace.parsing import documents
from kustomize_engine.workspace.problems import BuildError, Problem, syntax_problem
from kustomize_engine.yaml.json_text import to_json
from kustomize_engine.yaml.nodes import Mapping, Node, Scalar, Sequence, find, items_at
from kustomize_engine.yaml.parse.documents import Document
from kustomize_engine.yaml.scalars import is_null
from kustomize_engine.yaml.spans import LocatedError


class Manifests(NamedTuple):
    resources: tuple[Resource, ...]
    problems: tuple[Problem, ...]


@lingering
def manifests_in(workspace: Workspace, path: str) -> Manifests:
    return manifests_of(workspace, documents(workspace, path))


def manifests_of(workspace: Workspace, found: list[Document]) -> Manifests:
    """The objects of unchanged documents stay the same from one call to the next."""
    is_alone = len(found) == 1
    readers = [
        workspace.reuse((_Reader, document, is_alone), lambda: _Reader(document, is_alone))  # noqa: B023
        for document in found
    ]
    # kustomize puts the items of lists after everything else, one level of nesting at a time.
    placed = sorted((item for reader in readers for item in reader.found), key=lambda item: item[0])
    problems = tuple(problem for reader in readers for problem in reader.problems)
    return Manifests(tuple(resource for _, resource in placed), problems)


def is_empty(node: Node | None) -> bool:
    if isinstance(node, Mapping):
        return not node.fields
    return not node.items if isinstance(node, Sequence) else node is None or is_null(node)


def identity_problem(node: Node) -> Problem | None:
    if not isinstance(node, Mapping):
        shape = "text" if isinstance(node, Scalar) else "a list"
        message = f"Expected a Kubernetes object with 'kind' and 'metadata.name', but found {shape}"
        return Problem("invalid-resource", message, node.span)
    identity = id_of(node)
    if not identity.kind or is_blank(node.fields["kind"]):
        first = "kind" if "kind" in node.fields else next(iter(node.fields), "")
        message = "This object has no 'kind'"
        return Problem("invalid-resource", message, node.key_span(first), (), Unidentified(node))
    if not identity.name and not identity.kind.endswith("List"):
        span = node.key_span("metadata" if "metadata" in node.fields else "kind")
        message = f"This {identity.kind} has no 'metadata.name'"
        return Problem("invalid-resource", message, span, (), Unidentified(node))
    return None


class _Reader:
    """The objects of one document, each with the depth of lists at which it lay."""

    def __init__(self, document: Document, is_alone: bool) -> None:
        self.found: list[tuple[int, Resource]] = []
        self.problems: list[Problem] = []
        self._document = document
        try:
            if document.error:
                raise document.error
            if document.root:
                self._read_document(with_first_values(document.root, document), 0, is_alone)
        except LocatedError as error:
            self.problems.append(syntax_problem(error.with_traceback(None)))
        except BuildError as error:
            self.problems.append(error.problem)

    def _read_document(self, root: Node, depth: int, is_alone: bool) -> None:
        is_wrapper = (
            is_alone
            and isinstance(root, Mapping)
            and id_of(root).kind in ("List", "ResourceList")
            and ("items" in root.fields or "functionConfig" in root.fields)
        )
        if not is_wrapper:
            self._read(root, depth)
        elif isinstance(items := find(root, "items"), Mapping) and items.fields:
            self._refuse_items(items)
        else:
            for item in items_at(items):
                self._read(item, depth)

    def _read(self, node: Node, depth: int) -> None:
        if is_empty(node):
            return
        if problem := identity_problem(node):
            self.problems.append(problem)
            return
        assert isinstance(node, Mapping)
        is_list = id_of(node).kind.endswith("List")
        if is_list and self._document.duplicates:
            raise_if_repeated(node)
        items = node.fields.get("items") if is_list else None
        if items is None:
            bare, marks = taken_out(node)
            step_input = (
                StepInput(node, from_json=bool(depth)) if depth or bare is not node else None
            )
            self.found.append(
                (depth, Resource(bare, marks, document=self._document, step_input=step_input))
            )
        elif isinstance(items, Sequence):
            if self._document.may_not_render:
                to_json(items)
            for item in items.items:
                item = through_json(item, all_quoted=True)
                if isinstance(item, Mapping):  # It is read from JSON, so all of it is in brackets.
                    item = Mapping(item.fields, item.keys, True, *item.span)
                self._read_document(item, depth + 1, is_alone=True)
        elif not is_null(items):
            self._refuse_items(items)

    def _refuse_items(self, items: Node) -> None:
        self.problems.append(Problem("invalid-resource", "'items' must be a list", items.span))
