"""The operator's Go templates: `<< >>`, slim-sprig and a few functions. Slow to import."""

from __future__ import annotations

import functools
import re

from gotpl.funcs.slim_sprig import hermetic_text_func_map

from kustomize_engine.project.gitops.go_templates.functions import Function, library, to_yaml
from kustomize_engine.project.gitops.go_templates.sandbox import DATA, Language
from kustomize_engine.project.gitops.resource_sets.inputs import INPUTS

_LONGEST_SLUG = 63


@functools.cache
def language() -> Language:
    own: dict[str, Function] = {"slugify": _slugify, "toYaml": _to_yaml, "mustToYaml": _to_yaml}
    functions = {**library(hermetic_text_func_map(), own), INPUTS.strip("()"): lambda: DATA.get()}
    return Language(functions, ("<<", ">>"), has_dot=False)


def _to_yaml(value: object) -> str:
    return to_yaml(value) + "\n"


def _slugify(text: str) -> str:
    if not text.isascii():
        raise ValueError("only the operator can spell this in ASCII")
    words = re.sub("[\"']", "", text.lower()).replace("&", "and").replace("@", "at")
    slug = re.sub(r"[^a-z0-9_]+", "-", words).strip("-_")
    if len(slug) <= _LONGEST_SLUG:
        return slug
    return slug[: _LONGEST_SLUG + 1].rpartition("-")[0] or slug[:_LONGEST_SLUG]
