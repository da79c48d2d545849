"""Finds credentials in plain text. Unlike masking, this prefers a miss to a false alarm."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kit.catalog_data.entries import Option
from kit.project.application import Property
from kit.routes.uri import without_raw
from kit.secrets.names import PASSWORDS, is_credential_parameter
from kit.secrets.shapes import passwords_in_addresses
from kit.sources.text import COMPUTED, Text

_REFERENCES = (
    *("#", "ENC(", "{cipher}", "{aes", "{bcrypt}", "$2a$", "$2b$", "$2y$", "vault:", "arn:"),
    *("classpath:", "file:", "resource:", "ref:", "bean:", "http:", "https:", "/", "./", "~/"),
)
_KEY_FILES = (".pem", ".key", ".jks", ".p12", ".json", ".der", ".txt")
_DUMMY = (
    r"(?:my|the|a|some|your)?(?:pass(?:word|phrase)?|pwd|(?:api|access|secret|client)?"
    r"(?:key|token|secret))|true|false|null|none|empty|unused|na|tbd|foo|bar|test|demo|guest"
    # What the usual containers for development come with.
    r"|artemis|postgres|mysql|mariadb|ollama|minioadmin|passw0rd|(?:my)?root|admin"
    r"|(?:admin|pass(?:word)?|test)?123(?:45?6?)?"
    r"|(.)\1*|(?:your|insert|enter|replace|put|add|set)\w*(?:here|me|this|key|token|secret|password)"
    r"|\w*(?:change(?:me|it|this)|replace(?:me|with)|placeholder|dummy|example|fake|todo|xxxx"
    r"|redacted|notneeded|notused|notset|notreal)\w*"
)
_ADDRESS_KEY = re.compile(r"(?i)(?:url|uri|host|host-?name|address|brokers|servers)$")
_LOCAL_ADDRESS = re.compile(r"(?:[\w:+-]+://)?(?:localhost|127\.0\.0\.1)(?:[:/;?][^,{]*)?")
_EMBEDDED = (
    r"""(?i)[?&;\s](password|pwd|accountkey|sharedaccesskey|client_?secret|api_?key|access_token)"""
    r"""=(?:"([^"]*)|'([^']*)|([^&;\s]*))"""
)


def is_for_development(profiles: Sequence[str]) -> bool:
    """Whether what is set in these profiles never reaches production."""
    return bool(profiles) and {"test", "dev", "local"}.issuperset(profiles)


def is_for_local_server(password: Property, entries: Iterable[Property]) -> bool:
    """Whether each address among the keys beside a password is that of the developer's machine."""
    group, dot, name = password.key.value.rpartition(".")
    if not dot or not name.lower().endswith(PASSWORDS):
        return False
    beside = (it for it in entries if it.key.value.startswith(f"{group}."))
    addresses = [it.value.value for it in beside if _ADDRESS_KEY.search(it.key.value)]
    return bool(addresses) and all(map(_LOCAL_ADDRESS.fullmatch, map(str.strip, addresses)))


def is_credential_option(option: Option) -> bool:
    """The catalog also marks user names, ids and file names as secret, and misses passwords."""
    if option.type != "string" or option.enum:
        return False
    if option.secret:
        return is_credential_parameter(option.name)
    return option.name.lower().endswith((*PASSWORDS, "apikey", "clientsecret"))


def plain_credential(given: Text) -> Text | None:
    """Returns the credential, or None for a placeholder, a reference, a cipher or a dummy."""
    text = without_raw(given)
    scheme, space, _ = text.value.partition(" ")
    if space and scheme.lower() in ("bearer", "basic", "token"):
        text = text.part(len(scheme) + 1)

    value = text.value.strip()
    if len(value) < 3 or value.startswith(_REFERENCES) or value.endswith(_KEY_FILES):
        return None
    if any(sign in value for sign in ("{{", "${", "$simple{", "#{", COMPUTED, "...", "%s")):
        return None
    if value[0] + value[-1] in ("<>", "[]", "@@", "%%", "{}") or value.lower() == "bearer":
        return None
    if value.startswith("$") and value[1:].isupper() and value[1:].isidentifier():
        return None

    letters = "".join(filter(str.isalnum, value[:200].lower()))
    return None if not letters or re.fullmatch(_DUMMY, letters) else text


def embedded_credentials(text: Text, *, in_query: bool = True) -> Iterator[tuple[str, Text]]:
    """Yields the named credentials in an address, JDBC URL, connection string or JAAS entry."""
    value = text.value
    for span in passwords_in_addresses(value):
        # Without slashes, too much else has the same shape: `xmpp:host:5222/a@b`.
        is_address = "://" in value[: span[0]] or value.startswith(("ftp", "sftp", "jdbc:oracle"))
        if is_address and (password := plain_credential(text.part(*span))):
            yield "password", password

    if in_query and any(mark in value for mark in "?;"):
        for match in re.finditer(_EMBEDDED, value):
            if credential := plain_credential(text.part(*match.span(match.lastindex or 0))):
                yield match[1], credential
