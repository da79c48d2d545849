"""Reads a jar within limits, and turns every kind of damage into one clear failure."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from kit.errors import UnavailableError
from kit.sources.source import UnreadableError

# camel-catalog 4.22 has about 1,800 files and 23 MB, the largest of them under 2 MB.
MAX_FILES = 50_000
MAX_FILE_BYTES = 32 * 2**20
MAX_TOTAL_BYTES = 256 * 2**20

# What zipfile and the parsers of its contents raise. A missing member is a KeyError.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    UnreadableError,
    RuntimeError,
    OSError,
)


@contextmanager
def opened(path: Path) -> Iterator[ZipFile]:
    """Opens the jar. Damage in it, or in what the block parses from it, is an UnavailableError."""
    with blaming(path), ZipFile(path) as jar:
        # zipfile never returns more than the size that a member declares.
        sizes = [member.file_size for member in jar.infolist()]
        if len(sizes) > MAX_FILES:
            raise ValueError(f"it holds more than {MAX_FILES:,} files")
        if max(sizes, default=0) > MAX_FILE_BYTES or sum(sizes) > MAX_TOTAL_BYTES:
            raise ValueError(
                f"it unpacks to more than {MAX_TOTAL_BYTES >> 20} MB,"
                f" or {MAX_FILE_BYTES >> 20} MB in one file"
            )
        yield jar


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Reports what goes wrong in the block as damage to the artifact at `path`."""
    try:
        yield
    except _DAMAGE as error:
        raise UnavailableError(
            f"{path} is damaged or not what its name says ({error}). Delete it to fetch it again."
        ) from error
