"""Detects a damaged artifact, or a login page that was saved under an artifact's name."""

import hashlib
import re
from pathlib import Path

ALGORITHMS = ("sha1", "sha256", "sha512", "md5")
"""kit requests checksums in this order. Nearly every repository has the first."""

NOT_FOUND = "not found"


def digest_of(file: Path, algorithm: str) -> str:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest()


def checksum_file(file: Path, algorithm: str) -> Path:
    return file.with_name(f"{file.name}.{algorithm}")


def has_checksum(file: Path, algorithm: str, published: bytes) -> bool:
    """Whether the file has the published digest. A file name may stand beside the digest."""
    return digest_of(file, algorithm).encode() in published.lower()


def has_shape(file: Path, extension: str) -> bool:
    if extension == "jar":
        from zipfile import is_zipfile

        return is_zipfile(file)
    if extension == "pom":
        return re.search(rb"</project\s*>", file.read_bytes().replace(b"\0", b"")) is not None
    return True


def why_unusable(file: Path, extension: str) -> str | None:
    """Returns why a file on disk can't be used, or None if it can."""
    try:
        if not file.is_file():
            return NOT_FOUND
        algorithm = next((it for it in ALGORITHMS if checksum_file(file, it).is_file()), None)
        is_whole = algorithm is None or has_checksum(
            file, algorithm, checksum_file(file, algorithm).read_bytes()
        )
        return None if is_whole and has_shape(file, extension) else "damaged"
    except OSError as error:
        return error.strerror or "unreadable"
