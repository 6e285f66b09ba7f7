"""A field's final value, and the chain of steps that made it."""

from __future__ import annotations

from collections.abc import Iterator
from collections.abc import Sequence as Items

from kustomize_engine.build.facts import Read
from kustomize_engine.build.finish import Build
from kustomize_engine.build.variables import var_name
from kustomize_engine.queries.history import Event, Fate, History, fates_of, history_of
from kustomize_engine.queries.hover.answers import Answer
from kustomize_engine.queries.hover.excerpts import diff_excerpt, yaml_excerpt
from kustomize_engine.queries.hover.markdown import Links, bullets, code, paragraphs
from kustomize_engine.queries.pairing import counterpart, is_same
from kustomize_engine.queries.wording import brief, field_path
from kustomize_engine.queries.written import Target
from kustomize_engine.yaml.nodes import Node, Scalar

_MOST_TARGETS = 10
_MOST_STEPS = 16
_VALUE_LINES = 12


def field_answers(
    build: Build, targets: Items[Target], links: Links, *, names_object: bool = False
) -> Iterator[Answer]:
    for version, path in targets[:_MOST_TARGETS]:
        fates = fates_of(build, version)
        for fate in fates:
            history = history_of(build, fate, version, path)
            is_named = names_object or len(targets) > 1 or len(fates) > 1
            headline = value_of(history.value)
            if is_named:
                headline += f" for {code(history.label)}"
            readers = _readers(build, fate, history, links)
            yield Answer(headline, paragraphs(chain(history, links), _excerpt(history), readers))


def value_of(node: Node | None) -> str:
    return "Removed" if node is None else code(brief(node))


def chain(history: History, links: Links) -> str:
    """A numbered list, oldest step first, with the history of each copied value beneath it."""
    lines = []
    for number, event in enumerate(history.events, 1):
        marker = f"{number}. "
        lines.append(marker + _step(event, links))
        lines += _source_lines(event, links, " " * len(marker))
    if len(lines) > _MOST_STEPS:
        lines = [line for line in lines if not line.startswith(" " * 5)]
    if len(lines) > 2 * _MOST_STEPS:
        lines = [line for line in lines if not line.startswith(" ")][-_MOST_STEPS:]
    return "\n".join(lines)


def _source_lines(event: Event, links: Links, margin: str) -> Iterator[str]:
    for earlier in event.source.events if event.source else ():
        yield f"{margin}- {_step(earlier, links)}"
        yield from _source_lines(earlier, links, margin + "  ")


def _step(event: Event, links: Links) -> str:
    words = [code(brief(event.value, 64))] if isinstance(event.value, Scalar) else []
    words.append(event.action)
    if event.name:
        words.append(code(event.name))
    if event.listed and event.name:
        words.append(f"({links.to(event.listed)})")
    words.append(f"at {links.to(event.span)}")
    if event.listed and not event.name:
        words.append(f"(listed at {links.to(event.listed)})")
    text = " ".join(words)
    if source := event.source:
        text += f", from {code(field_path(source.root, source.path))} of {code(source.label)}"
    return text


def _excerpt(history: History) -> str:
    """A map or a list as it changed, and a long text as it prints."""
    first, last = history.events[0].value, history.value
    if isinstance(last, Scalar):
        return yaml_excerpt(last, _VALUE_LINES) if "\n" in last.text else ""
    if first is None or last is None or is_same(first, last):
        return ""
    if type(first) is type(last):
        return diff_excerpt(first, last, _VALUE_LINES)
    return yaml_excerpt(last, _VALUE_LINES)


def _readers(build: Build, fate: Fate, history: History, links: Links) -> str:
    versions = set(fate.last.versions())
    steps = {
        read.step: None
        for layer in build.layers
        for read in layer.facts_of(Read)
        if read.resource in versions
        and counterpart(read.resource.node, history.root, read.path) == history.path
    }
    names = [
        f"the var {code(var_name(step))} at {links.to(step.span)}"
        if step.kind == "var"
        else f"the replacement at {links.to(step.span)}"
        for step in steps
    ]
    if len(names) > 1:
        return paragraphs("Read by:", bullets(names, str))
    return f"Read by {names[0]}" if names else ""
