"""Writes that leave either the old file or the whole new one."""

import errno
import os
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    from zlib import crc32

    from kit.cache import cache_folder, locked
else:
    import fcntl

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()
"""Seconds between attempts. Windows can't replace a file that another program has open."""

_ENDING_SIGNALS = [it for it in signal.Signals if it.name in ("SIGHUP", "SIGINT", "SIGTERM")]


@contextmanager
def replacing(path: Path, *, is_derived: bool = False) -> Iterator[Path]:
    """Yields a temporary path that takes the place of `path` if the block succeeds.

    A derived file has a checksum and is rebuilt if a power cut damages it, so it isn't synced.
    """
    if path.is_char_device() or path.is_fifo():
        raise OSError(errno.EINVAL, "Not a regular file", str(path))

    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    with _removed_afterwards(temporary):
        yield temporary
        if not is_derived:
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(path.stat().st_mode)
        _move(temporary, path)


@contextmanager
def _removed_afterwards(temporary: Path) -> Iterator[None]:
    """Removes the file however the block ends, even by a signal that kills the process."""

    def remove() -> None:
        with suppress(OSError):
            temporary.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows deletes no read-only file.
        with suppress(OSError):
            temporary.unlink()

    def remove_and_die(number: int, frame: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # Only the main thread can handle signals.
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [it for it in _ENDING_SIGNALS if is_main and signal.getsignal(it) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, remove_and_die)
        yield
    finally:
        remove()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def write_atomically(path: Path, data: bytes, *, is_derived: bool = False) -> None:
    with replacing(path, is_derived=is_derived) as temporary:
        temporary.write_bytes(data)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Makes other processes wait before they change a file in the folder. Leaves no file there."""
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":  # It can't lock a folder.
        name = os.fsencode(os.path.normcase(os.path.realpath(folder)))
        with locked(cache_folder() / "folder-locks" / f"{crc32(name):08x}"):
            yield
    else:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def _move(temporary: Path, path: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(pause)

    try:
        temporary.replace(path)
    except PermissionError as error:
        cause = "It is read-only, or open in another program" if _PAUSES else error.strerror
        raise PermissionError(error.errno, cause, str(path)) from error
