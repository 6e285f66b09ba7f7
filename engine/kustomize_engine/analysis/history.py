"""Why a field has its value: the steps that wrote it, and where they took it from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from kustomize_engine.analysis.masking import shown
from kustomize_engine.analysis.outcomes import ObjectOutcome
from kustomize_engine.analysis.pairing import (
    Difference,
    before_empty_affix,
    changes,
    counterpart,
    is_same,
    pointed_at,
    reach,
)
from kustomize_engine.analysis.wording import field_path
from kustomize_engine.evaluate.finalize.variables import VARIABLE, var_name
from kustomize_engine.evaluate.paths.field_path import spell
from kustomize_engine.model.build import Build
from kustomize_engine.model.facts import Applied, Copied, Instruction, Read, Substituted
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.redaction import MASK
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    Step,
    find,
    items_at,
    string,
    text_at,
)
from kustomize_engine.yaml.spans import Span
from kustomize_engine.yaml.step_kinds import StepKind

F = TypeVar("F", Applied, Copied)

# Each copy can have several copies behind it.
_DEEPEST_SOURCE = 4
# These steps fill in each field from a place of its own.
_BY_FIELD = (StepKind.VARIABLES, StepKind.SUBSTITUTION, StepKind.NAME_REFERENCE)
_ACTIONS = {
    StepKind.GENERATOR: "set by the generator",
    StepKind.PATCH: "patched",
    StepKind.JSON_PATCH: "patched",
    StepKind.NAMESPACE: "set by namespace",
    StepKind.PREFIX: "prefixed",
    StepKind.SUFFIX: "suffixed",
    StepKind.LABELS: "set by labels",
    StepKind.ANNOTATIONS: "set by annotations",
    StepKind.REPLICAS: "set by replicas",
    StepKind.IMAGE: "set by images",
    StepKind.REPLACEMENT: "replaced",
    StepKind.HELM_CHART: "rendered by the chart",
    StepKind.PLUGIN: "set by the plugin",
    StepKind.SUBSTITUTION: "filled in by Flux",
    StepKind.TEMPLATE: "filled in by the ResourceSet",
    StepKind.SECRET_INPUT: "filled in by the ResourceSet",
    StepKind.DECRYPTION: "decrypted by Flux",
    StepKind.PROVENANCE: "set by buildMetadata",
    StepKind.HASH: "hashed for the generator",
    StepKind.NAME_REFERENCE: "follows the object",
    StepKind.VAR: "filled in by the var",
    StepKind.VARIABLES: "read for vars",
    StepKind.CLEANUP: "tidied by kustomize",
    StepKind.CONVERSION: "read by Argo CD as YAML 1.1",
}


class Event(NamedTuple):
    """One step of a history. `value` is the field afterwards, masked, or None if it is gone.

    `kind` is None where the value is as its file has it.
    `span` is the text to look at, and `listed` the entry that runs it, where that lies elsewhere.
    `name` is that of the var, generator or object. `fields` changed within a map or list.
    """

    kind: StepKind | None
    span: Span
    value: Node | None
    listed: Span | None = None
    name: str = ""
    source: History | None = None
    fields: tuple[str, ...] = ()

    @property
    def kind_name(self) -> str:
        return self.kind.value if self.kind else "written"

    @property
    def action(self) -> str:
        if self.value is None:
            is_local = self.kind is StepKind.CLEANUP
            return "left out by kustomize" if is_local else f"removed by the {self.kind_name}"
        if self.kind is StepKind.NAME_REFERENCE and self.name:
            return "follows"
        if self.kind is StepKind.SUBSTITUTION and self.name:
            return "filled in by Flux's variable"
        return _ACTIONS.get(self.kind, f"set by {self.kind_name}") if self.kind else "written"


class History(NamedTuple):
    """`path` leads to the field in `root`, the last version that has it, masked.

    `label` is the object's in that version, and `first_label` the one that it was written with.
    """

    label: str
    first_label: str
    root: Node
    path: Path
    events: tuple[Event, ...]

    @property
    def value(self) -> Node | None:
        return self.events[-1].value


def history_of(
    build: Build, outcome: ObjectOutcome, version: Resource, path: Path, depth: int = 0
) -> History:
    """The whole history of the field that lies at `path` in one of the object's versions."""
    events: list[Event] = []
    old: Node | None = None
    holder, last_path, is_hidden = version, path, False
    for resource, here in _trail(outcome.last, version, path):
        new = None if here is None else find(resource.node, *here)
        if here is not None:
            holder, last_path = resource, here
        if _is_news(old, new):
            visible = shown(build, resource)
            is_hidden |= here in visible.hidden
            value = None if here is None else find(visible.node, *visible.path_to(here))
            events += _Change(build, resource, last_path, old, new, depth).events(value)
        old = new
    if step := outcome.dropped_by:
        span = outcome.last.span if step.kind is StepKind.CLEANUP else step.span
        events.append(Event(_kind(step), span, None))
    visible, first = shown(build, holder), shown(build, holder.first)
    path, redact = visible.path_to(last_path), build.secrets.redact
    events = [e._replace(name=redact(e.name), fields=tuple(map(redact, e.fields))) for e in events]
    history = History(visible.label, first.label, visible.node, path, tuple(events))
    return _hidden(history) if is_hidden else history


