"""The folder for derived data, and the locks that processes share in it."""

import atexit
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from zlib import crc32

_NAME = "kit-for-camel"


def cache_folder() -> Path:
    """Returns `KIT_CACHE_DIR`, or the platform's cache folder for the user.

    Where that can't be written, as under a read-only home, it is a private temporary folder.
    """
    if chosen := os.environ.get("KIT_CACHE_DIR"):
        folder = Path(chosen).expanduser().absolute()
    else:
        from platformdirs import user_cache_path

        folder = user_cache_path(_NAME, appauthor=False)

    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # A cache that was filled ahead of time and mounted read-only is still the one to read.
        if os.access(folder, os.W_OK | os.X_OK) or (chosen and any(folder.iterdir())):
            return folder
    return _temporary_folder()


@cache
def _temporary_folder() -> Path:
    import tempfile

    if sys.platform == "win32":
        return Path(tempfile.gettempdir(), _NAME)  # Each user has a temporary folder there.

    # Another user may have taken the name first, to plant data in it.
    folder = Path(tempfile.gettempdir(), f"{_NAME}-{os.getuid()}")
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        is_private = found.st_uid == os.getuid() and stat.S_IMODE(found.st_mode) == 0o700
        if is_private and stat.S_ISDIR(found.st_mode):
            return folder

    import shutil

    for_this_run = tempfile.mkdtemp(prefix=f"{_NAME}-")
    atexit.register(shutil.rmtree, for_this_run, ignore_errors=True)
    return Path(for_this_run)


def checksummed(body: bytes) -> bytes:
    """Adds a checksum, so that damage to cached data is noticed before the data is used."""
    return crc32(body).to_bytes(4) + body


def verified(data: bytes) -> bytes | None:
    """Returns the body that was given to `checksummed`, or None if the data is damaged."""
    body = data[4:]
    return body if body and crc32(body).to_bytes(4) == data[:4] else None


def immutable_address(database: Path) -> str:
    """Returns the URI with which SQLite reads an unchanging file without locking it.

    Not `Path.as_uri`: for a share on Windows that names a host, which SQLite refuses.
    """
    escaped = "".join(f"%{byte:02x}" for byte in os.fsencode(database))
    return f"file:{escaped}?mode=ro&immutable=1"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Holds the lock for `path` against other processes and threads. A kill releases it."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        yield
