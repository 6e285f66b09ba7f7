"""What is secret in a build: which values, which keys, and which words of a message."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from kustomize_engine.model.facts import Read, Substituted
from kustomize_engine.model.layer import Layer, from_each
from kustomize_engine.model.resource import Resource
from kustomize_engine.model.secrets.keys import is_key
from kustomize_engine.model.secrets.kinds import (
    LAST_APPLIED,
    SECRET_FIELDS,
    is_secret_like,
    may_hold_secrets,
)
from kustomize_engine.model.secrets.layers import LayerSecrets, secrets_of_layer
from kustomize_engine.model.secrets.ranges import Ranges, overlaps, ranges_of
from kustomize_engine.model.secrets.redaction import Redactor, words_in
from kustomize_engine.model.secrets.set_inputs import inputs_at, secret_keys
from kustomize_engine.model.secrets.variable_settings import (
    patches_that_set,
    setting_pattern,
    variable_fields,
)
from kustomize_engine.workspace.problems import Problem, Related
from kustomize_engine.workspace.tracked import Tracked
from kustomize_engine.yaml.nodes import (
    Mapping,
    Node,
    Path,
    Scalar,
    find,
    items_at,
    text_at,
    walk,
)
from kustomize_engine.yaml.parse.documents import EmbeddedSource
from kustomize_engine.yaml.spans import Location, Source, Span
from kustomize_engine.yaml.step_kinds import StepKind

_HOLDERS = (*((field,) for field in SECRET_FIELDS), ("metadata", "annotations", LAST_APPLIED))
_TEMPLATES = ("resources", "resourcesTemplate", "steps")
_SHORTEST_PART = 4
_SECRETS, _SETS, _PATHS, _SPANS = map(attrgetter, ("secrets", "sets", "paths", "spans"))
_EXPONENT = re.compile(r"-?\d(\.\d+)?e\+\d+").fullmatch


def is_secret_field(resource: Resource, path: Path) -> bool:
    return resource.id.kind == "Secret" and bool(path) and path[0] in SECRET_FIELDS


class OutsideSecrets(NamedTuple):
    """What the rest of a project makes secret in one build.

    `holder` has the secrets of the build that delivers its declaration. `variables` are those of
    Flux that fill a Secret somewhere, and `config_maps` those that give Flux variables. `inputs`
    are the keys with which a ResourceSet fills one.
    """

    holder: Secrets | None = None
    variables: frozenset[str] = frozenset()
    config_maps: frozenset[str] = frozenset()
    inputs: frozenset[str] = frozenset()


class Secrets:
    """Knows the secret text of some layers, and what their steps made of it."""

    def __init__(self, layers: Tracked[Layer], around: OutsideSecrets) -> None:
        self._layers = layers
        self._final = layers.items[0]
        self._around = around
        self._facts = self._final.facts_of(Substituted)

    @cached_property
    def state(self) -> Hashable:
        """The same object for as long as edits change nothing that is secret."""
        parts = (self._spans, self._values, self._filled_in, self._handed_down)
        return _interned(tuple(map(frozenset, parts)))

    def reveals(self, node: Node) -> bool:
        """Whether a node is a Secret's value, or was made from one."""
        if self._stems_from_value(node):
            return True
        if not isinstance(node, Scalar):
            return False
        if node.write and node.write.step.kind is StepKind.PLUGIN:  # Its copies leave no trace.
            return self.redact(node.text) != node.text
        if isinstance(node.source, EmbeddedSource) and _has_any(node.span.text, self._handed_down):
            return True  # A number may be spelled anew by now.
        is_made = node.write is not None or isinstance(node.source, EmbeddedSource)
        return is_made and _has_any(node.text, self._handed_down)

    def hides_key(self, holder: Mapping, key: str) -> bool:
        """Whether a key may be a part of a value, such as a line of a PEM in an env file."""
        written = holder.keys.get(key)
        if key in self._odd_keys or (written and self.is_secret_text(written.span)):
            return True
        if written is None:
            return _has_any(key, self._filled_in) or _has_any(key, self._handed_down)
        is_made = written.text != written.span.text.strip("'\"")
        is_made |= isinstance(written.source, EmbeddedSource)
        return is_made and _has_any(key, self._handed_down)

    def is_secret_text(self, span: Span) -> bool:
        return overlaps(self._ranges, span)

    def is_on_line(self, location: Location) -> bool:
        """Whether the line on which a place starts has secret text."""
        return (location.path, location.start.line) in self._lines

    def redact(self, message: str) -> str:
        return self._redactor.redact(message) if self._redactor else message

    def redacted(self, problem: Problem) -> Problem:
        message, related = self.redact(problem.message), self.redacted_places(problem.related)
        is_same = (message, related) == (problem.message, problem.related)
        return problem if is_same else replace(problem, message=message, related=related)

    def redacted_places(self, related: Iterable[Related]) -> tuple[Related, ...]:
        return tuple(Related(span, self.redact(message)) for span, message in related)

    def _stems_from_value(self, node: Node) -> bool:
        pending, seen = [node], set()
        while pending:
            node = pending.pop()
            if node in self._values or _has_secret_input(node):
                return True
            if isinstance(node, Scalar) and self.is_secret_text(node.span):
                return True
            if node.write and node not in seen:
                seen.add(node)
                pending += filter(None, (node.write.copied, node.write.replaced))
        return False

    @cached_property
    def _own(self) -> Tracked[LayerSecrets]:
        return self._layers.map(_secrets_of)

    @cached_property
    def _secrets(self) -> set[Resource]:
        """The last version of each, which leads to the others."""
        secrets = set(self._own.collect(_SECRETS))
        return secrets - {secret.previous for secret in secrets}

    @cached_property
    def _values(self) -> set[Node]:
        own = [secret.derived(_all_values_of, _all_values_of) for secret in self._secrets]
        inherited = self._around.holder._values if self._around.holder else ()
        return set(self._variables).union(inherited, *own)

    @cached_property
    def _variables(self) -> list[Node]:
        """The values of the variables that fill a Secret, where they are written."""
        found: list[Node | None] = []
        for fact in self._facts:
            filled = (subject for subject in fact.subjects if is_secret_like(subject.node))
            texts = (text_at(node) for subject in filled for node in _values_of(subject))
            names = self._around.variables.union(*map(variables_in, texts))
            found += (fact.variables[name].node for name in names & fact.variables.keys())
        if names := self._around.variables:
            for resource in (*self._final.resources, *self._final.borrowed):
                is_source = any(v.id.name in self._around.config_maps for v in resource.versions())
                is_source &= resource.id.kind == "ConfigMap"
                if is_source or resource.id.kind == "Kustomization":
                    found += (node for node, key in variable_fields(resource) if key in names)
                    found += patches_that_set(resource, names, "substitute")
        if keys := self._around.inputs:
            for flux in (*self._final.resources, *self._final.borrowed):
                if flux.id.kind == "Kustomization":
                    found += patches_that_set(flux, keys, "inputs", "defaultValues")
        return [*filter(None, found), *self._inputs]

    @cached_property
    def _settings_in_sets(self) -> list[Span]:
        """Where the text of a ResourceSet gives a value to a variable that fills a Secret."""
        names = self._around.variables
        sources = {each.first.node.source for each in self._own.collect(_SETS)} if names else ()
        return [
            Span(source, *found.span(1))
            for source in sources
            if "substitute" in source.text
            for found in setting_pattern(names).finditer(source.text)
        ]

    @cached_property
    def _inputs(self) -> set[Node]:
        """The inputs that fill a Secret. A provider may serve any set, so there it goes by key."""
        sets = self._own.collect(_SETS)
        if not sets:
            return set()
        secret: dict[Source, list[Span]] = {}
        for span in (*self._own.collect(_SPANS), *self._settings_in_sets):
            secret.setdefault(span.source, []).append(span)
        keys = {source: secret_keys(spans) for source, spans in secret.items()}
        of_any = self._around.inputs.union(*keys.values())
        found: set[Node] = set()
        for each in sets:
            templates = (find(each.node, "spec", field) for field in _TEMPLATES)
            sources = {node.source for top in templates if top for node in (top, *items_at(top))}
            own = frozenset[str]().union(*(keys.get(source, ()) for source in sources))
            found.update(inputs_at(each.node, own if each.id.kind == "ResourceSet" else of_any))
        return found

    @cached_property
    def _spans(self) -> list[Span]:
        paths = ranges_of(self._own.collect(_PATHS))
        spans = self._own.collect(_SPANS)
        spans = [span for span in spans if span.source not in paths or not overlaps(paths, span)]
        spans += (node.span for node in self._variables if not (node.write and node.write.copied))
        spans += (span for span in self._settings_in_sets if "<<" not in span.text)
        if names := self._around.variables:
            loose = (source for own in self._own for source in own.may_set_variables)
            settings_in = setting_pattern(names).finditer
            spans += (Span(s, *m.span(1)) for s in loose for m in settings_in(s.text))
        return spans + (self._around.holder._spans if self._around.holder else [])

    @cached_property
    def _ranges(self) -> Ranges:
        return ranges_of(self._spans)

    @cached_property
    def _lines(self) -> dict[tuple[str, int], list[Location]]:
        """One file may have been read in several ways, each with a source of its own."""
        lines: dict[tuple[str, int], list[Location]] = {}
        for span in self._spans:
            if not isinstance(span.source, EmbeddedSource) or type(span.source.host) is Scalar:
                place = span.locate()
                for line in range(place.start.line, place.end.line + 1):
                    lines.setdefault((place.path, line), []).append(place)
        return lines

    @cached_property
    def _odd_keys(self) -> set[str]:
        """By their text, as a merge or a copy does not keep the place of a key."""
        holders = [h for secret in self._secrets for h in secret.derived(_data_of, _data_of)]
        return {
            key
            for holder in holders
            for key in holder.fields
            if (
                self.is_secret_text(holder.keys[key].span)
                if key in holder.keys
                else not is_key(key)
            )
        }

    @cached_property
    def _variable_values(self) -> set[str]:
        """Those of the secret variables that Flux has for this build."""
        variables = (variable for fact in self._facts for variable in fact.variables.values())
        secret = (v for v in variables if v.is_secret or self._stems_from_value(v.node))
        return {variable.value for variable in secret if variable.value}

    @cached_property
    def _filled_in(self) -> set[str]:
        return {word for value in self._variable_values for word in words_in(value.lower())}

    @cached_property
    def _handed_down(self) -> set[str]:
        """The words that a holder's steps took from a Secret into this build's declaration.

        They come back in patches that are parsed anew, in images and in names, with no history.
        """
        words: set[str] = set()
        holder = self._around.holder
        for declaration in self._final.borrowed:
            for _, node in walk(find(declaration.node, "spec") or declaration.node):
                if isinstance(node, Scalar) and _has_secret_input(node):
                    words |= {*words_in(node.text.lower())} - {*words_in(node.span.text.lower())}
                elif holder is None:
                    continue
                elif isinstance(node, Scalar) and node.write and holder.reveals(node):
                    words |= _new_words(node, holder)
                elif isinstance(node, Mapping):
                    keys = (key for key in node.fields if key not in node.keys)
                    filled = " ".join(keys)
                    words |= {word for word in holder._filled_in if _has_any(filled, {word})}
        return words

    @cached_property
    def _copied(self) -> set[str]:
        """The texts that a step, here or in a holder, may have joined to others."""
        reads = from_each(self._layers, _reads_of, Read)
        read = (text_at(found.value) for found in reads if self._stems_from_value(found.value))
        inherited = self._around.holder._copied if self._around.holder else ()
        return self._variable_values.union(read, self._handed_down, inherited)

    @cached_property
    def _redactor(self) -> Redactor | None:
        texts = {span.text for span in self._spans}
        texts.update(node.text for node in self._values if isinstance(node, Scalar))
        if not texts and not self._copied:
            return None
        return Redactor(sorted(texts), self._is_public, self._copied)

    def _is_public(self, text: str) -> bool:
        """Whether the build's files, or their names, have it outside of all secret text."""
        sources = (source for own in self._own for source in own.sources)
        spellings = {text, text.lower(), text.upper(), text.capitalize()}
        for source in dict.fromkeys(sources):
            if any(any(_occurrences(source.path, spelling)) for spelling in spellings):
                return True
            for spelling in spellings:
                for start, end in _occurrences(source.text, spelling):
                    path, first, last = source.locate(start, end)
                    places = self._lines.get((path, first.line), ())
                    if not any(place.start < last and first < place.end for place in places):
                        return True
        return False


