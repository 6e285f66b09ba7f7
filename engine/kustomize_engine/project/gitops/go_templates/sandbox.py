"""Runs a Go template in a sandbox and within bounds. Slow to import."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import gotpl

from kustomize_engine.project.gitops.go_templates.functions import (
    ALLOWANCE,
    LARGEST_VALUE,
    Function,
)
from kustomize_engine.project.gitops.go_templates.values import StringMap

# What the running template was given, for a language that offers it through a function.
DATA: ContextVar[Any] = ContextVar("data")

_CHARACTERS_PER_STEP = 64
_MISSING_KEY = re.compile(r"missing key or attribute '(.*)'")


@dataclass(eq=False, frozen=True)
class Language:
    """Without `has_dot`, only its functions read the `DATA`."""

    functions: Mapping[str, Function]
    delimiters: tuple[str, str] = ("{{", "}}")
    has_dot: bool = True


class TemplateError(Exception):
    """`index` is the place in the template's text."""

    def __init__(self, message: str, text: str, position: int | None) -> None:
        super().__init__(message)
        self.index = len(text.encode(errors="replace")[: position or 0].decode(errors="ignore"))


class InvalidTemplateError(TemplateError):
    """Go cannot parse it."""


class MissingKeyError(TemplateError):
    """Under `missingkey=error`. Its text is the key."""


def run(language: Language, text: str, data: Any, missing_key: str, steps: int) -> str | None:
    """None if it fails, goes past a bound, or needs what only the controller has."""
    ALLOWANCE.set(LARGEST_VALUE + steps * _CHARACTERS_PER_STEP)
    try:
        DATA.set(_typed(data))
        dot = DATA.get() if language.has_dot else {}
        return _compiled(language, text, missing_key, steps).render(dot)
    except gotpl.TemplateSyntaxError as error:
        if "limit exceeded" in str(error):
            return None
        raise InvalidTemplateError(str(error).partition(" ")[2], text, error.position) from None
    except gotpl.TemplateExecutionError as error:
        if missing := _MISSING_KEY.fullmatch(error.message):
            raise MissingKeyError(missing[1], text, error.position) from None
        return None
    except (RecursionError, ValueError, OverflowError):
        return None


@functools.lru_cache(maxsize=512)
def _compiled(
    language: Language, text: str, missing_key: gotpl.MissingKeyMode, steps: int
) -> gotpl.Template:
    return gotpl.Template(
        text,
        delimiters=language.delimiters,
        functions=language.functions,
        missing_key=missing_key,
        sandbox=_sandbox(language),
        budget=gotpl.ExecutionBudget(LARGEST_VALUE, steps, 2, steps),
    )


@functools.cache
def _sandbox(language: Language) -> gotpl.SandboxPolicy:
    """Without one, a template calls Python's methods, and `str.format` reads the environment."""
    return gotpl.SandboxPolicy(
        allow_functions=language.functions,
        allow_attributes=("Major", "Minor", "Patch"),  # These and the methods are of `semver`.
        allow_methods=("Prerelease", "Metadata", "Original", "Compare"),
        max_template_chars=LARGEST_VALUE,
    )


def _typed(value: Any) -> Any:
    """Also a copy, which `set` and `merge` may change."""
    if isinstance(value, StringMap):
        return gotpl.TypedMap(dict(value), "")
    if isinstance(value, dict):
        return {key: _typed(child) for key, child in value.items()}
    return [_typed(item) for item in value] if isinstance(value, list) else value
