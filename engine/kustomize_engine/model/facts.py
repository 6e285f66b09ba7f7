"""What evaluation records. Rules and editor features read these, and never evaluate."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from kustomize_engine.model.resource import Resource
from kustomize_engine.workspace.decode import UnknownKey
from kustomize_engine.workspace.kustomization import Kustomization
from kustomize_engine.workspace.problems import Problem
from kustomize_engine.workspace.tracked import Tracked, tracked
from kustomize_engine.yaml.nodes import Mapping, Node, Path, Scalar, Step
from kustomize_engine.yaml.parse.documents import Document
from kustomize_engine.yaml.spans import Source, Span
from kustomize_engine.yaml.step_kinds import StepKind
from kustomize_schemas.field_specs import FieldSpec
from kustomize_schemas.fields import Field


class Instruction(Step):
    """A step, with the decoded `entry` that asks for it and where its kustomization is.

    It outlasts edits of the kustomization's other entries: `Layer.kustomization_of` has the latest.
    `is_listed` says that its text lies in another file, such as a transformer's config.

    Parts of a step have a `parent`: a JSON_OPERATION has its JSON_PATCH, and a FIELD_PATH has its
    REPLACEMENT_TARGET, which has its REPLACEMENT.
    """

    __slots__ = ("directory", "entry", "is_listed", "parent", "path")

    def __init__(
        self,
        kind: StepKind,
        span: Span,
        entry: Node,
        kustomization: Kustomization,
        parent: Instruction | None = None,
    ) -> None:
        super().__init__(kind, span)
        self.entry = entry
        self.directory, self.path = kustomization.directory, kustomization.path
        self.is_listed = span.path != kustomization.spec.span.path
        self.parent = parent

    @property
    def whole(self) -> Instruction:
        return self.parent.whole if self.parent else self


class Change(NamedTuple):
    """`before` is None for a new object, and `after` is None for a deleted one."""

    before: Resource | None
    after: Resource | None


@dataclass(eq=False, slots=True)
class Applied:
    """A step ran on the objects that it `selected`. `Layer.objects_at(moment)` were in scope.

    `patch` is the document of a patch, and `is_certain` is false where objects may be missing
    from the scope, after an error or an unknown.
    """

    step: Instruction
    moment: int
    is_certain: bool
    selected: list[Resource] | Tracked[Resource]
    changes: list[Change] | Tracked[Change]
    patch: Node | None = None
    specs: tuple[FieldSpec, ...] = ()

    @property
    def tracked_selected(self) -> Tracked[Resource]:
        return self.selected if isinstance(self.selected, Tracked) else tracked(self.selected)

    @property
    def tracked_changes(self) -> Tracked[Change]:
        return self.changes if isinstance(self.changes, Tracked) else tracked(self.changes)


class Rejection(NamedTuple):
    """What each half of a `reject` entry matched among the objects that `select` chose."""

    entry: Mapping
    by_id: list[Resource]
    by_labels: list[Resource]


@dataclass(eq=False, slots=True)
class Targeted:
    """A replacement's target `selected` these objects, and `kept` those not rejected."""

    step: Instruction
    moment: int
    is_certain: bool
    selected: list[Resource]
    rejections: list[Rejection]
    kept: list[Resource]


@dataclass(eq=False, slots=True)
class Read:
    """A replacement's source, or a var, found `value` at `path`. `node` is before any delimiter."""

    step: Instruction
    resource: Resource
    path: Path
    node: Node
    value: Node


@dataclass(eq=False, slots=True)
class Copied:
    """One field path of a replacement wrote to `paths` of one object.

    `source` is None for a `sourceValue`. `inner` is the rest of a path that led into a string.
    `is_lost` says that kustomize found the field, but drops the write.
    """

    step: Instruction
    source: Read | None
    value: Node
    before: Resource
    after: Resource
    paths: list[Path]
    inner: tuple[str, ...] = ()
    is_lost: bool = False


class Pair(NamedTuple):
    """A generator's key and value before any encoding. `entry` is its item in `field`."""

    key: Scalar
    value: Scalar
    field: str
    entry: Scalar


@dataclass(eq=False, slots=True)
class Generated:
    step: Instruction
    pairs: list[Pair]
    resource: Resource


@dataclass(eq=False, slots=True)
class Configured:
    """A plugin's config, a `configurations` file or a replacements file was decoded."""

    written: Node
    decoded: Node
    schema: Field
    ignored: list[UnknownKey]


@dataclass(eq=False, slots=True)
class SkippedPatch:
    """A patch's first document is blank, and what follows is no merge patch."""

    documents: list[Document]


class EntryRole(Enum):
    """What an entry's file or directory is read as."""

    RESOURCE = "resource"
    COMPONENT = "component"
    PLUGIN = "plugin"
    PATCH = "patch"
    ENV = "env"
    DATA = "data"
    REPLACEMENTS = "replacements"
    CONFIGURATION = "configuration"
    CRDS = "crds"
    OPENAPI = "openapi"
    TARGETS = "targets"
    VALUES = "values"  # Of a Helm chart.
    MANIFEST = "manifest"  # In a plain directory that Argo CD deploys.


@dataclass(eq=False, slots=True)
class Loaded:
    """A file was read, or the text of an inline `entry` parsed (then `path` is None)."""

    entry: Scalar
    role: EntryRole
    path: str | None
    documents: list[Document]
    source: Source | None = None  # Of a file that is not read as YAML.


@dataclass(eq=False, slots=True)
class Delegated:
    """Helm or a plugin ran, and may have read these files and directories by itself."""

    paths: tuple[str, ...]


@dataclass(eq=False, slots=True)
class UnseenTransformer:
    """One of the layer's `transformers` was not run, or its config could not be read."""

    problems: tuple[Problem, ...] = ()  # Of reading it.


class Variable(NamedTuple):
    """One of Flux's. `value` is None where it is encrypted or not known, `source` where inline."""

    key: Span
    node: Node
    value: str | None
    source: Resource | None

    @property
    def is_secret(self) -> bool:
        return self.source is not None and self.source.id.kind == "Secret"


@dataclass(eq=False, slots=True)
class Substituted:
    """Flux filled `variables` into `subjects`, which are the objects as they were before.

    `sources` has what each name under `substituteFrom` gave, and `outside` the entries whose
    object is not in the repository. It has `postBuild` itself where a webhook adds to that.
    `left_open` names what a parent fills into the Kustomization itself, from such an object, and
    what a parent may give it once one lists it.
    """

    step: Instruction
    variables: dict[str, Variable]
    sources: dict[Scalar, Resource]
    outside: list[Mapping]
    subjects: list[Resource]
    left_open: frozenset[str]


class Reference(NamedTuple):
    """A field that names an object of `target_type` (group, version, kind).

    `name` is the node before references were followed, and `path` leads to it. `has_namespace`
    says that the spec names a map, whose `namespace` counts and is updated too. kustomize took
    `chosen` out of `candidates`; both are empty where no object had that name earlier. `own` is
    the untouched object that was meant, where `chosen` comes from another scope.
    """

    referrer: Resource
    path: Path
    name: Scalar
    target_type: tuple[str, str, str]
    spec: FieldSpec
    has_namespace: bool
    candidates: tuple[Resource, ...] = ()
    chosen: Resource | None = None
    own: Resource | None = None


Fact = (
    Applied
    | Targeted
    | Read
    | Copied
    | Generated
    | Configured
    | Loaded
    | Delegated
    | UnseenTransformer
    | SkippedPatch
    | Substituted
)
