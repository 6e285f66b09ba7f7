"""Tells certificates and public keys from anything that could be secret."""

from __future__ import annotations

import base64
import re

_BLOCK = re.compile(
    r"-----BEGIN (CERTIFICATE|PUBLIC KEY)-----([A-Za-z0-9+/=\s]++)-----END \1-----", re.ASCII
)
_SEQUENCE = b"\x30"
_LONG_FORM = 0x80


def is_public_pem(text: str) -> bool:
    """Nothing but such blocks, as even a comment could hold a password."""
    bodies = [body for _, body in _BLOCK.findall(text)]
    return bool(bodies) and not _BLOCK.sub("", text).strip() and all(map(_is_public, bodies))


def _is_public(body: str) -> bool:
    """One DER sequence that starts with another. A plain private key starts with a number."""
    try:
        der = base64.b64decode("".join(body.split()), validate=True)
    except ValueError:
        return False
    if len(der) < 2 or not der.startswith(_SEQUENCE):
        return False
    start = 2 + max(der[1] - _LONG_FORM, 0)
    length = int.from_bytes(der[2:start] or der[1:2])
    return len(der) == start + length and der.startswith(_SEQUENCE, start)
