"""Standard input and output for the SDK's transport, read and written on the event loop.

The SDK's own files go to a thread and back for each read, write and flush, which costs more than
most tools do.
"""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import StringIO

import anyio

_READ_BYTES = 2**16


@contextmanager
def standard_pipes() -> Iterator[tuple[anyio.AsyncFile[str] | None, anyio.AsyncFile[str] | None]]:
    """The arguments of `stdio_server`. None leaves it a terminal, a file or a pipe of Windows."""
    if sys.platform == "win32" or not _are_pollable():
        yield None, None
        return

    # As the SDK does: a library's stray output, or a child process, must not reach the wire.
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)

    # A client that is slow to read must not stop the server from reading.
    was_blocking = os.get_blocking(outgoing)
    os.set_blocking(outgoing, False)
    try:
        yield Pipe(incoming), Pipe(outgoing)
    finally:
        os.set_blocking(outgoing, was_blocking)


def _are_pollable() -> bool:
    try:
        stdin, stdout, stderr = map(os.fstat, (0, 1, 2))
    except OSError:
        return False

    # Node.js gives its children sockets. Were stderr the same pipe, it would stop blocking too.
    are_pipes = all(
        stat.S_ISFIFO(it.st_mode) or stat.S_ISSOCK(it.st_mode) for it in (stdin, stdout)
    )
    return are_pipes and not os.path.samestat(stdout, stderr)


class Pipe(anyio.AsyncFile[str]):
    """One end of a pipe or a socket, in UTF-8, with the three methods that the transport calls."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(StringIO())
        self._descriptor = descriptor
        self._unread = bytearray()

    async def readline(self) -> str:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if not (received := await self._receive()):
                end = searched
                break
            self._unread += received

        line = self._unread[: end + 1]
        del self._unread[: end + 1]
        return line.decode(errors="replace")

    async def _receive(self) -> bytes:
        while True:
            await anyio.wait_readable(self._descriptor)
            try:
                return os.read(self._descriptor, _READ_BYTES)
            except BlockingIOError:
                continue
            except ConnectionResetError:
                return b""

    async def write(self, text: str) -> int:
        unsent = memoryview(text.encode())
        while True:
            with suppress(BlockingIOError):
                unsent = unsent[os.write(self._descriptor, unsent) :]
            if not unsent:
                return len(text)
            await anyio.wait_writable(self._descriptor)

    async def flush(self) -> None:
        """`write` keeps nothing back."""
