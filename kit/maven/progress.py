"""Shows the progress of downloads on standard error. Standard output may be a protocol stream."""

import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

_SMALLEST_SHOWN = 2**18
_SECONDS_BETWEEN_LINES = 1

_lock = threading.Lock()
_last_line_at = -math.inf


def announce(activity: str) -> None:
    """Prints what kit is doing as a plain line, unless it has just printed one."""
    global _last_line_at
    with _lock, suppress(OSError):
        if time.monotonic() - _last_line_at >= _SECONDS_BETWEEN_LINES:
            _last_line_at = time.monotonic()
            sys.stderr.write(f"kit: {activity}\n")


def with_progress(chunks: Iterator[bytes], name: str, size: int | None) -> Iterator[bytes]:
    """Passes the chunks on, and shows a bar for a large file if there is a terminal."""
    is_watched = sys.stderr.isatty() and threading.current_thread() is threading.main_thread()
    if not is_watched or (size is not None and size < _SMALLEST_SHOWN):
        yield from chunks
        return

    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    with bar:
        task = bar.add_task(name, total=size)
        for chunk in chunks:
            bar.advance(task, len(chunk))
            yield chunk
