"""Writes a file so that it is never seen, or left, half written."""

from __future__ import annotations

import errno
import os
import shutil
from contextlib import suppress


def write_atomically(path: str, text: str) -> None:
    """Keeps the file's permissions, and any of its bytes that are not UTF-8."""
    exists = os.path.exists(path)
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "x", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if exists:
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
