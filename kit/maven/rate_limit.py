"""Limits the load on a repository server, over all threads and processes that share a cache.

Maven Central blocks an address that floods it, and with it the user's own builds.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from zlib import crc32

from filelock import FileLock, Timeout

from kit.cache import cache_folder
from kit.errors import TemporaryError
from kit.files import write_atomically
from kit.maven.progress import announce
from kit.maven.remotes import MAX_DOWNLOADS

MAX_WAIT_SECONDS = 10

_MAX_PAUSE_SECONDS = 24 * 3600


class RateLimit:
    def __init__(self, server: str) -> None:
        """`server` is a host and its port."""
        self._server = server
        self._file = cache_folder() / "remotes" / f"{crc32(server.encode()):08x}"

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Waits until fewer than MAX_DOWNLOADS other downloads use the server."""
        self._file.parent.mkdir(parents=True, exist_ok=True)
        for number in cycle(range(MAX_DOWNLOADS)):
            try:
                lock = FileLock(f"{self._file}.{number}.lock").acquire(blocking=False)
                break
            except Timeout:
                time.sleep(0.002)
        with lock:
            yield

    def note_on(self, path: str) -> Path:
        """Returns a file in which processes can leave a note about one of the server's paths."""
        return Path(f"{self._file}.{crc32(path.encode()):08x}")

    def pause(self, seconds: float) -> None:
        """Records that the server wants no request for this long."""
        if seconds > self._remaining_seconds():
            end = time.time() + min(seconds, _MAX_PAUSE_SECONDS)
            write_atomically(self._file, str(end).encode(), is_derived=True)

    def wait(self) -> None:
        """Waits out a short pause. Raises TemporaryError if the pause is longer."""
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while (seconds := self._remaining_seconds()) > 0:
            if time.monotonic() + seconds > deadline:
                raise TemporaryError(f"it is rate-limited for another {math.ceil(seconds)} s")
            announce(f"waiting {math.ceil(seconds)} s, because {self._server} limits its requests")
            time.sleep(seconds)

    def _remaining_seconds(self) -> float:
        with suppress(OSError, ValueError):
            seconds = float(self._file.read_bytes()) - time.time()
            if seconds <= _MAX_PAUSE_SECONDS:  # More means a damaged file or a changed clock.
                return seconds
        return 0
