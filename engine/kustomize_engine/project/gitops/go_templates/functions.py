"""The functions that a Go template may call, each paid for from an allowance. Slow to import."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar

import gotpl
from gotpl.funcs.sprig import text_func_map

from kustomize_engine.project.gitops.go_templates.regex_functions import REGEX_FUNCTIONS
from kustomize_engine.yaml.emit import render as emit
from kustomize_engine.yaml.parse.documents import parse

Function = Callable[..., object]

LARGEST_VALUE = 1 << 18
# How much more the running template's calls may read and write, in characters.
ALLOWANCE: ContextVar[int] = ContextVar("allowance")

# Sprig's functions that need no clock, chance or machine, and whose cost their arguments bound.
_PURE = """
    abbrev add add1 all any append atoi b64dec b64enc base camelcase cat clean coalesce compact
    concat contains deepCopy deepEqual default dict dig dir div empty ext first float64 fromJson get
    has hasKey hasPrefix hasSuffix initial int int64 isAbs kebabcase keys kindIs kindOf last list
    lower max merge mergeOverwrite min mod mul mustFromJson mustMerge mustMergeOverwrite nospace
    omit pick pluck prepend quote regexQuoteMeta rest reverse semver semverCompare set sha1sum
    sha256sum adler32sum slice snakecase sortAlpha split splitList splitn squote sub substr ternary
    title toString toStrings trim trimAll trimPrefix trimSuffix trunc tuple unset untitle upper
    urlParse values
"""
# Their result can be as long as the product of two arguments.
_MULTIPLYING = ("indent", "join", "nindent", "repeat", "replace", "until")
_COMPARING = ("uniq", "without")  # Each item with each other.
_JSON = ("toJson", "mustToJson", "toPrettyJson", "toRawJson")
_PRINTING = ("html", "js", "print", "printf", "println", "urlquery")

_LARGEST_PRODUCT = 1 << 22
_ITEM_SIZE = 16
_WIDE_FORMAT = re.compile(r"%[^a-zA-Z%]{0,64}(\*|\d{4})|%[^a-zA-Z%]{64}")


def library(offered: Iterable[str], own: Mapping[str, Function]) -> Mapping[str, Function]:
    """Go's functions, those of Sprig that a controller has `offered`, and its `own`."""
    sprig = text_func_map()
    usable: dict[str, Function] = {
        **{name: sprig[name] for name in (*_PURE.split(), *_MULTIPLYING, *_COMPARING)},
        **{name: _untyped(sprig[name]) for name in _JSON},
        **REGEX_FUNCTIONS,
    }
    found = {name: usable.get(name, _refuse) for name in offered}
    found |= {**{name: _builtin(name) for name in _PRINTING}, **own}
    # A template prepares its functions, unless they are another's.
    return gotpl.Template("", functions={n: _bounded(n, f) for n, f in found.items()}).functions


def _refuse(*arguments: object) -> object:
    raise ValueError("only the controller can call this")


def _bounded(name: str, function: Function) -> Function:
    @functools.wraps(function)
    def bounded(*arguments: object) -> object:
        size = _size(arguments)
        _spend(size + (size // _ITEM_SIZE) ** 2 if name in _COMPARING else size)
        if name in _MULTIPLYING or name in REGEX_FUNCTIONS:
            sizes = (abs(a) * _ITEM_SIZE if isinstance(a, int) else _size(a) for a in arguments)
            *_, second, first = sorted((_ITEM_SIZE, _ITEM_SIZE, *sizes))
            if first * second > _LARGEST_PRODUCT:
                raise ValueError("too large")
        if name in REGEX_FUNCTIONS:
            _spend(size * _ITEM_SIZE)  # Each character may be a match.
        result = function(*arguments)
        _spend(_size(result.value if isinstance(result, gotpl.FunctionResult) else result))
        return result

    return bounded


def _spend(amount: int) -> None:
    ALLOWANCE.set(ALLOWANCE.get() - amount)
    if ALLOWANCE.get() < 0:
        raise ValueError("too much work")


def _size(value: object) -> int:
    """Raises past the limit, and so also for a value that contains itself."""
    size, pending = 0, [value]
    while pending:
        each = pending.pop()
        if isinstance(each, str):
            size += len(each)
        elif isinstance(each, Mapping | list | tuple):
            size += _ITEM_SIZE * len(each)
            pending += (*each, *each.values()) if isinstance(each, Mapping) else each
        if size > LARGEST_VALUE:
            raise ValueError("too large")
    return size


def _untyped(function: Function) -> Function:
    """gotpl's JSON encoder does not take its own typed maps."""
    return lambda value: function(json.loads(json.dumps(value, default=dict)))


def _builtin(name: str) -> Function:
    """One of Go's own functions, as an ordinary one that can be bounded."""

    def call(*arguments: object) -> str:
        if name == "printf" and _WIDE_FORMAT.search(str(arguments[0])):
            raise ValueError("too wide")
        return _call_of(name, len(arguments)).render(list(arguments))

    return call


@functools.lru_cache(maxsize=64)
def _call_of(name: str, count: int) -> gotpl.Template:
    return gotpl.Template("{{" + name + "".join(f" (index . {at})" for at in range(count)) + "}}")


def to_yaml(value: object) -> str:
    root = parse("", json.dumps(value, default=dict, ensure_ascii=False))[0].root
    return emit.render(root).removesuffix("\n") if root else "null"
