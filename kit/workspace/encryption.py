"""Encrypts a cached result with the content that it was computed from.

Only someone who has those files can read the result, so the cache shows none of their secrets.
"""

import os
from hashlib import blake2b
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12


def encrypted(plain: bytes, inputs: bytes) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + _cipher(inputs).encrypt(nonce, plain, None)


def decrypted(data: bytes, inputs: bytes) -> bytes | None:
    """Returns None if the data was encrypted with other inputs, or is damaged."""
    from cryptography.exceptions import InvalidTag

    try:
        return _cipher(inputs).decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None


def _cipher(inputs: bytes) -> "AESGCM":
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(blake2b(inputs, digest_size=32).digest())
