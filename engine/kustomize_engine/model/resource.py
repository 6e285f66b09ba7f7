"""One Kubernetes object at one point of a build."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from kustomize_engine.model.filled_nulls import pairs_in
from kustomize_engine.model.marks import UNMARKED, FormerId, Marks, texts_of
from kustomize_engine.model.writes import is_blank, list_for_a_map, odd_keys, set_metadata
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Sequence,
    Step,
    fields_at,
    find,
    items_at,
    text_at,
    walk,
)
from kustomize_engine.yaml.parse.documents import Document
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.merge_schema import BUILTIN, OpenApi

T = TypeVar("T")

CLUSTER = "_non_namespaceable_"


class ResId(NamedTuple):
    group: str
    version: str
    kind: str
    name: str
    namespace: str

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def label(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def has_custom_group(self) -> bool:
        """One that is not of the Kubernetes project, whose add-ons also end in `.k8s.io`."""
        return "." in self.group and not self.group.endswith(".k8s.io")

    def is_a(self, group: str, version: str, kind: str) -> bool:
        """An empty part fits anything."""
        return (
            kind in ("", self.kind) and group in ("", self.group) and version in ("", self.version)
        )


def split_api_version(api_version: str) -> tuple[str, str]:
    group, slash, version = api_version.partition("/")
    return (group, version) if slash else ("", api_version)


def id_of(node: Node) -> ResId:
    metadata = fields_at(node, "metadata")
    name, namespace = metadata.get("name"), metadata.get("namespace")
    return ResId(
        *split_api_version(text_at(node, "apiVersion")),
        text_at(node, "kind"),
        "" if is_blank(name) else text_at(name),
        "" if is_blank(namespace) else text_at(namespace),
    )


def _with_room_for_marks(node: Mapping) -> Mapping:
    """kustomize makes a map of `annotations` that is a single value or an empty list."""
    annotations = fields_at(node, "metadata").get("annotations")
    is_kept = annotations is None or pairs_in(annotations) or items_at(annotations)
    return node if is_kept else set_metadata(node, "annotations", None)


class StepInput(NamedTuple):
    """What a step made a version from, beside the version before it.

    A patch, a generated object or a copied value lies at `path` in `holder`. A `sourceValue` has no
    holder. Nor has the object itself with its marks, as a file or a JSON patch gave it.
    """

    node: Node
    holder: Resource | None = None
    path: Path = ()
    from_json: bool = False


class Resource:
    """Immutable. A step that changes it makes a new version, which points at this one.

    `id` is as written. `key` has the namespace in effect instead (`default` for none, CLUSTER for
    a cluster-scoped kind), and is what must be unique.

    Printing is slow, so it is tried before the end only where it may fail: for what a document gave
    (`document_may_not_print`), or for what a step wrote (`write_may_not_print`).
    `is_no_op` says that a patch made this version and changed nothing. kustomize's own tree of the
    object still shows such a patch.
    """

    __slots__ = (
        "_derived",
        "document",
        "document_may_not_print",
        "id",
        "is_no_op",
        "key",
        "marks",
        "node",
        "openapi",
        "previous",
        "step",
        "step_input",
        "var_names",
        "write_may_not_print",
    )

    def __init__(
        self,
        node: Mapping,
        marks: Marks = UNMARKED,
        *,
        document: Document | None = None,
        step: Step | None = None,
        previous: Resource | None = None,
        openapi: OpenApi = BUILTIN,
        step_input: StepInput | None = None,
    ) -> None:
        self.step_input = step_input
        self.node = node
        self.marks = marks
        self.step = step
        self.previous = previous
        self.openapi = openapi
        self.document: Document | None = previous.document if previous else document
        self.var_names: tuple[str, ...] = previous.var_names if previous else ()
        self.write_may_not_print: bool = previous.write_may_not_print if previous else False
        self.document_may_not_print: bool = bool(
            (previous and previous.document_may_not_print)
            or (document and (document.may_not_render or document.duplicates))
        )
        self.is_no_op: bool = bool(
            step_input and previous and node is previous.node and marks == previous.marks
        )
        self.id = identity = id_of(node)
        is_global = openapi.is_cluster_scoped(identity.api_version, identity.kind)
        self.key = ResId(*identity[:4], CLUSTER if is_global else identity.namespace or "default")
        self._derived: dict[Hashable, Any] | None = None

    def __repr__(self) -> str:
        return f"Resource({self.label})"

    @property
    def label(self) -> str:
        return self.id.label

    @property
    def unhashed_name(self) -> str:
        """Of an object of a finished build."""
        return self.id.name.rpartition("-")[0] if self.marks.needs_hash else self.id.name

    @property
    def scope(self) -> str:
        return self.key.namespace

    @property
    def former_keys(self) -> list[ResId]:
        """The identities that kustomize recorded, oldest first. Not every rename is recorded."""
        group, version = self.id[:2]
        return [ResId(group, version, was.kind, was.name, was.scope) for was in self.marks.former]

    @property
    def keys(self) -> list[ResId]:
        return [*self.former_keys, self.key]

    @property
    def original_key(self) -> ResId:
        if not self.marks.former:
            return self.key
        was = self.marks.former[0]
        return ResId(self.id.group, self.id.version, was.kind, was.name, was.scope)

    @property
    def first(self) -> Resource:
        """The version that a file or a generator gave."""
        resource = self
        while resource.previous:
            resource = resource.previous
        return resource

    @property
    def span(self) -> Span:
        """The name where the object was first written."""
        node = self.first.node
        return (find(node, "metadata", "name") or node).span

    @property
    def files(self) -> set[str]:
        """Those that gave it a value."""
        return self.derived("files", lambda _: {node.source.path for _, node in walk(self.node)})

    @property
    def has_comments(self) -> bool:
        """A JSON patch takes them from the whole object."""
        steps = (version.step for version in self.versions() if version.previous)
        return not any(step and step.kind is StepKind.JSON_PATCH for step in steps)

    def versions(self) -> Iterator[Resource]:
        """This version and the earlier ones, newest first."""
        resource: Resource | None = self
        while resource:
            yield resource
            resource = resource.previous

    def metadata_texts(self, field: str) -> dict[str, str]:
        """The labels or the annotations."""
        values = fields_at(pairs_in(find(self.node, "metadata", field)))
        return {key: node.text if isinstance(node, Scalar) else "" for key, node in values.items()}

    def annotations_with_marks(self) -> dict[str, str]:
        return self.derived(
            texts_of, lambda _: self.metadata_texts("annotations") | texts_of(self.marks)
        )

    def marks_with_present_id(self) -> Marks:
        return self.marks._replace(former=(*self.marks.former, *self.as_former(self.id.name)))

    def as_former(self, name: str) -> Iterable[FormerId]:
        """Raises where kustomize cannot note that among the annotations."""
        annotations = fields_at(self.node, "metadata").get("annotations")
        if isinstance(annotations, Sequence) and annotations.items:
            raise list_for_a_map("annotations", annotations)
        return FormerId(name, self.scope, self.id.kind).as_read_back()

    def changed(
        self,
        step: Step,
        node: Mapping,
        marks: Marks | None = None,
        step_input: StepInput | None = None,
        document: Document | None = None,
        *,
        new_keys: Iterable[str] = (),
    ) -> Resource:
        """The next version, or this one if nothing differs and the step had no input.

        `document` gave the new content, and `new_keys` are the keys that the step wrote.
        """
        marks = self.marks if marks is None else marks
        if node is self.node and marks == self.marks and step_input is None:
            return self
        if len(marks.former) > len(self.marks.former):
            node = _with_room_for_marks(node)
        version = Resource(
            node,
            marks,
            document=document,
            step=step,
            previous=self,
            openapi=self.openapi,
            step_input=step_input,
        )
        return version.note_new_keys(new_keys) if new_keys else version

    @property
    def may_not_print(self) -> bool:
        return self.document_may_not_print or self.write_may_not_print

    def note_new_keys(self, keys: Iterable[str]) -> Resource:
        """Note, on a version just made, the keys that its step wrote. They get no quotes."""
        if odd_keys(keys):
            self.write_may_not_print = True
        return self

    def successor(self, step: Step | None, openapi: OpenApi | None = None) -> Resource:
        """A next version with the same content."""
        openapi = openapi or self.openapi
        return Resource(self.node, self.marks, step=step, previous=self, openapi=openapi)

    def derived(self, key: Hashable, compute: Callable[[Resource], T]) -> T:
        """Memoise a pure function of this version. Keys must come from a small, lasting set."""
        if self._derived is None:
            self._derived = {}
        try:
            result: T = self._derived[key]
        except KeyError:
            result = self._derived[key] = compute(self)
        return result
