"""One file's content, as it is on disk and as text."""

import os
import re
import sys
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

MAX_FILE_BYTES = 8 * 2**20
MAX_LINES = 500_000

_FIRST_BYTES = 2**16
_DECLARED_ENCODING = r"""\ufeff?<\?xml[^>]*?(encoding\s*=\s*["'][^"']*["'])"""


class UnreadableError(Exception):
    """A file can't be read or parsed. Lines and columns start at 1."""

    def __init__(self, cause: str, line: int = 1, column: int = 1) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.column = column


class TooLargeError(UnreadableError):
    """A file is over a limit. `head` is its start, which shows what kind of file it is."""

    def __init__(self, cause: str, data: bytes) -> None:
        super().__init__(cause)
        self.head = data[:_FIRST_BYTES]


class StrayBytesError(UnreadableError):
    """Some bytes aren't text in the file's encoding, as when it was saved in Latin-1."""


class Source:
    """A file, or a snippet under a made-up path. Parsers that know encodings take `data`."""

    def __init__(self, path: Path, data: bytes) -> None:
        if len(data) > MAX_FILE_BYTES:
            raise TooLargeError(f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB", data)
        if len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
            raise TooLargeError(f"it is longer than the limit of {MAX_LINES:,} lines", data)
        self.path = path
        self.data = data
        self._hash = hash(path)
        self.encoding = "utf-8"
        """A parser that meets another encoding sets this before `text` is used."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and (self.path, self.data) == (other.path, other.data)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Source({str(self.path)!r})"

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            return cls(path, _first_bytes(path, MAX_FILE_BYTES + 1))
        except OSError as error:
            raise UnreadableError(error.strerror or str(error)) from error

    @classmethod
    def of(cls, name: str, text: str) -> "Source":
        """Makes a source from decoded text. An encoding that the text declares is blanked out."""
        if declared := re.match(_DECLARED_ENCODING, text):
            text = text.replace(declared[1], re.sub(r"\S", " ", declared[1]), 1)
        return cls(Path(name), text.encode(errors="replace"))

    def without_stray_bytes(self) -> "Source":
        """Returns a copy with U+FFFD for each stray byte, so that no column changes."""
        return Source(self.path, re.sub("[\udc80-\udcff]", "\ufffd", self.text).encode())

    @cached_property
    def digest(self) -> bytes:
        return blake2b(self.data, digest_size=32).digest()

    @cached_property
    def text(self) -> str:
        """Returns the text without a byte-order mark. Stray bytes are kept as surrogates."""
        return self.data.decode(self.encoding, "surrogateescape").removeprefix("\ufeff")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def without_xml_comments(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)


def without_hash_comments(text: str) -> str:
    """Removes the comments of a shell script, or of YAML that isn't parsed. Lines stay in place."""
    return re.sub(r"(?<!\S)#[^\r\n]*", "", text)


def _first_bytes(path: Path, limit: int) -> bytes:
    """Reads at least `limit` bytes, or the whole file. A file object is slower for small files."""
    if sys.platform == "win32":
        descriptor = os.open(path, os.O_RDONLY | os.O_BINARY)
    else:
        # A named pipe that nobody writes to then reads as empty, and doesn't hang.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        os.set_blocking(descriptor, True)

    try:
        chunks: list[bytes] = []
        while limit > 0 and (chunk := os.read(descriptor, _FIRST_BYTES)):
            chunks.append(chunk)
            limit -= len(chunk)
        return b"".join(chunks)
    finally:
        os.close(descriptor)
