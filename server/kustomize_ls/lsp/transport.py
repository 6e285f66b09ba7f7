"""LSP's base protocol on a pair of streams: a header with a length, then a body.

pygls's own reader skips what it cannot read, and with it the next message.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Iterator
from typing import BinaryIO

# After a body whose length was wrong or missing, the next header starts within a line.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,9})\s*$", re.IGNORECASE)
_HEADER_FIELD = re.compile(rb"[\w-]+:")


def bodies(stream: BinaryIO) -> Iterator[bytes]:
    """A header without a length has an empty body, and text between messages is a body too."""
    length: int | None = None
    has_header, stray = False, bytearray()
    while line := stream.readline():
        if found := _LENGTH.search(line):
            stray += line[: found.start()]
            if stray.strip():
                yield bytes(stray)
            length, has_header, stray = int(found[1]), True, bytearray()
        elif _HEADER_FIELD.match(line):
            has_header = True
        elif line.strip():
            stray += line
        elif has_header:
            yield stream.read(length or 0)
            length, has_header = None, False


class Writer:
    """`on_failure` is told when the client can no longer be reached."""

    def __init__(self, stream: BinaryIO, on_failure: Callable[[OSError], None]) -> None:
        self._stream = stream
        self._on_failure = on_failure
        self._lock = threading.Lock()  # Under PYTHONUNBUFFERED, the stream has none of its own.

    def write(self, data: bytes) -> None:
        """Takes one body. Any thread may call it."""
        try:
            with self._lock:
                self._stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
                self._stream.flush()
        except OSError as error:
            self._on_failure(error)

    def close(self) -> None:
        self._stream.close()
