"""Passwords in settings.xml that `mvn --encrypt-password` or Maven 4's `mvnenc` encrypted."""

import base64
import hashlib
import os
import re
import shlex
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from kit.errors import UnavailableError
from kit.maven.pom import parse_xml
from kit.maven.settings import Server, maven_user_folder
from kit.sources.source import Source, UnreadableError

# Text around the braces is a comment. An escaped brace is part of a plain password.
_ENCRYPTED = r"(?<![\\$])\{([A-Za-z0-9+/]{40,}={0,2})\}"
_DISPATCHED = r"\{\[([^\]{}]*\bname\s*=[^\]{}]*)\]([^{}]*)\}"
_MASTER_KEY = "settings.security"

_CIPHER = "AES/GCM/NoPadding"
_ITERATIONS = 310_000
_INTERACTIVE = ("gpg-agent", "pinentry-prompt", "onepassword")
_REMEDY = "use an env: or file: source, or write the password as ${env.NAME}"


def password_of(server: Server) -> str:
    encrypted = re.search(_ENCRYPTED, server.password)
    payload = encrypted[1] if encrypted else None
    if dispatched := re.fullmatch(_DISPATCHED, server.password):
        pairs = (pair.partition("=") for pair in dispatched[1].split(","))
        attributes = {name.strip(): value.strip() for name, _, value in pairs}
        payload = dispatched[2]
        if attributes.get("name") != "legacy":
            try:
                return _maven_4_password(attributes, payload)
            except UnavailableError as error:
                raise UnavailableError(
                    f"the password of '{server.id}' in settings.xml can't be decrypted: {error}"
                ) from None
    if payload is None:
        return server.password

    try:
        return _decrypt_cbc(payload, _master_password())
    except (UnreadableError, ValueError, IndexError):
        raise UnavailableError(
            f"the password of '{server.id}' in settings.xml can't be decrypted with Maven 3's"
            " settings-security.xml; encrypt it again, or write it as ${env.NAME}"
        ) from None


def _master_password() -> str:
    file = maven_user_folder() / "settings-security.xml"
    root = parse_xml(Source.read(file).data, "settingsSecurity")
    if relocation := root.text_at("relocation"):
        root = parse_xml(Source.read(Path(relocation)).data, "settingsSecurity")
    return _decrypt_cbc(re.findall(_ENCRYPTED, root.text_at("master"))[0], _MASTER_KEY)


def _decrypt_cbc(encoded: str, passphrase: str) -> str:
    """Mirrors plexus-cipher: a salt, a count of filler bytes, AES-CBC blocks, and the filler."""
    from cryptography.hazmat.primitives import ciphers, padding

    data = base64.b64decode(encoded, validate=True)
    salt, blocks = data[:8], data[9 : len(data) - data[8]]
    digest = hashlib.sha256(passphrase.encode() + salt).digest()

    cipher = ciphers.Cipher(ciphers.algorithms.AES(digest[:16]), ciphers.modes.CBC(digest[16:]))
    decryptor, unpadder = cipher.decryptor(), padding.PKCS7(128).unpadder()
    padded = decryptor.update(blocks) + decryptor.finalize()
    return (unpadder.update(padded) + unpadder.finalize()).decode()


def _maven_4_password(attributes: dict[str, str], payload: str) -> str:
    """Decrypts `{[attributes]payload}` as plexus-sec-dispatcher 4 does. Errors hold no secret."""
    from cryptography.exceptions import InvalidTag

    name, cipher = attributes.get("name", ""), attributes.get("cipher", "")
    if name == "masterSourceLookup":
        return _secret_from(payload)
    if name != "master":
        raise UnavailableError(f"kit doesn't know the dispatcher {name[:40]!r}")
    if cipher != _CIPHER:
        raise UnavailableError(f"kit doesn't know the cipher {cipher[:40]!r}")

    try:
        return _decrypt_gcm(payload, _secret_from(_master_source()))
    except (InvalidTag, ValueError):
        raise UnavailableError("it is damaged, or was made with another master password") from None


@lru_cache(maxsize=16)
def _decrypt_gcm(payload: str, master: str) -> str:
    """The result is cached: the key is slow to derive, and every request needs the password."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    data = base64.b64decode(payload, validate=True)
    nonce, salt, encrypted = data[:12], data[12:28], data[28:]
    key = hashlib.pbkdf2_hmac("sha512", master.encode(), salt, _ITERATIONS, 32)
    return AESGCM(key).decrypt(nonce, encrypted, None).decode()


def _master_source() -> str:
    file = maven_user_folder() / "settings-security4.xml"
    try:
        root = parse_xml(Source.read(file).data, "settingsSecurity")
    except UnreadableError as error:
        raise UnavailableError(f"{file} can't be read: {error.cause}") from None

    for configuration in root.find_all("configurations/configuration"):
        for each in configuration.find_all("properties/property"):
            if (configuration.text_at("name"), each.text_at("name")) == ("master", "source"):
                return each.text_at("value")
    raise UnavailableError(f"{file} has no source for the master password")


def _secret_from(source: str) -> str:
    kind, _, name = source.partition(":")
    if kind == "env":
        if name not in os.environ:
            raise UnavailableError(f"it needs {name}, which isn't set")
        return os.environ[name]
    if kind == "file":
        return _first_line(Path(name))
    if kind == "system-property":
        return _system_property(name)
    if kind in _INTERACTIVE:
        raise UnavailableError(f"its source, {kind}, may ask a person, and kit can't; {_REMEDY}")
    raise UnavailableError(f"its source is not one that kit knows; {_REMEDY}")


def _first_line(file: Path) -> str:
    if not file.is_absolute():
        raise UnavailableError(f"its source, {file}, is not an absolute path")
    try:
        lines = Source.read(file).lines
    except UnreadableError as error:
        raise UnavailableError(f"{file} can't be read: {error.cause}") from None
    return next((line.strip() for line in lines if not line.startswith("#")), "")


def _system_property(name: str) -> str:
    """MAVEN_OPTS is the only place where kit can see the JVM's properties."""
    with suppress(ValueError):
        for option in reversed(shlex.split(os.environ.get("MAVEN_OPTS", ""))):
            if defined := re.fullmatch(f"-D{re.escape(name)}=(.*)", option):
                return defined[1]
    raise UnavailableError(f"it needs the system property {name}, which MAVEN_OPTS doesn't set")
