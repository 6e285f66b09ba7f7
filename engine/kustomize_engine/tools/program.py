"""Runs another program: with a time limit, without a shell, and with no way to prompt."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING

from kustomize_engine.tools.address import without_credentials

if TYPE_CHECKING:
    from subprocess import Popen

_LONGEST_WAIT = 24 * 3600.0
_LONGEST_COMPLAINT = 1000


class ExternalError(Exception):
    """A program or a server did not deliver. The message is fit to show."""

    def __init__(self, message: str) -> None:
        super().__init__(without_credentials(message))


class NotInstalledError(ExternalError):
    """The program is missing here, which says nothing about the repository."""


class Stopped(BaseException):
    """Not an Exception, so that nothing keeps it as a failure of the program, or as a crash."""


class Stopper:
    """Lets another thread end the program that one thread runs, and any that it starts later."""

    def __init__(self) -> None:
        self.is_stopped = False
        self._lock = threading.Lock()
        self._process: Popen[bytes] | None = None

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        token = _STOPPER.set(self)
        try:
            yield
        finally:
            _STOPPER.reset(token)

    def stop(self) -> None:
        with self._lock:
            self.is_stopped = True
            if self._process:
                _kill(self._process)

    @contextlib.contextmanager
    def _holding(self, process: Popen[bytes]) -> Iterator[None]:
        with self._lock:
            if self.is_stopped:
                raise Stopped
            self._process = process
        try:
            yield
        finally:
            with self._lock:
                self._process = None
        if self.is_stopped:
            raise Stopped


_STOPPER: ContextVar[Stopper] = ContextVar("stopper")


def run(
    command: Sequence[str],
    *,
    timeout: float,
    directory: str | None = None,
    environment: Mapping[str, str | None] | None = None,
    stdin: bytes = b"",
) -> bytes:
    """The program's output. `environment` is laid over ours, and None there unsets a name."""
    import subprocess

    stopper = _STOPPER.get(Stopper())
    if stopper.is_stopped:
        raise Stopped
    name = os.path.basename(command[0])
    variables = {**os.environ, **(environment or {})}
    try:
        process = subprocess.Popen(
            command,
            cwd=directory,
            env={key: value for key, value in variables.items() if value is not None},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # No terminal to prompt on, and one group to end.
        )
    except FileNotFoundError:
        raise NotInstalledError(f"The program '{command[0]}' was not found") from None
    except (OSError, ValueError) as error:
        raise ExternalError(f"Cannot run '{command[0]}': {error}") from None
    with process:
        try:
            with stopper._holding(process):
                output, complaint = process.communicate(stdin, min(timeout, _LONGEST_WAIT))
        except BaseException as error:
            _kill(process)
            if isinstance(error, subprocess.TimeoutExpired):
                raise ExternalError(f"{name} did not finish in {timeout:g} s") from None
            raise
    if process.returncode:
        said = " ".join(complaint.decode(errors="replace").split())[-_LONGEST_COMPLAINT:]
        raise ExternalError(f"{name} failed: {said or f'exit status {process.returncode}'}")
    return output


@contextlib.contextmanager
def temporary_folder() -> Iterator[str]:
    """For a program's input. A full disk is then a failure of that program alone."""
    import tempfile

    try:
        with tempfile.TemporaryDirectory(prefix="kustomize-ls-") as folder:
            yield folder
    except OSError as error:
        raise ExternalError(f"Cannot write a temporary file: {error.strerror}") from None


def _kill(process: Popen[bytes]) -> None:
    process.kill()
    if sys.platform != "win32":
        import signal

        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
