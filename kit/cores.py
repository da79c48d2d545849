"""Shares work among the machine's cores by forking, so that nothing is loaded or sent twice."""

import atexit
import math
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

MAX_PROCESSES = 8

# A ticket is one byte, so all of them fit in a pipe, and two processes can't split one.
_TICKETS = 256
_PIPE_BYTES = 2**20

_allowed = False


def allow_forking() -> None:
    """Enables forking. Servers must not call it: a fork would copy their threads' locks."""
    global _allowed
    # On macOS the system's libraries don't survive a fork, and Windows has none.
    _allowed = sys.platform == "linux"
    if sys.platform == "linux":
        # If a parent left SIGCHLD ignored, a child's id could be reused before it is killed.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def can_fork() -> bool:
    return _allowed and _cores() > 1


def results_of(jobs: Sequence[Callable[[], T]], is_worth_it: bool) -> Iterator[T]:
    """Yields the results in order. A job that runs in another process loses its side effects."""
    global _allowed
    processes = min(_cores(), len(jobs), MAX_PROCESSES) if _allowed and is_worth_it else 1
    if processes < 2:
        yield from (job() for job in jobs)
        return

    _allowed = False  # The jobs themselves don't fork again.
    try:
        yield from _shared(jobs, processes)
    finally:
        _allowed = True


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Splits the items into batches of `size`."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return 1


def _shared(jobs: Sequence[Callable[[], T]], processes: int) -> Iterator[T]:
    """Lets each process take the next job when it is free. This one reads results first.

    A pool isn't used, since it hangs when memory is too short for its threads.
    """
    from select import select

    results: dict[int, T] = {}
    with ExitStack() as stack:
        queue = _queue(len(jobs), stack)
        others = [_forked(jobs, queue, stack) for _ in range(1, processes)]

        def receive(seconds: float | None) -> bool:
            ready = select(others, [], [], seconds)[0] if others else []
            for pipe in ready:
                try:
                    index, results[index] = pipe.recv()
                except (EOFError, OSError):
                    others.remove(pipe)
            return bool(ready)

        for wanted, job in enumerate(jobs):
            while wanted not in results:
                if receive(0):
                    continue
                if (index := next(queue, None)) is not None:
                    results[index] = jobs[index]()
                elif not receive(None):
                    # The job failed in another process. Run it here to report the failure.
                    results[wanted] = job()
            yield results.pop(wanted)


def _queue(count: int, stack: ExitStack) -> Iterator[int]:
    """Returns an iterator that gives each number to only one of the forked processes."""
    shares = batched(range(count), math.ceil(count / _TICKETS))

    reader, writer = os.pipe()
    stack.callback(os.close, reader)
    os.write(writer, bytes(range(len(shares))))
    os.close(writer)

    tickets = iter(lambda: os.read(reader, 1), b"")
    return (index for ticket in tickets for index in shares[ticket[0]])


def _forked(
    jobs: Sequence[Callable[[], T]], queue: Iterator[int], stack: ExitStack
) -> "Connection":
    """Starts a process, and returns the pipe of its results, which is empty if it failed."""
    if sys.platform != "linux":
        raise NotImplementedError

    import fcntl
    from multiprocessing.connection import Pipe

    reader, writer = Pipe(duplex=False)
    with suppress(OSError):
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    with writer, suppress(OSError):
        if process := os.fork():
            # A process takes a while to free its memory, so wait for it only at exit.
            atexit.register(os.waitpid, process, 0)
            stack.callback(os.kill, process, signal.SIGKILL)
        else:
            try:
                reader.close()
                for index in queue:
                    writer.send((index, jobs[index]()))
            finally:
                os._exit(0)
    return stack.enter_context(reader)
