"""Runs blocking work off the event loop, so that a long call holds up no ping or cancellation."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

import anyio

T = TypeVar("T")

_CONCURRENT_CALLS = 32
_PATIENCE_SECONDS = 0.01


class Threads:
    """Most calls come one at a time and end within milliseconds.

    For those the loop simply waits on one standing thread, which is cheaper than being woken by
    it. A call that takes longer is then awaited, and those that come meanwhile go to anyio's pool.
    """

    def __init__(self) -> None:
        # Apart from anyio's own limiter, which the transport may need to read and write.
        self._limiter = anyio.CapacityLimiter(_CONCURRENT_CALLS)
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._latest: Future[Any] | None = None

    async def run(self, work: Callable[[], T]) -> T:
        """A cancelled call's thread runs on unheard, so a download that it began isn't lost."""
        if self._latest is None:
            # An executor's thread would keep the process from ending during a download.
            threading.Thread(target=self._work, daemon=True).start()
        elif not self._latest.done():
            return await anyio.to_thread.run_sync(
                work, abandon_on_cancel=True, limiter=self._limiter
            )

        outcome: Future[T] = Future()
        self._latest = outcome
        self._jobs.put((work, outcome))
        with suppress(TimeoutError):
            outcome.exception(_PATIENCE_SECONDS)
        return outcome.result() if outcome.done() else await asyncio.wrap_future(outcome)

    def _work(self) -> None:
        while True:
            work, outcome = self._jobs.get()
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(work())
                except BaseException as error:
                    outcome.set_exception(error)
