"""Encrypts a cached result with the content that it was computed from.

Only someone who has those files can read the result, so the cache shows none of their secrets. The
scheme is SIV, with keyed BLAKE2 for the tag and SHAKE-256 for the key stream. Both are in hashlib,
whereas importing a cipher from `cryptography` would take a tenth of a run.
"""

from hashlib import blake2b, shake_256

_TAG_BYTES = 16


def encrypted(plain: bytes, inputs: bytes) -> bytes:
    key = blake2b(inputs).digest()
    tag = _tag(plain, key)
    return tag + _masked(plain, key, tag)


def decrypted(data: bytes, inputs: bytes) -> bytes | None:
    """Returns None if the data was encrypted with other inputs, or is damaged."""
    key, tag = blake2b(inputs).digest(), data[:_TAG_BYTES]
    plain = _masked(data[_TAG_BYTES:], key, tag)
    return plain if _tag(plain, key) == tag else None


def _tag(plain: bytes, key: bytes) -> bytes:
    return blake2b(plain, key=key[:32], digest_size=_TAG_BYTES).digest()


def _masked(data: bytes, key: bytes, tag: bytes) -> bytes:
    stream = shake_256(key[32:] + tag).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
