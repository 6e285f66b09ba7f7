"""Runs Go templates with Argo CD's functions. Slow to import."""

from __future__ import annotations

import functools
import re
from typing import Any

from gotpl.funcs.sprig import text_func_map

from kustomize_engine.project.gitops.application_sets.parameters import Parameters, normalize
from kustomize_engine.project.gitops.go_templates.functions import Function, library, to_yaml
from kustomize_engine.project.gitops.go_templates.sandbox import Language, run
from kustomize_engine.project.gitops.go_templates.values import data_of
from kustomize_engine.workspace.parsing import first_document
from kustomize_engine.yaml.parse.documents import parse

_REMOVED = {"env", "expandenv", "getHostByName"}


def render(text: str, parameters: Parameters, missing_key: str, steps: int) -> str | None:
    return run(_language(), text, parameters, missing_key, steps)


@functools.cache
def _language() -> Language:
    own: dict[str, Function] = {
        "normalize": normalize,
        "slugify": _slugify,
        "toYaml": to_yaml,
        "fromYaml": functools.partial(_from_yaml, dict),
        "fromYamlArray": functools.partial(_from_yaml, list),
    }
    return Language(library(text_func_map().keys() - _REMOVED, own))


def _slugify(*arguments: Any) -> str:
    """`slugify [LENGTH [AT_WORD]] NAME`"""
    *options, name = arguments
    length, at_word = (*options, *(50, True)[len(options) :])[:2]
    slug = re.sub(r"[-.]+", "-", normalize(name))
    if not length or len(slug) <= length:
        return slug
    return ((at_word and slug[: length + 1].rpartition("-")[0]) or slug[:length]).strip("-")


def _from_yaml(shape: type[object], text: str) -> object:
    document = first_document(parse("", text))
    value = data_of(document.root) if document and document.root else shape()
    if (document and document.error) or not isinstance(value, shape):
        raise ValueError("not YAML of that shape")
    return value
