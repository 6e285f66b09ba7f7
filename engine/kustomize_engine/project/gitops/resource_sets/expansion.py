"""Makes the Flux Kustomizations of a set, and the sources, ConfigMaps and Secrets beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kustomize_engine.model.build import Build
from kustomize_engine.model.resource import ResId, Resource, id_of
from kustomize_engine.model.secrets.set_inputs import secret_keys
from kustomize_engine.model.secrets.spans import secret_spans
from kustomize_engine.project.gitops.addresses import is_unfilled
from kustomize_engine.project.gitops.declarations import FLUX, OPERATOR, is_resource_set
from kustomize_engine.project.gitops.go_templates.values import steps_for_each
from kustomize_engine.project.gitops.overrides import overlay
from kustomize_engine.project.gitops.resource_sets.inputs import (
    MOST_ROWS,
    UNKNOWN,
    Provider,
    Row,
    providers_among,
    providers_of,
    rows_of,
)
from kustomize_engine.project.gitops.resource_sets.templates import (
    ObjectTemplate,
    StringTemplate,
    Template,
    as_written,
    marked,
    template_nodes,
)
from kustomize_engine.project.gitops.resource_sets.text_template import (
    Filled,
    MistakeError,
    TextTemplate,
)
from kustomize_engine.workspace.decode import mapping_at
from kustomize_engine.workspace.files import Workspace
from kustomize_engine.workspace.memo import memoised
from kustomize_engine.workspace.problems import Detail, Problem, Related
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Scalar,
    find,
    items_at,
    string,
    text_at,
    walk,
)
from kustomize_engine.yaml.spans import LocatedError, Span

if TYPE_CHECKING:
    from kustomize_engine.project.project import Project

INVALID = "invalid-resource-set"

_NEEDED_GROUPS = (FLUX, "source.toolkit.fluxcd.io", "source.extensions.fluxcd.io")
_MOST_TEXT = 1 << 22  # That all runs of a set may give.
_LEAST_TEXT = 256  # That a run counts for, though it fails.
_SECRET = re.compile(r"""kind["']?: *["']?Secret\b""")
_CHANGES_INPUTS = re.compile(r"<<[^<>]*\bset\s")  # Later templates see what it adds.
_MOVES_DOT = re.compile(r"<<-?\s*(else\s+)?(range|with|define|block)\b")
_LEFT_OUT = ", so its Flux Kustomizations are left out"
_NOT_KNOWN = "This template needs a value or a function that only the cluster has"
_NOT_YAML = "With its inputs filled in, this is not YAML"  # The parser's words may quote a value.
_TOO_LARGE = "This set is too large"


@dataclass(frozen=True)
class MissingInput(Detail):
    """Unless it `is_certain`, something that we do not see may add the key."""

    key: str
    choices: tuple[str, ...]
    is_certain: bool


@dataclass(eq=False)
class Expansion:
    """`objects` has, for each, the inputs that it was made from.

    `unknowns` says where Flux Kustomizations may be left out. `problems` are mistakes in the set.
    """

    objects: dict[Resource, tuple[Node, ...]] = field(default_factory=dict)
    unknowns: dict[Span, str] = field(default_factory=dict)
    problems: dict[Span, Problem] = field(default_factory=dict)


def expansions(
    workspace: Workspace, project: Project, objects: Sequence[Resource], build: Build | None
) -> dict[Resource, Expansion]:
    """Of the sets among objects that are deployed together, by that `build`."""
    beside, found = providers_among(objects), {}
    # A patch that fails may be the one with the inputs, and a component's user may have it.
    is_raw = build is not None and (not build.is_complete or build.final.kustomization.is_component)
    for resource in filter(is_resource_set, objects):
        providers = tuple(providers_of(workspace, project, resource, beside))
        givers = (resource, *(each.resource for each in providers if each.resource))
        made = (node for giver in givers for node in giver.derived(_made_values, _made_values))
        hidden = frozenset(node for node in made if _is_secret(node, build))
        found[resource] = _expand(workspace, resource, providers, hidden, is_raw)
    return found


def _made_values(resource: Resource) -> list[Scalar]:
    """Those that are not simply as its own file shows them."""
    nodes = (node for _, node in walk(resource.node) if isinstance(node, Scalar))
    source = resource.node.source
    return [n for n in nodes if n.write or n.source is not source or n.text.startswith("ENC[")]


def _is_secret(node: Scalar, build: Build | None) -> bool:
    return node.text.startswith("ENC[") or (build is not None and build.secrets.reveals(node))


def _without(resource: Resource, hidden: frozenset[Scalar]) -> Resource:
    """No redaction follows a value through a template, so a Secret's never gets into one."""

    def cleaned(node: Node) -> Node:
        if isinstance(node, Mapping):
            return node.with_fields({key: cleaned(child) for key, child in node.fields.items()})
        if not isinstance(node, Scalar):
            return node.with_items([*map(cleaned, node.items)])
        if node not in hidden:
            return node
        written = as_written(node)
        is_plain = written and not (written.write and written.write.copied)
        return written if written and is_plain else string(UNKNOWN, node.span)

    return Resource(mapping_at(cleaned(resource.node)) or resource.node) if hidden else resource


@memoised
def _expand(
    workspace: Workspace,
    resource: Resource,
    providers: tuple[Provider, ...],
    hidden: frozenset[Scalar],
    is_raw: bool,
) -> Expansion:
    document = resource.first.document
    secret = secret_keys(secret_spans(document)) if document else frozenset[str]()
    resource = _without(resource, hidden)
    cleaned = [p._replace(resource=p.resource and _without(p.resource, hidden)) for p in providers]
    try:
        rows, gaps = rows_of(resource, cleaned)
    except LocatedError as error:
        rows, gaps = [], {error.span: "This input cannot be read"}
    spec = find(resource.node, "spec")
    nodes = [*template_nodes(spec)]
    common = mapping_at(spec, "commonMetadata")
    expander = _Expander(workspace, common, secret, len(rows) * len(nodes))
    for node in nodes:
        try:
            template = ObjectTemplate(node) if isinstance(node, Mapping) else StringTemplate(node)
        except LocatedError:
            continue  # The build that has it fails, and says why.
        expander.add(template, rows, is_raw)
        is_raw |= _CHANGES_INPUTS.search(template.text) is not None
        if template.may_declare:
            expander.result.unknowns |= {span: why + _LEFT_OUT for span, why in gaps.items()}
    return expander.result


class _Expander:
    def __init__(
        self, workspace: Workspace, common: Mapping | None, secret: frozenset[str], runs: int
    ) -> None:
        self.result = Expansion()
        self._workspace = workspace
        self._common = common
        self._secret = secret
        self._steps = steps_for_each(runs)
        self._room = _MOST_TEXT
        self._seen: set[ResId] = set()

    def add(self, template: Template, rows: list[Row], is_raw: bool) -> None:
        if template.text == UNKNOWN:
            return self._leave_out(template, _NOT_KNOWN)
        text = TextTemplate(template.text)
        # Without a known input, it is run only to see that it parses.
        runs: Sequence[Row | None] = rows if text.has_actions else rows[:1]
        for row in runs or [None]:
            self._workspace.checkpoint()
            if self._room < 0 or len(rows) > MOST_ROWS:
                return self._leave_out(template, _TOO_LARGE)
            self._room -= max(len(template.text), _LEAST_TEXT)
            try:
                filled = text.fill(row.values if row else {}, self._steps)
            except MistakeError as mistake:
                if not mistake.key:
                    return self._note_syntax(template, mistake)
                if row:
                    self._note_missing(template, mistake, row, not (is_raw or row.is_raw))
                continue
            if row and filled:
                self._room -= len(filled.text)
                self._read(template, filled, row)
            elif row:
                self._leave_out(template, _NOT_KNOWN)
        return None

    def _read(self, template: Template, filled: Filled, row: Row) -> None:
        for document in template.documents(filled):
            root, text = document.root, document.source.text
            if document.error and (row.is_raw or is_unfilled(text)):
                self._leave_out(template, _NOT_KNOWN)
            elif document.error:
                self._fail(template, _NOT_YAML, template.line_of(document.error.span, filled), row)
            elif root and UNKNOWN in text:
                # Without a ConfigMap or a Secret, it is the variables that are said to be unknown.
                if any(id_of(one).group in _NEEDED_GROUPS for one in _needed_in(root)):
                    self._leave_out(template, _NOT_KNOWN)
            elif root and _needed_in(root):
                try:
                    placed = template.placed(root, filled)
                except LocatedError as error:
                    self._fail(template, _NOT_YAML, template.line_of(error.span, filled), row)
                    continue
                # The operator looks for no annotation in the `resources` of a set without inputs.
                may_skip = bool(row.values) or isinstance(template, StringTemplate)
                for one in _needed_in(marked(placed, self._secret) if self._secret else placed):
                    if not (may_skip and _is_disabled(one)):
                        self._keep(one, row)

    def _keep(self, root: Mapping, row: Row) -> None:
        if (identity := id_of(root)) in self._seen:
            return
        self._seen.add(identity)
        if self._common and (metadata := overlay(find(root, "metadata"), self._common)):
            root = root.set("metadata", metadata)
        self.result.objects[Resource(root)] = row.origins

    def _note_syntax(self, template: Template, mistake: MistakeError) -> None:
        place = template.place(mistake.start, mistake.end)
        if place is None:
            return self._leave_out(template, _NOT_KNOWN)
        # Go's words quote the text, which may be a password with `<<` in it.
        reason = "" if _SECRET.search(template.text) else f": {mistake}"
        return self._fail(template, f"This is not a Go template{reason}", place, Row({}))

    def _note_missing(
        self, template: Template, mistake: MistakeError, row: Row, is_certain: bool
    ) -> None:
        action = template.text[mistake.start : mistake.end]
        place = template.place(mistake.start, mistake.end) or template.span
        named = re.search(rf"\.({re.escape(mistake.key)})\b", action)
        if named and place.text == action:
            place = Span(place.source, place.start + named.start(1), place.start + named.end(1))
        key = mistake.key
        at_dot = re.search(rf"(?<![\w)])\.{re.escape(key)}\b", action)
        if at_dot and (key == "inputs" or not _MOVES_DOT.search(template.text, 0, mistake.start)):
            meant = key if key == "inputs" else f"inputs.{key}"
            message = f"The dot is empty in a ResourceSet. Write `{meant}`"
            return self._fail(template, message, place, Row({}))
        if not is_certain:
            self._leave_out(template, _NOT_KNOWN)
        detail = MissingInput(key, tuple(sorted({*_keys_in(row.values)} - {key})), is_certain)
        giver = "An input has no" if row.values else "The set has no inputs, and so no"
        return self._fail(template, f"{giver} '{key}'", place, row, detail)

    def _fail(
        self, template: Template, message: str, place: Span, row: Row, detail: Detail | None = None
    ) -> None:
        related = tuple(Related(origin.span, "The input") for origin in row.origins)
        self.result.problems.setdefault(place, Problem(INVALID, message, place, related, detail))
        self._leave_out(template, "This template fails")

    def _leave_out(self, template: Template, why: str) -> None:
        if template.may_declare:
            self.result.unknowns.setdefault(template.span, why + _LEFT_OUT)


def _needed_in(root: Node) -> list[Mapping]:
    objects = items_at(root, "items") or [root]
    return [one for one in objects if isinstance(one, Mapping) and _is_needed(id_of(one))]


def _is_disabled(root: Mapping) -> bool:
    return text_at(root, "metadata", "annotations", f"{OPERATOR}/reconcile") == "disabled"


def _is_needed(identity: ResId) -> bool:
    is_config = not identity.group and identity.kind in ("ConfigMap", "Secret")
    return bool(identity.name) and (is_config or identity.group in _NEEDED_GROUPS)


def _keys_in(values: object) -> Iterator[str]:
    for key, child in values.items() if isinstance(values, dict) else ():
        yield key
        yield from _keys_in(child)
