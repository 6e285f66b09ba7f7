"""Tells from the text of a ResourceSet which of its inputs fill a Secret."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from kustomize_engine.model.secrets.ranges import overlaps, ranges_of
from kustomize_engine.yaml.nodes import Node, Scalar, find, walk
from kustomize_engine.yaml.spans import Source, Span

SET_KINDS = ("ResourceSet", "ResourceSetInputProvider")

_HOLDERS = ("inputs", "defaultValues")
_ACTION = re.compile(r"<<((?:(?!<<|>>).)*+)", re.S)
# The last key of a chain, a quoted key as for `index`, or what stands for a value without a key.
_OPERAND = re.compile(r'\.(\w++)(?!\.)|"([\w.-]+)"|(\$\w++|\binputs\b|(?<![\w)])\.)(?![\w.]| +")')
_BINDING = re.compile(
    r"-?\s*+(?:else\s++)?(?:if\s++)?(range|with|template)?\s*+((?:\$\w++[\s,]*+)++:?=)?(.*)", re.S
)
_IN_NAME = re.compile(
    r"""\b(?:name|namespace|targetNamespace|path): *["']?[\w./-]*+"""
    r"<<-? *+([\w.$]++) *+(?:\| *+(?:quote|lower|slugify) *+)*+-?>>"
)


def secret_keys(secret: Iterable[Span]) -> frozenset[str]:
    """Those that secret text reads, unless they also name an object, which shows them anyway."""
    by_source: dict[Source, list[Span]] = {}
    for span in secret:
        by_source.setdefault(span.source, []).append(span)
    found: set[str] = set()
    for source, spans in by_source.items():
        keys = {key for span in spans for key in keys_read(span)}
        ranges = ranges_of(spans if keys else ())
        for name in _IN_NAME.finditer(source.text) if keys else ():
            named = _resolved(_operands(name[1]), source)
            if len(named) == 1 and not overlaps(ranges, Span(source, *name.span(1))):
                keys -= named
        found |= keys
    return frozenset(found)


def keys_read(span: Span) -> set[str]:
    """By the actions in some text, also through a variable or the dot."""
    actions = _ACTION.findall(span.text)
    return _resolved([one for action in actions for one in _operands(action)], span.source)


def inputs_at(root: Node, keys: Collection[str]) -> Iterator[Scalar]:
    """The values of a set or a provider that lie under one of the keys, at any depth."""
    for field in _HOLDERS if keys else ():
        holder = find(root, "spec", field)
        for path, node in walk(holder, ("inputs",)) if holder else ():
            if isinstance(node, Scalar) and any(key in keys for key in path):
                yield node


def _operands(action: str) -> list[str]:
    return ["".join(found) for found in _OPERAND.findall(action)]


def _resolved(operands: list[str], source: Source) -> set[str]:
    bindings = _bindings(source) if operands else {}
    pending, seen = [*operands], set()
    while pending:
        if (operand := pending.pop()) not in seen:
            seen.add(operand)
            pending += bindings.get(operand, ())
    return {key for key in seen if key[0] not in "$."}


@lru_cache(maxsize=16)
def _bindings(source: Source) -> dict[str, set[str]]:
    """All that each variable, and the dot, is ever given."""
    found: dict[str, set[str]] = {}
    for action in _ACTION.findall(source.text):
        if binding := _BINDING.match(action):
            for name in (*re.findall(r"\$\w+", binding[2] or ""), *"." * bool(binding[1])):
                found.setdefault(name, set()).update(_operands(binding[3]))
    return found
