"""The one thread that touches the engine, so that it needs no locks.

Jobs (edits and requests) run in the order of their arrival. Background work fills the gaps, and is
interrupted by the next job. It loses little by that, as what it finished is memoised.
"""

from __future__ import annotations

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 5.0


class Interrupted(BaseException):
    """Not an Exception, so that no handler for faults swallows it."""


class EngineThread:
    """`background` does what is due, and returns the seconds until it should run again."""

    def __init__(self, background: Callable[[], float]) -> None:
        self._background = background
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._current: Future[Any] | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="engine", daemon=True).start()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Cancelling the future stops the job at its next checkpoint."""
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def checkpoint(self) -> None:
        if self._current.cancelled() if self._current else not self._jobs.empty():
            raise Interrupted

    def _run(self) -> None:
        while True:
            try:
                job, future = self._jobs.get(timeout=self._fill_gap())
            except queue.Empty:
                continue
            self._current = future
            with suppress(Interrupted, InvalidStateError):
                try:
                    self.checkpoint()
                    result = job()
                except Exception as error:
                    future.set_exception(error)
                else:
                    future.set_result(result)
            self._current = None

    def _fill_gap(self) -> float:
        try:
            self.checkpoint()
            return self._background()
        except Interrupted:
            return 0
        except Exception:
            logger.exception("Background work failed")
            return _RETRY_SECONDS
