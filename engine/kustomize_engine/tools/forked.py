"""Runs a function on another core, in a copy of this process that has all its memoised values."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar

from kustomize_engine.tools.program import Stopper

T = TypeVar("T")
R = TypeVar("R")


def can_fork() -> bool:
    """Elsewhere the system's libraries may not survive it, nor anywhere another thread's locks."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0)) > 1 and threading.active_count() == 1
    return False


@contextmanager
def forked_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[Iterator[R]]:
    """The results in order, which must be plain data. The copy ends with the block.

    They stop short where it fails, is killed or would start a program, or if there can be no copy.
    So the caller must be able to do without them.
    """
    reading, writing = os.pipe()
    # Ctrl-C is for this process alone, which then ends the copy.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    copy = None
    try:
        with open(reading, "rb") as pipe:
            with suppress(OSError):
                copy = os.fork()
            if copy == 0:
                _work(map(function, items), reading, writing)
            os.close(writing)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            yield _received(pipe)
    finally:
        if copy:
            with suppress(OSError):  # Where SIGCHLD is ignored, the system has reaped it.
                os.kill(copy, signal.SIGKILL)
                os.waitpid(copy, 0)


def _work(results: Iterator[object], reading: int, writing: int) -> NoReturn:
    """If the original is killed, the next write fails and ends this too."""
    try:
        os.close(reading)
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for stream in {1, 2} - {writing}:
            os.dup2(nowhere, stream)
        no_programs = Stopper()
        no_programs.stop()
        unsent = bytearray()
        os.set_blocking(writing, False)  # The reader may be busy for long, and a pipe is small.
        with no_programs.watching():
            for result in results:
                unsent += pickle.dumps(result)
                with suppress(BlockingIOError):
                    del unsent[: os.write(writing, unsent)]
        os.set_blocking(writing, True)
        os.write(writing, unsent)
    finally:
        os._exit(0)


def _received(pipe: BinaryIO) -> Iterator[R]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