def _trail(last: Resource, anchor: Resource, path: Path) -> list[tuple[Resource, Path | None]]:
    """Each version, oldest first, with the field's path in it."""
    versions = list(last.versions())[::-1]
    at = versions.index(anchor)

    def followed(others: list[Resource]) -> Iterator[tuple[Resource, Path | None]]:
        known, known_path = anchor, path
        for other in others:
            found = counterpart(known.node, other.node, known_path)
            if found is not None:
                known, known_path = other, found
            yield other, found

    return [*list(followed(versions[:at][::-1]))[::-1], *followed(versions[at:])]


def _is_news(old: Node | None, new: Node | None) -> bool:
    """A step that writes the same value counts: from then on, it is the one to edit."""
    if isinstance(old, Scalar) and isinstance(new, Scalar):
        is_rewritten = before_empty_affix(old).write is not before_empty_affix(new).write
        return is_rewritten or not is_same(old, new)
    return not is_same(old, new)


def _hidden(history: History) -> History:
    """What a Secret's value was copied from would give it away."""
    events = (
        event._replace(
            value=event.value and string(MASK, event.value.span),
            source=event.source and _hidden(event.source),
        )
        for event in history.events
    )
    return history._replace(events=tuple(events))


def _kind(step: Step) -> StepKind:
    return step.whole.kind if isinstance(step, Instruction) else step.kind