def _has_secret_input(node: Node) -> bool:
    return node.write is not None and node.write.step.kind is StepKind.SECRET_INPUT


def _secrets_of(layer: Layer) -> LayerSecrets:
    return layer.derived(secrets_of_layer, secrets_of_layer)


def _reads_of(layer: Layer) -> list[Read]:
    return layer.facts_of(Read)


@lru_cache(maxsize=16)
def _interned(state: Hashable) -> Hashable:
    return state


def variables_in(text: str) -> list[str]:
    return re.findall(r"\$\{#?(\w+)", text)


def _occurrences(text: str, word: str) -> Iterator[tuple[int, int]]:
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(word, end)


def _new_words(node: Scalar, secrets: Secrets) -> set[str]:
    """Those that a step added to the text as it was written."""
    first: Node = node
    while first.write and first.write.replaced:
        first = first.write.replaced
    is_template = first is not node and "$" in text_at(first)
    written = text_at(first) if is_template or not secrets.reveals(first) else ""
    words = set(words_in(node.text.lower())) - set(words_in(written.lower()))
    if _EXPONENT(node.text):  # As Go prints a large number. A string field gets its digits back.
        return {max(words, key=len, default=node.text), f"{float(node.text):.0f}"}
    return words


def _has_any(text: str, words: set[str]) -> bool:
    text = text.lower() if words else ""
    return any(w in text if len(w) >= _SHORTEST_PART else w in words_in(text) for w in words)


def _data_of(secret: Resource) -> set[Mapping]:
    holders = (find(v.node, field) for v in secret.versions() for field in SECRET_FIELDS)
    return {holder for holder in holders if isinstance(holder, Mapping)}


def _all_values_of(secret: Resource) -> set[Node]:
    return {node for version in secret.versions() for node in _values_of(version)}


def _values_of(version: Resource) -> set[Node]:
    holders = (find(version.node, *path) for path in _HOLDERS)
    return {node for holder in holders if holder for _, node in walk(holder)}


def may_show_secrets(resource: Resource) -> bool:
    """Whether it may have secret text that no step wrote."""
    is_config = resource.id.kind == "ConfigMap"
    return is_config or any(may_hold_secrets(version.node) for version in resource.versions())
