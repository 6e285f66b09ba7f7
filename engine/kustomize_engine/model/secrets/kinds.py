"""Tells a Secret or its patch from other documents, also through a misspelling."""

from __future__ import annotations

from difflib import SequenceMatcher
from enum import StrEnum
from functools import lru_cache

from kustomize_engine.yaml.nodes import Mapping, Node, fields_at, text_at

SECRET_FIELDS = ("data", "stringData")
# A Secret that was exported from a cluster repeats its values in this annotation.
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


class Role(StrEnum):
    """What is known of a document from the entry that lists it."""

    ANY = "any"
    KUSTOMIZATION = "kustomization"
    SECRET_PATCH = "a patch of a Secret"
    OPEN_PATCH = "a patch that may be of any kind"


@lru_cache(maxsize=4096)
def resembles(text: str, word: str) -> bool:
    """Whether it is the word, in any case or with a slip of the fingers."""
    text, word = text.strip().casefold(), word.casefold()
    return abs(len(text) - len(word)) < 3 and SequenceMatcher(None, text, word).ratio() > 0.8


@lru_cache(maxsize=4096)
def is_data_field(key: str) -> bool:
    return resembles(key, "stringData") or key.casefold() in ("data", "dat", "date", "daat", "dta")


def is_secret_like(node: Node | None) -> bool:
    """A Secret, or what would be one but for a slip in its `kind`."""
    fields, kind = fields_at(node), text_at(node, "kind")
    if kind == "Secret":
        return "spec" not in fields or "." not in text_at(node, "apiVersion")
    if resembles(kind, "Secret") or "stringData" in fields:
        return True
    if "spec" in fields or "." in text_at(node, "apiVersion") or resembles(kind, "ConfigMap"):
        return False
    is_plain = text_at(node, "apiVersion") == "v1" or not kind
    return is_plain and any(
        is_data_field(key) or (not kind and resembles(text_at(value), "Secret"))
        for key, value in fields.items()
    )


def role_of_patch(entry: Node) -> Role:
    kind = text_at(entry, "target", "kind")
    if resembles(kind, "Secret") or "Secret" in kind.strip("()^$").split("|"):
        return Role.SECRET_PATCH
    return Role.ANY if kind.isalnum() else Role.OPEN_PATCH


def may_hold_secrets(root: Mapping) -> bool:
    """Told from an object's top alone, as most are none of these."""
    api_version = text_at(root, "apiVersion")
    return (
        api_version.startswith(("kustomize.", "argoproj.io"))
        or not root.fields.keys().isdisjoint(("items", "objects", "literals", "secretGenerator"))
        or resembles(api_version, "builtin")
        or text_at(root, "kind").endswith(("List", "ResourceSet", "InputProvider"))
        or is_secret_like(root)
    )