class _Change(NamedTuple):
    """The step that made `resource` turned a field from `old` into `new`."""

    build: Build
    resource: Resource
    path: Path
    old: Node | None
    new: Node | None
    depth: int

    def events(self, value: Node | None) -> list[Event]:
        step = self.resource.step
        if step is None:
            return [Event(None, self._written_at(), value)]
        event = Event(_kind(step), step.span, value)
        if self.old and value and not isinstance(value, Scalar):
            parts = list(changes(self.old, self.new))
            if event.kind in _BY_FIELD:
                return self._field_by_field(value, parts)
            event = event._replace(fields=tuple(_name_of(value, part) for part in parts))
        if event.kind is StepKind.VARIABLES:
            return self._by_variables(event)
        if event.kind is StepKind.SUBSTITUTION:
            return self._by_substitution(event)
        if event.kind is StepKind.NAME_REFERENCE:
            return [self._by_reference(event)]
        if event.kind is StepKind.REPLACEMENT:
            return [self._by_replacement(event, step)]
        if event.kind in (StepKind.HASH, StepKind.CLEANUP):
            return [event._replace(span=self.resource.span)]
        if event.kind in (StepKind.GENERATOR, StepKind.HELM_CHART, StepKind.PLUGIN):
            event = event._replace(name=step.span.text.strip("'\""))
        if self.new is None:
            span = self._removed_at(step)
        else:
            span = self._first_written(step) if event.fields else self._written_at()
        is_beside = span.path == step.span.path
        return [event._replace(span=span, listed=None if is_beside else step.span)]

    def _field_by_field(self, value: Node, parts: list[Difference]) -> list[Event]:
        found: dict[tuple[str, Span], Event] = {}
        for part in parts:
            inner = self._replace(path=self.path + part.path, old=part.old, new=part.new)
            for event in inner._replace(depth=_DEEPEST_SOURCE).events(None):
                known = found.setdefault((event.name, event.span), event._replace(value=value))
                fields = (*known.fields, _name_of(value, part))
                found[event.name, event.span] = known._replace(fields=fields)
        return list(found.values())

    def _written_at(self) -> Span:
        assert self.new is not None
        parent = find(self.resource.node, *self.path[:-1])
        if not self.path:
            return self.resource.span
        if isinstance(self.new, Scalar) or not isinstance(parent, Mapping):
            return self.new.span
        return parent.key_span(str(self.path[-1]))

    def _first_written(self, step: Step) -> Span:
        values = (new for _, _, new in changes(self.old, self.new) if new and new.write)
        return next(values, step).span

    def _removed_at(self, step: Step) -> Span:
        """The operation or the field of a patch that took the value away."""
        patches = (fact.patch for fact in self._facts(Applied, step) if fact.step is step)
        patch, before = next(patches, None), self.resource.previous
        if patch is None or before is None:
            return step.span
        if isinstance(patch, Mapping):
            return (find(patch, *reach(before.node, patch, self.path)) or patch).span
        for operation in items_at(patch):
            pointer = text_at(operation, "from") or text_at(operation, "path")
            if (path := pointed_at(before.node, pointer)) and path == self.path[: len(path)]:
                return operation.span
        return step.span

    def _facts(self, kind: type[F], step: Step) -> Iterator[F]:
        """Those of the kustomization that ran a step."""
        if not isinstance(step, Instruction):
            return
        for layer in self.build.layers:
            if layer.runs(step):
                yield from layer.facts_of(kind)

    def _origin(self, resource: Resource, path: Path) -> History | None:
        if self.depth >= _DEEPEST_SOURCE or not isinstance(self.new, Scalar):
            return None
        if find(resource.node, *path) is None:  # One of kustomize's own annotations.
            return None
        return history_of(self.build, ObjectOutcome(resource), resource, path, self.depth + 1)

    def _by_substitution(self, event: Event) -> list[Event]:
        from kustomize_engine.project.flux.envsubst import expressions_in

        facts = self.build.final.facts_of(Substituted)
        variables = {name: value for fact in facts for name, value in fact.variables.items()}
        events = []
        for name in dict.fromkeys(use.name for use in expressions_in(text_at(self.old))):
            if variable := variables.get(name):
                holder = variable.source
                field = "stringData" if holder and find(holder.node, "stringData", name) else "data"
                source = self._origin(holder, (field, name)) if holder else None
                events.append(event._replace(span=variable.key, name=name, source=source))
        return events or [event]

    def _by_variables(self, event: Event) -> list[Event]:
        names = dict.fromkeys(VARIABLE.findall(text_at(self.old)))
        facts = (read for layer in self.build.layers for read in layer.facts_of(Read))
        reads = {var_name(read.step): read for read in facts if read.step.kind is StepKind.VAR}
        events = []
        for name in filter(reads.__contains__, names):
            read = reads[name]
            source = self._origin(read.resource, read.path)
            events.append(
                event._replace(kind=StepKind.VAR, span=read.step.span, name=name, source=source)
            )
        return events or [event._replace(span=(self.new or self.resource).span)]

    def _by_reference(self, event: Event) -> Event:
        write = self.new.write if self.new else None
        for site in self.build.references:
            if site.referrer is self.resource.previous and site.chosen and write:
                for field in (("metadata", "name"), ("metadata", "namespace")):
                    if find(site.chosen.node, *field) is write.copied:
                        source = self._origin(site.chosen, field)
                        name = shown(self.build, site.chosen.first).label
                        return event._replace(span=site.chosen.span, name=name, source=source)
        return event._replace(span=self.resource.span)

    def _by_replacement(self, event: Event, step: Step) -> Event:
        copies = self._facts(Copied, step)
        copied = next((c for c in copies if c.step is step and c.after is self.resource), None)
        if copied is None:
            return event
        if copied.source is None:
            return event._replace(span=copied.value.span, listed=step.span)
        return event._replace(source=self._origin(copied.source.resource, copied.source.path))


def _name_of(value: Node, part: Difference) -> str:
    """The index of a removed item would name the one that took its place."""
    return (field_path(value, part.path) if part.new else spell(part.path)) or "the items' order"
