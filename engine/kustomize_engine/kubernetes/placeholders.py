"""Values that some later tool fills in or decrypts, so that their text says nothing."""

from __future__ import annotations

import re

from kustomize_engine.kubernetes.conventions import STAND_IN_WORDS
from kustomize_engine.yaml.nodes import Node, Scalar, walk

_TEMPLATE = re.compile(
    r"\$[{(A-Za-z_]|\{\{|\{%|<%|#\{|\(\(|<[A-Za-z][^<>]*>|__[A-Za-z]\w{0,99}__|%[A-Za-z_]\w*%"
    r"|@[A-Z_]{2,}@|^ENC\[|^(ref\+\w+://|vault:|op://)"
    # argocd-vault-plugin allows spaces inside the brackets, and any key of a Secret.
    r"|^< *[\w.-]+ *>$|< *path:[^<>#]+#[^<>]+>"
    r"|< *[\w.-]+ *\| *(base64(en|de)code|json(Path|Parse)|yamlParse|indent|sha256sum)\b[^<>]*>"
)
BUILD_VARIABLE = re.compile(r"(?<![\w@])@[A-Za-z_][\w-]*@(?![\w@])")
_ONE_WORD = re.compile(r"[\w-]+|\$\{[^{}]+\}|\{\{[^{}]+\}\}|<[^<>]+>").fullmatch


def is_template(text: str) -> bool:
    """Has the syntax of a substitution, such as `${NAME}`, or is encrypted by SOPS."""
    return _TEMPLATE.search(text) is not None


def has_build_variable(text: str) -> bool:
    """`@name@`, as Nix, CMake and autoconf fill in. No template, as a password may look so."""
    return "@" in text and BUILD_VARIABLE.search(text) is not None


def is_placeholder(text: str) -> bool:
    """A template, or words that stand in for a value, such as `REPLACE_ME`."""
    return is_template(text) or has_build_variable(text) or STAND_IN_WORDS.search(text) is not None


def is_stand_in(text: str) -> bool:
    """Nothing but a placeholder, where `is_placeholder` also takes text with one in it."""
    return bool(_ONE_WORD(text)) and is_placeholder(text)


def holds_placeholder(node: Node) -> bool:
    return any(isinstance(part, Scalar) and is_placeholder(part.text) for _, part in walk(node))
