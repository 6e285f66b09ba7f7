"""Tells a value that is spelled out from one that is encrypted, blank or filled in later."""

from __future__ import annotations

import re

from kustomize_engine.kubernetes.conventions import CREDENTIAL_KEY, NO_CREDENTIAL, SOPS_CIPHERTEXT
from kustomize_engine.kubernetes.placeholders import is_stand_in, is_template

# A password or a hash has dollars inside a word, where a variable starts one, as in `db/$NAME`.
_INNER_DOLLAR = re.compile(r"(?<=[\w./])(?!(?<=[_./])\$[A-Z][A-Z\d_]++\b)\$++(?=[A-Za-z_])")
_URL_PASSWORD = re.compile(r"://(?:\$\{[^{}\s]*+\}|[^/:@\s])*+:([^/@\s]++)@")
# A whole line of a config file. `passwordFile` or `existingSecret` only speaks of a credential.
_CREDENTIAL_LINE = re.compile(
    r"""(?im)^[ \t"'-]*+(?![\w.-]{0,80}?(?:existing|pull|tls)[_-]?secret)"""
    r"""[\w.-]{0,80}?(?:password|secret|token|api_?key)["']?[ \t]*+[:=][ \t]*+(?!\*)["']?"""
    r"""(?!true|false|null|enabled|disabled|[|>!/])([^\s"',]{4,}+)["']?,?[ \t\r]*+$"""
)


def is_plain(text: str) -> bool:
    if SOPS_CIPHERTEXT in text or NO_CREDENTIAL.fullmatch(text.strip()):
        return False
    return not is_filled_later(text) or _spells_credential(text)


def is_filled_later(text: str) -> bool:
    return has_variable(text) or is_stand_in(text)


def has_variable(text: str) -> bool:
    return is_template(_INNER_DOLLAR.sub("", text))


def is_credential(key: str, text: str) -> bool:
    is_named = CREDENTIAL_KEY.search(key) or _URL_PASSWORD.search(text)
    return bool(is_named) or _spells_credential(text)


def _spells_credential(text: str) -> bool:
    """A variable in one part of a URL or a file does not cover the password in another."""
    parts = (*_URL_PASSWORD.findall(text), *_CREDENTIAL_LINE.findall(text))
    return any(not is_filled_later(part) and not NO_CREDENTIAL.fullmatch(part) for part in parts)
