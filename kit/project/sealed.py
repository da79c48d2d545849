"""Bytes that carry their own checksum, so that damage is noticed before they are believed."""

from zlib import crc32


def seal(body: bytes) -> bytes:
    return crc32(body).to_bytes(4) + body


def unseal(sealed: bytes) -> bytes | None:
    """The body, or None if it isn't what was sealed."""
    body = sealed[4:]
    return body if body and crc32(body).to_bytes(4) == sealed[:4] else None
