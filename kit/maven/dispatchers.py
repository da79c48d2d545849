"""Maven 4's encrypted passwords. Mirrors plexus-sec-dispatcher 4."""

import base64
import hashlib
import os
import re
import shlex
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from kit.errors import UnavailableError
from kit.maven.settings import maven_user_folder
from kit.maven.xml_tree import elements, parse_xml, text_at
from kit.sources.source import Source, UnreadableError

_CIPHER = "AES/GCM/NoPadding"
_ITERATIONS = 310_000
_INTERACTIVE = ("gpg-agent", "pinentry-prompt", "onepassword")
_WAY_OUT = "use an env: or file: source, or write the password as ${env.NAME}"


def dispatch(attributes: dict[str, str], payload: str) -> str:
    """The password in `{[attributes]payload}`. Raises UnavailableError, which holds no secret."""
    name, cipher = attributes.get("name", ""), attributes.get("cipher", "")
    if name == "masterSourceLookup":
        return _secret_from(payload)
    if name != "master":
        raise UnavailableError(f"kit doesn't know the dispatcher {name[:40]!r}")
    if cipher != _CIPHER:
        raise UnavailableError(f"kit doesn't know the cipher {cipher[:40]!r}")

    try:
        return _decrypt(payload, _secret_from(_master_source()))
    except (InvalidTag, ValueError):
        raise UnavailableError("it is damaged, or was made with another master password") from None


@lru_cache(maxsize=16)
def _decrypt(payload: str, master: str) -> str:
    """Kept, since the key is slow to derive by design and every request needs the password."""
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

    for configuration in elements(root, "configurations/configuration"):
        for each in elements(configuration, "properties/property"):
            if (text_at(configuration, "name"), text_at(each, "name")) == ("master", "source"):
                return text_at(each, "value")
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
        raise UnavailableError(f"its source, {kind}, may ask a person, and kit can't; {_WAY_OUT}")
    raise UnavailableError(f"its source is not one that kit knows; {_WAY_OUT}")


def _first_line(file: Path) -> str:
    if not file.is_absolute():
        raise UnavailableError(f"its source, {file}, is not an absolute path")
    try:
        lines = Source.read(file).lines
    except UnreadableError as error:
        raise UnavailableError(f"{file} can't be read: {error.cause}") from None
    return next((line.strip() for line in lines if not line.startswith("#")), "")


def _system_property(name: str) -> str:
    """Where kit can see the JVM's properties."""
    with suppress(ValueError):
        for option in reversed(shlex.split(os.environ.get("MAVEN_OPTS", ""))):
            if defined := re.fullmatch(f"-D{re.escape(name)}=(.*)", option):
                return defined[1]
    raise UnavailableError(f"it needs the system property {name}, which MAVEN_OPTS doesn't set")
