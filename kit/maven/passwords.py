"""Passwords in settings.xml that `mvn --encrypt-password` or Maven 4's `mvnenc` encrypted."""

import base64
import hashlib
import re
from pathlib import Path

from kit.errors import UnavailableError
from kit.maven.settings import Server, maven_user_folder
from kit.sources.source import Source, UnreadableError

# Text around the braces is a comment. An escaped brace is part of a plain password.
_ENCRYPTED = r"(?<![\\$])\{([A-Za-z0-9+/]{40,}={0,2})\}"
_DISPATCHED = r"\{\[([^\]{}]*\bname\s*=[^\]{}]*)\]([^{}]*)\}"
_MASTER_KEY = "settings.security"


def password_of(server: Server) -> str:
    encrypted = re.search(_ENCRYPTED, server.password)
    payload = encrypted[1] if encrypted else None
    if dispatched := re.fullmatch(_DISPATCHED, server.password):
        pairs = (pair.partition("=") for pair in dispatched[1].split(","))
        attributes = {name.strip(): value.strip() for name, _, value in pairs}
        payload = dispatched[2]
        if attributes.get("name") != "legacy":
            return _of_maven_4(server, attributes, payload)
    if payload is None:
        return server.password

    try:
        return _decrypt(payload, _master_password())
    except (UnreadableError, ValueError, IndexError):
        raise UnavailableError(
            f"the password of '{server.id}' in settings.xml can't be decrypted with Maven 3's"
            " settings-security.xml; encrypt it again, or write it as ${env.NAME}"
        ) from None


def _of_maven_4(server: Server, attributes: dict[str, str], payload: str) -> str:
    from kit.maven.dispatchers import dispatch

    try:
        return dispatch(attributes, payload)
    except UnavailableError as error:
        raise UnavailableError(
            f"the password of '{server.id}' in settings.xml can't be decrypted: {error}"
        ) from None


def _master_password() -> str:
    from kit.maven.xml_tree import parse_xml, text_at

    file = maven_user_folder() / "settings-security.xml"
    root = parse_xml(Source.read(file).data, "settingsSecurity")
    if relocation := text_at(root, "relocation"):
        root = parse_xml(Source.read(Path(relocation)).data, "settingsSecurity")
    return _decrypt(re.findall(_ENCRYPTED, text_at(root, "master"))[0], _MASTER_KEY)


def _decrypt(encoded: str, passphrase: str) -> str:
    """Mirrors plexus-cipher: a salt, a count of filler bytes, AES-CBC blocks, and the filler."""
    from cryptography.hazmat.primitives import ciphers, padding

    data = base64.b64decode(encoded, validate=True)
    salt, blocks = data[:8], data[9 : len(data) - data[8]]
    digest = hashlib.sha256(passphrase.encode() + salt).digest()

    cipher = ciphers.Cipher(ciphers.algorithms.AES(digest[:16]), ciphers.modes.CBC(digest[16:]))
    decryptor, unpadder = cipher.decryptor(), padding.PKCS7(128).unpadder()
    padded = decryptor.update(blocks) + decryptor.finalize()
    return (unpadder.update(padded) + unpadder.finalize()).decode()
